/* A table that is a rectangle of bare numbers, perhaps under a title. */
#pragma once

#include "table/heading.h"

enum { GRID_MOST_CELLS = 4000000 };

typedef struct {
    int row_count, column_count;
    double *values; /* row after row, in the order of the file */
    int *lines;     /* of the rows */
    Heading title;  /* the last cell above them that names a unit of length; or zeros */
    Place title_place;
} Grid;

bool grid_read(Arena *arena, const Table *table, Grid *grid, Error *error);
