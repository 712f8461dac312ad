/* What any world of grains has at its end. */
#include "world/grains/grains.h"

static const ResultColumn TIMES[] = {
    {.name = "release_time",
     TIME,
     "release time",
     "When the grains have settled, and the obstacles that wait for that start or vanish."},
    {.name = "stop_time",
     TIME,
     "stop time",
     "With grains: when all is found to be at rest.",
     .needs_rest = true},
};

static void report_times(void *notes, World *world, double *results) {
    (void)notes;
    results[0] = world->settled_time;
    results[1] = world_outcome(world) == STATUS_STOPPED ? world->state.time : NAN;
}

const Observer OBSERVER_GRAIN_TIMES = {OBSERVER_COLUMNS(TIMES), .report = report_times};

static const ResultColumn LEFT[] = {
    {.name = "grains_left",
     DIMENSIONLESS,
     "grains left",
     "Those that no region has removed by the end.",
     COLUMN_COUNT,
     .needs_rest = true},
};

static void report_left(void *notes, World *world, double *results) {
    (void)notes;
    results[0] = grains_pile(world).count;
}

const Observer OBSERVER_GRAINS_LEFT = {OBSERVER_COLUMNS(LEFT), .report = report_left};

static const ResultColumn STOP[] = {
    {.name = "stop_distance",
     LENGTH,
     "stop distance",
     "Among grains: where the first body is once all is at rest, straight from its launch.",
     .needs_rest = true},
};

static void report_stop(void *notes, World *world, double *results) {
    (void)notes;
    if (world_outcome(world) == STATUS_STOPPED)
        results[0] = stage_distance(world->stage, world->state.bodies[0].position);
}

const Observer OBSERVER_STOP_AMONG_GRAINS = {OBSERVER_COLUMNS(STOP), .report = report_stop};
