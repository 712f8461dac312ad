/* A few worlds of a sweep, named on the command line. */
#pragma once

#include "experiment/experiment.h"

enum { MOST_PICKED = 6 };

typedef struct {
    int count;
    int64_t worlds[MOST_PICKED];
    AxisSet varied; /* the axes that tell them apart */
} Picked;

/* Each term is KEY=VALUE, or KEY=A,B for several. Together they give a value for every axis of a
 * grid; or there is the one term world=NUMBER. */
bool pick_worlds(Arena *arena, const Experiment *experiment, const char *const *texts,
                 int term_count, Picked *picked, Error *error);
