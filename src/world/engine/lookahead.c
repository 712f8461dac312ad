/* ODE sees only what overlaps at the start of a step, so a fast body can land deep inside a thing
 * or beyond it. This finds how much of a step can be taken before that happens. */
#include "world/engine/collide.h"
#include "world/engine/gap.h"
#include "world/engine/parts.h"

/* As a share of the thickness: the overlap at which a shortened step aims. */
static const double LANDING = 0.01;

/* A cosine. A late touch will do if its normal has turned by no more than 14 degrees, as it can
 * in the longest stride. */
static const double SAME_SIDE = 0.97;

/* A body and something that it may meet, with the motion of the first relative to the second. */
typedef struct {
    dGeomID body, other;
    Vec3 apart, velocity;
    double reach, thickness;
    double tumbling; /* the speed that turning adds to their outlines */
    bool both_fall;
} Meeting;

/* Turning about its own axis does not move the outline of a round body. */
static double tumbling_speed(const Solid *solid, const BodyState *state) {
    if (solid->outline == OUTLINE_BALL)
        return 0;
    return vec_length(vec_across(state->angular_velocity, state->axis)) * solid_reach(solid);
}

/* Friction can turn up to half of the speed of the rim into speed of the centre. */
static double top_speed(const Engine *engine, const State *state) {
    double top = 0;
    for (int i = 0; i < engine->stage->body_count; i++) {
        const Solid *solid = &engine->stage->bodies[i].solid;
        const BodyState *body = &state->bodies[i];
        double centre = vec_length(body->velocity) + tumbling_speed(solid, body);
        top = fmax(top, fmax(centre, vec_length(body->angular_velocity) * solid->radius / 2));
    }
    return top;
}

/* An impact sends bodies off in ways that cannot be foreseen, at up to twice its speed. */
static double span_in_touch(const Meeting *meeting, const dContact *points, int count,
                            double span) {
    double closing = 0;
    for (int i = 0; i < count; i++)
        closing = fmax(closing, -vec_dot(meeting->velocity, VEC3_FROM(points[i].geom.normal)));
    double safe = LONGEST_STRIDE * meeting->thickness / (2 * closing + meeting->tumbling);
    return safe >= span ? span : fmin(safe, span / 2);
}

static double span_before_touch(const Meeting *meeting, Gap gap, Vec3 gravity, double span) {
    double closing = meeting->tumbling - vec_dot(meeting->velocity, gap.normal);
    double pull = -vec_dot(gravity, gap.normal);
    pull = meeting->both_fall ? fabs(pull) : fmax(pull, 0); /* either may be held up */
    if (gap.width < 0) {
        gap.width = 0;
        closing = meeting->tumbling + vec_length(meeting->velocity);
    }
    /* ODE moves a body with the speed that it has at the end of the step. */
    double depth = (closing + pull * span) * span - gap.width;
    double landing = LANDING * meeting->thickness, stride = LONGEST_STRIDE * meeting->thickness;
    Vec3 travel = vec_scale(meeting->velocity, span);
    if (depth <= 2 * landing)
        return span;
    if (depth <= stride && (vec_length(travel) <= stride ||
                            vec_dot(gap_between(meeting->body, travel, meeting->other).normal,
                                    gap.normal) > SAME_SIDE))
        return span;
    /* Where no gap is found there is none to aim at, and the bodies feel their way. */
    double room = gap.width > 0 ? gap.width + landing : fmin(stride, depth) / 2;
    return 2 * room / (closing + sqrt(closing * closing + 4 * pull * room));
}

static double span_of(const Engine *engine, const Meeting *meeting, double span) {
    double speed = vec_length(meeting->velocity) + engine->setup->gravity * span;
    double range = meeting->reach + speed * span;
    if (!meeting->body || !meeting->other || vec_square(meeting->apart) > range * range)
        return span;
    Gap gap = gap_between(meeting->body, VEC3_ZERO, meeting->other);
    dContact points[MOST_POINTS];
    int count = gap.width <= 0 ? collide(meeting->body, meeting->other, points) : 0;
    return count > 0 ? span_in_touch(meeting, points, count, span)
                     : span_before_touch(meeting, gap, engine->stage->gravity, span);
}

/* Smooth ground is not convex, so no slab keeps a body from it. The way ahead is tried instead, a
 * stride at a time. A rod on a profile is a circle, as a ball is. */
typedef struct {
    const Ground *ground;
    Vec3 position, velocity, gravity;
    double radius;
} Way;

enum { MOST_STRIDES = 256, LANDING_ROUNDS = 10 };

static double depth_after(const Way *way, double time) {
    Foot feet[MOST_FEET];
    Vec3 place =
        vec_add_scaled(way->position, vec_add_scaled(way->velocity, way->gravity, time), time);
    return ground_find_feet(way->ground, place, VEC3_ZERO, way->radius, feet)
               ? way->radius - feet[0].distance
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

static double span_along(const Way *way, double thickness, double span) {
    double stride = LONGEST_STRIDE * thickness;
    double travel = (vec_length(way->velocity) + vec_length(way->gravity) * span) * span;
    if (travel <= stride || way->position.z - way->radius - travel > way->ground->high.z)
        return span;
    int count = (int)fmin(ceil(travel / stride), MOST_STRIDES);
    span *= fmin(1, MOST_STRIDES * stride / travel);
    double last = depth_after(way, 0), landing = last + LANDING * thickness;
    double deepest = last + stride / 2;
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

static double span_over_ground(const Engine *engine, const Meeting *meeting, Way way, double span) {
    Foot feet[MOST_FEET];
    dContact points[MOST_FEET];
    int count = ground_find_feet(way.ground, way.position, VEC3_ZERO,
                                 ground_touching_distance(engine, way.radius, span), feet);
    for (int i = 0; i < count; i++) { /* what it touches carries it */
        Vec3 normal = feet[i].normal;
        points[i].geom = (dContactGeom){.normal = {VEC3_XYZ(normal)}};
        way.velocity =
            vec_add_scaled(way.velocity, normal, fmax(0, -vec_dot(way.velocity, normal)));
        way.gravity = vec_across(way.gravity, normal);
    }
    if (count > 0)
        span = span_in_touch(meeting, points, count, span);
    return span_along(&way, meeting->thickness, span);
}

static double span_for_body(const Engine *engine, const State *state, int index, double span) {
    const Stage *stage = engine->stage;
    const BodyState *body = &state->bodies[index];
    const Solid *solid = &stage->bodies[index].solid;
    const Meeting alone = {.body = engine->geoms[index],
                           .velocity = body->velocity,
                           .reach = engine->body_reaches[index],
                           .thickness = solid_thickness(solid),
                           .tumbling = tumbling_speed(solid, body)};
    double safe = span;
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Ground *ground = &stage->obstacles[i].ground;
        if (ground->surface) {
            Way way = {ground, body->position, body->velocity, stage->gravity, solid->radius};
            safe = fmin(safe, span_over_ground(engine, &alone, way, span));
            continue;
        }
        Meeting meeting = alone;
        meeting.other = engine->obstacles[i];
        meeting.apart = vec_sub(body->position, stage->obstacles[i].position);
        meeting.reach += engine->obstacle_reaches[i];
        safe = fmin(safe, span_of(engine, &meeting, span));
    }
    for (int i = index + 1; i < stage->body_count && stage->bodies_meet; i++) {
        const BodyState *other = &state->bodies[i];
        Meeting meeting = alone;
        meeting.other = engine->geoms[i];
        meeting.apart = vec_sub(body->position, other->position);
        meeting.velocity = vec_sub(body->velocity, other->velocity);
        meeting.reach += engine->body_reaches[i];
        meeting.thickness = fmin(alone.thickness, solid_thickness(&stage->bodies[i].solid));
        meeting.tumbling += tumbling_speed(&stage->bodies[i].solid, other);
        meeting.both_fall = true;
        safe = fmin(safe, span_of(engine, &meeting, span));
    }
    return safe;
}

double engine_look_ahead(Engine *engine, const State *state, double span) {
    double speed = top_speed(engine, state) + engine->setup->gravity * span;
    if (speed * span <= engine->stride)
        return span;
    double safe = span;
    for (int i = 0; i < engine->stage->body_count; i++)
        safe = fmin(safe, span_for_body(engine, state, i, span));
    if (safe < span) {
        double fastest = speed + engine->setup->gravity * (engine->setup->timestep - span);
        engine->effort.whole_timestep =
            fmin(engine->effort.whole_timestep, engine->stride / fastest);
    }
    return safe;
}
