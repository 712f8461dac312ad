/* A running summary of many worlds' results. */
#pragma once

#include "store/read.h"
#include "study/solve_summary.h"
#include "study/world_findings.h"
#include "world/observers/observer.h"

enum { WORLDS_RANKED = 10 };

/* The worlds in which a result is largest in size. */
typedef struct {
    int result; /* -1 if the experiment has none of this name */
    int count;
    int64_t worlds[WORLDS_RANKED + 1];
    double values[WORLDS_RANKED + 1];
} Ranking;

typedef struct {
    const Experiment *experiment;
    const Schema *schema;
    SolveSummary solve;
    int64_t world_count;
    int64_t by_status[STATUS_COUNT];
    int64_t by_unrest[UNREST_COUNT];
    int64_t split_count;  /* worlds that had such steps */
    double *least, *most; /* of each result; NaN where no world has a value */
    int64_t *counts;      /* of the worlds that have each */
    WorldTallies tallies;
    Ranking diverged, by_error, by_residual_speed;
    int why_moving, split_steps, whole_timestep; /* their positions, or -1 */
} Summary;

Summary summary_begin(const Experiment *experiment, Arena *arena);
void summary_add(Summary *summary, int64_t world, const double *results);

bool summary_of_file(Stored *stored, Summary *summary, Error *error);
