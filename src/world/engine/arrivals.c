/* When a body next arrives at something: an obstacle, another body or a region. Each is taken to go
 * on with the acceleration that it has, and Newton's method finds the instant. */
#include "world/engine/parts.h"

#include "world/engine/gap.h"

/* As a share of the radius: the overlap that is aimed at, so that the contact is surely found. */
static const double LANDING = 1e-8;

/* As a share of the radius: the way over which the speed of a rod's approach is measured. */
static const double INSTANT = 1e-6;

/* A way that takes more looks is given up, and the step ends where it has got to. */
enum { MOST_LOOKS = 200 };

/* A hit on something round is as far off its mark as the normal turns while it is late. */
static const double TURNING_SCALE = 0.6;

/* The way of a body, against an obstacle or as seen from another body. */
typedef struct {
    Vec3 position, velocity, acceleration;
    double radius;            /* of both together, for two bodies */
    const Obstacle *obstacle; /* NULL for two bodies */
    const Pose *pose;
    double speed;     /* the most that it has against the other, in the time ahead */
    double pace;      /* the most that it can go without a look, beyond the gap that it has seen */
    double slowest;   /* a touch at a lower speed is a contact that goes on, and no arrival */
    dGeomID geoms[2]; /* of both, if either is a rod; the velocity is then against the second */
    Vec3 turnings[2];
} Approach;

/* What is seen from one instant on the way. */
typedef struct {
    bool has_arrived;
    double time_ahead; /* to the next look; negative if it has arrived too deep */
    bool is_aimed;     /* that is the time of a touch */
    double turning;    /* of the normal there, in rad/s */
} Outlook;

static void look_at_point(const Approach *approach, const ClosestPoint *point, Vec3 velocity,
                          bool is_at_start, Outlook *outlook) {
    double landing = LANDING * approach->radius, gap = point->distance - approach->radius + landing;
    double closing = -vec_dot(velocity, point->normal);
    double pull = -vec_dot(approach->acceleration, point->normal);
    double square = closing * closing + 2 * pull * gap, ahead = INFINITY;
    bool is_quick = square > approach->slowest * approach->slowest;
    if (closing < -approach->slowest) {
        if (is_quick && pull > 0)
            ahead = (sqrt(square) - closing) / pull;
    } else if (is_at_start && gap <= landing) {
        return; /* it touches already */
    } else if (gap < landing / 2) {
        if (closing <= approach->slowest)
            return;
        outlook->has_arrived = gap > -landing;
        ahead = gap / closing;
    } else if (is_quick && closing + sqrt(square) > 0) {
        ahead = 2 * gap / (closing + sqrt(square));
    }
    if (ahead < outlook->time_ahead) {
        double round = approach->obstacle ? approach->obstacle->radius : 0;
        double bend =
            !approach->obstacle || round > 0 ? 1 / (approach->radius + round) : point->bend;
        *outlook = (Outlook){outlook->has_arrived, ahead, true,
                             bend * vec_length(vec_across(velocity, point->normal))};
    }
}

static Gap gap_of_rod(const Approach *approach, double time) {
    Vec3 way =
        vec_scale(vec_add_scaled(approach->velocity, approach->acceleration, time / 2), time);
    return gap_between(
        (Placed){approach->geoms[0], way, vec_scale(approach->turnings[0], time)},
        (Placed){approach->geoms[1], VEC3_ZERO, vec_scale(approach->turnings[1], time)});
}

/* Sets what is within `sight` at that time, and the velocity against it. */
static int points_at(const Approach *approach, const State *state, double time, double sight,
                     ClosestPoint points[MOST_CLOSEST], Vec3 *velocity) {
    *velocity = vec_add_scaled(approach->velocity, approach->acceleration, time);
    Vec3 centre =
        vec_add_scaled(approach->position, vec_add(approach->velocity, *velocity), time / 2);
    if (approach->geoms[0]) { /* a rod closes in by turning too */
        double moment = INSTANT * approach->radius / approach->speed;
        Gap gap = gap_of_rod(approach, time);
        double opening = (gap_of_rod(approach, time + moment).width - gap.width) / moment;
        *points = (ClosestPoint){.normal = gap.normal, .distance = approach->radius + gap.width};
        *velocity = vec_add_scaled(vec_across(*velocity, gap.normal), gap.normal, opening);
        return isfinite(opening);
    }
    if (!approach->obstacle) {
        *points =
            (ClosestPoint){.normal = vec_unit_or(centre, VEC3_UP), .distance = vec_length(centre)};
        return 1;
    }
    Pose later;
    const Pose *pose = approach->pose;
    if (time > 0 && pose->is_moving) {
        later = pose_at(approach->obstacle, state->moment + time, time, state->settled);
        pose = &later;
    }
    *velocity = vec_sub(*velocity, pose_approach_at(approach->obstacle, pose, centre));
    return pose_closest(approach->obstacle, pose, centre, VEC3_ZERO, approach->radius + sight,
                        points);
}

static Outlook look_from(const Approach *approach, const State *state, double time, double span) {
    double sight = fmin(approach->speed * (span - time), approach->pace);
    Outlook outlook = {.time_ahead = sight < approach->pace ? INFINITY : sight / approach->speed};
    ClosestPoint points[MOST_CLOSEST];
    Vec3 velocity;
    int count = points_at(approach, state, time, sight, points, &velocity);
    for (int i = 0; i < count && !outlook.has_arrived; i++)
        look_at_point(approach, &points[i], velocity, time == 0, &outlook);
    return outlook;
}

/* Narrows `next` to this arrival, if that is sooner. */
static void follow(const Approach *approach, const State *state, Arrival *next) {
    double time = 0;
    for (int looks = 0; looks < MOST_LOOKS; looks++) {
        Outlook outlook = look_from(approach, state, time, next->time);
        if (outlook.has_arrived) {
            *next = (Arrival){time, true, TURNING_SCALE / outlook.turning};
            return;
        }
        if (time + outlook.time_ahead >= next->time &&
            (time == next->time || isinf(outlook.time_ahead)))
            return;
        if (time + outlook.time_ahead >= next->time && outlook.is_aimed && isinf(approach->pace))
            return;
        time = clamped(time + outlook.time_ahead, time / 2, next->time);
    }
    *next = (Arrival){time, true, INFINITY};
}

/* On a curve, the way of a body that is held seems to close in by a part of its acceleration. */
static double slowest_arrival(const Engine *engine, int body, bool is_held) {
    return is_held ? impacts_falling_speed(engine) +
                         vec_length(engine->trends[body].acceleration) * engine->stride / 4
                   : impacts_least_speed(engine);
}

static double top_speed(Vec3 velocity, Vec3 acceleration, double span) {
    return vec_length(velocity) + vec_length(acceleration) * span;
}

static bool is_ball(const Engine *engine, int body) {
    return engine->stage->bodies[body].solid.outline == OUTLINE_BALL;
}

static void meet_obstacle(const Engine *engine, const State *state, int index, int number,
                          double own_speed, Arrival *next) {
    const BodyState *body = &state->bodies[index];
    const Obstacle *obstacle = &engine->stage->obstacles[number];
    const Pose *pose = &state->poses[number];
    Vec3 carried = pose_approach_at(obstacle, pose, body->position);
    double speed = own_speed + (pose->is_moving ? vec_length(carried) : 0);
    if (!bounds_are_near(&pose->bounds, body->position,
                         engine->reaches[index] + speed * next->time) ||
        pose->is_gone || speed == 0)
        return;
    const Solid *solid = &engine->stage->bodies[index].solid;
    dGeomID convex = engine->fixtures[number].geom;
    bool is_held = holding_has_obstacle(engine, index, number);
    bool turns = pose->is_moving && vec_square(pose->angular_velocity) > 0;
    Approach approach = {
        body->position,
        body->velocity,
        engine->trends[index].acceleration,
        solid->radius,
        obstacle,
        pose,
        speed,
        .pace = convex && !turns && is_ball(engine, index) ? INFINITY : solid_thickness(solid) / 2,
        .slowest = slowest_arrival(engine, index, is_held && !obstacle->kind->is_endless)};
    if (!is_ball(engine, index) && convex) { /* on a profile a rod is a circle, as a ball is */
        if (is_held)
            return;
        approach.velocity = vec_sub(approach.velocity, carried);
        approach.geoms[0] = engine->geoms[index];
        approach.geoms[1] = convex;
        approach.turnings[0] = body->angular_velocity;
    }
    follow(&approach, state, next);
}

static void meet_body(const Engine *engine, const State *state, BodyPair pair, Arrival *next) {
    const Solid *first = &engine->stage->bodies[pair.first].solid;
    const Solid *second = &engine->stage->bodies[pair.second].solid;
    const BodyState *a = &state->bodies[pair.first], *b = &state->bodies[pair.second];
    bool is_held = holding_has_pair(engine, pair);
    Approach approach = {
        vec_sub(a->position, b->position),
        vec_sub(a->velocity, b->velocity),
        vec_sub(engine->trends[pair.first].acceleration, engine->trends[pair.second].acceleration),
        first->radius + second->radius,
        .pace = INFINITY,
        .slowest = slowest_arrival(engine, pair.first, is_held)};
    approach.speed = top_speed(approach.velocity, approach.acceleration, next->time) +
                     tumbling_speed(first, a) + tumbling_speed(second, b);
    if (!is_ball(engine, pair.first) || !is_ball(engine, pair.second)) {
        if (is_held || approach.speed == 0)
            return;
        approach.pace = fmin(solid_thickness(first), solid_thickness(second)) / 2;
        approach.geoms[0] = engine_geom(engine, pair.first);
        approach.geoms[1] = engine_geom(engine, pair.second);
        approach.turnings[0] = a->angular_velocity;
        approach.turnings[1] = b->angular_velocity;
    }
    follow(&approach, state, next);
}

static void enter_regions(const Engine *engine, const State *state, int index, Arrival *next) {
    const BodyState *body = &state->bodies[index];
    for (int i = 0; i < engine->stage->region_count; i++) {
        Vec3 mean =
            vec_add_scaled(body->velocity, engine->trends[index].acceleration, next->time / 2);
        Vec3 end = vec_add_scaled(body->position, mean, next->time);
        double share = volume_entry(&engine->stage->regions[i].volume, body->position, end);
        if (share > 0 && share * next->time + SHORTEST_SPAN * engine->stride < next->time)
            *next = (Arrival){share * next->time + SHORTEST_SPAN * engine->stride, false, INFINITY};
    }
}

Arrival arrivals_next(Engine *engine, const State *state, double span) {
    const Stage *stage = engine->stage;
    Arrival next = {span, false, INFINITY};
    for (int i = 0; i < stage->body_count; i++) {
        double speed = top_speed(state->bodies[i].velocity, engine->trends[i].acceleration, span) +
                       tumbling_speed(&stage->bodies[i].solid, &state->bodies[i]);
        engine->reaches_ahead[i] = engine->reaches[i] + speed * span;
        engine->is_fast[i] = true;
        if (state->bodies[i].removed_by)
            continue;
        for (int k = 0; k < stage->obstacle_count; k++)
            meet_obstacle(engine, state, i, k, speed, &next);
        enter_regions(engine, state, i, &next);
    }
    neighbours_find(&engine->ahead, state->bodies);
    for (size_t i = 0; i < engine->ahead.count; i++)
        meet_body(engine, state, engine->ahead.pairs[i], &next);
    return next;
}
