#pragma once

#include "experiment/experiment.h"

/* For a heap or a drum that lists no figures: its angle, and its grains if they are recorded. */
void add_default_figures(Experiment *experiment);
