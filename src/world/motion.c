#include "world/motion.h"

/* In m/s, with rigid contacts. */
static const double STILL = 1e-9;

StillSpeeds motion_still_speeds(const Setup *setup, const Stage *stage) {
    double weight = 0, cfm = 0, radius = INFINITY, lever = 0;
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++) {
        weight += body->mass * setup->gravity;
        cfm = fmax(cfm, body->cfm);
        radius = fmin(radius, body->solid.radius);
    }
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Material *material = &stage->obstacles[i].material;
        lever = fmax(lever, material_lever(material, radius) + material->spin_coefficient);
    }
    double rolling_cfm = setup->has_default_cfm ? cfm / (radius * radius) : cfm;
    return (StillSpeeds){STILL + 2 * cfm * weight,
                         STILL / radius + 2 * rolling_cfm * (weight * fmin(lever, radius))};
}

Track motion_track(const Setup *setup, const Stage *stage, int body, const BodyState *state) {
    const Footing *footing = &state->footing;
    const Vec3 *normals = footing->normals;
    Vec3 up = normals[0];
    double sine = 1;
    if (footing->surface_count > 1) {
        up = vec_unit_or(vec_add(normals[0], normals[1]), up);
        sine = fmin(1, vec_dot(up, normals[0]));
    }
    Vec3 downhill = vec_unit_or(vec_across(stage->gravity, up), stage->heading);
    Vec3 direction = vec_unit_or(vec_across(state->velocity, up), downhill);
    return track_toward(setup, &stage->bodies[body],
                        &stage->obstacles[footing->obstacles[0]].material, stage->gravity, up,
                        direction, sine);
}
