/* The statistics across a whole sweep, from its worlds' results. */
#pragma once

#include "store/journal.h"
#include "store/statistics.h"

typedef struct StatisticsGatherer StatisticsGatherer;

StatisticsGatherer *statistics_begin(const Experiment *experiment, const Journal *journal,
                                     Arena *arena);
void statistics_add(StatisticsGatherer *gatherer, int64_t world, const double *results);

/* Call it even if not every world was added; the statistics are then not to be used. */
const Statistics *statistics_finish(StatisticsGatherer *gatherer, bool has_every_world);
