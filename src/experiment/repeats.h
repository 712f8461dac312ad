/* The worlds of a sweep that differ only by chance, and the points at which they are averaged. */
#pragma once

#include "experiment/experiment.h"
#include "stats/average.h"

typedef struct {
    const Experiment *experiment;
    AxisSet point_axes; /* the axes that are kept; none, for a whole sample */
    int64_t point_count;
    /* With both draws and seeds, the shorter axis lies within the groups of the longer. So do the
     * worlds of one row of a Sobol design. */
    const Axis *across, *within;
    int64_t group_count, group_size;
} Repeats;

/* Over these axes of a grid, which may be none; or over all of a sample. */
Repeats repeats_over(const Experiment *experiment, AxisSet axes);

/* Those that a summary is over. */
static inline Repeats repeats_of(const Experiment *experiment) {
    return repeats_over(experiment, experiment_repeats(experiment));
}

static inline int64_t repeats_size(const Repeats *repeats) {
    return repeats->group_count * repeats->group_size;
}

/* `repeat` is below repeats_size(). */
int64_t repeats_world(const Repeats *repeats, int64_t point, int64_t repeat);

/* `values` has one for each world of the sweep, and `scratch` has room for repeats_size(). */
Average repeats_average(const Repeats *repeats, int64_t point, const double *values, Scale scale,
                        double *scratch);

/* Of a result, by its position in the schema. */
Scale scale_of_result(const Experiment *experiment, int result);

/* The same at every point, for a result. */
void repeats_average_all(const Repeats *repeats, int result, const double *values,
                         Average *averages);
