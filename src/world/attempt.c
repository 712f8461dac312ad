#include "world/attempt.h"

#include "world/events.h"
#include "world/grains/pouring.h"

static const double SPEED_OF_LIGHT = 299792458;

/* Of one step. An impact takes two or three, and one more for each body that it passes through. */
enum { MOST_SUBSTEPS = 1000 };

/* As a share of the timestep: a step that is not worth taking by itself. */
static const double SLIVER = 1e-3;

enum { FEWEST_SETTLING_STEPS = 8 };

/* An observer that looks at every step. */
typedef struct {
    void (*observe)(void *notes, World *world);
    void *notes;
} Watcher;

typedef struct {
    World world;
    Engine *engine;
    const Scene *scene;
    void **notes; /* of each of its observers */
    Watcher *watchers;
    int watcher_count;
    Lookout *lookout;  /* NULL unless it may end early */
    int64_t last_step; /* unless the engine paces the steps */
    double unsolved;   /* the time that is left of a step which is taken in substeps */
    int short_steps;   /* in a row */
    bool was_iterative;
    double least_time_scale; /* anything quicker ends the attempt */
    bool has_gaps;           /* in a height map */
    double launch_speed;     /* of the fastest point of any body, or of any obstacle beside one */
} Run;

static double fastest_point(const Stage *stage) {
    double fastest = 0;
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++)
        fastest = fmax(fastest, vec_length(body->velocity) +
                                    vec_length(body->angular_velocity) * body->solid.radius);
    return fastest;
}

/* An obstacle that turns is faster, the farther out it has carried a body. */
static void allow_for_obstacles(Run *run) {
    const Stage *stage = run->world.stage;
    const State *state = &run->world.state;
    double square = run->launch_speed * run->launch_speed;
    for (const Pose *pose = state->poses; pose < state->poses + stage->obstacle_count; pose++)
        for (int i = 0; pose->is_moving && i < state->present_bodies.count; i++)
            square =
                fmax(square, vec_square(pose_solved_velocity_at(
                                 pose, state->bodies[state->present_bodies.items[i]].position)));
    run->launch_speed = sqrt(square);
}

/* Nothing can go much faster than the launch plus free fall. A NaN fails the test too. */
static inline bool is_plausible(const Run *run) {
    const World *world = &run->world;
    double reach = run->launch_speed + (world->stage->pressing + world->stage->driving) *
                                           (world->state.time + world->setup->timestep);
    double limit = 100 * reach;
    FOR_EACH(i, world->state.present_bodies) {
        const BodyState *body = &world->state.bodies[i];
        double radius = world->stage->bodies[i].solid.radius;
        double rim_squared = vec_square(body->angular_velocity) * radius * radius;
        if (!(vec_square(body->velocity) + rim_squared <= limit * limit))
            return false;
    }
    return reach < SPEED_OF_LIGHT;
}

static void begin_observers(Run *run, Arena *arena) {
    run->notes = ARENA_NEW(arena, void *, (size_t)run->scene->instance_count);
    for (int i = 0; i < run->scene->instance_count; i++) {
        const Observer *observer = run->scene->instances[i].observer;
        void *notes = observer->notes_size ? arena_allocate(arena, 1, observer->notes_size) : NULL;
        run->notes[i] = notes;
        if (observer->observe)
            (void)ARENA_PUSH(arena, run->watchers, run->watcher_count,
                             ((Watcher){observer->observe, notes}));
        if (observer->begin)
            observer->begin(notes, &run->world, run->scene->instances[i].subject);
    }
}

/* ---- The clock */

/* At rest nothing is lost by longer steps, so they grow until the world has settled. */
static double next_auto_dt(const World *world) {
    const Setup *setup = world->setup;
    const State *state = &world->state;
    double dt = setup->timestep, rest = setup->duration - state->time;
    if (world->rests_until > state->time + dt)
        dt = fmax(dt, fmin(fmin(2 * state->last_dt, setup->settle / FEWEST_SETTLING_STEPS),
                           world->rests_until - state->time));
    return rest > 0 && rest < dt * (1 + SLIVER) ? rest : dt;
}

/* Sets the moment, and returns the time that the step ahead should take. With a timestep that is
 * given, or that grains have, all steps are alike, though some are split into substeps. */
static double begin_step(Run *run) {
    State *state = &run->world.state;
    double timestep = run->world.setup->timestep;
    state->last_moment = state->moment;
    state->moment = run->unsolved > 0 ? state->time + (timestep - run->unsolved) : state->time;
    if (!isnan(run->world.settled_time) && isinf(state->settled))
        state->settled = state->moment;
    return run->world.setup->has_auto_step ? next_auto_dt(&run->world)
           : run->unsolved > 0             ? run->unsolved
                                           : timestep;
}

static void close_in_on_end(Run *run) {
    State *state = &run->world.state;
    double longest = lookout_longest_dt(run->lookout, &run->world);
    state->longest_dt = isinf(longest) ? 0 : longest;
}

static void end_step(Run *run, double wanted, double dt) {
    State *state = &run->world.state;
    const Setup *setup = run->world.setup;
    if (setup->has_auto_step) {
        run->short_steps = dt < SLIVER * setup->timestep ? run->short_steps + 1 : 0;
        state->step++;
        state->last_dt = dt;
        state->time += dt;
        return;
    }
    run->unsolved = wanted - dt;
    run->short_steps = run->unsolved > 0 ? run->short_steps + 1 : 0;
    if (run->unsolved <= 0)
        state->time = (double)++state->step * setup->timestep;
}

static bool is_at_end(const Run *run) {
    const World *world = &run->world;
    return world->is_over || world->is_ended_early ||
           (world->setup->has_auto_step ? world->state.time >= world->setup->duration * (1 - 1e-12)
                                        : world->state.step == run->last_step);
}

/* ---- A step */

static void admit_body(void *context, int body) {
    Run *run = context;
    engine_admit_body(run->engine, &run->world.state, body);
}

static void remove_bodies(Run *run) {
    const Stage *stage = run->world.stage;
    State *state = &run->world.state;
    for (int place = state->present_bodies.count - 1; place >= 0; place--) {
        int body = state->present_bodies.items[place];
        const Region *remover = events_remover(stage, &state->bodies[body]);
        if (remover) {
            state_remove(stage, state, body, remover);
            engine_remove_body(run->engine, body);
        }
    }
}

/* Brings all up to the moment, and acts on the events so far. */
static void move(Run *run, double dt, bool is_whole) {
    const Stage *stage = run->world.stage;
    State *state = &run->world.state;
    if (state->leavers.count > 0)
        state_stop_leavers(state);
    engine_move(run->engine, state, dt);
    if (stage->has_events)
        allow_for_obstacles(run);
    if (stage->region_count > 0)
        remove_bodies(run);
    if (run->has_gaps && events_reach_gap(stage, state))
        run->world.has_reached_gap = true;
    if (stage->pour_count > 0 && is_whole)
        pouring_advance(stage, state, run->world.setup->timestep, admit_body, run);
}

static bool is_abandoned(const StepHook *hook, const World *world) {
    return hook && ((hook->see && !hook->see(hook->context, world)) ||
                    (hook->goes_on && !hook->goes_on(hook->context, world)));
}

static bool is_unresolved(const Run *run) {
    const World *world = &run->world;
    if (!world->setup->has_auto_step)
        return engine_has_sunk(run->engine) || run->short_steps >= MOST_SUBSTEPS;
    return engine_has_sunk(run->engine) ||
           run->short_steps >= MOST_SUBSTEPS * world->stage->body_count ||
           engine_effort(run->engine).time_scale < run->least_time_scale;
}

static void observe(Run *run, bool is_whole) {
    World *world = &run->world;
    if (world->state.is_iterative && !run->was_iterative)
        world->still = motion_still_speeds(world->setup, world->stage, true);
    run->was_iterative = world->state.is_iterative;
    for (int i = 0; is_whole && i < run->watcher_count; i++)
        run->watchers[i].observe(run->watchers[i].notes, world);
    for (int i = 0; !is_whole && i < run->scene->instance_count; i++)
        if (run->scene->instances[i].observer->observe_substep)
            run->scene->instances[i].observer->observe_substep(run->notes[i], world);
}

static Status simulate(Run *run, const StepHook *hook) {
    World *world = &run->world;
    State *state = &world->state;
    Engine *engine = run->engine;
    for (;;) {
        bool is_whole = run->unsolved <= 0;
        double wanted = begin_step(run);
        move(run, wanted, is_whole);
        if (!is_plausible(run))
            return STATUS_DIVERGED;
        if (is_whole && is_abandoned(hook, world))
            return STATUS_NOT_RUN;

        if (run->scene->ending && world->setup->has_auto_step)
            close_in_on_end(run);
        double dt = engine_choose_dt(engine, state, wanted);
        engine_find_pairs(engine, state);
        engine_find_contacts(engine, state);
        engine_apply_laws(engine, state);
        if (is_unresolved(run))
            return STATUS_UNRESOLVED;

        observe(run, is_whole);
        if (is_whole && world->has_reached_gap)
            return STATUS_MOVING;
        if (run->lookout && is_whole && !world->is_over)
            world->is_ended_early = lookout_sees_end(run->lookout, world);
        if (is_whole && is_at_end(run))
            return world->status;

        if (!engine_solve(engine, state))
            return STATUS_DIVERGED;
        engine_read_forces(engine, state);
        if (hook && hook->see_forces)
            hook->see_forces(hook->context, world, dt);
        end_step(run, wanted, dt);
    }
}

/* ---- The whole attempt */

static void report(Run *run, double *results) {
    World *world = &run->world;
    bool ran_to_end = status_has_results(world->status);
    double *own = results;
    for (int i = 0; i < run->scene->instance_count; i++) {
        const Observer *observer = run->scene->instances[i].observer;
        for (int c = 0; c < observer->column_count; c++)
            own[c] = observer->columns[c].type == COLUMN_REAL ? NAN : 0;
        if (ran_to_end && observer->report)
            observer->report(run->notes[i], world, own);
        own += observer->column_count;
    }
    for (int i = 0; i < run->scene->instance_count; i++) {
        const Observer *observer = run->scene->instances[i].observer;
        if (observer->conclude)
            observer->conclude(world, results);
        results += observer->column_count;
    }
}

static void nudge_bodies(Stage *stage, double share) {
    for (int i = 0; i < stage->body_count; i++) {
        double angle = stage_is_cart(stage) ? 1 : 1 + 2.4 * i; /* what is hinged moves as one */
        Vec3 direction = {cos(angle), sin(angle), 0};
        Body *body = &stage->bodies[i];
        body->position = vec_add_scaled(body->position, direction, share * body->solid.radius);
        if (!body->solid.clump)
            continue;
        /* On a plane, only its turning tells one start from another. */
        double radius = body->solid.radius;
        double rate = vec_length(body->angular_velocity) + vec_length(body->velocity) / radius +
                      sqrt(vec_length(stage->gravity) / radius);
        body->angular_velocity = vec_add_scaled(body->angular_velocity, direction, share * rate);
    }
}

Attempt world_attempt(Engine *engine, const Scene *scene, const Setup *setup, Terms terms,
                      const StepHook *hook, double *results) {
    Arena arena = {0};
    Stage stage = scene_build(scene, setup, &arena);
    if (terms.nudge > 0)
        nudge_bodies(&stage, terms.nudge);
    Run run = {.engine = engine, .scene = scene, .least_time_scale = terms.least_time_scale};
    run.launch_speed = fastest_point(&stage);
    for (const Obstacle *each = stage.obstacles; each < stage.obstacles + stage.obstacle_count;
         each++)
        run.has_gaps |= each->ground.surface && each->ground.surface->is_gap;
    run.world = (World){.setup = setup,
                        .stage = &stage,
                        .state = state_at_start(&stage),
                        .still = motion_still_speeds(setup, &stage, false),
                        .status = STATUS_MOVING,
                        .settled_time = NAN,
                        .calm_since = NAN,
                        .has_prediction = scene->predict,
                        .prediction = NO_PREDICTION,
                        .quadratic_law = NO_PARABOLA};
    if (scene->predict)
        scene->predict(setup, &stage, &run.world.prediction);

    if (!setup->has_auto_step) {
        run.last_step = (int64_t)setup_steps(setup, setup->duration);
        run.world.state.last_dt = setup->timestep;
    }

    engine_load(engine, setup, &stage, &run.world.state);
    begin_observers(&run, &arena);
    /* A gap that is reached later would spoil results that seemed final. */
    Needs *needs = hook && !run.has_gaps ? hook->needs : NULL;
    Lookout lookout = lookout_begin(scene, run.notes, needs, terms.end_bracket, &arena);
    run.lookout = scene->ending || needs ? &lookout : NULL;
    run.world.status = stage.overflow.happened ? STATUS_UNRESOLVED : simulate(&run, hook);
    run.world.effort = engine_effort(engine);
    if (stage.grain_count > 0)
        engine_free_step_memory(engine);
    if (hook && hook->see_end && status_has_results(run.world.status))
        hook->see_end(hook->context, &run.world);
    if (results)
        report(&run, results);
    Attempt attempt = {world_outcome(&run.world),
                       run.world.effort,
                       .life = run.world.status == STATUS_STOPPED ? run.world.stop_time
                                                                  : run.world.state.time,
                       .work = (double)run.world.state.step * stage.body_count,
                       .mass = stage_mass(&stage),
                       .radius = stage.bodies[0].solid.radius,
                       .speed = vec_length(stage.bodies[0].velocity),
                       .end_bracket = lookout_bracket(&lookout, &run.world)};
    engine_unload(engine);
    arena_free(&arena);
    return attempt;
}
