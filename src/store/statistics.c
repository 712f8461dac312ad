#include "store/statistics.h"

DEFINE_NAMES(convergence_field_name, "convergence_order", "extrapolated", "largest_timestep",
             "needed_timestep", "finest_value", "scatter_margin")

const char *fitted_part_name(Arena *arena, const char *name, int part) {
    static const char *const endings[FITTED_PARTS] = {"", "_stderr", "_low", "_high"};
    return arena_format(arena, "%s%s", name, endings[part]);
}

double *fitted_part(Fitted *fitted, int part) {
    double *parts[FITTED_PARTS] = {&fitted->value, &fitted->standard_error, &fitted->low,
                                   &fitted->high};
    return parts[part];
}

AxisSet axes_of_series(const Experiment *experiment) {
    return ~axis_bit(experiment->statistics.convergence.timesteps);
}

Grid grid_of_series(const Experiment *experiment) {
    return grid_of_axes(experiment, axes_of_series(experiment));
}

int64_t world_of_series(const Experiment *experiment, int64_t series, int64_t position) {
    return experiment_world_on(experiment, axes_of_series(experiment), series) +
           experiment_world_on(experiment, ~axes_of_series(experiment), position);
}

const char *average_name(Arena *arena, const char *result, int part) {
    return arena_format(arena, "%s_%s", result, average_part_name(part));
}

Grid grid_of_points(const Experiment *experiment) {
    return grid_of_axes(experiment, repeats_of(experiment).point_axes);
}
