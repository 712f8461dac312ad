/* Spheres that fill a closed mesh from within. */
#pragma once

#include "world/geometry/clump.h"
#include "world/geometry/mesh.h"

/* Returns how many it has placed, which is 0 if the mesh is too thin for any. */
int inscribe_spheres(const Mesh *mesh, double volume, int most, Sphere *spheres);

/* The farthest that a corner of the mesh lies from the spheres. */
double inscribed_gap(const Mesh *mesh, const Sphere *spheres, int count);
