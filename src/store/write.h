/* Writes the results file from a journal. */
#pragma once

#include "experiment/experiment.h"
#include "store/findings.h"
#include "store/journal.h"
#include "store/provenance.h"
#include "store/shard.h"
#include "store/statistics.h"

#include <stdatomic.h>

typedef struct {
    const Experiment *experiment;
    Shard shard;
    const Journal *journal;
    int thread_count;
    const atomic_int *interrupt;
    const Provenance *provenance; /* of the build that ran the worlds */
    const Statistics *statistics; /* NULL for a shard */

    /* Asked for last, since some are about statistics that are found as they are written. */
    const Findings *(*make_findings)(void *context);
    void *context;
} Source;

/* The file appears whole or not at all. When interrupted, it succeeds without writing, and
 * `*written` is false. */
bool store_write(const Source *source, const char *path, bool *written, Error *error);

/* Where the file lies until it is whole. The journal's lock covers this name too. */
const char *store_temporary_path(Arena *arena, const char *path);
