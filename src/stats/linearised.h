/* Linear least squares whose columns may be empty, or copies of one another. */
#pragma once

#include "base/arena.h"

/* Each row is over its sigma already. */
typedef struct {
    int rows, columns;
    double *slopes, *residuals;
} Design;

typedef struct {
    int rank;
    double *covariance; /* huge along what the rows cannot tell apart; 0 for an empty column */
    double *inflation;  /* of each variance, by the other columns being free; 0 if it is empty */
    double *step;       /* that fits the residuals best */
    double misfit;      /* the sum of squares that is left after it */
} Linearised;

Design design_create(Arena *arena, int rows, int columns);

static inline double *design_row(const Design *design, int row) {
    return design->slopes + (size_t)row * (size_t)design->columns;
}

/* Leaves out `skipped` rows, from `first_skipped` on. */
Linearised linearise_without(Arena *arena, const Design *design, int first_skipped, int skipped);

static inline Linearised linearise(Arena *arena, const Design *design) {
    return linearise_without(arena, design, 0, 0);
}
