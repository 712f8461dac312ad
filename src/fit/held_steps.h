/* Under `timestep: auto`, a result jumps a little wherever the step changes, which would spoil
 * slopes and stall a descent. So near its answer, a fit holds each case at one step. */
#pragma once

#include "fit/fit.h"

/* Holds each case at the step that it finds at the solution, or at a shorter one that it has had.
 * `*has_changed` says whether the solution needs refining for that. Each fails only if it is
 * interrupted. */
bool held_steps_find(Fit *fit, bool *has_changed);

/* Shortens them all, if their error is a fair part of an interval or of the residuals. */
bool held_steps_shorten(Fit *fit, bool *has_changed);
