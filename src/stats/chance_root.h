/* The place, from 0 to 1, at which something that happens by chance has a given probability.
 *
 * The same repeats are tried at each place. At the true root their count is binomial, whatever the
 * shape of the curve and however the places are correlated. So the interval reaches, on each side,
 * to a place at which an exact binomial test rules the target out. No curve is fitted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* 1, 0, or NaN if it is not known. At each place the repeats are asked for in order, and
     * `ahead` of them, from this one on, are sure to be. */
    double (*happens)(void *context, double place, int64_t repeat, int64_t ahead);
    void *context;
    double target;
    int64_t repeats;
    double tolerance; /* places that are nearer than this are one */
    bool is_costly;   /* look at fewer places, and only glance at those far from the root */
} ChanceQuestion;

typedef struct {
    double place, low, high; /* with its 95 % interval */
    bool is_sure;            /* the chance is above the target at one end, and below at the other */
} ChanceRoot;

typedef struct {
    int count; /* of roots; any beyond the second are not sought */
    ChanceRoot roots[2];
    double least, most; /* of the chances that were seen; NaN if none was */
} ChanceRoots;

ChanceRoots chance_roots_find(const ChanceQuestion *question);

/* The fewest repeats that can rule the target out on both sides, though `rare` of them go the
 * rarer way. */
int64_t chance_repeats_needed(double target, int rare);
