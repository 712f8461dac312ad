/* What an experiment asks for beyond its worlds: statistics across them, and figures. */
#pragma once

#include "experiment/axis.h"

/* One value on each of some axes of a grid. */
typedef struct {
    AxisSet held;
    int64_t positions[MOST_AXES];
} Selection;

enum { MOST_SOBOL_WORLDS = 5000000 }; /* their results are held in memory for the bootstrap */

/* Each `result` is a position in the schema. */
typedef struct {
    struct {
        int result;
        int factor_count; /* 0: none is fitted */
        const Axis *factors[MOST_AXES];
        Selection at; /* in a grid, the axes that are no factor */
    } power_law;
    struct {
        bool is_wanted;
        int result;
        int64_t resamples;
    } sobol;
    struct {
        const Axis *timesteps; /* NULL unless a grid has three or more */
        int result;
        double tolerance;
    } convergence;
} StatisticsRequest;

enum { MOST_FIGURES = 100, MOST_CURVES = 24, MOST_PANELS = 12, MOST_CONTOURS = 24 };

/* The drawing is in analysis/. Names are spelt as in the results file, and are NULL where not
 * given. */
typedef struct {
    const char *name, *title, *kind;
    const char *x, *y, *color, *panel;
    const char *x_scale, *y_scale, *color_scale;
    Selection at;        /* the axes that it shows one value of */
    const Axis *repeats; /* the axis that it shows the mean over, or NULL */
    int contour_count;
    double *contours; /* levels of `color` */
    int body_count;
    const char **bodies; /* whose trajectories it shows */
} Figure;
