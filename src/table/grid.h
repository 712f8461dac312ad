/* A table that is a rectangle of bare numbers, perhaps under a title. */
#pragma once

#include "table/table.h"

typedef struct {
    int row_count, column_count;
    double *values; /* row after row, in the order of the file */
} Grid;

bool grid_read(Arena *arena, const Table *table, Grid *grid, Error *error);
