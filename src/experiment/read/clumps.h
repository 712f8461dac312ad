/* The key `clump` of a body or a group. */
#pragma once

#include "experiment/read/amounts.h"

/* Does nothing if `map` has none. One that has a unit gives `values` its radius. */
bool read_clump(Experiment *experiment, const Node *map, const Clump **clump, LocalValues *values,
                Error *error);
