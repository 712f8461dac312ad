/* How a world of another build is disturbed, to find how far its results may be from today's. */
#pragma once

#include "experiment/experiment.h"

typedef struct {
    const char *runs;   /* what the disturbed worlds are, as in "over 8 seeds" */
    const char *reason; /* why they may differ, as a clause after `runs` */
    void (*disturb)(Experiment *alone, const Setup *undisturbed, int run);

    double slack; /* a difference of this share of a result is always accepted */

    /* The stored world is one more of the disturbed ones, so no shift is common to many worlds.
     * Recordings differ, and now and then a world ends in another way. */
    bool changes_course;

    bool changes_steps; /* and so the recordings, a little */
} Perturbation;

const Perturbation *perturbation_of(const Experiment *experiment);

/* An experiment of that one world, disturbed. It borrows from `experiment`, and is not freed.
 * Under `timestep: auto` it takes `chosen_step`, and run 0 differs in nothing else. */
Experiment perturbed_experiment(const Experiment *experiment, int64_t world, double chosen_step,
                                int run);
