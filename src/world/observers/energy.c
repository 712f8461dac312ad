/* Whether the world ends with less energy than it had, as it must. */
#include "world/observers/observer.h"

static const ResultColumn COLUMNS[] = {
    {.name = "energy_gain",
     LENGTH,
     "energy gained per unit weight",
     "Kinetic and potential energy at the end less that at launch, over the weight of all bodies. "
     "Friction makes it negative.",
     .needs_rest = true},
};

static void report(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    double gain = 0, mass = 0;
    for (int i = 0; i < stage->body_count; i++) {
        const Body *body = &stage->bodies[i];
        const BodyState *end = &world->state.bodies[i];
        BodyState start = {.velocity = body->velocity,
                           .angular_velocity = body->angular_velocity,
                           .axis = body->axis};
        gain += motion_kinetic_energy(body, end) - motion_kinetic_energy(body, &start) -
                body->mass * vec_dot(stage->gravity, vec_sub(end->position, body->position));
        mass += body->mass;
    }
    results[0] = world->setup->gravity > 0 ? gain / (mass * world->setup->gravity) : NAN;
}

const Observer OBSERVER_ENERGY = {OBSERVER_COLUMNS(COLUMNS), .report = report};
