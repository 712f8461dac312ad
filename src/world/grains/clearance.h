/* Whether a grain can be put at a place, as far as the obstacles go. */
#pragma once

#include "world/scene/stage.h"

/* How far to lift a ball that has this point in it, before it is tried again; 0 if it is clear. */
double clearance_rise_from(ClosestPoint point, double radius);

/* How far to lift a ball that is in any obstacle, in these poses; 0 if it is clear. */
double clearance_rise(const Stage *stage, const Pose *poses, Vec3 place, double radius);

/* Whether a thin wall stands between the place and `centre`. */
bool clearance_is_walled_off(const Stage *stage, const Pose *poses, Vec3 place, Vec3 centre,
                             double radius);
