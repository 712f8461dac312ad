/* The section `ends_when`. */
#pragma once

#include "experiment/experiment.h"

/* Before the scene's results are listed, since an experiment that has the section has one more. */
void declare_ending(Experiment *experiment);

/* Once the outcomes are read. */
bool read_ending(Experiment *experiment, Error *error);
