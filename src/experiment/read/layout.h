/* The sections `obstacles`, `start` and `bodies`. */
#pragma once

#include "experiment/experiment.h"

bool read_layout(Experiment *experiment, Error *error);
