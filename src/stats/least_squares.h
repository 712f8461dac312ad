/* Nonlinear least squares within bounds, for a model that is costly or stepwise, and that
 * has no value in places. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    double *unknowns, *values;
    int changed; /* the one unknown that is not as it was when `values` were filled; or -1 */
    bool is_valid;
} Candidate;

typedef struct {
    int count, unknown_count;
    const double *measured, *sigmas;
    const double *lows, *highs;
    double least_promise; /* the share of the misfit that a step must promise to gain, to be run */
    bool (*evaluate)(void *context, Candidate *candidates,
                     int count); /* false gives up the search */
    /* Optional: whether a descent that has come to these unknowns may as well end. */
    bool (*is_known)(void *context, const double *unknowns);
    void *context;
} Problem;

typedef struct {
    double *unknowns, *values;
    double *slopes; /* of each value, by each unknown; all 0 for one that changes nothing */
    double *steps;  /* over which they were taken */
    bool *is_held;  /* at a bound, beyond which the fit would be better */
    bool has_slopes;
} Solution;

Candidate candidate_create(Arena *arena, const Problem *problem);

/* The sum of the squared residuals, each over its sigma. */
double least_squares_misfit(const Problem *problem, const double *values);

/* Starts at a valid candidate, whose arrays it takes. */
Solution solution_from(Arena *arena, const Problem *problem, Candidate start);

/* Goes downhill from `solution`, by Levenberg and Marquardt's method. */
bool least_squares_improve(const Problem *problem, Solution *solution);

/* Fills the solution's slopes and steps. */
bool slopes_take(const Problem *problem, Solution *solution);
