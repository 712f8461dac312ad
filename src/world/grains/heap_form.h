/* Which form the surface of a heap of spheres has, and where that lies. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    double x, y, z, radius;
    double ground; /* the z of what is below it, which is 0 on a level support */
} Grain;

/* A grain whose centre is higher than this, in its own radii, lies on others. */
#define RAISED 1.5
/* Fewer grains on top of others are a lump, with no flank. */
enum { FEWEST_RAISED = 10 };

bool grain_is_raised(const Grain *grain);

/* The first is too small or flat, or not at rest. The last has slopes, but none of the forms. */
typedef enum { FORM_NONE, FORM_CONE, FORM_RIDGE, FORM_LEDGE, FORM_CRATER, FORM_IRREGULAR } Form;

const char *form_name(int form);

/* The surface falls evenly with the `run` from a spine, which is a point or a level line. */
typedef struct {
    Form form;
    double x, y;        /* the middle of the spine */
    double heading;     /* in radians, across the spine */
    double half_length; /* of the spine; 0 for a round form */
    double height, fall;
    double plateau; /* the height at which it is cut off level; or INFINITY */
} HeapShape;

/* How far downhill of the spine a point is. In a crater that is negative. */
double shape_run(const HeapShape *shape, double x, double y);

/* A rough fit to the topmost grains. Too few or too low to tell forms apart, they give FORM_NONE.
 */
HeapShape heap_shape(const Grain *grains, int count, Arena *arena);
