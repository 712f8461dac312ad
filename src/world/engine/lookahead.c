/* ODE sees only what overlaps at the start of a step, so a fast body can land deep inside a thing
 * or beyond it. This finds how much of a step can be taken before that happens. */
#include "world/engine/internal.h"

/* A body and something that it may meet, with the motion of the first relative to the second. */
typedef struct {
    int shape, other_shape; /* the latter is -1 for an obstacle, which has `other` */
    dGeomID other;
    Vec3 apart, velocity;
    double reach, thickness;
    double limit;    /* on how far the one may go into the other */
    double tumbling; /* the speed that turning adds to their outlines */
    bool both_fall;
} Meeting;

/* Of any body against any obstacle. Friction can turn up to half of the speed of the rim into speed
 * of the centre. */
static double top_speed(const Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    double top = 0, carrying = 0;
    FOR_EACH(i, state->present_shapes) {
        const Solid *solid = &stage->shapes[i].solid;
        const ShapeState *shape = &state->shapes[i];
        double centre = vec_length(shape->velocity) + tumbling_speed(solid, shape);
        double rim = vec_length(shape->angular_velocity) * solid->radius / 2;
        top = centre > top ? centre : top;
        top = rim > top ? rim : top;
    }
    for (const Pose *pose = state->poses; pose < state->poses + stage->obstacle_count; pose++)
        for (int i = 0; pose->is_moving && i < state->present_shapes.count; i++)
            carrying =
                fmax(carrying, vec_square(pose_solved_velocity_at(
                                   pose, state->shapes[state->present_shapes.items[i]].position)));
    return top + sqrt(carrying);
}

/* An impact sends bodies off in ways that cannot be foreseen, at up to twice its speed. */
static double dt_in_touch(const Meeting *meeting, const dContact *points, int count, double dt) {
    double closing = 0;
    for (int i = 0; i < count; i++)
        closing = fmax(closing, -vec_dot(meeting->velocity, VEC3_FROM(points[i].geom.normal)));
    double safe = meeting->limit / (2 * closing + meeting->tumbling);
    return safe >= dt ? dt : fmin(safe, dt / 2);
}

static double dt_before_touch(const Meeting *meeting, dGeomID shape, dGeomID other, Gap gap,
                              Vec3 gravity, double dt) {
    double closing = meeting->tumbling - vec_dot(meeting->velocity, gap.normal);
    double pull = -vec_dot(gravity, gap.normal);
    pull = meeting->both_fall ? fabs(pull) : fmax(pull, 0); /* either may be held up */
    if (gap.width < 0) {
        gap.width = 0;
        closing = meeting->tumbling + vec_length(meeting->velocity);
    }
    /* ODE moves a body with the speed that it has at the end of the step. */
    double depth = (closing + pull * dt) * dt - gap.width;
    double landing = LANDING_OVERLAP * meeting->thickness, limit = meeting->limit;
    Vec3 travel = vec_scale(meeting->velocity, dt);
    if (depth <= 2 * landing)
        return dt;
    if (depth <= limit &&
        (vec_length(travel) <= limit ||
         vec_dot(gap_between((Placed){shape, .shift = travel}, (Placed){.geom = other}).normal,
                 gap.normal) > SAME_SIDE))
        return dt;
    /* Where no gap is found there is none to aim at, and the bodies feel their path. */
    double room = gap.width > 0 ? gap.width + landing : fmin(limit, depth) / 2;
    return 2 * room / (closing + sqrt(closing * closing + 4 * pull * room));
}

static double dt_of(const Engine *engine, const Meeting *meeting, double dt) {
    double speed = vec_length(meeting->velocity) + engine->setup->gravity * dt;
    double range = meeting->reach + speed * dt;
    if (vec_square(meeting->apart) > range * range)
        return dt;
    dGeomID shape = engine_geom(engine, meeting->shape);
    dGeomID other =
        meeting->other_shape < 0 ? meeting->other : engine_geom(engine, meeting->other_shape);
    Gap gap = gap_between((Placed){.geom = shape}, (Placed){.geom = other});
    dContact points[MOST_POINTS];
    int count = gap.width <= 0 ? collide(shape, other, points) : 0;
    return count > 0 ? dt_in_touch(meeting, points, count, dt)
                     : dt_before_touch(meeting, shape, other, gap, engine->stage->gravity, dt);
}

/* No slab keeps a body from an obstacle that is not convex. The path ahead is tried instead, in
 * pieces no longer than the limit. A rod on a profile is a circle, as a ball is. */
typedef struct {
    const Obstacle *obstacle;
    const Pose *pose;
    Vec3 position, velocity, gravity;
    double radius;
} Path;

enum { MOST_PATH_PIECES = 256, LANDING_ROUNDS = 10 };

static double depth_after(const Path *path, double time) {
    ClosestPoint points[MOST_CLOSEST];
    Vec3 place =
        vec_add_scaled(path->position, vec_add_scaled(path->velocity, path->gravity, time), time);
    return pose_closest(path->obstacle, path->pose, place, VEC3_ZERO, path->radius, points)
               ? path->radius - points[0].distance
               : 0;
}

/* When the body is just deeper than `depth`, as it is at `late` and is not at `early`. */
static double time_of_depth(const Path *path, double depth, double early, double late) {
    for (int round = 0; round < LANDING_ROUNDS; round++) {
        double middle = (early + late) / 2;
        *(depth_after(path, middle) > depth ? &late : &early) = middle;
    }
    return late;
}

static double dt_along(const Path *path, const Meeting *meeting, double dt) {
    double limit = meeting->limit;
    double travel = (vec_length(path->velocity) + vec_length(path->gravity) * dt) * dt;
    if (travel <= limit ||
        !bounds_are_near(&path->pose->bounds, path->position, path->radius + travel))
        return dt;
    int count = (int)fmin(ceil(travel / limit), MOST_PATH_PIECES);
    dt *= fmin(1, MOST_PATH_PIECES * limit / travel);
    double last = depth_after(path, 0), landing = last + LANDING_OVERLAP * meeting->thickness;
    double deepest = last + limit / 2;
    for (int i = 1, landed = 0; i <= count; i++) {
        double depth = depth_after(path, dt * i / count);
        landed = !landed && depth > landing ? i : landed;
        /* It would go in too far, or through a crest and out again. */
        if (landed && (depth > deepest || depth < last))
            return time_of_depth(path, landing, dt * (landed - 1) / count, dt * landed / count);
        last = depth;
    }
    return dt;
}

static double dt_over_curve(const Engine *engine, const Meeting *meeting, Path path, double dt) {
    ClosestPoint near[MOST_CLOSEST];
    dContact points[MOST_CLOSEST];
    int count = pose_closest(path.obstacle, path.pose, path.position, VEC3_ZERO,
                             touching_distance(engine, path.radius, dt), near);
    for (int i = 0; i < count; i++) { /* what it touches carries it */
        Vec3 normal = near[i].normal;
        points[i].geom = (dContactGeom){.normal = {VEC3_XYZ(normal)}};
        path.velocity =
            vec_add_scaled(path.velocity, normal, fmax(0, -vec_dot(path.velocity, normal)));
        path.gravity = vec_across(path.gravity, normal);
    }
    if (count > 0)
        dt = dt_in_touch(meeting, points, count, dt);
    return dt_along(&path, meeting, dt);
}

/* In this time, the two cannot go too far into each other, whatever they do. Where steps are split
 * evenly, no part need be shorter. `kick` is the most speed that their impact gives, over its own.
 */
static double harmless_dt(const Engine *engine, const Meeting *meeting, double kick, double dt) {
    double speed =
        vec_length(meeting->velocity) * (engine->stage->splitting == SPLIT_EVENLY ? kick : 2);
    return meeting->limit / (speed + meeting->tumbling + engine->setup->gravity * dt);
}

static double no_shorter(const Engine *engine, double safe, double harmless) {
    return engine->stage->splitting == SPLIT_EVENLY ? fmax(safe, harmless) : safe;
}

static Meeting meeting_of(const Engine *engine, const State *state, int shape) {
    const Solid *solid = &engine->stage->shapes[shape].solid;
    return (Meeting){.shape = shape,
                     .other_shape = -1,
                     .velocity = state->shapes[shape].velocity,
                     .reach = engine->reaches[shape],
                     .thickness = solid_thickness(solid),
                     .limit = stage_travel_share(engine->stage) * solid_thickness(solid),
                     .tumbling = tumbling_speed(solid, &state->shapes[shape])};
}

static double dt_for_obstacle(const Engine *engine, const State *state, int shape, int number,
                              double dt) {
    const Obstacle *obstacle = &engine->stage->obstacles[number];
    const Pose *pose = &state->poses[number];
    Vec3 position = state->shapes[shape].position;
    Meeting meeting = meeting_of(engine, state, shape);
    meeting.velocity = vec_sub(meeting.velocity, pose_approach_at(obstacle, pose, position));
    if (obstacle->course && !obstacle->stays)
        meeting.velocity = vec_sub(meeting.velocity, pose_gain_at(pose, position));
    double harmless = harmless_dt(engine, &meeting, 1, dt);
    if (pose->is_gone || harmless >= dt)
        return dt;
    meeting.other = engine->fixtures[number].geom;
    meeting.apart = vec_sub(position, pose->position);
    meeting.reach += obstacle->kind->is_endless
                         ? INFINITY
                         : vec_length(obstacle->size) / 2 + obstacle->radius + obstacle->height;
    Path path = {obstacle,
                 pose,
                 position,
                 meeting.velocity,
                 engine->stage->gravity,
                 engine->stage->shapes[shape].solid.radius};
    return no_shorter(engine,
                      meeting.other ? dt_of(engine, &meeting, dt)
                                    : dt_over_curve(engine, &meeting, path, dt),
                      harmless);
}

static double dt_for_pair(const Engine *engine, const State *state, Pair pair, double dt) {
    Meeting meeting = meeting_of(engine, state, pair.first);
    Meeting other = meeting_of(engine, state, pair.second);
    meeting.other_shape = other.shape;
    meeting.apart =
        vec_sub(state->shapes[pair.first].position, state->shapes[pair.second].position);
    meeting.velocity = vec_sub(meeting.velocity, other.velocity);
    meeting.reach += other.reach;
    meeting.thickness = fmin(meeting.thickness, other.thickness);
    meeting.limit = fmin(meeting.limit, other.limit);
    meeting.tumbling += other.tumbling;
    meeting.both_fall = true;
    const Body *first = &engine->stage->bodies[body_of_shape(engine, pair.first)],
               *second = &engine->stage->bodies[body_of_shape(engine, pair.second)];
    if (first == second)
        return dt;
    double a = first->mass, b = second->mass;
    double kick = (1 + stage_material(engine->stage, pair.first, pair.second, false)->restitution) *
                  fmax(a, b) / (a + b);
    double harmless = harmless_dt(engine, &meeting, fmax(1, kick), dt);
    return harmless >= dt ? dt : no_shorter(engine, dt_of(engine, &meeting, dt), harmless);
}

/* Of any two bodies; see harmless_dt(). */
static double most_kick(const Stage *stage) {
    return stage->splitting == SPLIT_EVENLY ? 1 + stage_most_restitution(stage) : 2;
}

double lookahead_dt(Engine *engine, const State *state, double dt) {
    const Stage *stage = engine->stage;
    double safe = dt, fall = engine->setup->gravity * dt;
    FOR_EACH(i, state->present_shapes) {
        const ShapeState *shape = &state->shapes[i];
        double speed = vec_length(shape->velocity);
        engine->reaches_ahead[i] = engine->reaches[i] + (speed + fall) * dt;
        speed += tumbling_speed(&stage->shapes[i].solid, shape);
        engine->is_fast[i] = (2 * most_kick(stage) * speed + fall) * dt > engine->travel_limit;
        Roster near =
            obstacles_near(&engine->obstacle_index, shape->position, engine->reaches_ahead[i]);
        FOR_EACH(k, near)
            safe = fmin(safe, dt_for_obstacle(engine, state, i, k, dt));
    }
    neighbours_find(&engine->ahead, state->shapes, state->present_shapes);
    for (size_t i = 0; i < engine->ahead.count; i++)
        safe = fmin(safe, dt_for_pair(engine, state, engine->ahead.pairs[i], dt));
    return stage->splitting == SPLIT_EVENLY ? dt / ceil(dt / safe) : safe;
}

double lookahead_split(Engine *engine, const State *state, double dt) {

    dt = impacts_dt(engine, state, dt);
    double speed = top_speed(engine, state) + engine->setup->gravity * dt;
    if (speed * dt <= engine->travel_limit)
        return dt;
    double safe = lookahead_dt(engine, state, dt);
    if (safe < dt) {
        engine->last_split_step = state->step;
        double fastest = speed + engine->setup->gravity * (engine->setup->timestep - dt);
        engine->effort.whole_timestep =
            fmin(engine->effort.whole_timestep, engine->travel_limit / fastest);
    }
    return safe;
}
