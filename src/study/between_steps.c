#include "study/between_steps.h"

#include "world/orientation.h"

static Vec3 back_between(Vec3 now, Vec3 before, double back) {
    return vec_add_scaled(now, vec_sub(before, now), back);
}

World world_as_at(const World *world, double time, Arena *arena) {
    const State *now = &world->state;
    const Stage *stage = world->stage;
    World then = *world;
    if (!world->setup->has_auto_step || time >= now->time)
        return then;
    double back = (now->time - time) / now->last_dt;
    State *state = &then.state;
    state->time = state->moment = time;
    state->bodies = ARENA_NEW(arena, BodyState, (size_t)stage->body_count);
    for (int i = 0; i < stage->body_count; i++) {
        BodyState body = now->bodies[i];
        body.position = vec_add_scaled(back_between(body.position, body.last_position, back),
                                       vec_sub(body.last_velocity, body.velocity),
                                       body.removed_by ? 0 : bulge_of_step(now->last_dt, back));
        body.velocity = back_between(body.velocity, body.last_velocity, back);
        body.angular_velocity =
            back_between(body.angular_velocity, body.last_angular_velocity, back);
        state->bodies[i] = body;
    }
    if (now->orientations) {
        state->orientations = arena_allocate(arena, (size_t)stage->body_count, sizeof(double[4]));
        memcpy(state->orientations, now->orientations,
               (size_t)stage->body_count * sizeof(double[4]));
        for (int i = 0; i < stage->body_count; i++)
            orientation_as_at(world, i, time, state->orientations[i]);
    }
    state->poses = ARENA_NEW(arena, Pose, (size_t)stage->obstacle_count + 1);
    for (int i = 0; i < stage->obstacle_count; i++)
        state->poses[i] = state_pose_at(now, &stage->obstacles[i], i, time, now->time - time);
    for (int i = 0; now->slides && i < stage->obstacle_count; i++)
        pose_shift(&state->poses[i],
                   vec_scale(stage->obstacles[i].slider.direction,
                             now->slides[i].acceleration * pow(now->time - time, 2) / 2));
    return then;
}

static void turn(double quaternion[4], Vec3 turning, double time) {
    double half_angle = vec_length(turning) * time / 2, real = quaternion[0];
    Vec3 axis = vec_scale(vec_unit_or(turning, VEC3_UP), sin(half_angle));
    Vec3 part = {quaternion[1], quaternion[2], quaternion[3]};
    Vec3 turned =
        vec_add_scaled(vec_add_scaled(vec_cross(axis, part), axis, real), part, cos(half_angle));
    quaternion[0] = cos(half_angle) * real - vec_dot(axis, part);
    quaternion[1] = turned.x, quaternion[2] = turned.y, quaternion[3] = turned.z;
}

/* Over the last `span` of the step. */
static Vec3 mean_turning(const World *world, int body, double span) {
    const BodyState *own = &world->state.bodies[body];
    return back_between(own->angular_velocity, own->last_angular_velocity,
                        span / world->state.last_dt / 2);
}

void orientation_follow(const Engine *engine, const World *world, int body, double quaternion[4]) {
    const State *state = &world->state;
    if (world->stage->bodies[body].solid.clump)
        orientation_of_body(world->stage, state, body, quaternion);
    else if (world->setup->has_auto_step && state->step > 0 &&
             world->stage->bodies[body].solid.outline == OUTLINE_BALL)
        turn(quaternion, mean_turning(world, body, state->last_dt), state->last_dt);
    else
        engine_read_orientation(engine, body, quaternion);
}

void orientation_as_at(const World *world, int body, double time, double quaternion[4]) {
    double span = world->state.time - time;
    if (span > 0)
        turn(quaternion, mean_turning(world, body, span), -span);
}
