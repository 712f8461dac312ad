/* The statistics across a whole sweep, from its worlds' results. */
#pragma once

#include "store/journal.h"
#include "study/statistics_findings.h"

typedef struct StatisticsGatherer StatisticsGatherer;

/* `series` is added to as the writer asks for each. */
StatisticsGatherer *statistics_begin(const Experiment *experiment, const Journal *journal,
                                     SeriesTally *series, Arena *arena);
void statistics_add(StatisticsGatherer *gatherer, int64_t world, const double *results);

/* Call it even if not every world was added; the statistics are then not to be used. */
const Statistics *statistics_finish(StatisticsGatherer *gatherer, bool has_every_world);
