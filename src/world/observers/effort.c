/* What it took to step the world. */
#include "world/observers/observer.h"

enum { RETRIED_STEPS, SPLIT_STEPS, WHOLE_TIMESTEP };

static const ResultColumn COLUMNS[] = {
    [RETRIED_STEPS] = {.name = "retried_steps",
                       DIMENSIONLESS,
                       "retried steps",
                       "Steps in which ODE's solver stalled, and that were taken again with a "
                       "nudge of at most 1e-5 of the weight.",
                       COLUMN_COUNT,
                       .is_diagnostic = true},
    [SPLIT_STEPS] = {.name = "split_steps",
                     DIMENSIONLESS,
                     "split steps",
                     "Steps that were taken in parts, lest a fast body pass into something.",
                     COLUMN_COUNT,
                     .is_diagnostic = true},
    [WHOLE_TIMESTEP] = {.name = "whole_timestep",
                        TIME,
                        "timestep that needs no splitting",
                        "The timestep at which those steps would be whole; NaN if none was split.",
                        .is_diagnostic = true},
};

static void conclude(const World *world, double *results) {
    results[RETRIED_STEPS] = (double)world->effort.retried_steps;
    results[SPLIT_STEPS] = (double)world->effort.split_steps;
    if (world->effort.split_steps > 0)
        results[WHOLE_TIMESTEP] = world->effort.whole_timestep;
}

const Observer OBSERVER_EFFORT = {OBSERVER_COLUMNS(COLUMNS), .conclude = conclude};
