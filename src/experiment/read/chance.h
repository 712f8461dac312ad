/* A target of `solve` that is the probability of a true-or-false outcome. */
#pragma once

#include "experiment/experiment.h"

/* Takes the draws or the seeds out of the sweep, and gives them to the search, so that each point
 * that is left has one answer. `place` is that of the target, which has been read. */
bool take_repeats_for_chance(Experiment *experiment, const char *outcome, Place place,
                             Error *error);
