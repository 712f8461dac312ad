/* How far apart two convex geoms are, which ODE's colliders do not say. */
#pragma once

#include "rolling/vec3.h"

#include <ode/ode.h>

/* An empty slab between the two. They cannot touch until they have closed it. */
typedef struct {
    Vec3 normal;  /* towards the body */
    double width; /* the distance for a ball, and never more for a rod; negative if none is found */
} Gap;

/* `body` is a sphere, cylinder or capsule, taken as if moved by `shift`. `other` is one of those,
 * a box or a plane. */
Gap gap_between(dGeomID body, Vec3 shift, dGeomID other);
