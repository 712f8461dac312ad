#include "deck/folder.h"

#include "base/files.h"
#include "deck/record.h"
#include "experiment/load.h"
#include "experiment/resolved.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST_NAME "deck.json"
#define FORMAT "rollsweep deck 1"

static const char *path_in(Arena *arena, const char *folder, const char *name) {
    return arena_format(arena, "%s/%s", folder, name);
}

static const char *attachment_name(Arena *arena, int number) {
    return arena_format(arena, "attachment_%d", number + 1);
}

static bool read_whole_file(Arena *arena, const char *path, const char **bytes, size_t *size) {
    struct stat status;
    Error ignored;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= MESH_MOST_BYTES &&
           file_inspect(arena, path, (size_t)status.st_size, bytes, size, &ignored);
}

static bool has_checksum(const char *path, const char *checksum) {
    Arena arena = {0};
    const char *bytes;
    size_t size;
    bool has = checksum && read_whole_file(&arena, path, &bytes, &size) &&
               strcmp(checksum, checksum_text(&arena, bytes, size)) == 0;
    arena_free(&arena);
    return has;
}

/* NULL unless the folder has one of ours. */
static json_t *read_manifest(Arena *arena, const char *folder) {
    const char *bytes, *format = "";
    size_t size;
    json_t *manifest = read_whole_file(arena, path_in(arena, folder, MANIFEST_NAME), &bytes, &size)
                           ? json_loadb(bytes, size, 0, NULL)
                           : NULL;
    if (manifest && json_unpack(manifest, "{s:s}", "format", &format) == 0 &&
        strcmp(format, FORMAT) == 0)
        return manifest;
    json_decref(manifest);
    return NULL;
}

static double total_mass(const Stage *stage) {
    double mass = 0;
    for (int i = 0; i < stage->body_count; i++)
        mass += stage->bodies[i].mass;
    return mass;
}

static const char *manifest_text(const Deck *deck, const DeckFile *files, int count) {
    const Experiment *experiment = deck->experiment;
    Arena *arena = deck->arena;
    json_t *checksums = json_object();
    for (int i = 0; i < count; i++)
        json_object_set_new(checksums, files[i].name,
                            json_string(checksum_text(arena, files[i].bytes, files[i].size)));
    return json_text(arena, json_pack("{s:s, s:s, s:I, s:f, s:f, s:f, s:f, s:o, s:o, s:o, s:s}",
                                      "format", FORMAT, "fingerprint", deck->fingerprint, "world",
                                      (json_int_t)deck->world, "modulus", deck->modulus, "timestep",
                                      deck->timestep, "tick", (double)deck->tick * deck->timestep,
                                      "mass", total_mass(&deck->stage), "files", checksums,
                                      "config", json_any_string(arena, experiment->text),
                                      "overrides", json_any_string(arena, experiment->overrides),
                                      "resolved", resolved_text(experiment, arena)));
}

/* The manifest is the last, so that it never lists a file which is not there. */
static DeckFile *list_files(const Deck *deck, int *count) {
    const Attachments *attached = &deck->experiment->attachments;
    DeckFile *files = NULL;
    for (int i = 0; i < deck->file_count; i++)
        (void)ARENA_PUSH(deck->arena, files, *count, deck->files[i]);
    for (int i = 0; i < attached->count; i++) {
        DeckFile copy = {attachment_name(deck->arena, i), attached->items[i].bytes,
                         attached->items[i].size};
        (void)ARENA_PUSH(deck->arena, files, *count, copy);
    }
    const char *manifest = manifest_text(deck, files, *count);
    (void)ARENA_PUSH(deck->arena, files, *count,
                     ((DeckFile){MANIFEST_NAME, manifest, strlen(manifest)}));
    return files;
}

static bool is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool refuse_to_replace(const char *path, Error *error) {
    return refuse_file(
        error, path,
        "already exists and is not as `rollsweep deck` left it, so it is kept; choose "
        "another folder with -o, or replace it with --force");
}

/* A run may have taken days, and only its own deck can measure it. */
static bool check_record(const Deck *deck, const char *path, Error *error) {
    RecordReader record;
    Error ignored;
    if (!is_taken(path))
        return true;
    bool is_own = record_open(&record, path, deck->fingerprint, &ignored);
    record_close(&record);
    return is_own || refuse_file(error, path,
                                 "this is from another run, which the new deck could not measure; "
                                 "choose another folder with -o, or give it up with --force");
}

/* That includes the two which LIGGGHTS will write. */
static bool check_own(const Deck *deck, const char *folder, const DeckFile *files, int count,
                      const json_t *earlier, Error *error) {
    Arena *arena = deck->arena;
    const json_t *checksums = json_object_get(earlier, "files");
    for (const DeckFile *file = files; file < files + count; file++) {
        const char *path = path_in(arena, folder, file->name);
        bool is_own =
            (earlier && file == files + count - 1) ||
            has_checksum(path, json_string_value(json_object_get(checksums, file->name))) ||
            has_checksum(path, checksum_text(arena, file->bytes, file->size));
        if (is_taken(path) && !is_own)
            return refuse_to_replace(path, error);
    }
    const char *log = path_in(arena, folder, LOG_NAME);
    return check_record(deck, path_in(arena, folder, RECORD_NAME), error) &&
           (earlier || !is_taken(log) || refuse_to_replace(log, error));
}

static bool check_no_input(Arena *arena, const char *folder, const DeckFile *files, int count,
                           Error *error) {
    for (int i = 0; i < count; i++)
        if (!expect_no_input(path_in(arena, folder, files[i].name), error))
            return false;
    return expect_no_input(path_in(arena, folder, LOG_NAME), error) &&
           expect_no_input(path_in(arena, folder, RECORD_NAME), error);
}

static bool write_bytes(void *context, FILE *stream, Error *error) {
    (void)error; /* the stream keeps a failure */
    const DeckFile *file = context;
    fwrite(file->bytes, 1, file->size, stream);
    return true;
}

/* Those of the earlier deck that this one has no use for. */
static void remove_leftovers(Arena *arena, const char *folder, const DeckFile *files, int count,
                             json_t *earlier) {
    json_t *checksums = json_object_get(earlier, "files"), *checksum;
    for (int i = 0; i < count; i++)
        json_object_del(checksums, files[i].name);
    const char *name;
    Error ignored;
    json_object_foreach(checksums, name, checksum) {
        const char *path = path_in(arena, folder, name);
        if (!strchr(name, '/') && has_checksum(path, json_string_value(checksum)) &&
            expect_no_input(path, &ignored))
            unlink(path);
    }
}

bool folder_write(const Deck *deck, const char *folder, bool force, Error *error) {
    Arena *arena = deck->arena;
    int count = 0;
    DeckFile *files = list_files(deck, &count);
    json_t *earlier = read_manifest(arena, folder);
    bool written = check_no_input(arena, folder, files, count, error) &&
                   (force || check_own(deck, folder, files, count, earlier, error));
    for (int i = 0; i < count && written; i++)
        written = output_prepare(path_in(arena, folder, files[i].name), error);
    for (int i = 0; i < count && written; i++)
        written =
            output_write_text(path_in(arena, folder, files[i].name), write_bytes, &files[i], error);
    if (written)
        remove_leftovers(arena, folder, files, count, earlier);
    json_decref(earlier);
    return written;
}

bool folder_write_for_run(const Deck *deck, const char *folder, Error *error) {
    for (const DeckFile *file = deck->files; file < deck->files + deck->file_count; file++) {
        const char *path = path_in(deck->arena, folder, file->name);
        FILE *stream = fopen(path, "we");
        bool is_written = stream && fwrite(file->bytes, 1, file->size, stream) == file->size;
        if (!stream || fclose(stream) != 0 || !is_written)
            return fail_file(error, path, "cannot write: %s", strerror(errno));
    }
    return true;
}

static Attachments read_attachments(Folder *folder) {
    Arena *arena = &folder->arena;
    Attachments all = {0};
    while (all.count < MOST_ATTACHMENTS) {
        Attachment file = {.stored_number = all.count + 1};
        const char *path = path_in(arena, folder->path, attachment_name(arena, all.count));
        if (!read_whole_file(arena, path, &file.bytes, &file.size))
            break;
        (void)ARENA_PUSH(arena, all.items, all.count, file);
    }
    return all;
}

static bool restore(Folder *folder, json_t *manifest, Error *error) {
    Arena *arena = &folder->arena;
    const char *path = path_in(arena, folder->path, MANIFEST_NAME);
    const char *fingerprint, *config, *overrides, *resolved, *name;
    json_int_t world;
    json_t *checksums, *checksum;
    double mass;
    if (json_unpack(manifest, "{s:s, s:I, s:F, s:F, s:o, s:s, s:s, s:s}", "fingerprint",
                    &fingerprint, "world", &world, "tick", &folder->tick, "mass", &mass, "files",
                    &checksums, "config", &config, "overrides", &overrides, "resolved",
                    &resolved) != 0)
        return refuse_file(error, path, "the file is damaged: it lacks an entry");
    Attachments attachments = read_attachments(folder);
    Error cause;
    if (!experiment_restore(&folder->experiment, config, overrides, resolved, &attachments, &cause))
        return refuse_file(error, path, "the deck is damaged: %s", cause.message);
    if (world < 0 || world >= folder->experiment.world_count)
        return refuse_file(error, path, "the file is damaged: its experiment has no such world");
    json_object_foreach(checksums, name, checksum) {
        if (!has_checksum(path_in(arena, folder->path, name), json_string_value(checksum)))
            folder->edited = arena_format(arena, "%s", name);
    }
    folder->fingerprint = arena_format(arena, "%s", fingerprint);
    folder->world = world;
    folder->setup = experiment_setup(&folder->experiment, world);
    folder->stage = scene_build(folder->experiment.scene, &folder->setup, arena);
    return fabs(total_mass(&folder->stage) / mass - 1) < 1e-9 ||
           refuse_file(error, path,
                       "this release makes other bodies of its experiment; measure it with the "
                       "release that wrote it");
}

bool folder_open(Folder *folder, const char *path, Error *error) {
    *folder = (Folder){.path = path};
    json_t *manifest = read_manifest(&folder->arena, path);
    bool is_open = manifest
                       ? restore(folder, manifest, error)
                       : refuse_file(error, path,
                                     "this is no folder from `rollsweep deck`: its " MANIFEST_NAME
                                     " is missing or damaged");
    json_decref(manifest);
    return is_open;
}

void folder_close(Folder *folder) {
    experiment_free(&folder->experiment);
    arena_free(&folder->arena);
}
