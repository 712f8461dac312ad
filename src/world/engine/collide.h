/* The narrow phase. ODE's colliders serve, except for the side of a cylinder or capsule against a
 * box or another such rod: there they give points that come and go, so that a roll stumbles. */
#pragma once

#include <ode/ode.h>

enum { MOST_POINTS = 8 };

/* Sets each `geom`, with its normal into `first`, and returns how many there are. */
int collide(dGeomID first, dGeomID second, dContact points[MOST_POINTS]);
