/* Points in the unit cube. Any coordinate of any point is computed from its number alone, so
 * threads, shards and resumed runs all see the same sample, and it takes no memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_SAMPLE_DIMENSIONS = 40, SOBOL_BITS = 30 };

/* A listed sample draws nothing: point i takes value i of each list. */
typedef enum { SAMPLE_SOBOL, SAMPLE_LATIN, SAMPLE_RANDOM, SAMPLE_LISTED } SampleMethod;

/* NULL past the last. */
const char *sample_method_name(int method);

typedef struct {
    SampleMethod method;
    int64_t count; /* 0: no sample */
    uint64_t seed;
    uint32_t directions[MOST_SAMPLE_DIMENSIONS][SOBOL_BITS];
} Sampling;

/* Call it once the first three fields are set. */
void sampling_prepare(Sampling *sampling, int dimensions);

/* Between 0 and 1, and never either. */
double sampling_coordinate(const Sampling *sampling, int64_t point, int dimension);

/* The standard normal deviate at `share` of the way through the part from `low` to `high`. */
double truncated_normal_quantile(double share, double low, double high);
