/* A parabola through an even selection of any number of points, in constant memory. */
#pragma once

#include <math.h>

#include <stddef.h>

enum { THINNED_POINTS = 32 };

/* Start it as zero. */
typedef struct {
    size_t seen, count, skipped_bits; /* one point in 2^skipped_bits is kept */
    double x[THINNED_POINTS], y[THINNED_POINTS];
} ThinnedFit;

/* y = terms[0] + terms[1] x + terms[2] x^2. */
typedef struct {
    double terms[3], errors[3];
} Parabola;

#define NO_PARABOLA ((Parabola){{NAN, NAN, NAN}, {NAN, NAN, NAN}})

void thinned_fit_add(ThinnedFit *fit, double x, double y);

/* All NaN where the points cannot fix it. */
Parabola thinned_fit_finish(const ThinnedFit *fit);
