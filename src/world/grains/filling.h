/* Puts grains into a stage. */
#pragma once

#include "world/grains/sieve.h"
#include "world/scene/stage.h"

/* Grains of one sort, and where they start. */
typedef struct {
    Setup setup; /* its count, radius, size_spread, density and shape are theirs */
    Volume fill;
    Sieve sieve; /* in place of radius and size_spread */
    double rate; /* at which they are poured; 0 if all are there from the start */
    Vec3 velocity;
    int substance;
    const Clump *clump; /* or NULL */
} GrainGroup;

/* Adds them after the stage's obstacles and other bodies: loosely stacked and clear of
 * all those, or waiting to be poured. If they do not fit, it sets the stage's `overflow`, and the
 * stage must not be run. */
void fill_stage(Stage *stage, const GrainGroup *groups, int group_count, double seed);
