/* The results of a sweep, in place of a table of measurements. */
#pragma once

#include "fit/data.h"
#include "store/read.h"

typedef struct {
    Stored *measured;
    int count;
    int *results; /* in its schema */
    /* Its axes that are no conditions of the test, so that each of their points is a fit. */
    AxisSet apart;
} Match;

/* It takes those of the names that the test and the sweep both have, and marks them as found. */
bool match_begin(Match *match, const Test *test, Stored *measured, const char *const *names,
                 int name_count, bool *is_found, Arena *arena, Error *error);

/* A point maps names of axes to values. This adds those of one world on some axes. */
Node *match_point(const Match *match, const Node *begun, AxisSet axes, int64_t world, Arena *arena);

/* The axes that are apart, and that the point leaves open. */
AxisSet match_open_axes(const Match *match, const Node *point);

/* As CSV: the conditions, and the mean and the error of each result over the seeds and draws. */
bool match_table(const Match *match, const Node *point, Text *table, Error *error);
