/* One point of a sweep, from its parameters to its slot in the journal. */
#pragma once

#include "experiment/experiment.h"
#include "store/journal.h"
#include "study/batch.h"

/* Succeeds if the worker is told to stop, too; the slot then stays empty. */
bool point_run(const Experiment *experiment, int64_t world, const Journal *journal, int64_t slot,
               Worker *worker);
