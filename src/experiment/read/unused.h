/* Parameters of a custom scene that its obstacles and bodies leave with nothing to act on. */
#pragma once

#include "experiment/experiment.h"

/* Why a parameter changes nothing in the scene; NULL if it may. */
const char *why_unused(const Experiment *experiment, ParameterId id);

/* Refuses an axis along which all worlds would be the same for such a reason. */
bool check_axes_are_used(const Experiment *experiment, Error *error);
