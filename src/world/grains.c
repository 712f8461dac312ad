#include "world/grains.h"

#include "world/filling.h"

/* In grain times. */
static const double STEP = 0.1;

double grains_scale(const Setup *setup) {
    return fmax(1, cbrt(setup->count / PARAMETERS[PARAMETER_count].preset));
}

double grains_volume(const Setup *setup) {
    return setup->count * 4 / 3 * M_PI * pow(setup->radius, 3) * (1 + pow(setup->size_spread, 2));
}

void grains_change_defaults(Setup *defaults) {
    defaults->radius = 0.005;
    defaults->density = 2500;
    defaults->crr = 0.1;
    defaults->friction = 0.5;
    defaults->coefficient = defaults->mass = defaults->timestep = defaults->duration = NAN;
    defaults->ball_friction = defaults->ball_crr = NAN;
}

/* Grains fall faster in a larger pile, and must not go further in a step for that. */
double grains_timestep(const Setup *setup) {
    return STEP * grain_time(setup) / sqrt(grains_scale(setup));
}

double grains_ball_friction(const Setup *setup) {
    return setup->friction;
}

double grains_ball_crr(const Setup *setup) {
    return isnan(setup->crr) ? setup->coefficient / setup->radius : setup->crr;
}

void grains_build(const Setup *setup, Vessel vessel, Stage *stage) {
    stage_begin(stage, setup, 0);
    stage->is_granular = stage->bodies_meet = true;
    stage->vessel = vessel;
    stage->vessel.material = stage->between_bodies = material_of(setup);
    stage->between_bodies.crr = setup->ball_crr;
    stage->between_bodies.friction = setup->ball_friction;
    if (vessel.kind == VESSEL_TUBE)
        stage_add_ground(stage, setup);
    fill_vessel(setup, stage);
}

Vec3 grains_centre_of_mass(const World *world) {
    Vec3 moment = VEC3_ZERO;
    double mass = 0;
    for (int i = 0; i < world->stage->body_count; i++) {
        double own = world->stage->bodies[i].mass;
        moment = vec_add_scaled(moment, world->state.bodies[i].position, own);
        mass += own;
    }
    return vec_scale(moment, 1 / mass);
}
