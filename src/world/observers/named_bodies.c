/* Where each body that has a name ends. */
#include "world/observers/observer.h"

enum { X, Y, Z, FINAL_SPEED, DISTANCE };

static const ResultColumn COLUMNS[] = {
    [X] = {.name = "x",
           LENGTH,
           "final x",
           "Where the centre of the body NAME is at the end.",
           .needs_rest = true},
    [Y] = {.name = "y", LENGTH, "final y", "The same, across the slope.", .needs_rest = true},
    [Z] = {.name = "z", LENGTH, "final z", "The same, above the ground.", .needs_rest = true},
    [FINAL_SPEED] = {.name = "speed", SPEED, "final speed", "Its speed at the end."},
    [DISTANCE] = {.name = "distance",
                  LENGTH,
                  "distance",
                  "At the end: straight from its start, in x and y.",
                  .needs_rest = true},
};

static void begin(void *notes, World *world, int subject) {
    (void)world;
    *(int *)notes = subject;
}

static void report(void *notes, World *world, double *results) {
    int body = *(int *)notes;
    const BodyState *end = &world->state.bodies[body];
    results[X] = end->position.x;
    results[Y] = end->position.y;
    results[Z] = end->position.z;
    results[FINAL_SPEED] = end->removed_by ? 0 : vec_length(end->velocity);
    results[DISTANCE] = level_distance(end->position, world->stage->bodies[body].position);
}

const Observer OBSERVER_NAMED_BODIES = {OBSERVER_COLUMNS(COLUMNS), .subject = OF_EACH_NAMED_BODY,
                                        .notes_size = sizeof(int), .begin = begin,
                                        .report = report};
