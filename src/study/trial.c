#include "study/trial.h"

#include "experiment/read/support.h"

/* The check is seldom, because other threads keep writing next to the flags that it reads. */
enum { BODY_STEPS_PER_CHECK = 1024 };

typedef struct {
    Worker *worker;
    const StepHook *hook;
    double usual_life; /* of a world whose progress is told; or 0 */
    int64_t body_steps;
    bool has_reached_gap;
} Supervisor;

static bool see(void *context, const World *world) {
    const StepHook *hook = ((Supervisor *)context)->hook;
    return hook->see(hook->context, world);
}

static bool goes_on(void *context, const World *world) {
    Supervisor *supervisor = context;
    supervisor->has_reached_gap = world->has_reached_gap;
    supervisor->body_steps += world->stage->body_count;
    if (supervisor->body_steps < BODY_STEPS_PER_CHECK)
        return true;
    supervisor->body_steps = 0;
    if (supervisor->usual_life > 0) {
        /* A world may outlive what is usual, and its share must still move. */
        double lived = world->state.time / supervisor->usual_life;
        worker_advance(supervisor->worker, lived < 0.8 ? lived : 1 - 0.16 / lived);
    }
    return worker_goes_on(supervisor->worker);
}

static void see_end(void *context, const World *world) {
    const StepHook *hook = ((Supervisor *)context)->hook;
    hook->see_end(hook->context, world);
}

static void see_forces(void *context, const World *world, double dt) {
    const StepHook *hook = ((Supervisor *)context)->hook;
    hook->see_forces(hook->context, world, dt);
}

/* A world that is watched is run once more than its step needs, so only what is asked for is set.
 */
static Status run_supervised(Supervisor *supervisor, const Experiment *experiment,
                             const Setup *setup, double *measured) {
    const StepHook *own = supervisor->hook;
    StepHook hook = {own && own->see ? see : NULL,
                     supervisor,
                     own && own->see_end ? see_end : NULL,
                     goes_on,
                     own && own->see_forces ? see_forces : NULL,
                     own ? own->needs : NULL};
    Status status =
        world_run(supervisor->worker->engine, experiment->scene, setup, &hook, measured);
    if (measured && status != STATUS_NOT_RUN)
        experiment_fill_outcomes(experiment, setup, measured);
    return status;
}

static const char *why_impossible(const Experiment *experiment, const Setup *setup,
                                  Worker *worker) {
    Unsupported unsupported = scene_find_unsupported(experiment->scene, setup);
    if (unsupported.cause)
        return arena_format(&worker->arena, "is not supported, for its %s: %s",
                            parameter_name(unsupported.parameter), unsupported.cause);
    if (setup->duration / setup->timestep > MOST_STEPS)
        return "has too many steps";
    Error fault;
    bool can_start = check_world(experiment, worker->engine, setup, &fault);
    return can_start ? NULL : arena_format(&worker->arena, "cannot start (%s)", fault.message);
}

Trial trial_run(const Experiment *experiment, const Setup *setup, Worker *worker,
                const StepHook *hook, double *measured) {
    const char *failure = why_impossible(experiment, setup, worker);
    if (failure)
        return (Trial){STATUS_UNRESOLVED, .failure = failure};
    Supervisor supervisor = {.worker = worker, .hook = hook};
    Status status = run_supervised(&supervisor, experiment, setup, measured);
    return (Trial){status, true,
                   .failure = status == STATUS_DIVERGED     ? "diverges"
                              : status == STATUS_UNRESOLVED ? "is unresolved"
                              : supervisor.has_reached_gap  ? "reaches a gap in its height map"
                                                            : NULL};
}

Trial trial_run_for(const Experiment *experiment, const Setup *setup, Worker *worker,
                    const int *wanted, int wanted_count, double *measured) {
    Arena arena = {0};
    bool *is_needed = ARENA_NEW(&arena, bool, (size_t)experiment->schema.measured_count);
    for (int i = 0; i < wanted_count; i++)
        is_needed[wanted[i]] = true;
    experiment_mark_ingredients(experiment, is_needed);
    Needs needs = {0};
    for (int i = 0, count = scene_first_column(experiment->scene, NULL); i < count; i++)
        if (is_needed[i])
            (void)ARENA_PUSH(&arena, needs.positions, needs.count, i);
    Trial trial = trial_run(experiment, setup, worker, &(StepHook){.needs = &needs}, measured);
    trial.is_partial = needs.have_ended_world;
    arena_free(&arena);
    return trial;
}

Status trial_run_as_task(const Experiment *experiment, const Setup *setup, Worker *worker,
                         const StepHook *hook, double *measured) {
    Supervisor supervisor = {
        .worker = worker, .hook = hook, .usual_life = scene_usual_life(experiment->scene, setup)};
    return run_supervised(&supervisor, experiment, setup, measured);
}
