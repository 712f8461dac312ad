/* Reads the measurements of a fit, and checks them against its tests. */
#pragma once

#include "fit/data.h"

/* `data` has its arena and its tests. Call data_add() for each file, and then data_finish(). The
 * bytes have a NUL after them, and outlive `data`. `options` are for a tracked path. */
bool data_add(Data *data, Test *test, const char *path, const char *bytes, size_t size,
              RunOptions options, Error *error);
bool data_finish(Data *data, Error *error);
