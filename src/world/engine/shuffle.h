/* dWorldQuickStep shuffles its rows with one generator for the whole process, so a world's bits
 * would depend on what the other threads do. This gives each world a generator of its own. */
#pragma once

#include <ode/ode.h>
#include <stdint.h>

/* dWorldQuickStep, drawing on `state` alone. */
int quick_step(dWorldID world, dReal timestep, uint64_t *state);
