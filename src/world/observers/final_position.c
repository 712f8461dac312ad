/* Where the first body ends, and the spin that it keeps. */
#include "world/observers/observer.h"

static const ResultColumn COLUMNS[] = {
    {.name = "final_x",
     LENGTH,
     "final x",
     "Where its centre is at the end, with a sign.",
     .needs_rest = true},
    {.name = "final_y", LENGTH, "final y", "The same, across the slope.", .needs_rest = true},
    {.name = "final_z", LENGTH, "final z", "The same, above the ground.", .needs_rest = true},
};

static void report(void *notes, World *world, double *results) {
    (void)notes;
    Vec3 position = world->state.bodies[0].position;
    results[0] = position.x;
    results[1] = position.y;
    results[2] = position.z;
}

const Observer OBSERVER_FINAL_POSITION = {OBSERVER_COLUMNS(COLUMNS), .report = report};

static const ResultColumn SPIN[] = {
    {.name = "final_spin",
     ANGULAR_SPEED,
     "final spin",
     "The spin that the first body has at the end, about the normal of what it lies on, or else "
     "about z.",
     .needs_rest = true},
};

static void report_spin(void *notes, World *world, double *results) {
    (void)notes;
    const BodyState *body = &world->state.bodies[0];
    const Footing *footing = &body->footing;
    Vec3 up = VEC3_UP;
    if (footing->surface_count > 0) /* against a wall, it is the floor that it lies on */
        up = footing->normals[footing->surface_count > 1 &&
                              footing->normals[1].z > footing->normals[0].z];
    results[0] = vec_dot(body->angular_velocity, up) + 0.0; /* never -0 */
}

const Observer OBSERVER_FINAL_SPIN = {OBSERVER_COLUMNS(SPIN), .report = report_spin};
