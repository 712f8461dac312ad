/* How well the groups of grains are mixed, from their positions alone. */
#pragma once

#include "world/observers/observer.h"

/* The share of neighbours that are of different groups, over the share that chance would give. It
 * is NaN unless grains of two groups have neighbours. */
double mixing_index(const Stage *stage, const State *state);
