#include "study/sweep.h"

#include "base/files.h"
#include "base/numbers.h"
#include "experiment/load.h"
#include "experiment/resolved.h"
#include "store/outputs.h"
#include "store/write.h"
#include "study/estimate.h"
#include "study/point.h"
#include "study/statistics.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Running and writing */

/* The largest file that ext4 allows, less a margin. */
static const double LONGEST_JOURNAL = 16e12;

const char *sweep_job(const Sweep *sweep) {
    Text job = text_begin(sweep->arena);
    text_append(&job, "rollsweep journal\nshard %" PRId64 "/%" PRId64 "\n", sweep->shard.index,
                sweep->shard.count);
    for (int i = 0; i < provenance_count(&sweep->provenance); i++)
        text_append(&job, "%s %s\n", provenance_name(i), sweep->provenance.values[i]);
    text_append(&job, "%s\n", resolved_identity(sweep->experiment, sweep->arena));
    return job.text;
}

static bool check_replacement(const Sweep *sweep, Error *error) {
    bool has_partial_work = !journal_is_empty(&sweep->journal);
    if (!expect_no_input(sweep->path, error))
        return false;
    if (has_partial_work && !sweep->replaces && path_exists(sweep->path))
        return refuse_file(
            error, sweep->path,
            "already exists; replace it with --force, or with `run --resume` to keep "
            "the partial work beside it");
    if (!output_check(sweep->path, sweep->replaces ? &OUTPUT_RESULTS : NULL, sweep->discards,
                      error)) {
        if (has_partial_work)
            error_append(error, "; to keep the partial work beside it, move it away");
        return false;
    }
    /* A run that was killed as it wrote leaves its journal beside the temporary file. */
    return output_check(store_temporary_path(sweep->arena, sweep->path), NULL,
                        sweep->discards || has_partial_work, error);
}

static bool check_room(const Sweep *sweep, Error *error) {
    Estimate estimate = estimate_size(sweep->experiment, sweep->shard);
    double needed = estimate.file_bytes + estimate.journal_bytes;
    double available = free_bytes_beside(sweep->path) + journal_bytes_on_disk(&sweep->journal);
    if (needed > available)
        return refuse_file(error, sweep->path,
                           "too large for the disk: the sweep needs about %s, and %s is free",
                           bytes_text(needed).text, bytes_text(available).text);
    if (estimate.journal_span > LONGEST_JOURNAL)
        return refuse_file(error, sweep->path,
                           "too large: trajectories of the full duration would take %s, and the "
                           "limit is %s; shorten `duration`",
                           bytes_text(estimate.journal_span).text,
                           bytes_text(LONGEST_JOURNAL).text);
    return true;
}

bool sweep_open(Sweep *sweep, Error *error) {
    const Experiment *experiment = sweep->experiment;
    if (!output_prepare(sweep->path, error) ||
        !journal_open(&sweep->journal, sweep->arena, sweep->path, error))
        return false;
    if (check_replacement(sweep, error) && check_room(sweep, error) &&
        journal_start(&sweep->journal, sweep_job(sweep), unfinished_cover(sweep),
                      &experiment->schema, shard_size(sweep->shard, experiment->world_count),
                      sweep->discards, error))
        return true;
    journal_close(&sweep->journal, !journal_is_empty(&sweep->journal));
    return false;
}

int64_t sweep_count_finished(const Sweep *sweep) {
    int64_t count = 0;
    if (!journal_is_empty(&sweep->journal))
        for (int64_t slot = 0; slot < sweep->journal.slot_count && !*sweep->control.interrupt;
             slot++)
            count += journal_has(&sweep->journal, slot);
    return count;
}

static bool run_slot(void *context, Worker *worker, int64_t slot) {
    const Sweep *sweep = context;
    if (sweep->run_world)
        return sweep->run_world(sweep, slot, worker);
    return point_run(sweep->experiment, shard_world(sweep->shard, slot), &sweep->journal, slot,
                     worker);
}

static bool run_slot_if_empty(void *context, Worker *worker, int64_t slot) {
    const Sweep *sweep = context;
    return journal_has(&sweep->journal, slot) || run_slot(context, worker, slot);
}

static void sync_journal(void *context) {
    const Sweep *sweep = context;
    journal_sync(&sweep->journal);
}

bool sweep_run_worlds(Sweep *sweep, int64_t done, Error *error) {
    Batch batch = {.count = sweep->journal.slot_count,
                   .done_before = done,
                   .left_out = sweep->left_out,
                   .task = done > 0 ? run_slot_if_empty : run_slot,
                   .now_and_then = sync_journal,
                   .context = sweep};
    return batch_run(&batch, &sweep->control, sweep->path, error);
}

static void note_message(Sweep *sweep, int64_t slot, const Record *record) {
    const Schema *schema = sweep->journal.schema;
    const char *text = record_message(schema, record);
    if (!*text)
        return;
    struct EngineMessage message = {shard_world(sweep->shard, slot),
                                    record->results[schema->status] == STATUS_DIVERGED,
                                    arena_format(sweep->arena, "%s", text)};
    (void)ARENA_PUSH(sweep->arena, sweep->messages.items, sweep->messages.count, message);
}

/* `gatherer` is NULL for a shard. */
static bool survey(Sweep *sweep, StatisticsGatherer *gatherer, Error *error) {
    enum { RECORDS_PER_READ = 256 };
    const Journal *journal = &sweep->journal;
    Record *records = journal_new_records(journal, sweep->arena, RECORDS_PER_READ);
    sweep->summary = summary_begin(sweep->experiment, sweep->arena);
    for (int64_t first = 0; first < journal->slot_count; first += RECORDS_PER_READ) {
        int64_t count = smaller_of(RECORDS_PER_READ, journal->slot_count - first);
        if (!control_goes_on(&sweep->control, sweep->path, error) ||
            !journal_read(journal, first, count, records, error))
            return false;
        for (int64_t i = 0; i < count; i++) {
            const double *results = record_at(journal, records, i)->results;
            if (!journal->present || journal->present[first + i])
                summary_add(&sweep->summary, shard_world(sweep->shard, first + i), results);
            note_message(sweep, first + i, record_at(journal, records, i));
            if (gatherer)
                statistics_add(gatherer, first + i, results);
        }
    }
    return true;
}

typedef struct {
    Sweep *sweep;
    const Statistics *statistics;
    SeriesTally series;
} Writing;

static const Findings *make_findings(void *context) {
    Writing *writing = context;
    Sweep *sweep = writing->sweep;
    Evidence evidence = {.summary = &sweep->summary,
                         .statistics = writing->statistics,
                         .series = &writing->series,
                         .messages = &sweep->messages,
                         .earlier = sweep->earlier_findings};
    sweep->findings = findings_of_sweep(&evidence, sweep->arena);
    return &sweep->findings;
}

bool sweep_write(Sweep *sweep, Error *error) {
    Writing writing = {.sweep = sweep, .series.experiment = sweep->experiment};
    StatisticsGatherer *gatherer =
        sweep->shard.count == 1
            ? statistics_begin(sweep->experiment, &sweep->journal, &writing.series, sweep->arena)
            : NULL;
    bool surveyed = survey(sweep, gatherer, error), written = false;
    writing.statistics = gatherer ? statistics_finish(gatherer, surveyed) : NULL;
    Source source = {.experiment = sweep->experiment,
                     .shard = sweep->shard,
                     .journal = &sweep->journal,
                     .thread_count = sweep->control.thread_count,
                     .interrupt = sweep->control.interrupt,
                     .provenance = &sweep->provenance,
                     .engine_messages = engine_messages_text(&sweep->messages, sweep->arena),
                     .statistics = writing.statistics,
                     .make_findings = make_findings,
                     .context = &writing};
    return surveyed && store_write(&source, sweep->path, &written, error) &&
           (written || control_goes_on(&sweep->control, sweep->path, error));
}

/* ---- Temporary files */

const char *temporary_path(Arena *arena, const char *like, Error *error) {
    const char *temporary = getenv("TMPDIR");
    char *folder =
        arena_format(arena, "%s/rollsweep-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (mkdtemp(folder))
        return arena_format(arena, "%s/%s.h5", folder, path_stem(arena, like));
    (void)fail_file(error, folder, "cannot create: %s; set TMPDIR", strerror(errno));
    return NULL;
}

void temporary_remove(Arena *arena, const char *path) {
    unlink(path);
    rmdir(path_folder(arena, path));
}

void temporary_close(Stored *stored) {
    if (stored->file)
        temporary_remove(&stored->arena, stored->file);
    stored_close(stored);
}

/* ---- Unfinished sweeps */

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

/* From the lines of the job that name it, if it is not ODE. */
static void restore_engine(Sweep *sweep, const char *job) {
    for (int i = PROVENANCE_ENGINE; i < MOST_PROVENANCE; i++) {
        const char *start = arena_format(sweep->arena, "\n%s ", provenance_name(i));
        const char *line = strstr(job, start);
        if (!line) {
            sweep->provenance.values[PROVENANCE_ENGINE] = NULL;
            return;
        }
        line += strlen(start);
        sweep->provenance.values[i] =
            arena_format(sweep->arena, "%.*s", (int)strcspn(line, "\n"), line);
    }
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
    restore_engine(sweep, job);
    experiment->schema.is_foreign = provenance_is_foreign(&sweep->provenance);
    char *rest;
    sweep->shard.index = strtoll(cover.parts[SHARD].bytes, &rest, 10);
    sweep->shard.count = strtoll(rest, NULL, 10);
    return strcmp(job, sweep_job(sweep)) == 0;
}

static bool write_copy(Stored *stored, Sweep *sweep, Error *error) {
    const Experiment *experiment = sweep->experiment;
    int64_t finished = journal_survey(&sweep->journal, sweep->arena, &experiment->schema,
                                      shard_size(sweep->shard, experiment->world_count));
    sweep->path = temporary_path(sweep->arena, "unfinished.h5", error);
    bool is_open =
        sweep->path && sweep_write(sweep, error) && stored_reopen(stored, sweep->path, error);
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
