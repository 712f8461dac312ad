#include "study/liggghts.h"

#include "base/files.h"
#include "deck/make.h"
#include "deck/measure.h"
#include "experiment/load.h"
#include "experiment/resolved.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- Before any world runs */

static bool check_decks(const Sweep *sweep, Error *error) {
    const Experiment *experiment = sweep->experiment;
    bool can_run = true;
    for (int64_t slot = 0; can_run && slot < shard_size(sweep->shard, experiment->world_count);
         slot++) {
        Arena arena = {0};
        Deck deck;
        int64_t world = shard_world(sweep->shard, slot);
        can_run = deck_make(&deck, experiment, world, (DeckOptions){0}, &arena, error);
        if (!can_run && slot > 0)
            error_append(error, " (at %s)",
                         experiment_world_text(experiment, world, ALL_AXES, &arena));
        can_run = can_run && control_goes_on(&sweep->control, sweep->path, error);
        arena_free(&arena);
    }
    return can_run;
}

static bool check_requests(const Experiment *experiment, Names given, Arena *arena, Error *error) {
    const Schema *schema = &experiment->schema;
    for (int i = 0; i < schema->recording_count; i++)
        if (schema->recordings[i].kind != RECORD_GRAINS)
            return refuse(error, map_get(experiment->root, "record")->place,
                          "a sweep in LIGGGHTS records only `grains` that are spheres, and no %s",
                          schema->recordings[i].group);
    for (int k = 0; k < experiment->outcome_count; k++) {
        const Outcome *outcome = &experiment->outcomes[k];
        bool *is_needed = ARENA_NEW(arena, bool, (size_t)schema->measured_count);
        is_needed[outcome->position] = true;
        experiment_mark_ingredients(experiment, is_needed);
        for (int i = 0; i < schema->measured_count; i++)
            if (is_needed[i] && !experiment_outcome(experiment, i) &&
                names_find(given, schema->measured[i].name) < 0)
                return refuse(error, map_get(experiment->root, "outcomes")->place,
                              "outcome %s needs %s, which LIGGGHTS does not give", outcome->name,
                              schema->measured[i].name);
    }
    return true;
}

/* It is read again as its results file will be, so all that names a result is checked anew. */
static bool narrow(Liggghts *liggghts, Arena *arena, Error *error) {
    const Experiment *whole = liggghts->whole;
    ResultColumns given = measure_columns(whole, arena);
    if (!check_requests(whole, column_names(&given), arena, error))
        return false;
    json_t *resolved = json_loads(resolved_text(whole, arena), 0, NULL);
    json_t *results = json_object_get(json_object_get(resolved, "schema"), "results");
    for (int i = whole->schema.results.count - 1; i >= 0; i--)
        if (!experiment_outcome(whole, whole->schema.sources[i]) &&
            names_find(column_names(&given), experiment_result_name(whole, i)) < 0)
            json_array_remove(results, (size_t)i);
    Error cause;
    if (!experiment_restore(&liggghts->narrowed, whole->text, whole->overrides,
                            json_text(arena, resolved), &whole->attachments, &cause)) {
        const char *rest = cause.message;
        return refuse_file(error, whole->root->place.source,
                           "it asks for a result that LIGGGHTS does not give: %s%s",
                           text_skip(&rest, "config:") ? "line " : "", rest);
    }
    liggghts->narrowed.schema.is_foreign = true;
    return true;
}

static const char *absolute_path(Arena *arena, const char *path) {
    char *found = realpath(path, NULL);
    const char *absolute = arena_format(arena, "%s", found ? found : path);
    free(found);
    return absolute;
}

static bool find_launcher(Liggghts *liggghts, int ranks, Arena *arena, Error *error) {
    const char *file = temporary_path(arena, "trial", error);
    if (!file)
        return false;
    const char *folder = absolute_path(arena, path_folder(arena, file));
    bool is_found = launcher_find(&liggghts->launcher, ranks, folder, arena, error);
    run_folder_remove(folder);
    return is_found;
}

bool liggghts_adopt(Liggghts *liggghts, Sweep *sweep, int ranks, Error *error) {
    Arena *arena = sweep->arena;
    liggghts->whole = sweep->experiment;
    if (!check_decks(sweep, error) || !narrow(liggghts, arena, error) ||
        !find_launcher(liggghts, ranks, arena, error))
        return false;
    Findings *of_input = ARENA_NEW(arena, Findings, 1);
    of_input->arena = arena;
    findings_of_input(of_input, liggghts->whole, NULL, 0);
    sweep->earlier_findings = of_input;
    sweep->experiment = &liggghts->narrowed;
    sweep->provenance.values[PROVENANCE_ENGINE] = "liggghts";
    sweep->provenance.values[PROVENANCE_ENGINE_VERSION] = liggghts->launcher.version;
    return true;
}

/* ---- One world */

typedef struct {
    Worker *worker;
    const char *path;
    FILE *record; /* once LIGGGHTS has begun it */
    double usual_life;
} Follower;

static bool follow(void *context) {
    Follower *follower = context;
    if (!follower->record)
        follower->record = fopen(follower->path, "re");
    char line[256];
    while (follower->record && fgets(line, sizeof line, follower->record)) {
        const char *rest = line;
        if (text_skip(&rest, "tick ")) /* a world may outlive what is usual */
            worker_advance(follower->worker, fmin(0.95, strtod(rest, NULL) / follower->usual_life));
    }
    if (follower->record)
        clearerr(follower->record);
    return worker_goes_on(follower->worker);
}

/* The recording of the grains at the end. */
typedef struct {
    Arena *arena;
    int field_count, value_count;
    double *values;
} Rows;

static void take_row(void *context, const double *row) {
    Rows *rows = context;
    for (int i = 0; i < rows->field_count; i++)
        (void)ARENA_PUSH(rows->arena, rows->values, rows->value_count, row[i]);
}

static bool fill_record(const Liggghts *liggghts, const Deck *deck, const char *path,
                        Record *record, Rows *rows, Error *error) {
    const Schema *schema = &liggghts->narrowed.schema;
    Folder folder = {.path = path,
                     .experiment = *liggghts->whole,
                     .world = deck->world,
                     .setup = deck->setup,
                     .fingerprint = deck->fingerprint,
                     .tick = (double)deck->tick * deck->timestep};
    folder.stage = scene_build(folder.experiment.scene, &folder.setup, &folder.arena);
    Measured found;
    rows->field_count = schema->recording_count > 0 ? schema->recordings->fields.count : 0;
    Sampler grains = {.kind = RECORD_GRAINS, .take_row = take_row, .context = rows};
    bool is_measured =
        measure_folder(&folder, rows->field_count > 0 ? &grains : NULL, &found, error);
    double *measured = ARENA_NEW(&folder.arena, double, (size_t)schema->measured_count);
    for (int i = 0; i < schema->measured_count; i++)
        measured[i] = result_or_nan(
            found.values, names_find(column_names(&found.columns), schema->measured[i].name));
    if (is_measured) {
        experiment_fill_outcomes(&liggghts->narrowed, &deck->setup, measured);
        for (int i = 0; i < schema->results.count; i++)
            record->results[i] = measured[schema->sources[i]];
        if (found.fallen_count > 0)
            record_set_message(schema, record, "bodies fell off the obstacles, with nothing below");
    }
    arena_free(&folder.arena);
    return is_measured;
}

static void mark_aborted(const Schema *schema, Record *record, const char *message) {
    for (int i = 0; i < schema->results.count; i++)
        record->results[i] = schema->results.items[i].type == COLUMN_REAL ? NAN : 0;
    record->results[schema->status] = STATUS_DIVERGED;
    record_set_message(schema, record, message);
}

/* A finding names no file, and this one is gone by then. */
static const char *without_place(const Error *error, const char *record_path) {
    const char *rest = error->message;
    if (text_skip(&rest, record_path))
        rest += strspn(rest, ":0123456789 ");
    return rest;
}

static bool run_in_folder(const Liggghts *liggghts, const Sweep *sweep, int64_t slot,
                          const char *folder, Worker *worker) {
    Arena *arena = &worker->arena;
    Deck deck;
    if (!deck_make_again(&deck, liggghts->whole, shard_world(sweep->shard, slot), (DeckOptions){0},
                         arena, &worker->error) ||
        !folder_write_for_run(&deck, folder, &worker->error))
        return false;
    Follower follower = {worker, arena_format(arena, "%s/" RECORD_NAME, folder),
                         .usual_life = scene_usual_life(liggghts->whole->scene, &deck.setup)};
    RunEnd run =
        launcher_run(&liggghts->launcher, folder, SCRIPT_NAME, &(Watch){follow, &follower}, arena);
    if (follower.record)
        fclose(follower.record);
    if (!worker_goes_on(worker))
        return true;
    /* What is no fault of the world must not be kept as its result. */
    if (run.end == RUN_KILLED || (run.end == RUN_ABORTED && !path_exists(follower.path)))
        return fail_file(&worker->error, "liggghts", "a world could not be run: %s", run.message);
    if (free_bytes_beside(follower.path) == 0)
        return fail_file(&worker->error, sweep->path, "cannot write: %s", strerror(ENOSPC));
    const Journal *journal = &sweep->journal;
    Record *record = journal_new_records(journal, arena, 1);
    Error fault;
    Rows rows = {.arena = arena};
    if (run.end == RUN_ABORTED)
        mark_aborted(journal->schema, record, run.message);
    else if (!fill_record(liggghts, &deck, folder, record, &rows, &fault))
        mark_aborted(journal->schema, record, without_place(&fault, follower.path));
    if (rows.value_count > 0 &&
        !journal_add_rows(journal, slot, record, 0, rows.values,
                          rows.value_count / rows.field_count, &worker->error))
        return false;
    worker_advance(worker, 1);
    return journal_seal(journal, slot, record, &worker->error);
}

static bool run_world(const Sweep *sweep, int64_t slot, Worker *worker) {
    const Liggghts *liggghts = sweep->runner;
    char *folder = arena_format(&worker->arena, "%s/XXXXXX", liggghts->folder);
    if (!mkdtemp(folder))
        return fail_file(&worker->error, folder, "cannot create: %s", strerror(errno));
    bool succeeded = run_in_folder(liggghts, sweep, slot, folder, worker);
    run_folder_remove(folder);
    return succeeded;
}

/* The folder of a run that was killed goes too. The journal's lock keeps out any other run. */
bool liggghts_run_worlds(Liggghts *liggghts, Sweep *sweep, int64_t done, Error *error) {
    const char *folder = arena_format(sweep->arena, "%s.rollsweep.decks", sweep->path);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return fail_file(error, folder, "cannot create: %s", strerror(errno));
    liggghts->folder = absolute_path(sweep->arena, folder);
    sweep->run_world = run_world;
    sweep->runner = liggghts;
    bool succeeded = sweep_run_worlds(sweep, done, error);
    run_folder_remove(folder);
    return succeeded;
}
