/* Values and defaults that are allowed, but are seldom what was meant. */
#pragma once

#include "experiment/experiment.h"

typedef struct {
    const char *kind; /* of the finding that it becomes */
    const char *words;
} Pitfall;

typedef struct {
    int count;
    Pitfall *items;
} Pitfalls;

Pitfalls pitfalls_of(const Experiment *experiment, Arena *arena);

/* One of them, which may also explain a refusal; NULL if no mesh seems to be in the wrong unit. */
const char *pitfall_of_mesh_unit(const Experiment *experiment, Arena *arena);

/* One that only the answer of a fit or of a search shows: whether it is there, and its words. */
bool floor_sets_result(const Experiment *experiment, const Setup *answer,
                       const ResultColumn *result);
const char *pitfall_of_floor(const Setup *answer, Arena *arena);
