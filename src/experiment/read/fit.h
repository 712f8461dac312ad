#pragma once

#include "experiment/experiment.h"

/* The section `fit`. In a results file of `rollsweep fit`, it also names the files that were
 * fitted and the outcome, which are attached. */
bool read_fit(Experiment *experiment, Error *error);
