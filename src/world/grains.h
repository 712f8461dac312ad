/* What the scenes of many grains share. */
#pragma once

#include "world/scene.h"

#define GRAIN_PARAMETERS                                                                           \
    PARAMETER_count, PARAMETER_size_spread, PARAMETER_seed, PARAMETER_iterations,                  \
        PARAMETER_ball_friction, PARAMETER_ball_crr

#define NOT_FOR_GRAINS                                                                             \
    PARAMETER_LIST(PARAMETER_incline, PARAMETER_speed, PARAMETER_heading, PARAMETER_slip,          \
                   PARAMETER_spin, PARAMETER_settle, PARAMETER_length, PARAMETER_drag_coefficient, \
                   PARAMETER_air_density, PARAMETER_crr_per_speed)

#define GRAIN_SIZES PARAMETER_count, PARAMETER_radius, PARAMETER_size_spread

// clang-format off
#define GRAIN_DERIVATIONS \
    {PARAMETER_timestep, PARAMETER_LIST(PARAMETER_radius, PARAMETER_gravity, PARAMETER_count), \
     grains_timestep}, \
    {PARAMETER_ball_friction, PARAMETER_LIST(PARAMETER_friction), grains_ball_friction}, \
    {PARAMETER_ball_crr, PARAMETER_LIST(PARAMETER_crr, PARAMETER_coefficient, PARAMETER_radius), \
     grains_ball_crr}
// clang-format on

/* Everything that grains do takes a multiple of this. */
static inline double grain_time(const Setup *setup) {
    return sqrt(setup->radius / setup->gravity);
}

static inline double largest_radius(const Setup *setup) {
    return setup->radius * (1 + setup->size_spread);
}

/* How many times wider than the default's a pile of this count is; at least 1. */
double grains_scale(const Setup *setup);

/* Of all the grains together, on average. */
double grains_volume(const Setup *setup);

void grains_change_defaults(Setup *defaults);
double grains_timestep(const Setup *setup);
double grains_ball_friction(const Setup *setup);
double grains_ball_crr(const Setup *setup);

/* A stage with this vessel, and the grains stacked loosely in it. */
void grains_build(const Setup *setup, Vessel vessel, Stage *stage);

Vec3 grains_centre_of_mass(const World *world);
