/* An axis of a sampled sweep, whose values are drawn and not listed. */
#include "experiment/axis.h"

#include "stats/sampling.h"

static DEFINE_NAMES(distribution_name, "uniform", "loguniform", "normal", "lognormal")
static DEFINE_NAMES(distribution_key, "distribution", "from", "to", "spacing", "mean", "sd")

/* Beyond this many standard deviations, a normal distribution is cut off. */
static const double FARTHEST_DEVIATE = 6;

/* `mean` and `sd` are those of the parameter itself, so that they can have its units. */
static void normal_of_logarithm(const Axis *axis, double *centre, double *spread) {
    *centre = axis->mean;
    *spread = axis->sd;
    if (axis->is_logarithmic) {
        *spread = sqrt(log1p(pow(axis->sd / axis->mean, 2)));
        *centre = log(axis->mean) - *spread * *spread / 2;
    }
}

static double onto_scale(const Axis *axis, double value) {
    return axis->is_logarithmic ? log(value) : value;
}

static double off_scale(const Axis *axis, double value) {
    return axis->is_logarithmic ? exp(value) : value;
}

static bool read_bell(const Node *map, Axis *axis, Error *error) {
    const Parameter *parameter = axis->parameter;
    if (!expect_key(map, "this distribution", "mean", error) ||
        !expect_key(map, "this distribution", "sd", error) ||
        !read_parameter_value(map_get(map, "mean"), axis->parameter, &axis->mean, error) ||
        !read_positive(map_get(map, "sd"), "sd",
                       axis->is_sd_relative ? DIMENSIONLESS : parameter->dimension, &axis->sd,
                       error))
        return false;
    if (axis->is_sd_relative && axis->mean == 0)
        return refuse(
            error, map_get(map, "sd")->place,
            "%s: an sd in per cent is a share of the mean, which is 0; give the sd itself",
            parameter->name);
    if (axis->is_sd_relative)
        axis->sd = round_to_15_digits(axis->sd * fabs(axis->mean));
    if (axis->mean < axis->least || axis->mean > axis->most ||
        (axis->is_logarithmic && axis->mean <= 0))
        return refuse(error, map->place, "%s: the mean is outside the values that it can take",
                      parameter->name);
    double centre, spread;
    normal_of_logarithm(axis, &centre, &spread);
    axis->least = fmax(axis->least, off_scale(axis, centre - FARTHEST_DEVIATE * spread));
    axis->most = fmin(axis->most, off_scale(axis, centre + FARTHEST_DEVIATE * spread));
    return true;
}

bool axis_read_distribution(const Node *map, Axis *axis, Error *error) {
    const Parameter *parameter = axis->parameter;
    int shape = 0, spacing = 0;
    axis->least = parameter->least;
    axis->most = parameter->most;
    if (!expect_map(map, "a distribution", NAMES(distribution_key), error) ||
        !read_choice(map_get(map, "distribution"), "distribution", NAMES(distribution_name), &shape,
                     error) ||
        !read_choice(map_get(map, "spacing"), "spacing", NAMES(spacing_name), &spacing, error) ||
        !read_parameter_value(map_get(map, "from"), axis->parameter, &axis->least, error) ||
        !read_parameter_value(map_get(map, "to"), axis->parameter, &axis->most, error))
        return false;
    axis->kind = shape < 2 ? AXIS_UNIFORM : AXIS_NORMAL;
    axis->is_logarithmic = shape % 2 == 1 || spacing == 1;

    if (axis->kind == AXIS_NORMAL && !read_bell(map, axis, error))
        return false;
    if (axis->kind == AXIS_UNIFORM && (map_get(map, "mean") || map_get(map, "sd") ||
                                       !map_get(map, "from") || !map_get(map, "to")))
        return refuse(error, map->place,
                      "%s: give 'from' and 'to', or 'distribution: normal' with "
                      "'mean' and 'sd'",
                      parameter->name);
    if (axis->is_logarithmic && axis->least <= 0)
        return refuse(error, map->place, "%s: a logarithmic distribution must stay above zero",
                      parameter->name);
    if (!(axis->least < axis->most) || !isfinite(axis->most - axis->least))
        return refuse(error, map->place,
                      "%s: the distribution must have a finite width, with "
                      "'from' below 'to'",
                      parameter->name);
    return true;
}

double axis_quantile(const Axis *axis, double share) {
    if (axis->values)
        return axis->values[(int64_t)(share * (double)axis->count)];
    double low = onto_scale(axis, axis->least), high = onto_scale(axis, axis->most);
    double value = low + share * (high - low), centre, spread;
    if (axis->kind == AXIS_NORMAL) {
        normal_of_logarithm(axis, &centre, &spread);
        value = centre + spread * truncated_normal_quantile(share, (low - centre) / spread,
                                                            (high - centre) / spread);
    }
    return fmin(fmax(off_scale(axis, value), axis->least), axis->most);
}

const char *axis_distribution_name(const Axis *axis) {
    return distribution_name(2 * (axis->kind == AXIS_NORMAL) + axis->is_logarithmic);
}
