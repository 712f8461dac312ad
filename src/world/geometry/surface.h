/* Smooth ground: a natural cubic spline through measured heights. GSL fits it once; after that it
 * is plain numbers that nothing changes, so all threads share one copy. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

enum { MOST_PROFILE_POINTS = 100000, MOST_HEIGHTS = 4000000 };

/* The height at one place, with its first and second derivatives. */
typedef struct {
    double z, x, y, xx, xy, yy;
} Relief;

/* Over some area: the most that the ground curves upward in x and in y, and twists. */
typedef struct {
    double xx, yy, xy;
} Bend;

typedef struct {
    double z, x, y, xy;
} Knot;

/* A profile has one row, at the given `xs`. A map's knots are at whole numbers from (0, 0). */
typedef struct {
    int columns, rows;
    const double *xs;       /* NULL for a map */
    Knot *knots;            /* row after row */
    double lowest, highest; /* bounds on the spline, not only on its knots */
    Bend bend, *tile_bends;
    const bool *is_gap; /* of the cell that starts at each knot; NULL if none is */
} Surface;

/* At least two points, with `xs` rising. `xs` must last as long as the arena. */
const Surface *surface_of_profile(Arena *arena, const double *xs, const double *heights, int count);

/* At least two rows and two columns. A cell is a gap if the height at one of its corners is NaN.
 * The ground beside it is fitted to the known heights alone, and in it the nearest of those stand
 * in, so that a search which strays there finds numbers. NULL if all cells are gaps. */
const Surface *surface_of_map(Arena *arena, const double *heights, int columns, int rows);

Relief surface_relief(const Surface *surface, double x, double y);

/* The column at which the cell that holds `x` starts; the first or last cell if it is outside. */
int surface_column(const Surface *surface, double x);

/* The row at which a map's cell that holds `y` starts, likewise. */
int surface_row(const Surface *surface, double y);

/* Over at least the rectangle from `low` to `high`. */
Bend surface_bend(const Surface *surface, const double low[2], const double high[2]);
