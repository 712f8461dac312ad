/* Where each body that has a name ends. */
#include "world/observer.h"

enum { X, Y, Z, FINAL_SPEED, DISTANCE };

static const ResultColumn COLUMNS[] = {
    [X] = {.name = "x", LENGTH, "final x", "Where the centre of the body NAME is at the end."},
    [Y] = {.name = "y", LENGTH, "final y", "The same, across the slope."},
    [Z] = {.name = "z", LENGTH, "final z", "The same, above the ground."},
    [FINAL_SPEED] = {.name = "speed", SPEED, "final speed", "Its speed at the end."},
    [DISTANCE] = {.name = "distance",
                  LENGTH,
                  "distance",
                  "At the end: straight from its start, in x and y."},
};

static void report(void *notes, World *world, double *results) {
    (void)notes;
    for (int i = 0; i < world->stage->body_count; i++) {
        const Body *start = &world->stage->bodies[i];
        const BodyState *end = &world->state.bodies[i];
        if (!start->name)
            continue;
        results[X] = end->position.x;
        results[Y] = end->position.y;
        results[Z] = end->position.z;
        results[FINAL_SPEED] = vec_length(end->velocity);
        results[DISTANCE] = level_distance(end->position, start->position);
        results += COUNT_OF(COLUMNS);
    }
}

const Observer OBSERVER_NAMED_BODIES = {OBSERVER_COLUMNS(COLUMNS), .is_for_each_body = true,
                                        .report = report};
