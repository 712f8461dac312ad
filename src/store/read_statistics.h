/* The group `statistics` of a whole sweep. Each of these needs its statistic to have been asked
 * for. */
#pragma once

#include "store/read.h"
#include "store/statistics.h"

bool stored_read_power_law(Stored *stored, Plane *law, Error *error);
bool stored_read_sobol(Stored *stored, SobolIndices *indices, Error *error);

typedef void SeriesVisitor(void *context, int64_t series, const double fields[CONVERGENCE_FIELDS]);
bool stored_read_convergence(Stored *stored, SeriesVisitor *visit, void *context, Error *error);
