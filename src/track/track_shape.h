/* The coefficient holds only for a straight roll on an even slope, or for any on the level. On any
 * other track, gravity passes for resistance. */
#pragma once

#include "track/roll.h"

/* Refuses a roll whose path bends other than on the level, that is part of a swing, or that climbs
 * a slope which `incline` (in degrees, positive downhill) does not have. */
bool track_shape_check(const Roll *roll, double incline, Error *error);

/* Refuses a side view of dips and humps: a roll whose speed follows the waves of its path. */
bool track_shape_check_waves(const Roll *roll, Error *error);

typedef struct {
    double sine;        /* 0 if no slope would explain the roll */
    const char *column; /* that would be the height */
} Slope;

/* A straight slope seen from the side looks like a level roll seen from above. This is the slope
 * that an accepted roll may be on. */
Slope track_shape_slope(const Roll *roll);
