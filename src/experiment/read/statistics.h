/* The sections `sample` and `statistics`. */
#pragma once

#include "experiment/experiment.h"

/* Also reads whether Sobol indices are wanted, since that decides the worlds too. */
bool read_sample(Experiment *experiment, Error *error);
bool count_sampled_worlds(Experiment *experiment, Error *error);

bool read_statistics(Experiment *experiment, Error *error);
