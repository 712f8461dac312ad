/* One world of an experiment, run by a worker that may be told to stop. */
#pragma once

#include "experiment/experiment.h"
#include "study/batch.h"
#include "world/world.h"

typedef struct {
    Status status; /* `unresolved` if it cannot start, and `not_run` if it was abandoned */
    bool has_started;
    bool is_partial;     /* it was ended once the wanted results were final */
    const char *failure; /* completes "the world ..."; NULL if it ran to its end or was abandoned */
} Trial;

/* `setup` is complete, but nobody has checked it. `measured` gets all that a world measures, if it
 * starts. `hook` or its `see` may be NULL; the world is abandoned anyway once the worker is to
 * stop. Text is in the worker's arena. */
Trial trial_run(const Experiment *experiment, const Setup *setup, Worker *worker,
                const StepHook *hook, double *measured);

/* The same, but only the results at these positions are wanted, so the world may end early. They
 * are exactly those of a whole world, and the others are not to be used. */
Trial trial_run_for(const Experiment *experiment, const Setup *setup, Worker *worker,
                    const int *wanted, int wanted_count, double *measured);

/* Runs a world that has been checked and is the rest of the worker's task, whose progress
 * it therefore tells. `measured` may be NULL. */
Status trial_run_as_task(const Experiment *experiment, const Setup *setup, Worker *worker,
                         const StepHook *hook, double *measured);
