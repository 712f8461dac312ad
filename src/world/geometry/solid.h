/* The bodies that roll. */
#pragma once

#include "world/geometry/clump.h"
#include "world/scene/setup.h"

/* A frame is a box that touches nothing, as the chassis of a cart. */
typedef enum {
    OUTLINE_BALL,
    OUTLINE_CYLINDER,
    OUTLINE_CAPSULE,
    OUTLINE_FRAME,
    OUTLINE_CLUMP
} Outline;

/* A shape of some size. It rolls about its own z axis, or if it is a ball, about any. */
typedef struct {
    Outline outline;
    double radius;
    Vec3 size; /* of a frame; for the others, z is the length of the straight part */
    Vec3 k;    /* the moments of inertia, over m r^2 */
    double volume;
    const Clump *clump; /* or NULL. `radius` is then that of a sphere of its volume */
} Solid;

const char *outline_name(int outline);

/* From `shape`, `radius` and `length`. */
Solid solid_of(const Setup *setup);

Solid solid_of_clump(const Clump *clump, double radius);

/* One of its spheres. */
Solid solid_of_part(const Solid *whole, int sphere);

/* From the centre to the farthest point. */
double solid_reach(const Solid *solid);

/* From the centre to the nearest point of its surface. */
static inline double solid_thickness(const Solid *solid) {
    if (solid->clump)
        return solid->radius * solid->clump->thinnest;
    bool is_disc = solid->outline == OUTLINE_CYLINDER && solid->size.z < 2 * solid->radius;
    return is_disc ? solid->size.z / 2 : solid->radius;
}

static inline bool setup_is_ball(const Setup *setup) {
    return setup->shape == SHAPE_SPHERE || setup->shape == SHAPE_SHELL;
}
