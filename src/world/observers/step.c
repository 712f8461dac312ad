/* The timestep of a world of bodies. world.c fills in the rest, once it has compared attempts. */
#include "world/observers/step.h"
#include "world/observers/observer.h"

static DEFINE_NAMES(basis_name, "given", "steady", "settled", "chaotic", "unsettled")

static const ResultColumn COLUMNS[] = {
    [STEP_RESULT_TIMESTEP] = {.name = "timestep",
                              TIME,
                              "timestep",
                              "The step that timestep auto took. Those that end at an event are "
                              "shorter, and those far from any may be longer.",
                              .is_diagnostic = true},
    [STEP_RESULT_ERROR] = {.name = "step_error",
                           DIMENSIONLESS,
                           "error from the timestep",
                           "How far the worst result may be from its limit, in the terms of "
                           "accuracy. NaN if the timestep was given, or the world is chaotic.",
                           .is_diagnostic = true},
    [STEP_RESULT_BASIS] =
        {.name = "step_basis",
         DIMENSIONLESS,
         "basis of the timestep",
         "Why the world has its timestep: 0 given, 1 steady, 2 settled, 3 chaotic, 4 unsettled.",
         COLUMN_FLAG,
         basis_name,
         .is_diagnostic = true},
};

static void conclude(const World *world, double *results) {
    results[STEP_RESULT_TIMESTEP] = world->setup->timestep;
}

const Observer OBSERVER_STEP = {OBSERVER_COLUMNS(COLUMNS), .conclude = conclude};
