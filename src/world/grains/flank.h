/* The slope of a heap of spheres that stands on z = 0. */
#pragma once

#include "world/grains/heap_form.h"

/* At a distance from its centre, the surface is at apex_height - distance * tan(angle). In a crater
 * it rises instead. With a heading, the distance is taken along that, and otherwise all round. */
typedef struct {
    Form form;
    double angle, angle_stderr; /* degrees */
    double centre_x, centre_y;  /* on the axis or the crest, or where a ledge begins */
    double heading;             /* degrees; NaN for a round form */
    double apex_height;         /* of the fitted line at the centre */
    double inner, outer;        /* the fitted distances, without the top and the toe */
} Flank;

/* All NaN if too few grains lie on others, or their surface does not slope, or it is irregular. */
Flank flank_fit(const Grain *grains, int count, Arena *arena);
