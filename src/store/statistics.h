/* The group `statistics`: what its writer and its reader must agree on. */
#pragma once

#include "experiment/repeats.h"
#include "stats/regression.h"
#include "stats/sobol_indices.h"
#include "store/h5.h"

/* A Fitted is stored as NAME, NAME_stderr, NAME_low and NAME_high. */
enum { FITTED_PARTS = 4 };
const char *fitted_part_name(Arena *arena, const char *name, int part);
double *fitted_part(Fitted *fitted, int part);

enum {
    CONVERGENCE_ORDER,
    EXTRAPOLATED,
    LARGEST_TIMESTEP,
    NEEDED_TIMESTEP,
    FINEST_VALUE,
    SCATTER_MARGIN,
    CONVERGENCE_FIELDS
};
const char *convergence_field_name(int field);

/* An experiment's file has the first so many fields of convergence. */
static inline int convergence_field_count(const Experiment *experiment) {
    return experiment->statistics.convergence.only_extrapolates ? FINEST_VALUE : CONVERGENCE_FIELDS;
}

/* Those that the experiment asks for. A shard has none. */
typedef struct {
    Plane power_law;
    SobolIndices sobol;

    /* There may be too many series to hold, so the writer asks for each in turn. */
    bool (*find_convergence)(void *context, int64_t series, double fields[CONVERGENCE_FIELDS],
                             Error *error);
    /* And for the summary of each result, at every point. */
    bool (*find_averages)(void *context, int result, Average *averages, Error *error);
    void *context;
} Statistics;

/* Every axis but the timestep. */
AxisSet axes_of_series(const Experiment *experiment);

/* The shape of the fields of convergence. */
Grid grid_of_series(const Experiment *experiment);

/* The world of a series that has the timestep at `position` on its axis. */
int64_t world_of_series(const Experiment *experiment, int64_t series, int64_t position);

/* An Average is stored as NAME_mean, NAME_low and so on, in this shape. */
const char *average_name(Arena *arena, const char *result, int part);
Grid grid_of_points(const Experiment *experiment);
