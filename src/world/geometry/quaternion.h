/* Rotations as unit quaternions: w, x, y and z. */
#pragma once

#include "world/geometry/space.h"

#include <ode/ode.h>

static inline void quaternion_of_rotation(const Rotation *turn, double quaternion[4]) {
    Vec3 x = turn->x, y = turn->y, z = turn->z;
    dQfromR(quaternion, (dMatrix3){x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0});
}

static inline Rotation rotation_of_quaternion(const double quaternion[4]) {
    dMatrix3 m;
    dRfromQ(m, quaternion);
    return (Rotation){{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}};
}
