#include "stats/average.h"

#include "base/arena.h"
#include "base/names.h"
#include "stats/student.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

DEFINE_NAMES(average_part_name, "mean", "low", "high", "sd", "p5", "p50", "p95", "n")

static const double TAIL = 0.025;

/* In deviations: a bound that is nearer to the mean than this shapes the values. */
static const double NEAR = 3;

/* With both shapes above this, a beta distribution is as good as normal. */
static const double LARGE_SHAPE = 1e4;

typedef struct {
    double count, mean, sd, skew;
} Moments;

/* GSL's own inverse fails to converge for some shapes. */
static double beta_lower_end(double mean, double variance) {
    if (!(variance > 0))
        return mean;
    double size = mean * (1 - mean) / variance - 1, a = mean * size, b = size - a;
    if (fmin(a, b) > LARGE_SHAPE)
        return mean + gsl_cdf_ugaussian_Pinv(TAIL) * sqrt(variance);
    double low = 0, high = 1;
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        *(gsl_cdf_beta_P(middle, a, b) < TAIL ? &low : &high) = middle;
    }
    return low;
}

/* Of values from 0 to 1. It allows for one more value at 0, and for any weighting of them all
 * (Gaffke, Math. Methods Statist. 14 (2005) 451), with a beta distribution of the same moments.
 * For values that are all 0 or 1, that is exactly Clopper and Pearson's bound. */
static double bounded_lower_end(double count, double mean, double sd) {
    double with_zero = mean * count / (count + 1);
    double squares = (count - 1) * sd * sd + mean * with_zero;
    return beta_lower_end(with_zero, squares / (count + 1) / (count + 2));
}

static Range between_bounds(Moments of, Range range) {
    double width = range.most - range.least, share = (of.mean - range.least) / width;
    return (Range){range.least + width * bounded_lower_end(of.count, share, of.sd / width),
                   range.most - width * bounded_lower_end(of.count, 1 - share, of.sd / width)};
}

/* In standard errors: how far the mean may lie towards a long tail, by the transformation of Hall,
 * J. R. Statist. Soc. B 54 (1992) 221. Student's reach is the least. */
static double reach_with_skew(double count, double skew) {
    double reach = student_reach((int64_t)count), bend = skew / (3 * sqrt(count));
    if (!(bend > 1e-9))
        return reach;
    return fmax(reach, (1 - cbrt(1 - 3 * bend * (reach + bend / 2))) / bend);
}

/* Values that crowd against a bound have a tail on the other side, even if none of it has been
 * seen. A gamma distribution of their mean and deviation has this skew. */
static double skew_from_bound(double sd, double distance) {
    return distance > 0 ? 2 * sd / distance : 0;
}

/* That tail may hold most of the mean. This is how far the mean of gamma variates could then lie
 * from the one that was seen, with the quantile of Wilson and Hilferty. */
static double reach_from_bound(double error, double distance) {
    if (!(distance > 0) || isinf(distance))
        return 0;
    double third = fmin(1, error / distance) / 3;
    return distance / pow(1 - third * third + gsl_cdf_ugaussian_Pinv(TAIL) * third, 3) - distance;
}

static Range interval_of(Moments of, Scale scale) {
    Range range = scale.range;
    double below = of.mean - range.least, above = range.most - of.mean;
    if (isfinite(below + above) && below + above > 0 && fmin(below, above) <= NEAR * of.sd)
        return between_bounds(of, range);
    if (of.count < 2)
        return (Range){NAN, NAN};
    double error = of.sd / sqrt(of.count);
    double down = error * reach_with_skew(of.count, fmax(-of.skew, skew_from_bound(of.sd, above)));
    double up = error * reach_with_skew(of.count, fmax(of.skew, skew_from_bound(of.sd, below)));
    down = fmax(down, reach_from_bound(error, above));
    up = fmax(up, reach_from_bound(error, below));
    if (scale.is_whole && of.sd == 0) /* counts that happen to agree may still differ by one */
        down = up = 1 - pow(TAIL, 1 / of.count);
    return (Range){fmax(range.least, of.mean - down), fmin(range.most, of.mean + up)};
}

static Moments moments_of(const double *values, size_t count) {
    double mean = gsl_stats_mean(values, 1, count);
    double sd = count > 1 ? gsl_stats_sd_m(values, 1, count, mean) : 0;
    return (Moments){(double)count, mean, sd,
                     sd > 0 ? gsl_stats_skew_m_sd(values, 1, count, mean, sd) : 0};
}

/* Moves them to the front, and counts them. */
static size_t keep_numbers(double *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[kept++] = values[i];
    return kept;
}

typedef struct {
    size_t count, stride;
} Side;

/* Of the means along one side of the table. Each has its weight, where some values are missing. */
static Moments moments_along(const double *values, Side along, Side across) {
    Arena arena = {0};
    double *sums = ARENA_NEW(&arena, double, along.count), total = 0, count = 0;
    double *sizes = ARENA_NEW(&arena, double, along.count);
    size_t kept = 0;
    for (size_t line = 0; line < along.count; line++) {
        for (size_t i = 0; i < across.count; i++) {
            double value = values[line * along.stride + i * across.stride];
            sums[kept] += isnan(value) ? 0 : value;
            sizes[kept] += !isnan(value);
        }
        total += sums[kept];
        count += sizes[kept];
        kept += sizes[kept] > 0;
    }
    for (size_t i = 0; i < kept; i++)
        sums[i] = total / count + (sums[i] - sizes[i] * total / count) * (double)kept / count;
    Moments moments = moments_of(sums, kept);
    arena_free(&arena);
    return moments;
}

/* The errors that come from the rows and from the columns add up. Columns that agree tell nothing
 * of rare values, which the rows' interval allows for already. */
static Range with_columns(Range interval, Moments columns, Range range) {
    double reach = columns.count > 1
                       ? student_reach((int64_t)columns.count) * columns.sd / sqrt(columns.count)
                       : 0;
    return (Range){fmax(range.least, columns.mean - hypot(columns.mean - interval.least, reach)),
                   fmin(range.most, columns.mean + hypot(interval.most - columns.mean, reach))};
}

Average average_of(double *values, int64_t group_count, int64_t group_size, Scale scale) {
    Side down = {(size_t)group_count, (size_t)group_size}, across = {(size_t)group_size, 1};
    Moments rows = {0}, columns = {0};
    if (group_size > 1) {
        rows = moments_along(values, down, across);
        columns = moments_along(values, across, down);
    }
    size_t count = keep_numbers(values, (size_t)(group_count * group_size));
    if (count == 0)
        return (Average){{NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0}};
    gsl_sort(values, 1, count);
    Moments all = moments_of(values, count);
    Range interval = interval_of(group_size > 1 ? rows : all, scale);
    if (group_size > 1 && !isnan(interval.least))
        interval = with_columns(interval, columns, scale.range);
    return (Average){{all.mean, interval.least, interval.most, count > 1 ? all.sd : NAN,
                      gsl_stats_quantile_from_sorted_data(values, 1, count, 0.05),
                      gsl_stats_quantile_from_sorted_data(values, 1, count, 0.5),
                      gsl_stats_quantile_from_sorted_data(values, 1, count, 0.95), all.count}};
}
