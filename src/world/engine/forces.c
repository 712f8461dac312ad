/* The stage that reads the solved forces into the contacts, and into the obstacles' loads. */
#include "world/engine/engine.h"
#include "world/engine/internal.h"

/* At the contact's point, which was found so long after the state's moment. */
static Vec3 surface_velocity(const Engine *engine, const Pose *pose, const Contact *contact,
                             double ahead) {
    if (!engine->stage->obstacles[contact->other].stays)
        return pose_velocity_at(pose, vec_add_scaled(contact->point, pose->velocity, -ahead));
    return vec_across(pose_velocity_at(pose, contact->point), contact->normal);
}

static void add_to_loads(const Engine *engine, State *state) {
    const Stage *stage = engine->stage;
    double dt = engine->dt, ahead = midpoint_is_used(engine) ? dt / 2 : 0;
    for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
         each++) {
        int gauge = each->is_with_obstacle ? stage->obstacles[each->other].gauge : NO_GAUGE;
        if (gauge == NO_GAUGE)
            continue;
        int first = stage->gauge_obstacles[gauge];
        const Pose *pose = &state->poses[each->other], *of_first = &state->poses[first];
        Vec3 arm = vec_sub(each->point, of_first->position);
        if (of_first->is_moving && !stage->obstacles[first].stays)
            arm = vec_add_scaled(arm, of_first->velocity, -ahead);
        Load *load = &state->loads[gauge];
        load->impulse = vec_add_scaled(load->impulse, each->force, -dt);
        load->angular_impulse = vec_add_scaled(
            load->angular_impulse, vec_add(vec_cross(arm, each->force), each->torque), -dt);
        if (!pose->is_moving)
            continue;
        Pose mean = *pose;
        double share = midpoint_is_used(engine) ? 0.5 : 1;
        mean.velocity = vec_add_scaled(pose->velocity, pose->gain, share);
        mean.angular_velocity = vec_add_scaled(pose->angular_velocity, pose->turning_gain, share);
        load->work += dt * (vec_dot(each->force, surface_velocity(engine, &mean, each, ahead)) +
                            vec_dot(each->torque, mean.angular_velocity));
    }
}

void engine_read_forces(Engine *engine, State *state) {
    for (int i = 0; i < state->contact_count; i++) {
        const ContactRows *rows = &engine->contacts.rows[i];
        Contact *contact = &state->contacts[i];
        if (!rows->law)
            continue;
        rows->law->read_force(engine, state, contact, rows);
        contact->force = vec_scale(contact->force, engine->mass_unit);
        contact->torque = vec_scale(contact->torque, engine->mass_unit);
    }
    if (engine->stage->pull > 0)
        cohesion_add_forces(engine, state);
    if (engine->kick_count > 0)
        hold_back_add_forces(engine, state);
    if (state->slides)
        sliders_read(engine, state);
    if (engine->stage->gauge_count > 0)
        add_to_loads(engine, state);
    if (stiffness_is_followed(engine))
        stiffness_follow(engine, state);
    if (engine->sleepers)
        islands_put_to_sleep(engine, state);
}
