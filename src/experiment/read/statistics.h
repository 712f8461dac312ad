/* The sections `sample` and `statistics`. */
#pragma once

#include "experiment/experiment.h"

/* Also reads whether Sobol indices are wanted, since that decides the worlds too. */
bool read_sample(Experiment *experiment, Error *error);
bool count_sampled_worlds(Experiment *experiment, Error *error);

bool read_statistics(Experiment *experiment, Error *error);

/* Under `over`, takes the inputs that are drawn out of the axes, and adds the axis `draw`. */
bool cross_sample_with_grid(Experiment *experiment, Error *error);

/* Of an input that is drawn. */
bool check_listed_axis(const Experiment *experiment, const Axis *axis, Error *error);
