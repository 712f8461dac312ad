/* The term in the square of the speed. The observer of the fit, which comes earlier, finds it. */
#include "world/observers/observer.h"

enum { A0_THEORY, A2, A2_STDERR, A2_THEORY };

static const ResultColumn COLUMNS[] = {
    [A0_THEORY] = {.name = "deceleration_a0_theory", ACCELERATION, "a0 in theory", CLOSED_FORM},
    [A2] =
        {.name = "deceleration_a2",
         PER_LENGTH,
         "deceleration per squared speed",
         "a2 in the fit of a = a0 + a1 v + a2 v^2. With air drag, a0 and a1 are of this fit too.",
         .is_diagnostic = true},
    [A2_STDERR] = {.name = "deceleration_a2_stderr",
                   PER_LENGTH,
                   "standard error of a2",
                   "Of that fit.",
                   .is_diagnostic = true},
    [A2_THEORY] = {.name = "deceleration_a2_theory",
                   PER_LENGTH,
                   "a2 in theory",
                   "From the air drag."},
};

static void conclude(const World *world, double *results) {
    results[A0_THEORY] = world->prediction.deceleration_a0;
    results[A2] = world->quadratic_law.terms[2];
    results[A2_STDERR] = world->quadratic_law.errors[2];
    results[A2_THEORY] = world->prediction.deceleration_a2;
}

const Observer OBSERVER_QUADRATIC_LAW = {OBSERVER_COLUMNS(COLUMNS), .conclude = conclude};
