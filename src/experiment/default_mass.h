/* A mass may be left at its default only where it cancels. */
#pragma once

#include "experiment/experiment.h"

/* Of the worlds of a sweep, and of what its targets and figures ask for. */
bool check_default_mass(const Experiment *experiment, Error *error);

/* Of one world. `is_given` is by parameter, since a fit gives more than the experiment does. */
bool check_default_mass_in(const Experiment *experiment, const bool *is_given, const Setup *setup,
                           Error *error);

/* Checks the default mass for a result that is asked for at `place`. */
bool check_default_mass_for(const Experiment *experiment, const bool *is_given, const Setup *setup,
                            const ResultColumn *result, Place place, Error *error);
