/* How a clump is turned, as its user sees it: from the axes that it was given in. */
#pragma once

#include "world/state.h"

/* As w, x, y and z. All are NaN for a body that is no clump, or has yet to enter. */
void orientation_of_body(const Stage *stage, const State *state, int body, double quaternion[4]);

/* On the shorter way from one to the other, at a steady rate. */
void orientation_between(const double earlier[4], const double later[4], double share,
                         double quaternion[4]);

/* In those axes, from its centre of mass, and in radii. */
static inline Sphere clump_given_sphere(const Clump *clump, int number) {
    return (Sphere){rotate(&clump->axes, clump->spheres[number].centre),
                    clump->spheres[number].radius};
}

/* That of the grains of a group; or NULL. */
const Clump *stage_group_clump(const Stage *stage, int group);
