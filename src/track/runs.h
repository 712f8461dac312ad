/* From a table to the rolls in it. */
#pragma once

#include "track/roll.h"

typedef struct {
    ColumnOptions columns;
    double earliest, latest; /* the times of the rows to use */
    double incline;          /* in degrees, positive downhill */
    double air;              /* the known deceleration by drag, over the squared speed */
    bool is_level;           /* the user says so, and a path may then curve */
    bool leaves_out_slide;   /* at the start of a roll */
} RunOptions;

/* Appends one roll for each run in the table to `rolls`, which starts empty. */
bool runs_read(Arena *arena, const Table *table, const RunOptions *options, Roll **rolls,
               size_t *count, Error *error);

typedef bool (*RunVisitor)(void *context, const Measurement *measurement, Error *error);

/* Shows each run as it was measured, for a track that is not straight. An error names its run. */
bool runs_visit(Arena *arena, const Table *table, const RunOptions *options, RunVisitor visit,
                void *context, Error *error);
