/* Growing a sweep: the worlds that earlier files hold are copied, and only the others are run. */
#pragma once

#include "study/sweep.h"

/* Before the sweep is opened. Refuses a file of another build or experiment. If the file is the
 * output itself, and all its worlds are wanted, the sweep may replace it. */
bool reuse_check(Sweep *sweep, const char *path, int64_t *count, Error *error);

/* Into the open journal. */
bool reuse_copy(Sweep *sweep, const char *path, Error *error);
