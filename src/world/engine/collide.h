/* The narrow phase. ODE's colliders serve, except for the side of a cylinder or capsule against a
 * box or another such rod: there they give points that come and go, so that a roll stumbles.
 * Nor do they serve for the end of a cylinder on a flat face, where their depths are wrong. */
#pragma once

#include <ode/ode.h>

enum { MOST_POINTS = 8 };

/* As a share of the radius. A rod that arrives exactly at a face touches it with both ends, even
 * if rounding has left one of them this short. */
#define HAIR 1e-7

/* Sets each `geom`, with its normal into `first`, and returns how many there are. */
int collide(dGeomID first, dGeomID second, dContact points[MOST_POINTS]);
