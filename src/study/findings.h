/* Every warning about a sweep's results. They are made here, when its file is written, and the
 * terminal, Python and the report only show them. */
#pragma once

#include "study/engine_messages.h"
#include "study/statistics_findings.h"
#include "study/summary.h"

typedef struct {
    const Summary *summary;
    const Statistics *statistics; /* NULL for a shard */
    const SeriesTally *series;
    const EngineMessages *messages; /* or NULL */
    const Findings *earlier;        /* for findings_of_input() */
} Evidence;

/* The doubts that arose as the experiment was read. Restoring it from a file does not raise them
 * all again, so they are then taken from `earlier`, the findings of that file. It may be NULL. */
void findings_of_input(Findings *findings, const Experiment *experiment, const Findings *earlier,
                       int64_t worlds);

/* They depend on nothing but the experiment and the results, and name no file. */
Findings findings_of_sweep(const Evidence *evidence, Arena *arena);

/* Those that it stores. A file of a release before findings has them worked out from its numbers,
 * of which `summary` is the summary. */
bool findings_of_file(Stored *stored, const Summary *summary, Findings *findings, Error *error);
