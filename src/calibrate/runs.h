/* From a table to the rolls in it. */
#pragma once

#include "calibrate/roll.h"

typedef struct {
    ColumnOptions columns;
    double earliest, latest; /* the times of the rows to use */
    double incline;          /* in degrees, positive downhill */
} RunOptions;

/* Appends one roll for each run in the table to `rolls`, which starts empty. */
bool runs_read(Arena *arena, const Table *table, const RunOptions *options, Roll **rolls,
               size_t *count, Error *error);
