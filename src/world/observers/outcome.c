/* How the world ended. Every scene lists this observer. */
#include "world/observers/observer.h"

DEFINE_NAMES(status_name, "not_run", "stopped", "moving", "diverged", "unresolved", "left")

enum { STEPS, STATUS };

static const ResultColumn COLUMNS[] = {
    [STEPS] = {.name = "steps",
               DIMENSIONLESS,
               "steps",
               "Steps taken; one that is split counts once.",
               COLUMN_COUNT,
               .is_diagnostic = true},
    [STATUS] = {"status", DIMENSIONLESS, "status",
                "0 not_run, 1 stopped, 2 moving, 3 diverged, 4 unresolved, 5 left.", COLUMN_FLAG,
                status_name, .needs_rest = true},
};

static void conclude(const World *world, double *results) {
    results[STEPS] = (double)world->state.step;
    results[STATUS] = world_outcome(world);
}

const Observer OBSERVER_OUTCOME = {OBSERVER_COLUMNS(COLUMNS), .conclude = conclude};
