/* Decides when a world has stopped, and measures how well it stays so. */

#include "world/events.h"
#include "world/observers/observer.h"

enum { STOP_TIME, STOP_TIME_THEORY, STOP_DISTANCE, STOP_DISTANCE_THEORY, CREEP, RESIDUAL_SPEED };

static const ResultColumn COLUMNS[] = {
    [STOP_TIME] =
        {.name = "stop_time",
         TIME,
         "stop time",
         "When the first body comes to rest; NaN if it never does. A spin that is braked must end "
         "too, and one that is not is kept.",
         .needs_rest = true},
    [STOP_TIME_THEORY] = {.name = "stop_time_theory",
                          TIME,
                          "stop time in theory",
                          "The closed form of stop_time, where there is one.",
                          .is_of_method = true},
    [STOP_DISTANCE] =
        {.name = "stop_distance",
         LENGTH,
         "stop distance",
         "How far from its launch the first body comes to rest, in a straight line in x and y.",
         .needs_rest = true,
         .is_size = true},
    [STOP_DISTANCE_THEORY] = {.name = "stop_distance_theory",
                              LENGTH,
                              "stop distance in theory",
                              "The closed form of stop_distance, where there is one.",
                              .is_of_method = true},
    [CREEP] = {.name = "creep",
               LENGTH,
               "creep",
               "How far the first body moves after it has stopped, during the time settle.",
               .needs_rest = true,
               .is_diagnostic = true},
    [RESIDUAL_SPEED] =
        {.name = "residual_speed",
         SPEED,
         "residual speed",
         "The highest speed of the first body after it has stopped, during the time settle.",
         .needs_rest = true,
         .is_diagnostic = true,
         .is_size = true},
};

/* As a share of the speed that counts as still: below this, a gain is only rounding. */
static const double ROUNDING = 0.1;

typedef struct {
    double since; /* when the body became still or first reversed; -1 if moving */
    bool is_sure, has_reversed;
    int neighbour_count;
    Vec3 last_angular_velocity;
    double last_speed;
    Vec3 place;  /* where it became still */
    Vec3 anchor; /* in a pile: where it was when the present window began */
    double anchored;
    bool pivots;
    bool is_piled; /* a light touch comes and goes, so this lasts until it moves off */
} BodyRest;

typedef struct {
    bool rocks;     /* the model never comes to an exact stop */
    bool has_mover; /* in the last step, some body was not still */
    BodyRest *bodies;
    Vec3 place;     /* of the first body, when its roll stopped */
    double settled; /* when settling is over */
    double watched_until;
    double residual_speed;
} Rest;

static void start_again(Rest *rest, World *world) {
    world->status = STATUS_MOVING;
    rest->residual_speed = NAN;
    for (int i = 0; i < world->stage->body_count; i++)
        rest->bodies[i] = (BodyRest){.since = -1};
}

static void begin(void *notes, World *world, int subject) {
    (void)subject;
    Rest *rest = notes;
    rest->rocks = rs_model_traits((int)world->setup->model)->rocks;
    rest->bodies = ARENA_NEW(world->stage->arena, BodyRest, (size_t)world->stage->body_count);
    start_again(rest, world);
}

/* A step along a curve always leaves some slip, but far less than gravity adds in that step. */
static bool grips(const World *world, const BodyState *state) {
    if (state->footing.bend == 0)
        return motion_is_pure(state, world->still);
    return sqrt(state->footing.slip_squared) <
           1e-2 * world->stage->pressing * world->setup->timestep;
}

/* A model that rocks has stopped when its roll first reverses where it should be held. */
static bool has_reversed(const World *world, const BodyRest *watch, int index) {
    const BodyState *state = &world->state.bodies[index];
    Vec3 turning = state->angular_velocity;
    if (state->footing.surface_count == 1 &&
        !motion_brakes_spin(world->setup, world->stage, index, state))
        turning = vec_across(turning, state->footing.normals[0]);
    if (vec_dot(turning, watch->last_angular_velocity) >= 0 || !grips(world, state))
        return false;
    if (state->footing.surface_count > 2)
        return true;
    const Body *body = &world->stage->bodies[index];
    Track track = motion_track(world->setup, world->stage, index, state);
    if (track.model->sees_own_weight_only)
        track.coefficient *= body->mass / (body->mass + body->carried_mass);
    return theory_holds(track);
}

/* Contacts between bodies at rest come and go with rounding. That is no impact, once all have been
 * found still. */
static void watch_for_impact(const Rest *rest, BodyRest *watch, const BodyState *body) {
    if (body->footing.neighbour_count > watch->neighbour_count && rest->has_mover)
        *watch = (BodyRest){.since = -1};
    watch->neighbour_count = body->footing.neighbour_count;
}

static void observe_substep(void *notes, World *world) {
    Rest *rest = notes;
    for (int i = 0; i < world->stage->body_count && world->status != STATUS_STOPPED; i++)
        watch_for_impact(rest, &rest->bodies[i], &world->state.bodies[i]);
}

static void mark_still(Rest *rest, const World *world, int index) {
    rest->bodies[index].since = world->state.time;
    rest->bodies[index].place = world->state.bodies[index].position;
    if (index == world->stage->roller)
        rest->place = world->state.bodies[0].position;
}

/* A pile trembles under the iterative solver. Its bodies are at rest if they stay within this share
 * of a radius for so many times sqrt(r/g), with rims slower than this share of a step's fall. */
static const double PILE_NEAR = 0.02, PILE_WINDOW = 4, PILE_RIM = 0.5;

static void watch_in_pile(Rest *rest, const World *world, int index) {
    BodyRest *watch = &rest->bodies[index];
    const BodyState *body = &world->state.bodies[index];
    double radius = world->stage->bodies[index].solid.radius;
    double pressing = world->stage->pressing, timestep = world->setup->timestep;
    double window = PILE_WINDOW * sqrt(radius / world->setup->gravity), now = world->state.time;
    bool has_moved = watch->since < 0 ||
                     vec_length(vec_sub(body->position, watch->anchor)) > PILE_NEAR * radius ||
                     vec_length(body->angular_velocity) * radius > PILE_RIM * pressing * timestep;
    watch->is_piled = !has_moved || body->footing.neighbour_count > 0;
    if (has_moved)
        mark_still(rest, world, index);
    if (has_moved || now - watch->anchored > window) {
        watch->is_sure = !has_moved;
        watch->anchor = body->position;
        watch->anchored = now;
    }
}

/* With a soft contact and a short step, the start of a fall is slower than what counts as still. */
static bool is_falling(const World *world, const BodyState *body) {
    return !body->removed_by && world->setup->gravity > 0 &&
           body->footing.surface_count + body->footing.neighbour_count == 0;
}

/* Its first reversal then tells only of the step. */
static bool has_only_trembled(const World *world, int index) {
    const Body *start = &world->stage->bodies[index];
    double fall = world->setup->gravity * pow(world->setup->timestep, 2);
    return world->setup->has_auto_step && vec_square(start->velocity) == 0 &&
           vec_length(vec_sub(world->state.bodies[index].position, start->position)) < fall;
}

/* A spin that nothing brakes is no motion, unless a torque keeps changing it. */
static bool is_spun(const Rest *rest, const World *world, int index) {
    const BodyState *body = &world->state.bodies[index];
    Vec3 normal = body->footing.normals[0], turning = body->angular_velocity;
    if (rest->rocks)
        turning = vec_scale(normal, vec_dot(turning, normal));
    return !body->removed_by && drive_turns(world->stage->bodies[index].drive, world->state.time,
                                            turning, 1e3 * world->still.angular_speed);
}

/* A swing can pass through a spin on the spot, so that must last as long as a pile's rest. */
static bool watch_pivot(Rest *rest, const World *world, int index) {
    BodyRest *watch = &rest->bodies[index];
    const BodyState *body = &world->state.bodies[index];
    bool pivots = vec_length(body->angular_velocity) > world->still.angular_speed &&
                  motion_pivots(world->setup, world->stage, &world->state, index) &&
                  !is_spun(rest, world, index);
    if (pivots != watch->pivots)
        *watch = (BodyRest){.since = -1, .pivots = pivots};
    if (!pivots)
        return false;
    if (watch->since < 0)
        mark_still(rest, world, index);
    double radius = world->stage->bodies[index].solid.radius;
    watch->is_sure =
        world->state.time - watch->since > PILE_WINDOW * sqrt(radius / world->stage->pressing);
    return true;
}

static void watch_body(Rest *rest, const World *world, int index) {
    BodyRest *watch = &rest->bodies[index];
    const BodyState *body = &world->state.bodies[index];
    if (world->state.orientations && watch_pivot(rest, world, index))
        return;
    /* A clump is a pile of its own, and its roll reverses in every swing. */
    bool trembles =
        (world->state.is_iterative && (body->footing.neighbour_count > 0 || watch->is_piled)) ||
        ((rest->rocks || world->state.is_iterative) && world->stage->bodies[index].solid.clump);
    if (trembles && !body->removed_by && world->setup->gravity > 0) {
        watch_in_pile(rest, world, index);
        return;
    }
    watch_for_impact(rest, watch, body);
    if (watch->has_reversed)
        return;
    watch->has_reversed = rest->rocks && has_reversed(world, watch, index);
    watch->last_angular_velocity = body->angular_velocity;
    bool is_at_rest = watch->has_reversed || body->removed_by ||
                      motion_has_stopped(world->setup, world->stage, index, body, world->still);
    if (!is_at_rest || is_falling(world, body) || is_spun(rest, world, index)) {
        watch->since = -1;
        watch->is_sure = false;
        return;
    }
    if (watch->since >= 0 && !watch->has_reversed &&
        world->state.time - watch->since < world->setup->timestep / 2)
        return; /* too soon to tell */

    /* At the top of a climb or a bounce a body is still for a moment, but then gains speed. */
    double speed = vec_length(body->velocity);
    watch->is_sure =
        watch->has_reversed ||
        (watch->since >= 0 && speed <= 1.001 * watch->last_speed + ROUNDING * world->still.speed);
    watch->last_speed = speed;
    if (watch->since >= 0)
        return;
    mark_still(rest, world, index);
    if (watch->has_reversed && has_only_trembled(world, index))
        watch->since = 0;
}

static void watch_for_stop(Rest *rest, World *world) {
    bool all_sure = true, has_mover = false;
    double latest = 0;
    for (int i = 0; i < world->stage->body_count; i++) {
        if (world->stage->bodies[i].solid.outline == OUTLINE_FRAME)
            continue; /* it stops with its wheels */
        watch_body(rest, world, i);
        all_sure = all_sure && rest->bodies[i].is_sure;
        has_mover = has_mover || rest->bodies[i].since < 0;
        latest = fmax(latest, rest->bodies[i].since);
    }
    rest->has_mover = has_mover;
    if (all_sure) {
        double settle = fmin(world->setup->settle, world->setup->duration);
        world->status = STATUS_STOPPED;
        world->stop_time = latest;
        world->calm_since = world->state.time;
        rest->settled = latest + settle;
    }
}

/* As a share of the radius. A model that rocks has its own speed at rest, but goes nowhere. */
static const double BEYOND_ROCKING = 0.05;

/* By a drive, or an obstacle that moves or has vanished. */
static bool is_disturbed(const Rest *rest, const World *world, int index) {
    const BodyState *body = &world->state.bodies[index];
    if (is_spun(rest, world, index))
        return true;
    if (rest->bodies[index].pivots)
        return !motion_pivots(world->setup, world->stage, &world->state, index);
    if (!rest->rocks)
        return vec_length(body->velocity) > 1e3 * world->still.speed;
    return vec_length(vec_sub(body->position, rest->bodies[index].place)) >
           BEYOND_ROCKING * world->stage->bodies[index].solid.radius;
}

/* Until then it may yet be disturbed, and afterwards that takes a moment to show. */
static void wait_for_events(Rest *rest, World *world) {
    const Setup *setup = world->setup;
    for (int i = 0; i < world->stage->body_count; i++)
        if (rest->bodies[i].is_sure && is_disturbed(rest, world, i)) {
            rest->bodies[i] = (BodyRest){.since = -1};
            rest->residual_speed = NAN;
            world->status = STATUS_MOVING;
        }
    if (events_are_over(world->stage, &world->state))
        return;
    if (world->stage->has_sliders) /* one may land on a body that does not stir */
        world->calm_since = world->state.time;
    rest->watched_until = world->state.time + 2 * setup->timestep +
                          fmin(setup->duration, sqrt(setup->radius / setup->gravity));
}

/* While ODE pushes a ball out of a wall, its bound per axis can hold the ball too firmly. */
static bool has_broken_loose(const Rest *rest, const World *world) {
    for (int i = 0; i < world->stage->body_count && !rest->rocks; i++) {
        const BodyState *body = &world->state.bodies[i];
        if (body->footing.surface_count > 1 &&
            vec_length(body->velocity) > 1e3 * world->still.speed)
            return true;
    }
    return false;
}

static bool has_pivot(const Rest *rest, const World *world) {
    for (int i = 0; i < world->stage->body_count && world->state.orientations; i++)
        if (rest->bodies[i].pivots)
            return true;
    return false;
}

static void observe(void *notes, World *world) {
    Rest *rest = notes;
    const State *state = &world->state;
    if (world->stage->has_events)
        wait_for_events(rest, world);
    if (world->status == STATUS_STOPPED && has_broken_loose(rest, world))
        start_again(rest, world);
    if (world->status != STATUS_STOPPED)
        watch_for_stop(rest, world);
    world->rests_until = 0;
    if (world->status != STATUS_STOPPED)
        return;
    int measured = world->stage->stops_together ? world->stage->body_count : 1;
    for (int i = 0; i < measured && state->time > world->stop_time && world->setup->settle > 0; i++)
        if (!rest->bodies[i].pivots)
            rest->residual_speed =
                fmax(rest->residual_speed, vec_length(state->bodies[i].velocity));
    double now = state->time + 1e-6 * world->setup->timestep; /* rounding must not add a step */
    world->is_over = now >= rest->settled && now >= rest->watched_until;
    if (!rest->rocks && !state->is_iterative && now >= rest->watched_until &&
        !has_pivot(rest, world))
        world->rests_until = rest->settled;
}

static void report(void *notes, World *world, double *results) {
    const Rest *rest = notes;
    const Stage *stage = world->stage;
    const BodyRest *first = &rest->bodies[stage->roller];
    if (world_has_lost_first(world) ||
        (stage->stops_together ? world->status != STATUS_STOPPED : !first->is_sure))
        return;
    results[STOP_TIME] = stage->stops_together ? world->stop_time : first->since;
    results[STOP_DISTANCE] = stage_distance(stage, rest->place);
    results[RESIDUAL_SPEED] = rest->residual_speed;
    if (!isnan(rest->residual_speed))
        results[CREEP] = vec_length(vec_sub(world->state.bodies[0].position, rest->place));
}

static void conclude(const World *world, double *results) {
    results[STOP_TIME_THEORY] = world->prediction.stop_time;
    results[STOP_DISTANCE_THEORY] = world->prediction.stop_distance;
}

const Observer OBSERVER_STOP = {
    OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Rest),         .begin = begin,
    .observe = observe,        .observe_substep = observe_substep, .report = report,
    .conclude = conclude,
};
