/* Whether `solver: auto` has gone over from the exact solver to the iterative one. */
#include "world/observers/observer.h"
#include "world/scene/layout.h"

static const ResultColumn COLUMNS[] = {
    {.name = "iterative_since",
     TIME,
     "time of the change of solver",
     "When so many bodies touched that solver auto left the exact solver; NaN if it never did.",
     .is_diagnostic = true},
};

static bool applies_to(const Layout *layout) {
    return layout->body_count > 2;
}

static void conclude(const World *world, double *results) {
    results[0] = world->effort.iterative_since;
}

const Observer OBSERVER_SOLVER_CHANGE = {OBSERVER_COLUMNS(COLUMNS), .applies_to = applies_to,
                                         .conclude = conclude};
