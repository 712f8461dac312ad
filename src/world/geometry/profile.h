/* The points of a `profile`, as they were given: they may run either way in x, but only one. */
#pragma once

#include "base/error.h"
#include "world/geometry/surface.h"

/* In metres. As for positions; and points closer than this would make a slope of rounding. */
#define FARTHEST_GROUND 1e6
#define CLOSEST_GROUND 1e-9

typedef struct {
    int count;
    double *xs, *heights; /* the heights follow the xs in memory */
    Place *places;
} ProfilePoints;

ProfilePoints profile_points(Arena *arena, int count, Place *places);

bool profile_check(ProfilePoints points, Error *error);

/* Puts the points in rising order. It moves any that profile_check() refuses, so that every world
 * can be built. */
const Surface *profile_surface(Arena *arena, ProfilePoints points);
