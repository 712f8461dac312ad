/* What depends on speed: the drag of still air, and a rolling coefficient that grows. */
#include "world/engine/parts.h"

/* A step that takes more than this share of a body's speed does not follow the drag. */
static const double STEEPEST_LOSS = 0.1;

void air_add_drag(Engine *engine, const State *state) {
    for (int i = 0; i < engine->stage->body_count; i++) {
        const Body *body = &engine->stage->bodies[i];
        Vec3 velocity = state->bodies[i].velocity;
        if (!dBodyIsEnabled(engine->bodies[i]))
            continue;
        double damping = body_drag(body, engine->setup) * vec_length(velocity);
        engine_note_time_scale(engine, (body->mass + body->carried_mass) / damping);
        if (damping * engine->span > STEEPEST_LOSS * (body->mass + body->carried_mass))
            engine->has_sunk = true;
        dBodyAddForce(engine->bodies[i],
                      VEC3_XYZ(vec_scale(velocity, -damping / engine->mass_unit)));
    }
}

Material material_at_speed(const Engine *engine, const Material *material, int body,
                           Vec3 angular_velocity, Vec3 normal) {
    double radius = engine->stage->bodies[body].solid.radius;
    double speed = radius * vec_length(vec_across(angular_velocity, normal));
    Material faster = *material;
    faster.coefficient =
        material_lever(material, radius) + engine->setup->crr_per_speed * speed * radius;
    faster.crr = NAN;
    return faster;
}
