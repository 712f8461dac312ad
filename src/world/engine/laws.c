/* The stage that tells ODE all that acts in a step: the forces on bodies, and each contact's rows.
 */
#include "world/engine/engine.h"
#include "world/engine/internal.h"

static void add_drag(Engine *engine, const State *state) {
    FOR_EACH(i, state->present_bodies) {
        const Body *body = &engine->stage->bodies[i];
        Vec3 velocity = state->bodies[i].velocity;
        if (!dBodyIsEnabled(engine->bodies[i]))
            continue;
        double damping = body_drag(body, engine->setup) * vec_length(velocity);
        note_time_scale(engine, (body->mass + body->carried_mass) / damping);
        if (damping * engine->dt > STEEPEST_DRAG_LOSS * (body->mass + body->carried_mass))
            engine->has_sunk = true;
        dBodyAddForce(engine->bodies[i],
                      VEC3_XYZ(vec_scale(velocity, -damping / engine->mass_unit)));
    }
}

/* It also adds up their work in the step that has just been taken. */
static void add_drives(const Engine *engine, State *state) {
    double last_dt = state->moment - state->last_moment;
    for (int i = 0; i < stage_first_grain(engine->stage); i++) {
        const Drive *drive = engine->stage->bodies[i].drive;
        const BodyState *body = &state->bodies[i];
        if (!drive || body->removed_by)
            continue;
        Push last = drive_mean(drive, state->last_moment, state->moment);
        state->drive_work +=
            last_dt / 2 *
            (vec_dot(last.force, vec_add(body->velocity, body->last_velocity)) +
             vec_dot(last.torque, vec_add(body->angular_velocity, body->last_angular_velocity)));
        Push push = drive_mean(drive, state->moment, state->moment + engine->dt);
        dBodyAddForce(engine->bodies[i], VEC3_XYZ(vec_scale(push.force, 1 / engine->mass_unit)));
        dBodyAddTorque(engine->bodies[i], VEC3_XYZ(vec_scale(push.torque, 1 / engine->mass_unit)));
    }
}

static bool are_of_one_pair(const Contact *a, const Contact *b) {
    return a->shape == b->shape && a->other == b->other &&
           a->is_with_obstacle == b->is_with_obstacle && a->is_bridge == b->is_bridge;
}

void engine_apply_laws(Engine *engine, State *state) {
    bool follows_impact = state->has_impact;
    state->has_impact = false;
    for (int i = 0; engine->trends && i < state->present_shapes.count; i++)
        engine->trends[state->present_shapes.items[i]].has_rebounded = false;
    rs_begin_step(engine->rolling, engine->dt);
    if (state->slides)
        sliders_apply(engine, state);
    if (engine->ballasts)
        ballast_apply(engine, state);
    if (engine->stage->has_drag)
        add_drag(engine, state);
    if (engine->stage->has_drives)
        add_drives(engine, state);
    if (engine->stage->pull > 0)
        cohesion_apply(engine, state);
    if (engine->eccentric)
        eccentric_solve(engine, state, follows_impact);
    for (int first = 0, end = 0; first < state->contact_count; first = end) {
        Contact *contacts = &state->contacts[first];
        ContactRows *rows = &engine->contacts.rows[first];
        while (++end < state->contact_count && are_of_one_pair(contacts, &state->contacts[end]))
            ;
        if (rows->law)
            rows->law->apply(engine, state, contacts, rows, end - first);
    }
    if (midpoint_is_used(engine))
        midpoint_leave(engine, state);
}
