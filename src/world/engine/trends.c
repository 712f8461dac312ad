/* How each body's motion was changing in the last step. Dry friction switches where a slip, a roll
 * or a spin dies out, so a step that ends there leaves no error. */
#include "world/engine/parts.h"

#include "rolling/traits.h"

/* In m/s: what is left of a slip or a roll that has ended. */
static const double ENDED = 2e-9;

/* As a share of what the last step took off it: a slip or a roll that is smaller has ended too. */
static const double ROUNDING = 1e-4;

/* An acceleration that changes by less than this share is steady. */
static const double STEADY = 1e-4;

/* A stretch of steady motion is simple, so it needs fewer steps than its length would suggest. */
static const double STRETCH_SCALE = 2.5;

/* As a share of the time so far. Two changes may come together by chance. */
static const double LEAST_STRETCH = 0.125;

/* A sine. A rod that is tilted more does not touch straight under its centre. */
static const double LYING = 0.01;

/* The end of a rod that tumbles must not go far into something in a step, however thin it is. */
static const double TUMBLING_SCALE = 5;

/* The three motions that dry friction works against, each as a speed of the rim. */
typedef struct {
    Vec3 slip, roll, spin;
} Rubbing;

static Rubbing rubbing_of(Vec3 velocity, Vec3 turning, Vec3 normal, double radius) {
    Vec3 rim = vec_scale(turning, radius), roll = vec_across(rim, normal);
    return (Rubbing){vec_add(vec_across(velocity, normal), vec_cross(normal, rim)), roll,
                     vec_sub(rim, roll)};
}

/* In lengths of the last step; INFINITY if it is not heading for zero. */
static double steps_to_end(Vec3 before, Vec3 now) {
    Vec3 change = vec_sub(now, before);
    double size = vec_length(now), steps = -vec_dot(now, change) / vec_square(change);
    bool is_ending = steps > 0 && size > ENDED + ROUNDING * vec_length(change) &&
                     vec_length(vec_add_scaled(now, change, steps)) < size / 2;
    return is_ending ? steps : INFINITY;
}

static double time_to_switch(const Engine *engine, const State *state, int index) {
    const BodyState *body = &state->bodies[index];
    if (body->footing.surface_count == 0 ||
        fabs(vec_dot(body->axis, body->footing.normals[0])) > LYING)
        return INFINITY;
    double radius = engine->stage->bodies[index].solid.radius;
    const Pose *pose = &state->poses[body->footing.obstacles[0]];
    Vec3 normal = body->footing.normals[0], carried = VEC3_ZERO, turning = VEC3_ZERO;
    if (pose->is_moving) {
        Vec3 middle = vec_add_scaled(body->last_position, body->last_velocity, state->lapse / 2);
        carried = pose_velocity_at(pose, vec_add_scaled(middle, normal, -radius));
        turning = pose->angular_velocity;
    }
    /* The surface's turning counts toward the roll and the spin, and is in `carried` already. */
    Vec3 frame = vec_add_scaled(carried, vec_cross(turning, normal), radius);
    Rubbing before = rubbing_of(vec_sub(body->last_velocity, frame),
                                vec_sub(body->last_angular_velocity, turning), normal, radius);
    Rubbing now = rubbing_of(vec_sub(body->velocity, frame),
                             vec_sub(body->angular_velocity, turning), normal, radius);
    double steps = steps_to_end(before.slip, now.slip);
    if (!rs_model_traits((int)engine->setup->model)->rocks) /* or it would for ever */
        steps = fmin(
            steps, fmin(steps_to_end(before.roll, now.roll), steps_to_end(before.spin, now.spin)));
    return steps * state->lapse;
}

double trends_noise(const Engine *engine) {
    return ENDED / (PROBING_SPAN * engine->stride);
}

static bool is_same_acceleration(const Engine *engine, const State *state, Vec3 a, Vec3 b) {
    double allowed = STEADY * vec_length(a) + trends_noise(engine);
    return vec_length(vec_sub(a, b)) * fmin(1, state->lapse / engine->stride) <= allowed;
}

static void follow_body(Engine *engine, const State *state, int index) {
    const BodyState *body = &state->bodies[index];
    const Solid *solid = &engine->stage->bodies[index].solid;
    Trend *trend = &engine->trends[index];
    Vec3 before = trend->acceleration;
    trend->acceleration = vec_scale(vec_sub(body->velocity, body->last_velocity), 1 / state->lapse);
    trend->change = vec_length(vec_sub(trend->acceleration, before));
    if (engine->is_probing)
        trend->first_acceleration = trend->acceleration;
    else if (engine->effort.is_steady &&
             !is_same_acceleration(engine, state, trend->first_acceleration, trend->acceleration))
        trends_note_unsteady(engine);
    if (solid->outline != OUTLINE_BALL)
        engine_note_time_scale(engine,
                               fmin(solid_reach(solid), TUMBLING_SCALE * solid_thickness(solid)) /
                                   tumbling_speed(solid, body));
}

void trends_note_unsteady(Engine *engine) {
    const Stage *stage = engine->stage;
    if (engine->effort.is_steady && stage->splitting)
        engine_note_time_scale(engine, sqrt(stage_least_thickness(stage) / engine->setup->gravity));
    engine->effort.is_steady = false;
}

void trends_forget(Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    double stretch = fmax(state->moment - engine->stretch_start, LEAST_STRETCH * state->moment);
    if (engine->effort.is_steady && engine->step_kind == STEP_TO_SWITCH && !engine->is_probing)
        engine_note_time_scale(engine, STRETCH_SCALE * stretch);
    engine->stretch_start = state->moment;
    for (int i = 0; i < stage->body_count; i++)
        engine->trends[i].acceleration = stage->gravity;
}

double trends_follow(Engine *engine, const State *state) {
    double soonest = INFINITY;
    for (int i = 0; i < engine->stage->body_count; i++) {
        if (state->bodies[i].removed_by)
            continue;
        follow_body(engine, state, i);
        double time = time_to_switch(engine, state, i);
        soonest = time < soonest ? time : soonest;
    }
    return soonest;
}
