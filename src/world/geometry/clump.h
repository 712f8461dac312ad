/* A shape of rigidly joined spheres. Its lengths are in radii of the sphere of the same volume, so
 * one clump serves grains of every size. */
#pragma once

#include "base/arena.h"
#include "world/geometry/space.h"

enum { MOST_CLUMP_SPHERES = 1000, MOST_WORLD_SPHERES = 1000000 };

typedef struct {
    Vec3 centre;
    double radius;
} Sphere;

/* The integrals over a solid of 1, of each coordinate, and of each product of two. */
typedef struct {
    double volume, first[3], second[3][3];
} MassMoments;

/* What a clump is made from, in the lengths that it was given in. */
typedef struct {
    int count;
    const Sphere *spheres;
    MassMoments moments;
    bool is_true_size; /* its lengths are metres, and it is not to be scaled */
    /* Of spheres that fill a mesh: their share of its volume, and the farthest that its surface
     * lies from them. Otherwise 0. */
    double filled, gap;
} ClumpSource;

typedef struct {
    int count;
    const Sphere *spheres;     /* from its centre of mass, along its principal axes */
    Vec3 k;                    /* the principal moments of inertia, over m r^2 */
    Rotation axes;             /* the principal ones, in the axes that it was given in */
    double radius;             /* in the lengths that it was given in */
    double reach;              /* to its farthest point */
    double thinnest;           /* the least radius of those that are not buried */
    const bool *is_buried;     /* of each sphere; or NULL */
    const ClumpSource *source; /* NULL unless an experiment gives it */
} Clump;

/* Whether the others hide this sphere, so that it can touch nothing. */
static inline bool clump_buries(const Clump *clump, int sphere) {
    return clump && clump->is_buried && clump->is_buried[sphere];
}

MassMoments spheres_moments(const Sphere *spheres, int count);

/* One that no chain of touching spheres joins to the first; or -1. */
int spheres_first_loose(const Sphere *spheres, int count);

/* With the mass and the inertia of the solid that has these moments. */
Clump *clump_of(Arena *arena, const Sphere *spheres, int count, MassMoments moments);

/* Equal spheres along x, at most a radius apart. NULL for one that is no longer than wide. */
const Clump *clump_of_row(Arena *arena, double aspect_ratio);
int row_sphere_count(double aspect_ratio);
