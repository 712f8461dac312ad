/* Far from rest the torque is simply the limit. Near rest it is what stops the body: a closed
 * form for a round body that touches one fixed surface and nothing else. In company that depends
 * on the other contacts and joints, so ODE finds it, as a motor with target speed zero. */
#include "clamp.h"

/* Several patches can brake one body at once; this leaves room for them all. */
static const double STEPS_FROM_REST = 6;

/* Two patches that hold one axis make ODE's matrix singular unless the motors yield a little. */
static const double MOTOR_SOFTNESS = 1e-10;

/* The change of angular velocity that a unit torque makes in one step. */
static double mobility(const Patch *patch) {
    return (patch->first.inverse_inertia + patch->second.inverse_inertia) * patch->step->timestep;
}

static bool exceeds(double rate_squared, double rate) {
    return rate_squared > rate * rate;
}

static void add_motor(const Patch *patch, const Vec3 *axes, int axis_count, double limit) {
    dJointID motor = dJointCreateAMotor(patch->step->world, patch->group);
    dJointAttach(motor, patch->first.body, patch->second.body);
    dJointSetAMotorNumAxes(motor, axis_count);
    for (int i = 0; i < axis_count; i++) {
        dJointSetAMotorAxis(motor, i, 0, VEC3_XYZ(axes[i]));
        dJointSetAMotorParam(motor, dParamFMax + i * dParamGroup, limit);
        dJointSetAMotorParam(motor, dParamCFM + i * dParamGroup, MOTOR_SOFTNESS * mobility(patch));
    }
}

static bool is_alone(const Patch *patch) {
    const Side *side = &patch->first;
    if (patch->second.body || patch->is_pushed || dBodyGetNumJoints(side->body) > 0)
        return false;
    const dReal *torque = dBodyGetTorque(side->body);
    bool is_round =
        vec_square(vec_across(side->arm, patch->normal)) < 1e-12 * vec_square(side->arm);
    return is_round && vec_square(VEC3_FROM(torque)) == 0;
}

/* With the roll gone, sliding friction takes what it can of the centre's speed. The torque
 * must cancel the turn that this gives, and the roll that there is. */
static Vec3 stopping_torque(const Patch *patch) {
    const Side *side = &patch->first;
    const dSurfaceParameters *surface = &patch->points[0].surface;
    double timestep = patch->step->timestep;
    double cfm = surface->mode & dContactSlip1 ? surface->slip1 : patch->step->cfm;
    Vec3 glide = vec_sub(patch->slip, vec_cross(patch->roll, side->arm));
    Vec3 friction = rs_patch_limit_friction(
        patch, vec_scale(glide, -1 / (side->inverse_mass + cfm / (timestep * patch->point_count))));
    Vec3 momentum = vec_add_scaled(patch_roll_part(patch, vec_cross(side->arm, friction)),
                                   patch->roll, 1 / side->inverse_inertia);
    return vec_scale(momentum, -1 / timestep);
}

void rs_clamp_roll(Patch *patch, double limit) {
    if (limit <= 0)
        return;
    ContactRecord *record = patch->record;
    double rate_squared = vec_square(patch->roll), reach = limit * mobility(patch);
    /* If the closed form failed to stop the body, something that it cannot see is at work. */
    if (record->brake == BRAKE_STOPPING && exceeds(rate_squared, 1e-5 * reach))
        record->brake = BRAKE_MOTOR;

    bool steady = 4 * vec_square(vec_sub(patch->free_roll, patch->roll)) < rate_squared;
    if (!steady || !exceeds(rate_squared, STEPS_FROM_REST * reach)) {
        if (record->brake == BRAKE_MOTOR || !is_alone(patch)) {
            Vec3 axis = rs_patch_roll_axis(patch);
            Vec3 axes[] = {axis, vec_cross(patch->normal, axis)};
            add_motor(patch, axes, patch->is_line ? 1 : 2, limit);
            return;
        }
        Vec3 torque = stopping_torque(patch);
        if (vec_square(torque) <= limit * limit) {
            rs_patch_twist(patch, torque);
            record->brake = BRAKE_STOPPING;
            return;
        }
    }
    rs_patch_twist(patch, vec_scale(rs_patch_roll_axis(patch), -limit));
    record->brake = BRAKE_FULL;
}

void rs_clamp_spin(Patch *patch, double limit) {
    if (limit <= 0)
        return;
    if (exceeds(patch->spin * patch->spin, STEPS_FROM_REST * limit * mobility(patch)))
        rs_patch_twist(patch, vec_scale(patch->normal, -copysign(limit, patch->spin)));
    else
        add_motor(patch, &patch->normal, 1, limit);
}
