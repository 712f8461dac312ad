#include "fit/model.h"

#include "study/path_probe.h"
#include "study/trial.h"
#include "world/observers/observer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int candidate, case_index;
    char *failure; /* on the heap, as threads share no arena */
} Task;

typedef struct {
    const Predictor *model;
    const Candidate *candidates;
    Task *tasks;
} Round;

typedef struct {
    const Data *data;
    const Case *measured;
    Worker *worker;
    double *values;    /* of its data */
    double found_step; /* under `timestep: auto` */
} CaseProbe;

static const Datum *datum_of(const CaseProbe *probe, int index) {
    return &probe->data->items[probe->measured->data[index]];
}

static bool is_of_speed(const CaseProbe *probe) {
    return probe->data->quantities[datum_of(probe, 0)->quantity].dimension == SPEED;
}

static PathProbe probe_of_path(const CaseProbe *probe) {
    Arena *arena = &probe->worker->arena;
    double *times = ARENA_NEW(arena, double, (size_t)probe->measured->count);
    for (int i = 0; i < probe->measured->count; i++)
        times[i] = datum_of(probe, i)->time;
    return path_probe_create(arena, (size_t)probe->measured->count, times);
}

/* A path may start anywhere, and the best place for that is the mean of what it is off by. */
static const char *finish_path(CaseProbe *probe, Status status, const PathProbe *path) {
    int count = probe->measured->count;
    if (path->seen < path->count && status != STATUS_STOPPED && status != STATUS_LEFT)
        return probe->measured->test->experiment->scene->ending
                   ? "ends before its path does; see `ends_when` and `duration`"
                   : "ends before its path does; lengthen `duration`";
    const double *seen = is_of_speed(probe) ? path->speeds : path->positions;
    double at_rest = is_of_speed(probe) ? path->last.speed : path->last.position;
    for (size_t i = 0; i < path->count; i++)
        probe->values[i] = i < path->seen ? seen[i] : at_rest;
    double offset = 0;
    for (int i = 0; i < count && !is_of_speed(probe); i++)
        offset += (datum_of(probe, i)->value - probe->values[i]) / count;
    for (int i = 0; i < count; i++)
        probe->values[i] += offset;
    return NULL;
}

static const char *finish_row(CaseProbe *probe, const double *results) {
    const Data *data = probe->data;
    for (int i = 0; i < probe->measured->count; i++) {
        const Quantity *quantity = &data->quantities[datum_of(probe, i)->quantity];
        const Schema *schema = &probe->measured->test->experiment->schema;
        int source = schema->sources[quantity->result];
        probe->values[i] = results[source];
        if (schema_is_cut_off(schema, results, source) &&
            !test_has_condition(probe->measured->test, PARAMETER_duration))
            return "does not come to rest within `duration`";
        if (!isfinite(probe->values[i]))
            return arena_format(&probe->worker->arena, "has no %s", quantity->name);
    }
    return NULL;
}

/* Returns why it has no values, or NULL. */
static const char *run_world(CaseProbe *probe, const Setup *setup) {
    const Experiment *experiment = probe->measured->test->experiment;
    Worker *worker = probe->worker;
    bool is_path = probe->data->has_paths;
    double *results = ARENA_NEW(&worker->arena, double, (size_t)experiment->schema.measured_count);
    PathProbe path = is_path ? probe_of_path(probe) : (PathProbe){0};
    StepHook hook = {.see = path_probe_see, .context = &path};
    Trial trial = is_path ? trial_run(experiment, setup, worker, &hook, results)
                          : test_run(probe->data, probe->measured->test, setup, worker, results);
    if (trial.failure)
        return trial.failure;
    if (setup->has_auto_step)
        probe->found_step =
            results[scene_first_column(experiment->scene, &OBSERVER_STEP) + STEP_RESULT_TIMESTEP];
    return is_path ? finish_path(probe, trial.status, &path) : finish_row(probe, results);
}

static bool run_task(void *context, Worker *worker, int64_t index) {
    const Round *round = context;
    const Data *data = round->model->data;
    Task *task = &round->tasks[index];
    const Candidate *candidate = &round->candidates[task->candidate];
    CaseProbe probe = {.data = data, .measured = &data->cases[task->case_index], .worker = worker};
    Setup setup = data_setup(data, probe.measured, candidate->unknowns);
    experiment_complete(probe.measured->test->experiment, &setup);
    const Predictor *model = round->model;
    setup.chosen_step = model->held_steps ? model->held_steps[task->case_index] : 0;
    if (model->halves_timestep)
        *(setup.has_auto_step ? &setup.chosen_step : &setup.timestep) /= 2;

    probe.values = ARENA_NEW(&worker->arena, double, (size_t)probe.measured->count);
    const char *failure = run_world(&probe, &setup);
    if (model->found_steps)
        model->found_steps[task->case_index] = probe.found_step;
    task->failure = failure ? strdup(failure) : NULL;
    for (int i = 0; i < probe.measured->count; i++)
        candidate->values[probe.measured->data[i]] = probe.values[i];
    worker_advance(worker, 1);
    return true;
}

static const char *describe_failure(const Data *data, const Candidate *candidate,
                                    const Task *task) {
    Place place = data->items[data->cases[task->case_index].data[0]].place;
    Text text = text_begin(data->arena);
    for (int j = 0; j < data->unknowns.count; j++)
        text_append(&text, "%s %s=%.4g,", j ? "" : "at", data_unknown(data, j)->name,
                    candidate->unknowns[j]);
    text_append(&text, " the world of %s:%d %s", place.source, place.line, task->failure);
    return text.text;
}

static void gather(Predictor *model, Candidate *candidate, const Task *task) {
    if (task->failure && candidate->is_valid)
        model->failure = describe_failure(model->data, candidate, task);
    candidate->is_valid = candidate->is_valid && !task->failure;
}

/* Multiples of the golden ratio fall in step with no pattern of rows. */
static bool is_sampled(const Predictor *model, int case_index) {
    return fmod(case_index * (sqrt(5) - 1) / 2, 1) < model->share;
}

static double worlds_per_step(const Data *data) {
    return (2.0 * (data->unknowns.count + data->has_paths) + 1) * data->case_count;
}

void model_expect(Predictor *model, double evaluations) {
    enum { USUAL_STEPS = 6 };
    const Data *data = model->data;
    model->expected_worlds = (double)model->world_count + USUAL_STEPS * worlds_per_step(data) +
                             evaluations * data->case_count;
}

bool model_evaluate(void *context, Candidate *candidates, int count) {
    Predictor *model = context;
    const Data *data = model->data;
    Arena arena = {0};
    Round round = {.model = model, .candidates = candidates};
    int task_count = 0;
    for (int t = 0; t < count; t++) {
        int only_path = candidates[t].changed - data->unknowns.count;
        candidates[t].is_valid = true;
        for (int c = 0; c < data->case_count; c++) {
            const Case *each = &data->cases[c];
            bool is_run = is_sampled(model, c);
            for (int i = 0; i < each->count && !is_run; i++)
                candidates[t].values[each->data[i]] = data->items[each->data[i]].value;
            if (is_run && (only_path < 0 || only_path == c))
                (void)ARENA_PUSH(&arena, round.tasks, task_count, ((Task){t, c, NULL}));
        }
    }
    double by_now = (double)(model->world_count + task_count);
    if (by_now >= model->expected_worlds) /* what outlasts its estimate tends to go on */
        model->expected_worlds = by_now + fmax(worlds_per_step(data), by_now / 3);
    Batch batch = {.count = task_count, .task = run_task, .context = &round};
    bool succeeded = batch_run(&batch, &model->control, "rollsweep fit", model->error);
    for (int i = 0; i < task_count; i++) {
        gather(model, &candidates[round.tasks[i].candidate], &round.tasks[i]);
        free(round.tasks[i].failure);
    }
    model->world_count += task_count;
    arena_free(&arena);
    return succeeded;
}
