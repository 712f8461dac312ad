/* The means that figures show over draws and seeds, with the intervals of the summary. */
#pragma once

#include "document/json.h"
#include "store/read.h"

/* The figures to draw; NULL if the file cannot be read.
 *
 * A line or a map over repeats has `means`, and so has each results file on top of a figure that
 * has repeats of its own. A line along `seed` or `draw` has `along_x`, which is over that too.
 * Each names the axes that it is `over` and the `axes` that are left, and has a `mean`, `low`,
 * `high` and `n` for each point of those, with the last axis changing fastest. */
json_t *figures_with_means(Stored *stored, Error *error);
