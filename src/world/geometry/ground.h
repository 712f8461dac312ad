/* A surface placed in a world. It is solid beneath, so its edges are the tops of upright walls. */
#pragma once

#include "world/geometry/space.h"
#include "world/geometry/surface.h"

typedef struct {
    const Surface *surface;
    Vec3 origin;     /* where the surface's own zero is */
    double scale[2]; /* its own units in a metre */
    Vec3 low, high;  /* the box around its top; a profile's is endless in y */
} Ground;

/* A profile is shifted by `position`. A map is centred on it, and stretched to `size`. */
Ground ground_place(const Surface *surface, Vec3 position, Vec3 size);

Relief ground_relief(const Ground *ground, double x, double y);

static inline bool ground_covers(const Ground *ground, double x, double y) {
    return x >= ground->low.x && x <= ground->high.x && y >= ground->low.y && y <= ground->high.y;
}

/* Whether a map covers the point, but has no heights there. */
bool ground_is_gap(const Ground *ground, double x, double y);

/* Whether some of a ball comes over a gap, on its straight way, and is not well above the ground
 * round that. What it would touch is then unknown. */
bool ground_meets_gap(const Ground *ground, Vec3 from, Vec3 to, double radius);

/* Whether it has a hollow so narrow that a ball of this radius could touch it in two places. */
bool ground_can_cradle(const Ground *ground, double radius);

/* Those within `reach` of a centre that moves at `velocity`, the nearest first. */
int ground_closest(const Ground *ground, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]);

/* The height of the centre of a ball that is lowered over a point that the ground covers. */
double ground_seat(const Ground *ground, double x, double y, double radius, Vec3 *normal);

/* Whether the way downhill from a point leads to a hollow, or to a slope whose tangent is at most
 * `holding`, before it leads over the edge or into a gap. */
bool ground_leads_to_rest(const Ground *ground, Vec3 from, Vec3 gravity, double holding);
