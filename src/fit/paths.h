/* Tracked paths, read as `calibrate` reads them. */
#pragma once

#include "fit/data.h"

bool paths_add(Data *data, const Table *table, RunOptions options, Error *error);
