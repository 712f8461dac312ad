/* How far the impacts of a world can be trusted. */
#include "world/observers/observer.h"

enum { ERP_REBOUND, IMPACT_GAIN, ROD_IMPACTS };

static const ResultColumn COLUMNS[] = {
    [ERP_REBOUND] =
        {.name = "erp_rebound",
         SPEED,
         "rebound from erp",
         "The most that erp added to the rebound from an obstacle; 0 if that was slight.",
         .is_diagnostic = true},
    [IMPACT_GAIN] = {.name = "impact_gain",
                     DIMENSIONLESS,
                     "energy gained in an impact",
                     "The most, as a share of the kinetic energy before it; 0 if under 0.001.",
                     .is_diagnostic = true},
    [ROD_IMPACTS] =
        {.name = "rod_impacts",
         DIMENSIONLESS,
         "rough impacts of rods",
         "Of a cylinder, hoop or capsule on another or on a post, or of its end on a box. "
         "What follows them is only approximate.",
         COLUMN_COUNT,
         .is_diagnostic = true},
};

static const double SLIGHT_GAIN = 1e-3;

typedef struct {
    double before; /* the kinetic energy, while an impact is under way; otherwise 0 */
    double most_gain;
} Balance;

static double kinetic_energy(const World *world) {
    double sum = 0;
    for (int i = 0; i < world->stage->body_count; i++)
        sum += motion_kinetic_energy(&world->stage->bodies[i], &world->state.bodies[i]);
    return sum;
}

static double work_of_gravity(const World *world) {
    double sum = 0;
    for (int i = 0; i < world->stage->body_count; i++) {
        const BodyState *body = &world->state.bodies[i];
        sum +=
            world->stage->bodies[i].mass *
            fmax(0, vec_dot(world->stage->gravity, vec_sub(body->position, body->last_position)));
    }
    return sum;
}

static bool has_moving_obstacle(const World *world) {
    for (int i = 0; i < world->stage->obstacle_count; i++)
        if (world->state.poses[i].is_moving)
            return true;
    return false;
}

static void observe(void *notes, World *world) {
    Balance *balance = notes;
    if (balance->before > 0)
        balance->most_gain =
            fmax(balance->most_gain,
                 (kinetic_energy(world) - work_of_gravity(world)) / balance->before - 1);
    balance->before =
        world->state.has_impact && !has_moving_obstacle(world) ? kinetic_energy(world) : 0;
}

static void report(void *notes, World *world, double *results) {
    const Balance *balance = notes;
    results[ERP_REBOUND] = world->effort.erp_rebound;
    results[IMPACT_GAIN] = balance->most_gain >= SLIGHT_GAIN ? balance->most_gain : 0;
    results[ROD_IMPACTS] = (double)world->effort.rod_impacts;
}

const Observer OBSERVER_IMPACT_CHECKS = {
    OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Balance),
    .observe = observe,        .observe_part = observe,
    .report = report,
};
