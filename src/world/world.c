#include "world/world.h"

static const double SPEED_OF_LIGHT = 299792458;

/* Of one step. An impact takes two or three. */
enum { MOST_PARTS = 1000 };

/* An observer that looks at every step. */
typedef struct {
    void (*observe)(void *notes, World *world);
    void *notes;
} Watcher;

typedef struct {
    World world;
    Engine *engine;
    const Observer *const *observers;
    void **notes; /* of each observer */
    Watcher *watchers;
    int watcher_count;
    int64_t split_steps;
    double launch_speed; /* of the fastest point of any body */
} Run;

static double fastest_point(const Stage *stage) {
    double fastest =
        stage->vessel.kind == VESSEL_DRUM ? fabs(stage->vessel.speed) * stage->vessel.radius : 0;
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++)
        fastest = fmax(fastest, vec_length(body->velocity) +
                                    vec_length(body->angular_velocity) * body->solid.radius);
    return fastest;
}

/* Nothing can go much faster than the launch plus free fall. A NaN fails the test too. */
static inline bool is_plausible(const Run *run) {
    const World *world = &run->world;
    double reach =
        run->launch_speed + world->setup->gravity * (world->state.time + world->setup->timestep);
    double limit = 100 * reach;
    for (int i = 0; i < world->stage->body_count; i++) {
        const BodyState *body = &world->state.bodies[i];
        double radius = world->stage->bodies[i].solid.radius;
        double rim_squared = vec_square(body->angular_velocity) * radius * radius;
        if (!(vec_square(body->velocity) + rim_squared <= limit * limit))
            return false;
    }
    return reach < SPEED_OF_LIGHT;
}

static void begin_observers(Run *run, Arena *arena) {
    for (int count = 0; run->observers[count];) {
        const Observer *observer = run->observers[count];
        void *notes = observer->notes_size ? arena_allocate(arena, 1, observer->notes_size) : NULL;
        (void)ARENA_PUSH(arena, run->notes, count, notes);
        if (observer->observe)
            (void)ARENA_PUSH(arena, run->watchers, run->watcher_count,
                             ((Watcher){observer->observe, notes}));
        if (observer->begin)
            observer->begin(notes, &run->world);
    }
}

/* Finds the contacts for as much of `span` as can be taken at once, and returns that. */
static inline double collide_ahead(Run *run, double span) {
    State *state = &run->world.state;
    if (run->world.stage->splits_steps)
        span = engine_look_ahead(run->engine, state, span);
    engine_collide(run->engine, state, span);
    return span;
}

/* Takes the `rest` of a step whose first part was short. Moving means that all went well. */
static Status finish_step(Run *run, double rest) {
    run->split_steps++;
    for (int parts = 1; rest > 0; parts++) {
        engine_read(run->engine, &run->world.state);
        if (!is_plausible(run))
            return STATUS_DIVERGED;
        rest -= collide_ahead(run, rest);
        if (parts == MOST_PARTS || engine_has_sunk(run->engine))
            return STATUS_UNRESOLVED;
        for (int i = 0; run->observers[i]; i++)
            if (run->observers[i]->observe_part)
                run->observers[i]->observe_part(run->notes[i], &run->world);
        if (!engine_step(run->engine))
            return STATUS_DIVERGED;
    }
    return STATUS_MOVING;
}

static Status simulate(Run *run, const StepHook *hook) {
    World *world = &run->world;
    State *state = &world->state;
    for (int64_t last = (int64_t)setup_steps(world->setup, world->setup->duration);;
         state->step++) {
        state->time = (double)state->step * world->setup->timestep;
        engine_read(run->engine, state);
        if (!is_plausible(run))
            return STATUS_DIVERGED;
        if (hook && !hook->see(hook->context, world))
            return STATUS_NOT_RUN;

        double rest = world->setup->timestep - collide_ahead(run, world->setup->timestep);
        if (engine_has_sunk(run->engine))
            return STATUS_UNRESOLVED;
        for (int i = 0; i < run->watcher_count; i++)
            run->watchers[i].observe(run->watchers[i].notes, world);

        if (state->step == last || world->is_over)
            return world->status;
        if (!engine_step(run->engine))
            return STATUS_DIVERGED;
        Status outcome = rest > 0 ? finish_step(run, rest) : STATUS_MOVING;
        if (outcome != STATUS_MOVING)
            return outcome;
    }
}

static int count_columns(const Observer *observer, const Stage *stage) {
    int repeats = !observer->is_for_each_body;
    for (int i = 0; observer->is_for_each_body && i < stage->body_count; i++)
        repeats += stage->bodies[i].name != NULL;
    return repeats * observer->column_count;
}

static bool has_run_to_end(const World *world) {
    return world->status == STATUS_STOPPED || world->status == STATUS_MOVING;
}

static void report(Run *run, double *results) {
    World *world = &run->world;
    bool ran_to_end = has_run_to_end(world);
    double *own = results;
    for (int i = 0; run->observers[i]; i++) {
        const Observer *observer = run->observers[i];
        int count = count_columns(observer, world->stage);
        for (int c = 0; c < count; c++)
            own[c] = observer->columns[c % observer->column_count].type == COLUMN_REAL ? NAN : 0;
        if (ran_to_end && observer->report)
            observer->report(run->notes[i], world, own);
        own += count;
    }
    for (int i = 0; run->observers[i]; i++) {
        if (run->observers[i]->conclude)
            run->observers[i]->conclude(world, results);
        results += count_columns(run->observers[i], world->stage);
    }
}

Status world_run(Engine *engine, const Scene *scene, const Layout *layout, const Setup *setup,
                 const StepHook *hook, double *results) {
    Arena arena = {0};
    Stage stage = scene_build(scene, layout, setup, &arena);
    Run run = {.engine = engine, .observers = scene->observers};
    run.launch_speed = fastest_point(&stage);
    run.world = (World){.setup = setup,
                        .stage = &stage,
                        .state.bodies = ARENA_NEW(&arena, BodyState, (size_t)stage.body_count),
                        .still = motion_still_speeds(setup, &stage),
                        .status = STATUS_MOVING,
                        .has_prediction = scene->predict,
                        .prediction = NO_PREDICTION,
                        .quadratic_law = NO_PARABOLA};
    if (scene->predict)
        scene->predict(setup, &stage, &run.world.prediction);

    engine_load(engine, setup, &stage);
    begin_observers(&run, &arena);
    run.world.status = simulate(&run, hook);
    run.world.effort = engine_effort(engine);
    run.world.effort.split_steps = run.split_steps;
    if (hook && hook->see_end && has_run_to_end(&run.world))
        hook->see_end(hook->context, &run.world);
    if (results)
        report(&run, results);
    engine_unload(engine);
    arena_free(&arena);
    return run.world.status;
}
