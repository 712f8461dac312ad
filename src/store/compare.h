/* Every value of one results file against those of another. */
#pragma once

#include "store/read.h"

enum { MOST_DIFFERENCES_KEPT = 20 };

/* Values agree if they are within absolute + relative x the larger of them. */
typedef struct {
    double relative, absolute;
} Tolerance;

typedef struct {
    const char *dataset, *what;
    int64_t slot; /* -1 if the dataset is not by world */
} Difference;

typedef struct {
    int64_t inexact_count;            /* within the tolerance, but not identical */
    int64_t value_count, world_count; /* beyond it */
    int kept_count;
    Difference kept[MOST_DIFFERENCES_KEPT]; /* one for each world */
} Comparison;

/* `fresh` is of the same experiment, and decides which datasets there should be. The texts of
 * the differences last as long as `stored` is open. */
bool stored_compare(Stored *stored, Stored *fresh, Tolerance tolerance, Comparison *comparison,
                    Error *error);
