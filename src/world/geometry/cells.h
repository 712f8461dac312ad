/* A grid of cubes in the own axes of each obstacle, which cuts its surface into cells. */
#pragma once

#include "base/arena.h"
#include "world/geometry/space.h"

#include <stdint.h>

/* The surface in one cube that faces one way. It has no padding, so it is compared as bytes. */
typedef struct {
    int64_t cube[3];
    int32_t obstacle;
    int8_t axis, sign; /* of the largest part of its normal */
    /* Of a thin wall's triangles. Behind the far face of a closed wall is a surface that looks the
     * same way as the near face, and only this tells the two apart. */
    int16_t is_back;
} Cell;

typedef struct {
    double finest; /* the width of a cube */
    int doublings; /* of that. After about 40, each obstacle is in one cube. */
} CellGrid;

static inline double grid_width(CellGrid grid) {
    return ldexp(grid.finest, grid.doublings);
}

static inline double vec_part(Vec3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

/* It has yet to be placed. */
Cell cell_facing(int obstacle, Vec3 normal, bool is_back);
Cell cell_placed(Cell cell, CellGrid grid, Vec3 point);

/* The one that holds it once the cubes are twice as wide. */
Cell cell_doubled(Cell cell);

/* Where its cube begins along an axis. */
double cell_start(const Cell *cell, CellGrid grid, int axis);

/* Cells, numbered in the order in which they came. */
typedef struct {
    int count, room;
    Cell *cells;
    int *slots; /* a hash table of numbers, each plus one */
} CellSet;

CellSet cells_create(Arena *arena, int room);
void cells_clear(CellSet *set);

/* Each gives the cell's number: -1 if it is not there, or if there is no room for it. */
int cells_find(const CellSet *set, const Cell *cell);
int cells_add(CellSet *set, const Cell *cell);
