#include "world/geometry/cells.h"

/* The number of the cube at an obstacle's position. None is negative, so all end up as one. */
static const double MIDDLE_CUBE = 0x1p40;

/* As a share of the finest width: the grid is moved so far along a cell's own axis, so that no face
 * at a round number lies between two cubes. */
static const double SHIFT = 0.381966;

enum { SLOTS_PER_CELL = 2 };

Cell cell_facing(int obstacle, Vec3 normal, bool is_back) {
    int axis = 2;
    for (int other = 1; other >= 0; other--) /* rounding must not decide at 45 degrees */
        if (fabs(vec_part(normal, other)) > 1.001 * fabs(vec_part(normal, axis)))
            axis = other;
    return (Cell){.obstacle = obstacle,
                  .axis = (int8_t)axis,
                  .sign = vec_part(normal, axis) < 0 ? -1 : 1,
                  .is_back = is_back};
}

static double shift_along(const Cell *cell, int axis) {
    return axis == cell->axis ? SHIFT : 0;
}

Cell cell_placed(Cell cell, CellGrid grid, Vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        double cube = floor(vec_part(point, axis) / grid.finest + shift_along(&cell, axis));
        cell.cube[axis] =
            (int64_t)fmin(fmax(cube + MIDDLE_CUBE, 0), 2 * MIDDLE_CUBE - 1) >> grid.doublings;
    }
    return cell;
}

Cell cell_doubled(Cell cell) {
    for (int axis = 0; axis < 3; axis++)
        cell.cube[axis] /= 2;
    return cell;
}

double cell_start(const Cell *cell, CellGrid grid, int axis) {
    double cube = ldexp((double)cell->cube[axis], grid.doublings) - MIDDLE_CUBE;
    return (cube - shift_along(cell, axis)) * grid.finest;
}

CellSet cells_create(Arena *arena, int room) {
    return (CellSet){0, room, ARENA_NEW(arena, Cell, (size_t)room),
                     ARENA_NEW(arena, int, (size_t)room *SLOTS_PER_CELL)};
}

void cells_clear(CellSet *set) {
    set->count = 0;
    memset(set->slots, 0, (size_t)set->room * SLOTS_PER_CELL * sizeof *set->slots);
}

/* The one that has it, or else the empty one that would. */
static int *slot_of(const CellSet *set, const Cell *cell) {
    uint64_t hash = (uint64_t)cell->obstacle, count = (uint64_t)set->room * SLOTS_PER_CELL;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash + (uint64_t)cell->cube[axis]) * 0x9E3779B97F4A7C15U;
    uint64_t slot = (hash >> 32) % count;
    while (set->slots[slot] && memcmp(&set->cells[set->slots[slot] - 1], cell, sizeof *cell) != 0)
        slot = (slot + 1) % count;
    return &set->slots[slot];
}

int cells_find(const CellSet *set, const Cell *cell) {
    return *slot_of(set, cell) - 1;
}

int cells_add(CellSet *set, const Cell *cell) {
    int *slot = slot_of(set, cell);
    if (!*slot && set->count < set->room) {
        set->cells[set->count] = *cell;
        *slot = ++set->count;
    }
    return *slot - 1;
}
