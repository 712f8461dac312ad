/* A measured roll, in SI, along its own path. */
#pragma once

#include "track/columns.h"
#include "track/roll_fit.h"

/* Rows of the file, with each component of the position or the speed. */
typedef struct {
    size_t count, dimensions;
    int *lines;
    double *time, *motion[MOST_MOTION_COLUMNS];
} Samples;

typedef struct {
    const char *path; /* with the run's number, if the file has several */
    Place place;      /* of the first row of data */
    Columns columns;
    Samples all;         /* also those before `earliest` and after `latest`, while time goes on */
    size_t first_sample; /* where `series` starts among them */
    Series series;       /* along the straight line that fits best, unless it has a `bend` */
    double off_line;     /* RMS distance from that line */
    double bend;         /* in radians, of a curve that `series` follows; or 0 */
    const double *sideways;          /* along such a curve: the heading, summed over the distance */
    int gap_count;                   /* rows left out because a cell is blank */
    int first_footer_line;           /* of text after the data, which is left out; or 0 */
    int lost_count, first_lost_line; /* rows left out because the tracker had lost the body */
    int glitch_count, first_glitch_line; /* and because it jumped away and came back */
} Measurement;

/* Reads one run, and keeps the rows whose time is from `earliest` to `latest`. */
bool measurement_read(Arena *arena, const Table *table, const Columns *run, double earliest,
                      double latest, Measurement *measurement, Error *error);

/* A copy of one coordinate of all the samples; speeds are summed into positions. */
double *measurement_positions(Arena *arena, const Measurement *measurement, size_t dimension);
