/* The rows and grids that `repeat` makes of one obstacle. */
#pragma once

#include "experiment/experiment.h"

/* `node` may be NULL. */
bool read_repeat(Experiment *experiment, const Node *node, ObstacleLayout *obstacle, Error *error);
