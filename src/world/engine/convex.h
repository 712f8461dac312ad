/* Two convex geoms: where they touch, and how far apart they are. */
#pragma once

#include "rolling/vec3.h"

#include <ode/ode.h>

enum { MOST_POINTS = 8 };

/* Sets each `geom`, with its normal into `first`, and returns how many there are. */
int collide(dGeomID first, dGeomID second, dContact points[MOST_POINTS]);

/* An empty slab between the two. They cannot touch until they have closed it. */
typedef struct {
    Vec3 normal;  /* towards the body */
    double width; /* the distance for a ball, and never more for a rod; negative if none is found */
} Gap;

/* A geom, taken as if it were moved, and turned about its centre by so many radians. */
typedef struct {
    dGeomID geom;
    Vec3 shift, turn;
} Placed;

/* `body` is a sphere, cylinder or capsule. `other` is one of those, a box, or a plane as it lies.
 */
Gap gap_between(Placed body, Placed other);
