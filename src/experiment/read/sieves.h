/* The sieve curve of a group of grains. Its shape is checked world by world, in
 * world/scene/check.c. */
#pragma once

#include "experiment/read/amounts.h"

/* Does nothing if the group's `map` has none. */
bool read_sieve(Experiment *experiment, const Node *map, GroupLayout *group, Error *error);
