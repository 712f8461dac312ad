#include "world/observers/motion.h"

#include "rolling/rollsweep.h"

/* In m/s, with rigid contacts. */
static const double STILL = 1e-9;

/* In metres. Below this the library softens its rolling rows, to keep the solver's precision. */
static const double SMALL_RADIUS = 5e-3;

/* As a share of what gravity adds in a step: what the iterative solver leaves of a speed. */
static const double UNCONVERGED = 0.02;

/* The contacts of a clump can be so many times closer together than it is large. */
static const double CLUMP_LEVERAGE = 10;

bool motion_has_one_contact(const Stage *stage) {
    if (stage->body_count > 1 || stage->obstacle_count != 1 || stage->has_drag || stage->sleeps ||
        stage->pull > 0 || stage->has_drives)
        return false;
    const Obstacle *only = stage->obstacles;
    const Solid *solid = &stage->bodies[0].solid;
    return solid->outline == OUTLINE_BALL && !obstacle_can_move(only) &&
           !(only->kind->can_cradle && only->kind->can_cradle(only, 1.01 * solid->radius));
}

StillSpeeds motion_still_speeds(const Setup *setup, const Stage *stage, bool is_iterative) {
    double weight = stage->slider_load, cfm = 0, radius = INFINITY, lever = 0;
    bool has_clump = false;
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++) {
        weight += body->mass * stage->pressing;
        cfm = fmax(cfm, body->cfm);
        has_clump |= body->solid.clump && stage->grain_count == 0;
        radius = fmin(radius, body->solid.radius);
    }
    for (int i = 0; i < stage->obstacle_count * stage->substance_count; i++) {
        const Material *material = stage_material_at(stage, stage->substance_count, i);
        lever = fmax(lever, material_lever(material, radius) + material->spin_coefficient);
    }
    double rolling_cfm = setup->has_default_cfm ? cfm / (radius * radius) : cfm;
    double still =
        is_iterative
            ? UNCONVERGED * stage->pressing * setup->timestep * fmin(1, lever / radius) + STILL
            : STILL;
    double sliding = still + 2 * cfm * weight;
    if (has_clump) { /* a contact that gives way then turns it too */
        sliding += 2 * cfm * weight * CLUMP_LEVERAGE;
        still += 2 * cfm * weight * CLUMP_LEVERAGE;
    }
    double softening = fmax(1, SMALL_RADIUS / radius);
    double turning = 2 * softening * rolling_cfm * (weight * fmin(lever, radius));
    bool has_rolling_rows = setup->model == RS_MODEL_NATIVE || setup->model == RS_MODEL_ALIGNED ||
                            (setup->model == RS_MODEL_CLAMPED && !motion_has_one_contact(stage));
    return (StillSpeeds){sliding, still / radius + turning,
                         sliding + (has_rolling_rows ? turning * radius : 0)};
}

bool motion_brakes_spin(const Setup *setup, const Stage *stage, int number, const BodyState *body) {
    const Footing *footing = &body->footing;
    bool lever_brakes = setup->model == RS_MODEL_CONSTANT || setup->model == RS_MODEL_NATIVE;
    bool brakes = false;
    for (int i = 0; i < footing->surface_count && i < COUNT_OF(footing->obstacles); i++) {
        const Material *material = stage_wall(stage, number, footing->obstacles[i]);
        brakes |=
            material->spin_coefficient > 0 || (lever_brakes && material_lever(material, 1) > 0);
    }
    return brakes && setup->model != RS_MODEL_NONE;
}

bool motion_has_stopped(const Setup *setup, const Stage *stage, int number, const BodyState *body,
                        StillSpeeds still) {
    return vec_square(body->velocity) <= still.creep_speed * still.creep_speed &&
           (vec_length(body->angular_velocity) <= still.angular_speed ||
            !(stage->bodies[number].solid.clump || motion_brakes_spin(setup, stage, number, body)));
}

bool motion_pivots(const Setup *setup, const Stage *stage, const State *state, int number) {
    const Body *body = &stage->bodies[number];
    const BodyState *whole = &state->bodies[number];
    if (!body->solid.clump || whole->footing.neighbour_count > 0 ||
        motion_brakes_spin(setup, stage, number, whole))
        return false;
    int count = 0;
    double speed = 0, rate = vec_length(whole->angular_velocity);
    for (int i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        count += state->shapes[i].footing.surface_count;
        if (state->shapes[i].footing.surface_count > 0)
            speed = vec_length(state->shapes[i].velocity);
    }
    double share = ON_THE_SPOT + rate * setup->timestep; /* what a step leaves of a grip */
    return count == 1 && speed < share * rate * body->solid.radius &&
           vec_length(vec_across(whole->angular_velocity, whole->footing.normals[0])) <
               share * rate;
}

static double energy_of_clump(const Body *body, Vec3 velocity, Vec3 own_turning) {
    Vec3 k = body->solid.k, rim = vec_scale(own_turning, body->solid.radius);
    return body->mass / 2 *
           (vec_square(velocity) + k.x * rim.x * rim.x + k.y * rim.y * rim.y + k.z * rim.z * rim.z);
}

static double energy_of_round(const Body *body, const BodyState *state) {
    const Solid *solid = &body->solid;
    double square = pow(solid->radius, 2), axial = vec_dot(state->angular_velocity, state->axis);
    double turning = solid->k.x * square * vec_square(state->angular_velocity) +
                     (solid->k.z - solid->k.x) * square * axial * axial;
    return body->mass / 2 * (vec_square(state->velocity) + turning);
}

double motion_kinetic_energy(const Stage *stage, const State *state, int body) {
    const BodyState *own = &state->bodies[body];
    if (!stage->bodies[body].solid.clump)
        return energy_of_round(&stage->bodies[body], own);
    const double *turn = state->orientations[body];
    Vec3 axis = VEC3_FROM(turn + 1), twice = vec_scale(vec_cross(own->angular_velocity, axis), 2);
    Vec3 turning =
        vec_add(vec_add_scaled(own->angular_velocity, twice, turn[0]), vec_cross(twice, axis));
    return energy_of_clump(&stage->bodies[body], own->velocity, turning);
}

double motion_launch_energy(const Body *body) {
    if (body->solid.clump)
        return energy_of_clump(body, body->velocity,
                               rotate_back(body->turn, body->angular_velocity));
    return energy_of_round(body, &(BodyState){.velocity = body->velocity,
                                              .angular_velocity = body->angular_velocity,
                                              .axis = body->axis});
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
    Track track =
        track_toward(setup, &stage->bodies[body], stage_wall(stage, body, footing->obstacles[0]),
                     stage->gravity, up, direction, sine);
    const Body *own = &stage->bodies[body];
    for (int i = 0; i < footing->surface_count && i < COUNT_OF(footing->obstacles); i++)
        track.pressing += stage_wall(stage, body, footing->obstacles[i])->cohesion * sine /
                          (own->mass + own->carried_mass);
    return track;
}
