/* Which grains make the heap, and what it stands on. */
#pragma once

#include "world/grains/grains.h"
#include "world/grains/heap_form.h"

typedef struct {
    Pile pile;   /* with the grains that have rolled out over the same support */
    double base; /* the z of that support, below the centre of mass */
    int grain_count;
    Grain *grains;    /* of the pile, without any second heap; their z is above the base */
    int jammed_count; /* of the grains that are held above an outlet, and so are in no heap */
} Heap;

/* It needs only where the grains and the obstacles are, so it serves a run of LIGGGHTS too. */
Heap heap_find(const World *world);

/* How far the obstacles are along a straight line; INFINITY beyond `most`. */
double distance_to_obstacles(const World *world, Vec3 from, Vec3 direction, double most);
