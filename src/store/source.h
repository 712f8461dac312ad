/* All that a results file is written from. */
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
    const char *engine_messages;  /* JSON; written only if another engine ran them */
    const Statistics *statistics; /* NULL for a shard */

    /* Asked for last, since some are about statistics that are found as they are written. */
    const Findings *(*make_findings)(void *context);
    void *context;
} Source;
