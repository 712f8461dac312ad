/* The law of Beverloo, Leniger and van de Velde, Chemical Engineering Science 15 (1961) 260-269:
 * W = C rho sqrt(g) (D - k d)^2.5, for a bulk density rho, an outlet D and grains d wide. */
#include "world/grains/grains.h"

static const ResultColumn COLUMNS[] = {
    {.name = "discharge_rate_theory",
     MASS_FLOW,
     "rate by Beverloo's law",
     "With C = 0.58, k = 1.4 and a packing of 0.55. It is an empirical law, for floors up to 45 "
     "degrees."},
};

static const double C = 0.58, K = 1.4, STEEPEST_FLOOR = 45;

static void conclude(const World *world, double *results) {
    const Setup *setup = world->setup;
    double opening = 2 * (setup->outlet_radius - K * setup->radius);
    double bulk_density = USUAL_PACKING * setup->mass / solid_of(setup).volume;
    if (setup->floor_slope <= STEEPEST_FLOOR)
        results[0] = C * bulk_density * sqrt(setup->gravity) * pow(fmax(0, opening), 2.5);
}

const Observer OBSERVER_BEVERLOO = {OBSERVER_COLUMNS(COLUMNS), .conclude = conclude};
