/* ODE moves a body with the velocity that it has at the end of a step, which leaves an error in
 * proportion to the step. Under `timestep: auto` a body goes half way with its old velocity, meets
 * its contacts there, and goes on with the new one. That is exact for a steady acceleration. */
#include "world/engine/parts.h"

#include "world/events.h"

static void drift(const Engine *engine, int body, double time) {
    const dReal *velocity = dBodyGetLinearVel(engine->bodies[body]);
    const dReal *turning = dBodyGetAngularVel(engine->bodies[body]);
    engine_displace(engine, body, vec_scale(VEC3_FROM(velocity), time),
                    vec_scale(VEC3_FROM(turning), time));
}

void midpoint_enter(Engine *engine, State *state) {
    for (int i = 0; i < engine->stage->body_count; i++) {
        BodyState *body = &state->bodies[i];
        engine->trends[i].start = body->position;
        engine->trends[i].start_axis = body->axis;
        drift(engine, i, engine->span / 2);
        engine_read_place(engine, i, body);
    }
    if (!engine->stage->has_events)
        return;
    State middle = *state;
    middle.moment += engine->span / 2;
    engine_move_obstacles(engine, &middle, engine->span / 2);
}

void midpoint_leave(const Engine *engine, State *state) {
    for (int i = 0; i < engine->stage->body_count; i++) {
        state->bodies[i].position = engine->trends[i].start;
        state->bodies[i].axis = engine->trends[i].start_axis;
    }
    if (engine->stage->has_events)
        events_move_obstacles(engine->stage, state, engine->span);
}

void midpoint_finish(const Engine *engine) {
    for (int i = 0; i < engine->stage->body_count; i++)
        drift(engine, i, -engine->span / 2);
}
