/* The recipe brakes each body's own angular velocity, whatever it touches, which is right on fixed
 * ground and on a belt. A kinematic body may also turn, so there it is taken against that body's.
 * Cohesion counts as weight. */
#include "../clamp.h"
#include "../forecast.h"
#include "../model.h"

/* The recipe's threshold, in rad/s. A step seldom lands inside it, hence the chatter. */
static const double STANDSTILL = 1e-5;

static void brake(Patch *patch, Side *side, double coefficient) {
    if (side->inverse_mass == 0 || coefficient == 0)
        return;
    double weight = -patch_sign(patch, side) * vec_dot(patch->step->gravity, patch->normal) /
                        side->inverse_mass +
                    patch->pull;
    Vec3 wall = patch_wall_turning(patch), turning = vec_sub(side->motion.angular, wall);
    double rate = vec_length(turning);
    Vec3 change = VEC3_ZERO;
    if (rate <= STANDSTILL) {
        dBodySetAngularVel(side->body, VEC3_XYZ(wall));
        change = vec_scale(turning, -1);
    } else if (weight > 0) {
        Vec3 torque = vec_scale(turning, -coefficient * weight / rate);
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
