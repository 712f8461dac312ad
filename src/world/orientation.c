#include "world/orientation.h"

#include "world/geometry/quaternion.h"

void orientation_of_body(const Stage *stage, const State *state, int body, double quaternion[4]) {
    const Clump *clump = stage->bodies[body].solid.clump;
    if (!clump || body_is_waiting(&state->bodies[body])) {
        dCopyVector4(quaternion, (dQuaternion){NAN, NAN, NAN, NAN});
        return;
    }
    dQuaternion axes;
    quaternion_of_rotation(&clump->axes, axes);
    dQMultiply2(quaternion, state->orientations[body], axes);
}

void orientation_between(const double earlier[4], const double later[4], double share,
                         double quaternion[4]) {
    if (share >= 1) {
        dCopyVector4(quaternion, later);
        return;
    }
    dQuaternion whole, rest;
    dQMultiply2(whole, earlier, later);
    double half_angle = atan(dCalcVectorLength3(whole + 1) / whole[0]);
    dQFromAxisAndAngle(rest, whole[1], whole[2], whole[3], 2 * half_angle * (1 - share));
    dQMultiply0(quaternion, rest, later);
}

const Clump *stage_group_clump(const Stage *stage, int group) {
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        if (stage->bodies[i].group == group)
            return stage->bodies[i].solid.clump;
    return NULL;
}
