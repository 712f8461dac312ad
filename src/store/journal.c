#include "store/journal.h"

#include "base/files.h"
#include "base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MESSAGE_BYTES = 320 };

size_t record_size(const Schema *schema) {
    return sizeof(Record) + (size_t)schema->results.count * sizeof(double) +
           (schema->is_foreign ? MESSAGE_BYTES : 0);
}

const char *record_message(const Schema *schema, const Record *record) {
    return schema->is_foreign ? (const char *)&record->results[schema->results.count] : "";
}

void record_set_message(const Schema *schema, Record *record, const char *message) {
    if (schema->is_foreign)
        snprintf((char *)&record->results[schema->results.count], MESSAGE_BYTES, "%s", message);
}

size_t row_size(const Recording *recording) {
    return (size_t)recording->fields.count * sizeof(double);
}

Record *journal_new_records(const Journal *journal, Arena *arena, int64_t count) {
    return arena_allocate(arena, (size_t)count, record_size(journal->schema));
}

/* A slot is the record, and then room for each recording. */
static int64_t offset_in_slot(const Schema *schema, int recording, int64_t row) {
    int64_t offset = (int64_t)record_size(schema);
    for (int i = 0; i < recording; i++)
        offset += schema->recordings[i].most_rows * (int64_t)row_size(&schema->recordings[i]);
    return row == 0 ? offset : offset + row * (int64_t)row_size(&schema->recordings[recording]);
}

static bool write_at(const Journal *journal, const void *data, size_t size, int64_t offset,
                     Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(journal->descriptor, (const char *)data + done, size - done,
                                 offset + (int64_t)done);
        if (written < 0 && errno != EINTR)
            return fail_file(error, journal->path, "cannot write: %s", strerror(errno));
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static bool read_at(const Journal *journal, void *data, size_t size, int64_t offset) {
    return pread(journal->descriptor, data, size, offset) == (ssize_t)size;
}

/* The process before us may have deleted the file between our open and our lock. */
static bool is_still_named(const Journal *journal) {
    struct stat held, named;
    return fstat(journal->descriptor, &held) == 0 && stat(journal->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

bool journal_open(Journal *journal, Arena *arena, const char *output, Error *error) {
    *journal = (Journal){.path = arena_format(arena, "%s.journal", output)};
    if (!expect_no_input(journal->path, error))
        return false;
    journal->descriptor = open(journal->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (journal->descriptor < 0)
        return refuse_file(error, output, "cannot write: %s", strerror(errno));
    /* A file system without locks, as some cluster mounts are, is no reason not to run. */
    bool taken = flock(journal->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!taken && is_still_named(journal))
        return true;
    close(journal->descriptor);
    return refuse_file(error, output, "another rollsweep is already writing this file");
}

static struct stat status_of(const Journal *journal) {
    struct stat status = {0};
    fstat(journal->descriptor, &status);
    return status;
}

bool journal_is_empty(const Journal *journal) {
    return status_of(journal).st_size <= journal->first_slot_offset;
}

double journal_bytes_on_disk(const Journal *journal) {
    return 512 * (double)status_of(journal).st_blocks;
}

/* Each part has its size before it, and the size -1 ends them. */
static bool write_cover(Journal *journal, Cover cover, Error *error) {
    for (int i = 0; i <= cover.count; i++) {
        int64_t size = i < cover.count ? (int64_t)cover.parts[i].size : -1;
        if (!write_at(journal, &size, sizeof size, journal->first_slot_offset, error))
            return false;
        journal->first_slot_offset += (int64_t)sizeof size;
        if (size > 0 && !write_at(journal, cover.parts[i].bytes, (size_t)size,
                                  journal->first_slot_offset, error))
            return false;
        journal->first_slot_offset += larger_of(0, size);
    }
    return true;
}

/* Moves `first_slot_offset` past it, if it is whole. Without an arena, it is only skipped. */
static bool read_cover(Journal *journal, Arena *arena, Cover *cover) {
    enum { MOST_PARTS = 1000 };
    int64_t offset = journal->first_slot_offset, end = status_of(journal).st_size, size;
    for (int i = 0; i < MOST_PARTS && read_at(journal, &size, sizeof size, offset); i++) {
        offset += (int64_t)sizeof size;
        if (size == -1)
            journal->first_slot_offset = offset;
        if (size < 0 || size > smaller_of(end - offset, INT_MAX))
            return size == -1;
        char *bytes = arena ? ARENA_NEW(arena, char, (size_t)size + 1) : NULL;
        if (bytes && read_at(journal, bytes, (size_t)size, offset))
            (void)ARENA_PUSH(arena, cover->parts, cover->count,
                             ((struct CoverPart){bytes, (size_t)size}));
        offset += size;
    }
    return false;
}

static void lay_out_slots(Journal *journal, const Schema *schema, int64_t slot_count) {
    journal->slot_count = slot_count;
    journal->schema = schema;
    journal->slot_size = offset_in_slot(schema, schema->recording_count, 0);
}

bool journal_peek(Journal *journal, Arena *arena, const char *path, const char **job,
                  Cover *cover) {
    *journal = (Journal){.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    *cover = (Cover){0};
    FILE *stream = S_ISREG(status_of(journal).st_mode) ? fopen(path, "re") : NULL;
    if (!stream)
        return false;
    char *header = NULL;
    size_t room = 0;
    journal->first_slot_offset = getdelim(&header, &room, '\0', stream);
    *job = arena_format(arena, "%s", journal->first_slot_offset > 0 ? header : "");
    free(header);
    fclose(stream);
    return journal->first_slot_offset > 0 && read_cover(journal, arena, cover);
}

int64_t journal_survey(Journal *journal, Arena *arena, const Schema *schema, int64_t slot_count) {
    lay_out_slots(journal, schema, slot_count);
    bool *present = ARENA_NEW(arena, bool, (size_t)slot_count);
    int64_t count = 0,
            written =
                (status_of(journal).st_size - journal->first_slot_offset) / journal->slot_size + 1;
    for (int64_t slot = 0; slot < smaller_of(slot_count, written); slot++)
        count += present[slot] = journal_has(journal, slot);
    journal->present = present;
    return count;
}

bool journal_start(Journal *journal, const char *job, Cover cover, const Schema *schema,
                   int64_t slot_count, bool discard, Error *error) {
    /* ext4 writes out a truncated file when it is closed, even a deleted one; so only if needed. */
    if (discard && status_of(journal).st_size > 0 && ftruncate(journal->descriptor, 0) != 0)
        return fail_file(error, journal->path, "cannot empty: %s", strerror(errno));
    size_t size = strlen(job) + 1;
    char *found = malloc(size);
    ssize_t found_size = found ? pread(journal->descriptor, found, size, 0) : -1;
    /* A header cut short is a start that was killed. */
    bool same = found_size >= 0 && memcmp(found, job, (size_t)found_size) == 0;
    free(found);
    if (!same)
        return refuse_file(error, journal->path,
                           "holds partial work of a different experiment, shard or version; "
                           "choose another output, or discard it with --force");
    lay_out_slots(journal, schema, slot_count);
    journal->first_slot_offset = (int64_t)size;
    return write_at(journal, job, size, 0, error) &&
           (read_cover(journal, NULL, NULL) || write_cover(journal, cover, error));
}

void journal_close(Journal *journal, bool keep) {
    if (!keep)
        unlink(journal->path);
    close(journal->descriptor);
}

static int64_t slot_offset(const Journal *journal, int64_t slot) {
    return journal->first_slot_offset + slot * journal->slot_size;
}

static int64_t row_offset(const Journal *journal, int64_t slot, int recording, int64_t row) {
    return slot_offset(journal, slot) + offset_in_slot(journal->schema, recording, row);
}

static uint32_t checksum(uint32_t so_far, const void *data, size_t size) {
    return (uint32_t)crc32_z(so_far, data, size);
}

/* Seeded with the slot, so that a record is valid in its own place only; and never 0, as a slot
 * that was never written is. */
static uint64_t record_checksum(const Journal *journal, int64_t slot, const Record *record) {
    size_t skipped = offsetof(Record, row_counts);
    return (uint64_t)1 << 32 | checksum((uint32_t)slot, (const char *)record + skipped,
                                        record_size(journal->schema) - skipped);
}

bool journal_add_rows(const Journal *journal, int64_t slot, Record *record, int recording,
                      const double *rows, int64_t count, Error *error) {
    size_t size = (size_t)count * row_size(&journal->schema->recordings[recording]);
    int64_t offset = row_offset(journal, slot, recording, record->row_counts[recording]);
    record->row_counts[recording] += count;
    record->row_checksums[recording] = checksum(record->row_checksums[recording], rows, size);
    return write_at(journal, rows, size, offset, error);
}

bool journal_seal(const Journal *journal, int64_t slot, Record *record, Error *error) {
    record->checksum = record_checksum(journal, slot, record);
    return write_at(journal, record, record_size(journal->schema), slot_offset(journal, slot),
                    error);
}

static bool has_rows(const Journal *journal, int64_t slot, const Record *record, int recording) {
    char piece[16384];
    int64_t offset = row_offset(journal, slot, recording, 0);
    int64_t end = row_offset(journal, slot, recording, record->row_counts[recording]);
    uint32_t sum = 0;
    for (; offset < end; offset += (int64_t)sizeof piece) {
        size_t size = (size_t)smaller_of(end - offset, sizeof piece);
        if (!read_at(journal, piece, size, offset))
            return false;
        sum = checksum(sum, piece, size);
    }
    return sum == record->row_checksums[recording];
}

bool journal_has(const Journal *journal, int64_t slot) {
    Arena arena = {0};
    Record *record = journal_new_records(journal, &arena, 1);
    bool is_whole =
        read_at(journal, record, record_size(journal->schema), slot_offset(journal, slot)) &&
        record->checksum == record_checksum(journal, slot, record);
    for (int i = 0; i < journal->schema->recording_count && is_whole; i++)
        is_whole = has_rows(journal, slot, record, i);
    arena_free(&arena);
    return is_whole;
}

static bool fail_to_read(const Journal *journal, int64_t slot, Error *error) {
    return fail_file(error, journal->path, "cannot read back world %" PRId64, slot);
}

static void make_blank(const Journal *journal, int64_t slot, Record *record) {
    *record = (Record){0};
    record_set_message(journal->schema, record, "");
    for (int i = 0; i < journal->schema->results.count; i++)
        record->results[i] = i == journal->schema->status ? STATUS_NOT_RUN : NAN;
    record->checksum = record_checksum(journal, slot, record);
}

bool journal_read(const Journal *journal, int64_t first_slot, int64_t count, Record *records,
                  Error *error) {
    int64_t adjacent = journal->schema->recording_count == 0 && !journal->present ? count : 1;
    for (int64_t i = 0; i < count; i += adjacent)
        if (journal->present && !journal->present[first_slot + i])
            make_blank(journal, first_slot + i, record_at(journal, records, i));
        else if (!read_at(journal, record_at(journal, records, i),
                          (size_t)adjacent * record_size(journal->schema),
                          slot_offset(journal, first_slot + i)))
            return fail_to_read(journal, first_slot + i, error);
    for (int64_t i = 0; i < count; i++) {
        const Record *record = record_at(journal, records, i);
        if (record->checksum != record_checksum(journal, first_slot + i, record))
            return fail_to_read(journal, first_slot + i, error);
    }
    return true;
}

bool journal_read_rows(const Journal *journal, int64_t slot, int recording, int64_t first,
                       int64_t count, double *rows, Error *error) {
    return read_at(journal, rows, (size_t)count * row_size(&journal->schema->recordings[recording]),
                   row_offset(journal, slot, recording, first)) ||
           fail_to_read(journal, slot, error);
}

void journal_sync(const Journal *journal) {
    fdatasync(journal->descriptor);
}
