/* Finished worlds, kept beside the output until the results file is written from them.
 *
 * A header names the job, and a cover has what is needed to read it without the experiment's
 * file. Then each world has a slot at a fixed offset, sealed by a checksum, so
 * threads write without waiting for each other and nothing in memory has to index the file. A slot
 * that is torn or was never written fails its checksum, and its world runs again. The room that a
 * recording does not use is a hole, and takes no disk. */
#pragma once

#include "base/error.h"
#include "experiment/schema.h"

/* Its size depends on the schema, so records come from journal_new_records(). */
typedef struct {
    uint64_t checksum;
    int64_t row_counts[MOST_RECORDINGS];
    uint32_t row_checksums[MOST_RECORDINGS];
    double results[];
} Record;

typedef struct {
    const char *path;
    int descriptor;
    const Schema *schema;
    int64_t slot_count;
    int64_t first_slot_offset, slot_size;
    const bool *present; /* of one that is only looked at: the slots that were finished then */
} Journal;

size_t record_size(const Schema *schema);

/* What another engine said of the world. It follows the results, and is "" in a world of ODE. */
const char *record_message(const Schema *schema, const Record *record);
void record_set_message(const Schema *schema, Record *record, const char *message);

size_t row_size(const Recording *recording);

/* Zeroed. */
Record *journal_new_records(const Journal *journal, Arena *arena, int64_t count);

static inline Record *record_at(const Journal *journal, Record *records, int64_t index) {
    return (Record *)((char *)records + (size_t)index * record_size(journal->schema));
}

/* Opens and locks the journal of `output`. A second process is refused. */
bool journal_open(Journal *journal, Arena *arena, const char *output, Error *error);
bool journal_is_empty(const Journal *journal);

typedef struct {
    int count;
    struct CoverPart {
        const char *bytes; /* as read, with a NUL after them */
        size_t size;
    } * parts;
} Cover;

/* Takes up the work of the same `job`, with the cover that it has, and refuses that of another,
 * unless told to discard it. */
bool journal_start(Journal *journal, const char *job, Cover cover, const Schema *schema,
                   int64_t slot_count, bool discard, Error *error);

/* Opens the journal at `path` to read, with no lock, so a run may go on writing it. False if it
 * has no whole cover. Close it, and keep it, either way. */
bool journal_peek(Journal *journal, Arena *arena, const char *path, const char **job, Cover *cover);

/* Notes which slots are finished now, and returns how many. The others then read as NaN. */
int64_t journal_survey(Journal *journal, Arena *arena, const Schema *schema, int64_t slot_count);

/* Deletes the file too, unless it is to be kept. */
void journal_close(Journal *journal, bool keep);

/* The rest may be called from any thread. */

/* Adds to one of a world's recordings, and counts the rows in `record`, which starts as zero. */
bool journal_add_rows(const Journal *journal, int64_t slot, Record *record, int recording,
                      const double *rows, int64_t count, Error *error);
bool journal_seal(const Journal *journal, int64_t slot, Record *record, Error *error);

/* Whether the slot holds a finished world, with all of its recordings. */
bool journal_has(const Journal *journal, int64_t slot);

bool journal_read(const Journal *journal, int64_t first_slot, int64_t count, Record *records,
                  Error *error);
bool journal_read_rows(const Journal *journal, int64_t slot, int recording, int64_t first,
                       int64_t count, double *rows, Error *error);

/* Against power loss; a killed process loses nothing without it. */
void journal_sync(const Journal *journal);

double journal_bytes_on_disk(const Journal *journal);
