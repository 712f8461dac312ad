/* When a body next arrives at something: an obstacle, another body or a region. Each is taken to go
 * on with the acceleration that it has, and Newton's method finds the instant. */
#include "world/engine/internal.h"

/* The way of a body, against an obstacle or as seen from another body. */
typedef struct {
    Vec3 position, velocity, acceleration;
    double radius;            /* of both together, for two bodies */
    const Obstacle *obstacle; /* NULL for two bodies */
    const Pose *pose;
    int number;                /* of that obstacle */
    Vec3 carried_acceleration; /* of the obstacle there */
    double speed;              /* the most that it has against the other, in the time ahead */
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
    double landing = ARRIVAL_OVERLAP * approach->radius,
           gap = point->distance - approach->radius + landing;
    double closing = -vec_dot(velocity, point->normal);
    double pull =
        vec_dot(vec_sub(approach->carried_acceleration, approach->acceleration), point->normal);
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
        double moment = ROD_PROBE * approach->radius / approach->speed;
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
        later =
            state_pose_at(state, approach->obstacle, approach->number, state->moment + time, time);
        pose = &later;
    }
    *velocity = vec_sub(*velocity, pose_approach_at(approach->obstacle, pose, centre));
    return pose_closest(approach->obstacle, pose, centre, VEC3_ZERO, approach->radius + sight,
                        points);
}

static Outlook look_from(const Approach *approach, const State *state, double time, double dt) {
    double sight = fmin(approach->speed * (dt - time), approach->pace);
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
            *next = (Arrival){time, true, NORMAL_TURNING_SCALE / outlook.turning};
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
static double slowest_arrival(const Engine *engine, int shape, bool is_held) {
    return is_held ? impacts_falling_speed(engine) +
                         vec_length(engine->trends[shape].acceleration) * engine->substep / 4
                   : impacts_least_speed(engine);
}

static double top_speed(Vec3 velocity, Vec3 acceleration, double dt) {
    return vec_length(velocity) + vec_length(acceleration) * dt;
}

static void meet_obstacle(const Engine *engine, const State *state, int index, int number,
                          double own_speed, Arrival *next) {
    const ShapeState *shape = &state->shapes[index];
    const Obstacle *obstacle = &engine->stage->obstacles[number];
    const Pose *pose = &state->poses[number];
    Vec3 carried = pose_approach_at(obstacle, pose, shape->position);
    Vec3 gain =
        obstacle->course && !obstacle->stays ? pose_gain_at(pose, shape->position) : VEC3_ZERO;
    double sliding = state->slides ? state->slides[number].acceleration : 0;
    double speed =
        own_speed +
        (pose->is_moving ? vec_length(carried) + vec_length(gain) + fabs(sliding) * next->time : 0);
    if (!bounds_are_near(&pose->bounds, shape->position,
                         engine->reaches[index] + speed * next->time) ||
        pose->is_gone || speed == 0)
        return;
    const Solid *solid = &engine->stage->shapes[index].solid;
    dGeomID convex = engine->fixtures[number].geom;
    bool is_held = held_contact(engine, state, index, number, true);
    bool swerves = pose->is_moving && (obstacle->course || obstacle_turns(obstacle));
    Approach approach = {shape->position,
                         shape->velocity,
                         engine->trends[index].acceleration,
                         solid->radius,
                         obstacle,
                         pose,
                         number,
                         .carried_acceleration = vec_scale(gain, 1 / pose->dt),
                         .speed = speed,
                         .pace = convex && !swerves && is_ball(engine, index)
                                     ? INFINITY
                                     : solid_thickness(solid) / 2,
                         .slowest = slowest_arrival(engine, index,
                                                    is_held && (obstacle_holds_gaps(obstacle) ||
                                                                is_of_clump(engine, index)))};
    if (sliding != 0)
        approach.acceleration =
            vec_add_scaled(approach.acceleration, obstacle->slider.direction, -sliding);
    if (!is_ball(engine, index) && convex) { /* on a profile a rod is a circle, as a ball is */
        if (is_held)
            return;
        approach.velocity = vec_sub(approach.velocity, carried);
        approach.geoms[0] = engine->geoms[index];
        approach.geoms[1] = convex;
        approach.turnings[0] = shape->angular_velocity;
    }
    follow(&approach, state, next);
}

static void meet_shape(const Engine *engine, const State *state, Pair pair, Arrival *next) {
    const Solid *first = &engine->stage->shapes[pair.first].solid;
    const Solid *second = &engine->stage->shapes[pair.second].solid;
    const ShapeState *a = &state->shapes[pair.first], *b = &state->shapes[pair.second];
    bool is_held = held_contact(engine, state, pair.first, pair.second, false);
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
    for (int i = 0; i < engine->stage->region_count; i++) {
        int number = body_of_shape(engine, index);
        if (index != engine->stage->bodies[number].first_shape)
            return;
        const BodyState *body = &state->bodies[number];
        Vec3 acceleration = engine->trends[index].acceleration;
        if (is_of_clump(engine,
                        index)) { /* its centre enters, and does not swing as its spheres do */
            Vec3 arm = vec_sub(state->shapes[index].position, body->position);
            acceleration = vec_sub(acceleration, vec_cross(body->angular_velocity,
                                                           vec_cross(body->angular_velocity, arm)));
        }
        Vec3 mean = vec_add_scaled(body->velocity, acceleration, next->time / 2);
        Vec3 end = vec_add_scaled(body->position, mean, next->time);
        double share = volume_entry(&engine->stage->regions[i].volume, body->position, end);
        if (share > 0 && share * next->time + SHORTEST_STEP * engine->substep < next->time)
            *next =
                (Arrival){share * next->time + SHORTEST_STEP * engine->substep, false, INFINITY};
    }
}

Arrival arrivals_next(Engine *engine, const State *state, double dt) {
    const Stage *stage = engine->stage;
    Arrival next = {dt, false, INFINITY};
    FOR_EACH(i, state->present_shapes) {
        double speed = top_speed(state->shapes[i].velocity, engine->trends[i].acceleration, dt) +
                       tumbling_speed(&stage->shapes[i].solid, &state->shapes[i]);
        engine->reaches_ahead[i] = engine->reaches[i] + speed * dt;
        engine->is_fast[i] = true;
        Roster near = obstacles_near(&engine->obstacle_index, state->shapes[i].position,
                                     engine->reaches_ahead[i]);
        FOR_EACH(k, near)
            meet_obstacle(engine, state, i, k, speed, &next);
        enter_regions(engine, state, i, &next);
    }
    neighbours_find(&engine->ahead, state->shapes, state->present_shapes);
    for (size_t i = 0; i < engine->ahead.count; i++)
        if (body_of_shape(engine, engine->ahead.pairs[i].first) !=
            body_of_shape(engine, engine->ahead.pairs[i].second))
            meet_shape(engine, state, engine->ahead.pairs[i], &next);
    return next;
}
