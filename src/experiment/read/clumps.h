/* The key `clump` of a body or a group. */
#pragma once

#include "experiment/read/amounts.h"

/* Does nothing if `map` has none. `values` get the radius of one that has a unit, and keep the
 * parameters from giving it another shape. One sphere leaves `clump` NULL. */
bool read_clump(Experiment *experiment, const Node *map, const Clump **clump, LocalValues *values,
                Error *error);

/* Against the parameters, once they are read. */
bool check_clumps(const Experiment *experiment, Error *error);
