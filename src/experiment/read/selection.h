/* The key `at`, and the option of that name. */
#pragma once

#include "experiment/experiment.h"

/* Adds the values of a mapping, which may be NULL and must name none of the `free` axes. Each
 * must be one that the sweep has; a miss lists those. */
bool selection_read(const Node *map, const Experiment *experiment, AxisSet free,
                    Selection *selection, Error *error);
