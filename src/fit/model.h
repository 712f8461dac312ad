/* What the simulation gives for each measured value. The unknowns of a candidate are the
 * experiment's, and then the launch speed of each path. */
#pragma once

#include "fit/data.h"
#include "stats/least_squares.h"
#include "study/batch.h"

typedef struct {
    const Data *data;
    Control control;
    Error *error;
    bool halves_timestep;
    double
        *held_steps; /* of each case under `timestep: auto`; NULL while each world finds its own */
    double *found_steps;     /* if it is set, it gets those that they find; 0 where one is given */
    struct Logbook *logbook; /* of the worlds that a survey or a prediction has run; or NULL */
    double share;            /* of the cases that are run; the others are taken to be met */
    int64_t world_count;     /* run so far */
    int64_t resumed_count;   /* of those, the ones that were in the logbook */
    double expected_worlds;  /* by the end, as far as is known */
    const char *failure;     /* why the latest candidate without values had none */
} Predictor;

/* Says that about so many evaluations of all the cases come next, and then the final descent. */
void model_expect(Predictor *model, double evaluations);

/* A Problem's `evaluate`. It fails only if it is interrupted. */
bool model_evaluate(void *model, Candidate *candidates, int count);
