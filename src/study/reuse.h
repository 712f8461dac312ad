/* Results that an earlier file holds already, for `run --keep` and `run --reuse`. */
#pragma once

#include "study/sweep.h"

/* Succeeds if the file at the sweep's path holds this sweep's worlds, from this build. No world is
 * run. If the title, figures, statistics or comments have changed, the file is written anew. */
bool sweep_keep(Sweep *sweep, Error *error);

/* Growing a sweep: the worlds that earlier files hold are copied, and only the others are run. Call
 * this before the sweep is opened. Refuses a file of another build or experiment. If the file is
 * the output itself, and all its worlds are wanted, the sweep may replace it. */
bool reuse_check(Sweep *sweep, const char *path, int64_t *count, Error *error);

/* Into the open journal. */
bool reuse_copy(Sweep *sweep, const char *path, Error *error);
