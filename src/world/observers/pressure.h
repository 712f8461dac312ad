/* The mean stress on the patches of the obstacles that share one name. */
#pragma once

#include "world/geometry/tiling.h"
#include "world/observers/observer.h"

enum { MOST_PATCHES = 8192 };

typedef struct PressureTally PressureTally;

/* It lasts as long as the stage. */
PressureTally *pressure_begin(const Stage *stage, int gauge);

/* Before each whole step, and after the last. */
void pressure_see(PressureTally *tally, const World *world);

/* Once the forces of a step or substep of this length are known. */
void pressure_see_forces(PressureTally *tally, const World *world, double dt);

typedef struct {
    double normal; /* positive where it is pressed */
    Vec3 shear;    /* in the obstacle's own axes */
    Vec3 force;    /* on the whole patch, in the axes of the world */
} Stress;

typedef struct {
    Tiling tiling;
    Stress *stresses; /* of each patch */
} PressureMap;

/* Once the world has ended. With a `window` there are tiles too, which cover it even if an obstacle
 * is endless. */
PressureMap pressure_map(PressureTally *tally, const World *world, const Bounds *window,
                         Arena *arena);
