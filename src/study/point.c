#include "study/point.h"

#include "base/numbers.h"
#include "experiment/read/support.h"
#include "study/solve.h"
#include "study/trial.h"
#include "world/observers/observer.h"

#include <inttypes.h>
#include <string.h>

enum { VALUES_PER_WRITE = 2560 };

/* One recording of one world, on its way to the journal. */
typedef struct {
    struct Recorder *recorder;
    int index, field_count;
    Sampler sampler;
    int64_t waiting, room;
    double *rows;
} Tape;

typedef struct Recorder {
    Worker *worker;
    const Journal *journal;
    int64_t slot;
    Record *record;
    bool failed;
    int tape_count;
    Tape tapes[MOST_RECORDINGS];
} Recorder;

static void write_waiting_rows(Tape *tape) {
    Recorder *recorder = tape->recorder;
    const Recording *recording = &recorder->journal->schema->recordings[tape->index];
    if (recorder->record->row_counts[tape->index] + tape->waiting > recording->most_rows)
        recorder->failed = !fail_file(&recorder->worker->error, "record",
                                      "a world has more %s than the %" PRId64 " that fit",
                                      recording->group, recording->most_rows);
    if (tape->waiting > 0 && !recorder->failed)
        recorder->failed =
            !journal_add_rows(recorder->journal, recorder->slot, recorder->record, tape->index,
                              tape->rows, tape->waiting, &recorder->worker->error);
    tape->waiting = 0;
}

static void take_row(void *context, const double *row) {
    Tape *tape = context;
    memcpy(&tape->rows[tape->waiting * tape->field_count], row,
           (size_t)tape->field_count * sizeof *row);
    if (++tape->waiting == tape->room)
        write_waiting_rows(tape);
}

static bool see_step(void *context, const World *world) {
    Recorder *recorder = context;
    for (int i = 0; i < recorder->tape_count; i++)
        sampler_see(&recorder->tapes[i].sampler, world);
    return !recorder->failed;
}

static void see_forces(void *context, const World *world, double dt) {
    Recorder *recorder = context;
    for (int i = 0; i < recorder->tape_count; i++)
        sampler_see_forces(&recorder->tapes[i].sampler, world, dt);
}

static void see_end(void *context, const World *world) {
    Recorder *recorder = context;
    for (int i = 0; i < recorder->tape_count; i++)
        sampler_see_end(&recorder->tapes[i].sampler, world);
}

static void add_tape(Recorder *recorder, const Experiment *experiment, const Recording *recording) {
    const Layout *layout = experiment->scene->layout;
    Tape *tape = &recorder->tapes[recorder->tape_count];
    *tape = (Tape){recorder, recorder->tape_count++, recording->fields.count,
                   .sampler = {recording->kind, recording->every,
                               recording->most_rows / recording->width, recording->width, take_row,
                               .context = tape, experiment->has_old_recordings, layout,
                               layout_gauge(layout, recording->obstacle)},
                   .room = larger_of(1, VALUES_PER_WRITE / recording->fields.count)};
    tape->rows = arena_allocate(&recorder->worker->arena, (size_t)tape->room, row_size(recording));
}

/* False if it was abandoned, or could not be recorded. `measured` may be NULL. */
static bool run_recorded(Recorder *recorder, const Experiment *experiment, const Setup *setup,
                         double *measured) {
    for (int i = 0; i < experiment->schema.recording_count; i++)
        add_tape(recorder, experiment, &experiment->schema.recordings[i]);
    StepHook hook = {
        .see = see_step, .context = recorder, .see_end = see_end, .see_forces = see_forces};
    Status status = trial_run_as_task(experiment, setup, recorder->worker,
                                      recorder->tape_count ? &hook : NULL, measured);
    for (int i = 0; i < recorder->tape_count; i++)
        write_waiting_rows(&recorder->tapes[i]);
    return !recorder->failed && status != STATUS_NOT_RUN;
}

/* Each returns NULL where run_recorded() would fail. */
static const double *measure_world(Recorder *recorder, const Experiment *experiment,
                                   int64_t world) {
    Setup setup = experiment_setup(experiment, world);
    double *measured =
        ARENA_NEW(&recorder->worker->arena, double, (size_t)experiment->schema.measured_count);
    return run_recorded(recorder, experiment, &setup, measured) ? measured : NULL;
}

static const double *measure_answer(Recorder *recorder, const Experiment *experiment,
                                    int64_t world) {
    const Solve *solve = &experiment->solve;
    const double *measured = solve_point(experiment, world, recorder->worker);
    if (!measured || measured[solve->outcome] != SOLVE_SOLVED ||
        experiment->schema.recording_count == 0)
        return measured;
    Setup setup = experiment_setup_solved(experiment, world, &measured[solve->first_solved]);
    if (setup.has_auto_step)
        setup.chosen_step =
            measured[scene_first_column(experiment->scene, &OBSERVER_STEP) + STEP_RESULT_TIMESTEP];
    return run_recorded(recorder, experiment, &setup, NULL) ? measured : NULL;
}

bool point_run(const Experiment *experiment, int64_t world, const Journal *journal, int64_t slot,
               Worker *worker) {
    const Schema *schema = &experiment->schema;
    bool solves = experiment->solve.unknowns.count > 0;
    if (!experiment->is_layout_checked && !solves &&
        !check_layout_of_world(experiment, worker->engine, world, &worker->error))
        return false;
    Recorder recorder = {.worker = worker, .journal = journal, .slot = slot};
    recorder.record = journal_new_records(journal, &worker->arena, 1);
    const double *measured =
        (solves ? measure_answer : measure_world)(&recorder, experiment, world);
    if (!measured)
        return !recorder.failed;
    for (int i = 0; i < schema->results.count; i++)
        recorder.record->results[i] = measured[schema->sources[i]];
    worker_advance(worker, 1);
    return journal_seal(journal, slot, recorder.record, &worker->error);
}
