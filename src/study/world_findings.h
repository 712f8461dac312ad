/* Findings that count the worlds whose results meet some conditions. Each is a row of one table. */
#pragma once

#include "experiment/experiment.h"
#include "store/findings.h"

/* One for each row that applies to the experiment, and for each region where a row is about one. */
typedef struct {
    int count;
    struct WorldTally *items;
} WorldTallies;

WorldTallies world_tallies_begin(const Experiment *experiment, Arena *arena);
void world_tallies_add(WorldTallies *tallies, int64_t world, const double *results);

/* `total` is the number of worlds that were added. */
void findings_of_worlds(Findings *findings, const Experiment *experiment,
                        const WorldTallies *tallies, int64_t total);

/* What the table says of a world with this value of a flag, such as `status`; NULL if nothing. */
const char *words_for_flag(const char *result, int value);
