/* What repeats of one measurement say together. */
#pragma once

#include "base/numbers.h"

#include <stdbool.h>

// clang-format off
enum {
    AVERAGE_MEAN, AVERAGE_LOW, AVERAGE_HIGH, AVERAGE_SD, AVERAGE_P5, AVERAGE_P50, AVERAGE_P95,
    AVERAGE_N, AVERAGE_PARTS
};
// clang-format on

/* "mean", "low" and so on; NULL past the last. */
const char *average_part_name(int part);

/* `low` and `high` are the 95 % interval of the mean. A part that cannot be told is NaN. */
typedef union {
    struct {
        double mean, low, high, sd, p5, p50, p95, n;
    };
    double parts[AVERAGE_PARTS];
} Average;

typedef struct {
    Range range;   /* that no value can leave */
    bool is_whole; /* a count, or true and false */
} Scale;

/* `values` has `group_count` runs of `group_size`, and is reordered. The values of one group may
 * have a chance in common, and so may those at one place in every group. Those that are NaN are
 * left out. */
Average average_of(double *values, int64_t group_count, int64_t group_size, Scale scale);
