/* Triangles as the surface of a solid. */
#pragma once

#include "world/geometry/clump.h"
#include "world/geometry/mesh.h"

typedef struct {
    int open_edges;    /* that have a face on one side only */
    int flipped_edges; /* between two faces that disagree on which side is out */
    Vec3 example;      /* an end of an open edge, or else of a flipped one */
    int pieces;        /* a hollow is none */
} Closure;

Bounds triangles_bounds(const Triangle *triangles, int count);
Closure triangles_closure(const Triangle *triangles, int count);

/* Of closed ones, whether they all face out or all face in. */
MassMoments triangles_moments(const Triangle *triangles, int count);
