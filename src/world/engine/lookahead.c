/* ODE sees only what overlaps at the start of a step, so a fast body can land deep inside a thing
 * or beyond it. This finds how much of a step can be taken before that happens. */
#include "world/engine/gap.h"
#include "world/engine/parts.h"

/* As a share of the thickness: the overlap at which a shortened step aims. */
static const double LANDING = 0.01;

/* A cosine. A late touch will do if its normal has turned by no more than 14 degrees, as it can
 * within the limit on travel. */
static const double SAME_SIDE = 0.97;

/* The share of the iterations that each part of a settling step gets. The solver's error falls
 * with the square of the step but only in proportion to these, so the parts gain at little cost. */
static const double SETTLING_ITERATIONS = 0.7;

/* A body and something that it may meet, with the motion of the first relative to the second. */
typedef struct {
    int body, other_body; /* the latter is -1 for an obstacle, which has `other` */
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
    for (int i = 0; i < stage->body_count; i++) {
        const Solid *solid = &stage->bodies[i].solid;
        const BodyState *body = &state->bodies[i];
        double centre = vec_length(body->velocity) + tumbling_speed(solid, body);
        double rim = vec_length(body->angular_velocity) * solid->radius / 2;
        top = centre > top ? centre : top;
        top = rim > top ? rim : top;
    }
    for (const Pose *pose = state->poses; pose < state->poses + stage->obstacle_count; pose++)
        for (int i = 0; pose->is_moving && i < stage->body_count; i++)
            carrying =
                fmax(carrying, vec_square(pose_velocity_at(pose, state->bodies[i].position)));
    return top + sqrt(carrying);
}

/* An impact sends bodies off in ways that cannot be foreseen, at up to twice its speed. */
static double span_in_touch(const Meeting *meeting, const dContact *points, int count,
                            double span) {
    double closing = 0;
    for (int i = 0; i < count; i++)
        closing = fmax(closing, -vec_dot(meeting->velocity, VEC3_FROM(points[i].geom.normal)));
    double safe = meeting->limit / (2 * closing + meeting->tumbling);
    return safe >= span ? span : fmin(safe, span / 2);
}

static double span_before_touch(const Meeting *meeting, dGeomID body, dGeomID other, Gap gap,
                                Vec3 gravity, double span) {
    double closing = meeting->tumbling - vec_dot(meeting->velocity, gap.normal);
    double pull = -vec_dot(gravity, gap.normal);
    pull = meeting->both_fall ? fabs(pull) : fmax(pull, 0); /* either may be held up */
    if (gap.width < 0) {
        gap.width = 0;
        closing = meeting->tumbling + vec_length(meeting->velocity);
    }
    /* ODE moves a body with the speed that it has at the end of the step. */
    double depth = (closing + pull * span) * span - gap.width;
    double landing = LANDING * meeting->thickness, limit = meeting->limit;
    Vec3 travel = vec_scale(meeting->velocity, span);
    if (depth <= 2 * landing)
        return span;
    if (depth <= limit &&
        (vec_length(travel) <= limit ||
         vec_dot(gap_between((Placed){body, .shift = travel}, (Placed){.geom = other}).normal,
                 gap.normal) > SAME_SIDE))
        return span;
    /* Where no gap is found there is none to aim at, and the bodies feel their way. */
    double room = gap.width > 0 ? gap.width + landing : fmin(limit, depth) / 2;
    return 2 * room / (closing + sqrt(closing * closing + 4 * pull * room));
}

static double span_of(const Engine *engine, const Meeting *meeting, double span) {
    double speed = vec_length(meeting->velocity) + engine->setup->gravity * span;
    double range = meeting->reach + speed * span;
    if (vec_square(meeting->apart) > range * range)
        return span;
    dGeomID body = engine_geom(engine, meeting->body);
    dGeomID other =
        meeting->other_body < 0 ? meeting->other : engine_geom(engine, meeting->other_body);
    Gap gap = gap_between((Placed){.geom = body}, (Placed){.geom = other});
    dContact points[MOST_POINTS];
    int count = gap.width <= 0 ? collide(body, other, points) : 0;
    return count > 0 ? span_in_touch(meeting, points, count, span)
                     : span_before_touch(meeting, body, other, gap, engine->stage->gravity, span);
}

/* No slab keeps a body from an obstacle that is not convex. The way ahead is tried instead, in
 * pieces no longer than the limit. A rod on a profile is a circle, as a ball is. */
typedef struct {
    const Obstacle *obstacle;
    const Pose *pose;
    Vec3 position, velocity, gravity;
    double radius;
} Way;

enum { MOST_PIECES = 256, LANDING_ROUNDS = 10 };

static double depth_after(const Way *way, double time) {
    ClosestPoint points[MOST_CLOSEST];
    Vec3 place =
        vec_add_scaled(way->position, vec_add_scaled(way->velocity, way->gravity, time), time);
    return pose_closest(way->obstacle, way->pose, place, VEC3_ZERO, way->radius, points)
               ? way->radius - points[0].distance
               : 0;
}

/* When the body is just deeper than `depth`, as it is at `late` and is not at `early`. */
static double time_of_depth(const Way *way, double depth, double early, double late) {
    for (int round = 0; round < LANDING_ROUNDS; round++) {
        double middle = (early + late) / 2;
        *(depth_after(way, middle) > depth ? &late : &early) = middle;
    }
    return late;
}

static double span_along(const Way *way, const Meeting *meeting, double span) {
    double limit = meeting->limit;
    double travel = (vec_length(way->velocity) + vec_length(way->gravity) * span) * span;
    if (travel <= limit ||
        !bounds_are_near(&way->pose->bounds, way->position, way->radius + travel))
        return span;
    int count = (int)fmin(ceil(travel / limit), MOST_PIECES);
    span *= fmin(1, MOST_PIECES * limit / travel);
    double last = depth_after(way, 0), landing = last + LANDING * meeting->thickness;
    double deepest = last + limit / 2;
    for (int i = 1, landed = 0; i <= count; i++) {
        double depth = depth_after(way, span * i / count);
        landed = !landed && depth > landing ? i : landed;
        /* It would go in too far, or through a crest and out again. */
        if (landed && (depth > deepest || depth < last))
            return time_of_depth(way, landing, span * (landed - 1) / count, span * landed / count);
        last = depth;
    }
    return span;
}

static double span_over_curve(const Engine *engine, const Meeting *meeting, Way way, double span) {
    ClosestPoint near[MOST_CLOSEST];
    dContact points[MOST_CLOSEST];
    int count = pose_closest(way.obstacle, way.pose, way.position, VEC3_ZERO,
                             curved_touching_distance(engine, way.radius, span), near);
    for (int i = 0; i < count; i++) { /* what it touches carries it */
        Vec3 normal = near[i].normal;
        points[i].geom = (dContactGeom){.normal = {VEC3_XYZ(normal)}};
        way.velocity =
            vec_add_scaled(way.velocity, normal, fmax(0, -vec_dot(way.velocity, normal)));
        way.gravity = vec_across(way.gravity, normal);
    }
    if (count > 0)
        span = span_in_touch(meeting, points, count, span);
    return span_along(&way, meeting, span);
}

/* In this time, the two cannot go too far into each other, whatever they do. Where steps are split
 * evenly, no part need be shorter. `kick` is the most speed that their impact gives, over its own.
 */
static double harmless_span(const Engine *engine, const Meeting *meeting, double kick,
                            double span) {
    double speed =
        vec_length(meeting->velocity) * (engine->stage->splitting == SPLIT_EVENLY ? kick : 2);
    return meeting->limit / (speed + meeting->tumbling + engine->setup->gravity * span);
}

static double no_shorter(const Engine *engine, double safe, double harmless) {
    return engine->stage->splitting == SPLIT_EVENLY ? fmax(safe, harmless) : safe;
}

static Meeting meeting_of(const Engine *engine, const State *state, int body) {
    const Solid *solid = &engine->stage->bodies[body].solid;
    return (Meeting){.body = body,
                     .other_body = -1,
                     .velocity = state->bodies[body].velocity,
                     .reach = engine->reaches[body],
                     .thickness = solid_thickness(solid),
                     .limit = stage_travel_share(engine->stage) * solid_thickness(solid),
                     .tumbling = tumbling_speed(solid, &state->bodies[body])};
}

static double span_for_obstacle(const Engine *engine, const State *state, int body, int number,
                                double span) {
    const Obstacle *obstacle = &engine->stage->obstacles[number];
    const Pose *pose = &state->poses[number];
    Vec3 position = state->bodies[body].position;
    Meeting meeting = meeting_of(engine, state, body);
    meeting.velocity = vec_sub(meeting.velocity, pose_approach_at(obstacle, pose, position));
    double harmless = harmless_span(engine, &meeting, 1, span);
    if (pose->is_gone || harmless >= span)
        return span;
    meeting.other = engine->fixtures[number].geom;
    meeting.apart = vec_sub(position, pose->position);
    meeting.reach += obstacle->kind->is_endless
                         ? INFINITY
                         : vec_length(obstacle->size) / 2 + obstacle->radius + obstacle->height;
    Way way = {obstacle,
               pose,
               position,
               meeting.velocity,
               engine->stage->gravity,
               engine->stage->bodies[body].solid.radius};
    return no_shorter(engine,
                      meeting.other ? span_of(engine, &meeting, span)
                                    : span_over_curve(engine, &meeting, way, span),
                      harmless);
}

static double span_for_pair(const Engine *engine, const State *state, BodyPair pair, double span) {
    Meeting meeting = meeting_of(engine, state, pair.first);
    Meeting other = meeting_of(engine, state, pair.second);
    meeting.other_body = other.body;
    meeting.apart =
        vec_sub(state->bodies[pair.first].position, state->bodies[pair.second].position);
    meeting.velocity = vec_sub(meeting.velocity, other.velocity);
    meeting.reach += other.reach;
    meeting.thickness = fmin(meeting.thickness, other.thickness);
    meeting.limit = fmin(meeting.limit, other.limit);
    meeting.tumbling += other.tumbling;
    meeting.both_fall = true;
    double a = engine->stage->bodies[pair.first].mass, b = engine->stage->bodies[pair.second].mass;
    double kick = (1 + engine->stage->between_bodies.restitution) * fmax(a, b) / (a + b);
    double harmless = harmless_span(engine, &meeting, fmax(1, kick), span);
    return harmless >= span ? span : no_shorter(engine, span_of(engine, &meeting, span), harmless);
}

/* Of any two bodies; see harmless_span(). */
static double most_kick(const Stage *stage) {
    return stage->splitting == SPLIT_EVENLY ? 1 + stage->between_bodies.restitution : 2;
}

double lookahead_span(Engine *engine, const State *state, double span) {
    const Stage *stage = engine->stage;
    double safe = span, fall = engine->setup->gravity * span;
    for (int i = 0; i < stage->body_count; i++) {
        const BodyState *body = &state->bodies[i];
        double speed = vec_length(body->velocity);
        engine->reaches_ahead[i] = engine->reaches[i] + (speed + fall) * span;
        speed += tumbling_speed(&stage->bodies[i].solid, body);
        engine->is_fast[i] = (2 * most_kick(stage) * speed + fall) * span > engine->travel_limit;
        for (int k = 0; k < stage->obstacle_count && !body->removed_by; k++)
            safe = fmin(safe, span_for_obstacle(engine, state, i, k, span));
    }
    neighbours_find(&engine->ahead, state->bodies);
    for (size_t i = 0; i < engine->ahead.count; i++)
        safe = fmin(safe, span_for_pair(engine, state, engine->ahead.pairs[i], span));
    return stage->splitting == SPLIT_EVENLY ? span / ceil(span / safe) : safe;
}

/* Rounding must not add a part. */
static double equal_part(double span, double longest) {
    return span / fmax(1, ceil(span / longest - 1e-3));
}

/* While their fall is being stopped, grains slip past each other by the overlaps that the solver
 * leaves, and the column stays that much denser. So it settles in short steps, whatever is asked.
 */
static double settling_span(Engine *engine, const State *state, double span) {
    const Setup *setup = engine->setup;
    engine->stride = isfinite(state->settled)
                         ? setup->timestep
                         : equal_part(setup->timestep, engine->stage->settling_step);
    double share = engine->stride < setup->timestep ? SETTLING_ITERATIONS : 1;
    dWorldSetQuickStepNumIterations(engine->world, (int)lround(share * setup->iterations));
    return equal_part(span, engine->stride);
}

double engine_look_ahead(Engine *engine, const State *state, double span) {
    if (engine->stage->settling_step > 0)
        span = settling_span(engine, state, span);
    span = impacts_span(engine, state, span);
    double speed = top_speed(engine, state) + engine->setup->gravity * span;
    if (speed * span <= engine->travel_limit)
        return span;
    double safe = lookahead_span(engine, state, span);
    if (safe < span) {
        engine->last_split_step = state->step;
        double fastest = speed + engine->setup->gravity * (engine->setup->timestep - span);
        engine->effort.whole_timestep =
            fmin(engine->effort.whole_timestep, engine->travel_limit / fastest);
    }
    return safe;
}
