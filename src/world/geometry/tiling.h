/* The surface of obstacles as patches of about one size, whatever their triangles are. A patch is a
 * cell, with any slivers beside it. All is in the own axes of its obstacle. */
#pragma once

#include "world/geometry/cells.h"
#include "world/geometry/obstacle.h"

/* The triangles of an obstacle, close enough for this grid. What is endless is drawn across the
 * window, which is where the obstacle was placed. NULL if they have no area. */
const Mesh *tiling_surface(const Obstacle *obstacle, CellGrid grid, Bounds window, Arena *arena);

typedef struct {
    int obstacle;
    Vec3 centre, normal;
    double area;
} SurfacePatch;

/* The part of a triangle that is in one patch, or far from any. */
typedef struct {
    int obstacle;
    Vec3 corners[3];
    int patches[2]; /* on its front, and on its back if the wall is thin; or -1 */
} Tile;

typedef struct {
    const Obstacle *obstacles;
    int obstacle_count;
    const Mesh *const *surfaces; /* of each; NULL for one that is left out */
    CellGrid grid;
    const CellSet *touched; /* there are no more patches than it has room for */
    bool wants_tiles;
} TilingPlan;

typedef struct {
    int patch_count, tile_count;
    SurfacePatch *patches;
    Tile *tiles;
    int *owners; /* the patch of each cell that was touched */
} Tiling;

/* All of a surface gets patches if it has an end and they fit, and otherwise what is near a touched
 * cell. False if even those are too many. */
bool tiling_make(const TilingPlan *plan, Arena *arena, Tiling *tiling);
