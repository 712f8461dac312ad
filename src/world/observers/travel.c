/* How far the first body has come. */
#include "world/observers/observer.h"

enum { FINAL_SPEED, DISTANCE, DEFLECTION };

static const ResultColumn COLUMNS[] = {
    [FINAL_SPEED] =
        {.name = "final_speed", SPEED, "final speed", "At the end.", .needs_rest = true},
    [DISTANCE] = {.name = "distance",
                  LENGTH,
                  "distance",
                  "At the end: straight from the launch, in x and y.",
                  .needs_rest = true},
    [DEFLECTION] = {.name = "deflection",
                    LENGTH,
                    "deflection",
                    "At the end: the distance from the launch line.",
                    .needs_rest = true},
};

static void report(void *notes, World *world, double *results) {
    (void)notes;
    const BodyState *body = &world->state.bodies[0];
    const Stage *stage = world->stage;
    results[FINAL_SPEED] = vec_length(body->velocity);
    results[DISTANCE] = stage_distance(stage, body->position);
    results[DEFLECTION] = fabs(vec_cross(stage->heading, vec_sub(body->position, stage->origin)).z);
}

const Observer OBSERVER_TRAVEL = {OBSERVER_COLUMNS(COLUMNS), .report = report};
