/* The coefficient holds only for a straight roll on an even slope. On any other track, gravity
 * passes for resistance. */
#pragma once

#include "calibrate/roll.h"

/* Refuses a roll whose path bends, that is part of a swing, or that climbs a slope which `incline`
 * (in degrees, positive downhill) does not have. */
bool track_shape_check(const Roll *roll, double incline, Error *error);

/* Whether an accepted roll slows just as it would in a side view of a straight climb. */
bool track_shape_may_climb(const Roll *roll);
