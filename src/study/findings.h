/* Every warning about a sweep's results. They are made here, when its file is written, and the
 * terminal, Python and the report only show them. */
#pragma once

#include "study/statistics_findings.h"
#include "study/summary.h"

typedef struct {
    const Summary *summary;
    const Statistics *statistics; /* NULL for a shard */
    const SeriesTally *series;

    /* Of a file whose experiment this is, or NULL. Reading an experiment back from a file repeats
     * none of the guesses that were made about its input, so only that file knows them. */
    const Findings *earlier;
} Evidence;

/* They depend on nothing but the experiment and the results, and name no file. */
Findings findings_of_sweep(const Evidence *evidence, Arena *arena);

/* Those that it stores. A file of a release before findings has them worked out from its numbers,
 * of which `summary` is the summary. */
bool findings_of_file(Stored *stored, const Summary *summary, Findings *findings, Error *error);
