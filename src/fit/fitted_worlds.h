/* The worlds of the best fit as an experiment of their own, with the data and the outcome attached.
 * Its results file is then like any other. */
#pragma once

#include "fit/fit.h"

/* Call experiment_free() whether it succeeds or not. */
bool fitted_worlds(const Fit *fit, const char *outcome, Experiment *worlds, Error *error);
