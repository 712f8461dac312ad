/* Means over time of what is summed while a world runs, such as the impulse on an obstacle. */
#pragma once

#include "world/observers/observer.h"

/* The sums as they were at one time. */
typedef struct {
    double time; /* NaN if it has not come */
    double *sums;
} Mark;

typedef struct {
    int width;              /* it may be set lower while the rest of the sums are zero */
    Mark before_last, last; /* the two latest looks */
    Mark start;             /* of the time that is measured */
    Mark calm;              /* since when all has been at rest */
} Averager;

Averager averager_create(Arena *arena, int width);

/* Before each whole step and after the last, with `width` sums. */
void averager_see(Averager *averager, const World *world, const double *sums);

/* Adds one of the sums to another, as if it had always gone there, and leaves it zero. */
void averager_pool(Averager *averager, double *sums, int from, int to);

/* Once the world has ended: each sum's mean rate from `measure_from`, or else at rest, or else over
 * the last two thirds. NaN if there was no such time. */
void averager_means(const Averager *averager, const World *world, double *means);

/* The fields of a Load, as the means that they give. */
extern const ResultColumn LOAD_COLUMNS[LOAD_FIELD_COUNT];
