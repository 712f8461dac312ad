/* An obstacle's `motion`. */
#pragma once

#include "experiment/experiment.h"

/* Does nothing if `node` is NULL. */
bool read_moves(Experiment *experiment, const Node *node, ObstacleLayout *obstacle, Error *error);
