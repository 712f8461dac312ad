#include "../clamp.h"
#include "../model.h"

/* The recipe's threshold, in rad/s. A step seldom lands inside it, hence the chatter. */
static const double STANDSTILL = 1e-5;

/* `sign` is 1 for the first side, which the normal points into, and -1 for the second. */
static void brake(Patch *patch, const Side *side, double sign, double coefficient) {
    if (side->inverse_mass == 0 || coefficient == 0)
        return;
    double weight = -sign * vec_dot(patch->step->gravity, patch->normal) / side->inverse_mass;
    double rate = vec_length(side->angular_velocity);
    Vec3 change = VEC3_ZERO;
    if (rate <= STANDSTILL) {
        dBodySetAngularVel(side->body, 0, 0, 0);
        change = vec_scale(side->angular_velocity, -1);
    } else if (weight > 0) {
        Vec3 torque = vec_scale(side->angular_velocity, -coefficient * weight / rate);
        dBodyAddTorque(side->body, VEC3_XYZ(torque));
        change = vec_scale(torque, side->inverse_inertia * patch->step->timestep);
    }
    patch->slip = vec_add_scaled(patch->slip, vec_cross(change, side->arm), sign);
}

static void resist(Patch *patch, const RsResistance *resistance) {
    brake(patch, &patch->first, 1, resistance->coefficient);
    brake(patch, &patch->second, -1, resistance->coefficient);
    rs_clamp_spin(patch, resistance->spin_coefficient * patch->load);
    rs_patch_oppose_slip(patch);
}

const Model rs_model_constant = {
    "constant",
    "The recipe (type A): f times the weight, against the whole angular velocity. It chatters.",
    resist,
    {.law = LAW_DRY, .rocks = true, .sees_own_weight_only = true}};
