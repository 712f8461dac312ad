/* The section `outcomes`: results that the user defines. */
#pragma once

#include "experiment/experiment.h"

/* Adds them to the columns in `schema.results`, which are still all that a world measures. */
bool read_outcomes(Experiment *experiment, Error *error);
