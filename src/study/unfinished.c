#include "study/unfinished.h"

#include "base/files.h"
#include "base/inputs.h"
#include "experiment/load.h"
#include "experiment/resolved.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The parts of a cover. The attachments follow them. */
enum { SHARD, CONFIG, OVERRIDES, RESOLVED, INPUT_FINDINGS, TEXT_COUNT };

Cover unfinished_cover(const Sweep *sweep) {
    const Experiment *experiment = sweep->experiment;
    Findings of_input = {.arena = sweep->arena};
    findings_of_input(&of_input, experiment, sweep->earlier_findings, 0);
    const char *texts[TEXT_COUNT] = {
        arena_format(sweep->arena, "%" PRId64 " %" PRId64, sweep->shard.index, sweep->shard.count),
        experiment->text, experiment->overrides, resolved_text(experiment, sweep->arena),
        json_text(sweep->arena, findings_to_json(&of_input))};
    Cover cover = {0};
    for (int i = 0; i < TEXT_COUNT; i++)
        (void)ARENA_PUSH(sweep->arena, cover.parts, cover.count,
                         ((struct CoverPart){texts[i], strlen(texts[i])}));
    for (int i = 0; i < experiment->attachments.count; i++) {
        const Attachment *file = &experiment->attachments.items[i];
        (void)ARENA_PUSH(sweep->arena, cover.parts, cover.count,
                         ((struct CoverPart){file->bytes, file->size}));
    }
    return cover;
}

const char *unfinished_journal(Arena *arena, const char *path) {
    if (strcmp(path_extension(path), "journal") == 0 && path_exists(path))
        return path;
    const char *journal = arena_format(arena, "%s.journal", path);
    return !path_exists(path) && path_exists(journal) ? journal : NULL;
}

static bool restore(Sweep *sweep, Experiment *experiment, const char *job, Cover cover) {
    Attachments files = {0};
    for (int i = TEXT_COUNT; i < cover.count; i++)
        (void)ARENA_PUSH(
            sweep->arena, files.items, files.count,
            ((Attachment){.bytes = cover.parts[i].bytes, .size = cover.parts[i].size}));
    Error ignored;
    Findings *of_input = ARENA_NEW(sweep->arena, Findings, 1);
    of_input->arena = sweep->arena;
    sweep->earlier_findings = of_input;
    if (cover.count < TEXT_COUNT || !findings_parse(of_input, cover.parts[INPUT_FINDINGS].bytes) ||
        !experiment_restore(experiment, cover.parts[CONFIG].bytes, cover.parts[OVERRIDES].bytes,
                            cover.parts[RESOLVED].bytes, &files, &ignored))
        return false;
    char *rest;
    sweep->shard.index = strtoll(cover.parts[SHARD].bytes, &rest, 10);
    sweep->shard.count = strtoll(rest, NULL, 10);
    return strcmp(job, sweep_job(sweep)) == 0;
}

static bool write_copy(Stored *stored, Sweep *sweep, Error *error) {
    const Experiment *experiment = sweep->experiment;
    int64_t finished = journal_survey(&sweep->journal, sweep->arena, &experiment->schema,
                                      shard_size(sweep->shard, experiment->world_count));
    const char *temporary = getenv("TMPDIR");
    char *folder = arena_format(sweep->arena, "%s/rollsweep-XXXXXX",
                                temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return fail_file(error, folder, "cannot create: %s; set TMPDIR", strerror(errno));
    sweep->path = arena_format(sweep->arena, "%s/unfinished.h5", folder);
    bool is_open = sweep_write(sweep, error) && stored_reopen(stored, sweep->path, error);
    stored->file = sweep->path;
    stored->finished = sweep->journal.present;
    stored->finished_count = finished;
    return is_open;
}

bool unfinished_open(Stored *stored, Arena *arena, const char *journal, Error *error) {
    static atomic_int never;
    *stored = (Stored){.h5.file = H5I_INVALID_HID};
    Experiment experiment = {0};
    Sweep sweep = {.experiment = &experiment,
                   .provenance = provenance_of_this_build(arena),
                   .control = {.thread_count = 1, .interrupt = &never},
                   .arena = arena};
    const char *job;
    Cover cover;
    bool is_open =
        journal_peek(&sweep.journal, arena, journal, &job, &cover) &&
                restore(&sweep, &experiment, job, cover)
            ? write_copy(stored, &sweep, error)
            : refuse_file(error, journal,
                          "the sweep is not finished, and its partial work cannot be shown: it has "
                          "only just begun, is damaged, or is of another build");
    stored->path = path_without_extension(arena, journal);
    input_note(journal);
    if (is_open)
        stored_note_inputs(stored);
    journal_close(&sweep.journal, true);
    experiment_free(&experiment);
    return is_open;
}

void unfinished_close(Stored *stored) {
    if (stored->file) {
        unlink(stored->file);
        rmdir(path_folder(&stored->arena, stored->file));
    }
    stored_close(stored);
}
