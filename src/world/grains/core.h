/* The core of a column: an upright cylinder that keeps clear of its walls, its floor and its top.
 */
#pragma once

#include "world/grains/grains.h"

typedef struct {
    Vec3 foot; /* of its axis */
    double radius, height;
} Cylinder;

/* The mass of grains within the core of this column, over its volume; NaN if there is no core. */
double core_density(const World *world, Cylinder column);
