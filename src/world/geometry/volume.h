/* A box or a cylinder of space, which grains are put into or counted in. */
#pragma once

#include "world/geometry/space.h"

typedef struct {
    Vec3 position; /* the centre of a box, or the foot of a cylinder */
    Vec3 size;     /* of a box, whose edges lie along the axes */
    double radius; /* of a cylinder; 0 for a box */
    double height;
    Vec3 axis; /* a unit vector from the foot to the top */
} Volume;

Vec3 volume_centre(const Volume *volume);
Bounds volume_bounds(const Volume *volume);
double volume_capacity(const Volume *volume);

/* What is left for the centre of a ball that is wholly inside. False if nothing is. */
bool volume_shrink(const Volume *volume, double radius, Volume *inner);

/* Three shares that are spread evenly from 0 to 1 give points that are spread evenly inside. */
Vec3 volume_point(const Volume *volume, const double shares[3]);

/* Narrows [low, high] to where `from + along * direction` is inside. False if that is nowhere. */
bool volume_clip(const Volume *volume, Vec3 from, Vec3 direction, double *low, double *high);

/* The share of the straight way after which it is first inside; NaN if it never is. */
double volume_entry(const Volume *volume, Vec3 from, Vec3 to);

static inline bool volume_holds(const Volume *volume, Vec3 point) {
    return volume_entry(volume, point, point) == 0;
}
