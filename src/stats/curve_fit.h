/* A smooth height y(x) through noisy points: a cubic B-spline with even knots. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MOST_CURVE_PIECES = 24, MOST_CURVE_TERMS = MOST_CURVE_PIECES + 3, FEWEST_CURVE_POINTS = 12 };

typedef struct {
    double left, right; /* beyond these it goes straight on */
    size_t terms;
    double weights[MOST_CURVE_TERMS];
} Curve;

typedef struct {
    double height, slope, bend; /* y and its first two derivatives */
} CurvePoint;

typedef struct {
    Curve curve;
    double rms;     /* of the points' distance from it */
    double freedom; /* of the errors below */
    /* Independent changes to the weights, of one standard error each; `terms` of them. */
    double errors[MOST_CURVE_TERMS][MOST_CURVE_TERMS];
} CurveFit;

CurvePoint curve_at(const Curve *curve, double x);

/* The points are in the order of their measurement. False if they fix no curve. For
 * `hidden_drift`, see redundancy.h. */
bool curve_fit(const double *x, const double *y, size_t count, double hidden_drift, CurveFit *fit);
