/* Whether grains at rest have jammed: they span an opening in a floor or in a wall. */
#pragma once

#include "world/observers/observer.h"

/* Only grains above the height `lowest` count. */
bool arch_is_above(const World *world, double lowest);
