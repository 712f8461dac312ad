/* A short event, such as a touch of a cup's rim, sets the timestep of a whole world. Where balls
 * only fly or roll on the flat, and nothing is near, several such steps are taken as one. Their
 * length still follows the timestep, so its error is seen when that is shortened. */
#include "world/engine/parts.h"

#include "rolling/traits.h"
#include "world/observers/observer.h"

/* In timesteps, and as a share of the radius: no hole or ridge fits into such a way unseen. */
static const double LONGEST = 8, LONGEST_WAY = 0.5;

/* As a share of an acceleration: the most that it may have changed in the last step. */
static const double SMOOTH = 0.01;

/* As a share of the radius, and in radians: the ground ahead is the same plane within this. */
static const double SAME = 1e-9;

/* Whether the ball will touch nothing of the obstacle at `ahead`, or the plane that it does now. */
static bool stays_as_it_is(const Engine *engine, const State *state, int index, int number,
                           Vec3 ahead) {
    const BodyState *body = &state->bodies[index];
    const Obstacle *obstacle = &engine->stage->obstacles[number];
    const Pose *pose = &state->poses[number];
    double radius = engine->reaches[index], reach = (1 + LONGEST_WAY) * radius;
    if (pose->is_moving && vec_square(pose->angular_velocity) > 0)
        return false;
    if (obstacle->kind->is_endless || !bounds_are_near(&pose->bounds, ahead, reach))
        return !pose->is_moving || obstacle->kind->is_endless;
    ClosestPoint points[MOST_CLOSEST];
    int count = pose_closest(obstacle, pose, ahead, VEC3_ZERO, reach, points);
    if (body->footing.surface_count == 0 || body->footing.obstacles[0] != number)
        return count == 0 && !pose->is_moving;
    return count == 1 && !pose->is_moving &&
           vec_length(vec_sub(points[0].normal, body->footing.normals[0])) < SAME &&
           fabs(points[0].distance - radius) < engine->sunk_depth;
}

static bool is_quiet(const Engine *engine, const State *state, int index, double span) {
    const BodyState *body = &state->bodies[index];
    const Trend *trend = &engine->trends[index];
    Vec3 way = vec_scale(vec_add_scaled(body->velocity, trend->acceleration, span / 2), span);
    if (engine->stage->bodies[index].solid.outline != OUTLINE_BALL ||
        body->footing.surface_count > 1 || body->footing.neighbour_count > 0 ||
        body->footing.bend != 0 ||
        trend->change > SMOOTH * vec_length(trend->acceleration) + trends_noise(engine) ||
        vec_length(way) > LONGEST_WAY * engine->reaches[index])
        return false;
    for (int i = 0; i < engine->stage->obstacle_count; i++)
        if (!stays_as_it_is(engine, state, index, i, vec_add(body->position, way)))
            return false;
    return true;
}

double quiet_span(const Engine *engine, const State *state) {
    /* A span that was cut to a limit would be the same at the next timestep, and hide its error. */
    double longest = LONGEST * engine->stride;
    if (longest > LONGEST_USUAL_STEP || rs_model_traits((int)engine->setup->model)->rocks)
        return 0;
    for (int i = 0; i < engine->stage->body_count; i++)
        if (!state->bodies[i].removed_by && !is_quiet(engine, state, i, longest))
            return 0;
    return fmin(fmin(2 * fmax(state->lapse, engine->stride), longest),
                engine->setup->duration - state->moment);
}
