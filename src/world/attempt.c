#include "world/attempt.h"

#include "world/events.h"
#include "world/grains/pouring.h"

static const double SPEED_OF_LIGHT = 299792458;

/* Of one step. An impact takes two or three, and one more for each body that it passes through. */
enum { MOST_PARTS = 1000 };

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
        for (int i = 0; pose->is_moving && i < stage->body_count; i++)
            square = fmax(square, vec_square(pose_velocity_at(pose, state->bodies[i].position)));
    run->launch_speed = sqrt(square);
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

static void remove_bodies(Run *run) {
    const Stage *stage = run->world.stage;
    State *state = &run->world.state;
    for (int i = 0; i < stage->body_count; i++) {
        BodyState *body = &state->bodies[i];
        if (!body->removed_by && (body->removed_by = events_remover(stage, body)))
            engine_remove_body(run->engine, i);
    }
}

static void admit_body(void *context, int body) {
    Run *run = context;
    engine_admit_body(run->engine, body, &run->world.state.bodies[body]);
}

static void move_obstacles(Run *run, double span) {
    engine_move_obstacles(run->engine, &run->world.state, span);
    allow_for_obstacles(run);
}

/* Brings the state up to `moment`, and acts on the events so far. */
static inline void read_world(Run *run, double moment, double span) {
    const Stage *stage = run->world.stage;
    State *state = &run->world.state;
    state->last_moment = state->moment;
    state->moment = moment;
    engine_read(run->engine, state);
    if (!isnan(run->world.settled_time) && isinf(state->settled))
        state->settled = moment;
    if (stage->has_events)
        move_obstacles(run, span);
    if (stage->splitting == SPLIT_EVENLY)
        engine_hold_back(run->engine, state);
    if (stage->region_count > 0)
        remove_bodies(run);
    if (run->has_gaps && events_reach_gap(stage, state))
        run->world.has_reached_gap = true;
}

/* Finds the contacts for as much of `span` as can be taken at once, and returns that. */
static inline double collide_ahead(Run *run, double span) {
    State *state = &run->world.state;
    const Stage *stage = run->world.stage;
    double part = run->world.setup->has_auto_step ? engine_pace(run->engine, state, span)
                  : stage->splitting              ? engine_look_ahead(run->engine, state, span)
                                                  : span;
    if (part != span && stage->has_events)
        move_obstacles(run, part);
    bool was_iterative = state->is_iterative;
    engine_collide(run->engine, state, part);
    if (state->is_iterative && !was_iterative)
        run->world.still = motion_still_speeds(run->world.setup, stage, true);
    return part;
}

/* Takes the `rest` of a step whose first part was short. Moving means that all went well. */
static Status finish_step(Run *run, double rest) {
    for (int parts = 1; rest > 0; parts++) {
        read_world(run, run->world.state.time + (run->world.setup->timestep - rest), rest);
        if (!is_plausible(run))
            return STATUS_DIVERGED;
        rest -= collide_ahead(run, rest);
        if (parts == MOST_PARTS || engine_has_sunk(run->engine))
            return STATUS_UNRESOLVED;
        for (int i = 0; i < run->scene->instance_count; i++)
            if (run->scene->instances[i].observer->observe_part)
                run->scene->instances[i].observer->observe_part(run->notes[i], &run->world);
        if (!engine_step(run->engine))
            return STATUS_DIVERGED;
    }
    return STATUS_MOVING;
}

static bool is_abandoned(const StepHook *hook, const World *world) {
    return hook && ((hook->see && !hook->see(hook->context, world)) ||
                    (hook->goes_on && !hook->goes_on(hook->context, world)));
}

static void observe(Run *run) {
    for (int i = 0; i < run->watcher_count; i++)
        run->watchers[i].observe(run->watchers[i].notes, &run->world);
}

/* With a timestep that is given, or that grains have: all steps are alike, though some are split.
 */
static Status simulate_evenly(Run *run, const StepHook *hook) {
    World *world = &run->world;
    State *state = &world->state;
    for (int64_t last = (int64_t)setup_steps(world->setup, world->setup->duration);;
         state->step++) {
        state->time = (double)state->step * world->setup->timestep;
        state->lapse = world->setup->timestep;
        read_world(run, state->time, world->setup->timestep);
        if (world->stage->pour_count > 0)
            pouring_advance(world->stage, state, world->setup->timestep, admit_body, run);
        if (!is_plausible(run))
            return STATUS_DIVERGED;
        if (is_abandoned(hook, world))
            return STATUS_NOT_RUN;

        double rest = world->setup->timestep - collide_ahead(run, world->setup->timestep);
        if (engine_has_sunk(run->engine))
            return STATUS_UNRESOLVED;
        observe(run);

        if (world->has_reached_gap)
            return STATUS_MOVING;
        if (state->step == last || world->is_over)
            return world->status;
        if (!engine_step(run->engine))
            return STATUS_DIVERGED;
        Status outcome = rest > 0 ? finish_step(run, rest) : STATUS_MOVING;
        if (outcome != STATUS_MOVING)
            return outcome;
    }
}

/* At rest nothing is lost by longer steps, so they grow until the world has settled. */
static double next_span(const World *world) {
    const Setup *setup = world->setup;
    const State *state = &world->state;
    double span = setup->timestep, rest = setup->duration - state->time;
    if (world->rests_until > state->time + span)
        span = fmax(span, fmin(fmin(2 * state->lapse, setup->settle / FEWEST_SETTLING_STEPS),
                               world->rests_until - state->time));
    return rest > 0 && rest < span * (1 + SLIVER) ? rest : span;
}

/* Under `timestep: auto`, where the engine ends a step at whatever happens in it. */
static Status simulate_by_events(Run *run, const StepHook *hook) {
    World *world = &run->world;
    State *state = &world->state;
    const Setup *setup = world->setup;
    for (int parts = 0;; state->step++) {
        double span = next_span(world);
        read_world(run, state->time, span);
        if (!is_plausible(run))
            return STATUS_DIVERGED;
        if (is_abandoned(hook, world))
            return STATUS_NOT_RUN;

        span = collide_ahead(run, span);
        parts = span < SLIVER * setup->timestep ? parts + 1 : 0;
        if (engine_has_sunk(run->engine) || parts > MOST_PARTS * world->stage->body_count)
            return STATUS_UNRESOLVED;
        if (engine_effort(run->engine).time_scale < run->least_time_scale)
            return STATUS_UNRESOLVED;
        observe(run);

        if (world->has_reached_gap)
            return STATUS_MOVING;
        if (state->time >= setup->duration * (1 - 1e-12) || world->is_over)
            return world->status;
        if (!engine_step(run->engine))
            return STATUS_DIVERGED;
        state->lapse = span;
        state->time += span;
    }
}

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
        Vec3 direction = {cos(1 + 2.4 * i), sin(1 + 2.4 * i), 0};
        Body *body = &stage->bodies[i];
        body->position = vec_add_scaled(body->position, direction, share * body->solid.radius);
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
                        .has_prediction = scene->predict,
                        .prediction = NO_PREDICTION,
                        .quadratic_law = NO_PARABOLA};
    if (scene->predict)
        scene->predict(setup, &stage, &run.world.prediction);

    engine_load(engine, setup, &stage);
    begin_observers(&run, &arena);
    run.world.status = stage.overflow.happened ? STATUS_UNRESOLVED
                       : setup->has_auto_step  ? simulate_by_events(&run, hook)
                                               : simulate_evenly(&run, hook);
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
                       .radius = stage.bodies[0].solid.radius,
                       .speed = vec_length(stage.bodies[0].velocity)};
    engine_unload(engine);
    arena_free(&arena);
    return attempt;
}
