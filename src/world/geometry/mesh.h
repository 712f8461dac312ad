/* Triangles in a tree that never changes, so that threads share it. */
#pragma once

#include "base/arena.h"
#include "world/geometry/space.h"

typedef struct {
    Vec3 corners[3];
    Vec3 normal; /* the corners go round it right-handed */
} Triangle;

/* A box that is turned to fit its triangles, so that one round a slope or a strip is thin. */
typedef struct {
    Rotation axes;
    Vec3 middle, half; /* along those */
    int first, count;  /* of its triangles; if `count` is 0, its two halves start at node `first` */
} MeshNode;

typedef struct Mesh {
    int count;
    const Triangle *triangles;
    const MeshNode *nodes; /* the root is the first */
    Bounds bounds;
    double rounding; /* files keep seven digits, so points this near may be meant as one */
} Mesh;

/* Takes over triangles that have only their corners, and leaves out those with no area. NULL if
 * none is left. */
const Mesh *mesh_create(Triangle *triangles, int count, Arena *arena);

/* A copy that has this point as its origin. */
const Mesh *mesh_about(const Mesh *mesh, Vec3 pivot, Arena *arena);

/* From the centre to the nearest point, or else `reach`. */
double mesh_distance(const Mesh *mesh, Vec3 centre, double reach);

/* The triangle that has the nearest point, which goes to `foot`. */
const Triangle *mesh_nearest(const Mesh *mesh, Vec3 centre, Vec3 *foot);

/* Where a ball of radius `reach` would touch, the nearest first. */
int mesh_closest(const Mesh *mesh, Vec3 centre, double reach, ClosestPoint points[MOST_CLOSEST]);

/* Three corners for each of at most `most` triangles, which look like the mesh from afar. */
Vec3 *mesh_sketch(const Mesh *mesh, int most, int *count, Arena *arena);
