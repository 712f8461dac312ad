#include "../clamp.h"
#include "../forecast.h"
#include "../model.h"

/* The recipe's threshold, in rad/s. A step seldom lands inside it, hence the chatter. */
static const double STANDSTILL = 1e-5;

static void brake(Patch *patch, Side *side, double coefficient) {
    if (side->inverse_mass == 0 || coefficient == 0)
        return;
    double weight = -patch_sign(patch, side) * vec_dot(patch->step->gravity, patch->normal) /
                    side->inverse_mass;
    double rate = vec_length(side->motion.angular);
    Vec3 change = VEC3_ZERO;
    if (rate <= STANDSTILL) {
        dBodySetAngularVel(side->body, 0, 0, 0);
        change = vec_scale(side->motion.angular, -1);
    } else if (weight > 0) {
        Vec3 torque = vec_scale(side->motion.angular, -coefficient * weight / rate);
        dBodyAddTorque(side->body, VEC3_XYZ(torque));
        change = vec_scale(torque, side->inverse_inertia * patch->step->timestep);
    }
    rs_patch_note_turn(patch, side, change);
}

static void resist(Patch *patch, const RsResistance *resistance) {
    brake(patch, &patch->first, resistance->coefficient);
    brake(patch, &patch->second, resistance->coefficient);
    rs_clamp_spin(patch, resistance->spin_coefficient);
}

const Model rs_model_constant = {
    "constant",
    "The recipe (type A): f times the weight, against the whole angular velocity. It chatters.",
    resist,
    {.law = LAW_DRY, .rocks = true, .sees_own_weight_only = true},
    false};
