/* That release resisted with torques, from a load that it forecast, and used a motor near rest.
 * For one ball on one surface this gives what today's law gives. Never change it. */
#include "world/engine/first_law.h"

#include "rolling/forecast.h"
#include "rolling/joints.h"

static const double STEPS_FROM_REST = 6, MOTOR_SOFTNESS = 1e-10;

/* Returns whether more than gravity and this patch acted on the pair in the last step. */
static bool forecast(Patch *patch) {
    const Side *first = &patch->first, *second = &patch->second;
    Vec3 known = second->body ? VEC3_ZERO : patch->step->gravity, outside = known;
    Vec3 velocity = vec_sub(first->motion.linear, second->motion.linear);
    Vec3 *last_velocity = &patch->first.unseen.linear; /* which nothing else uses here */
    if (!patch->is_new && !patch->step->has_lone_balls)
        outside = vec_add_scaled(vec_scale(vec_sub(velocity, *last_velocity), 1 / patch->timestep),
                                 patch->last_force, -(first->inverse_mass + second->inverse_mass));
    *last_velocity = velocity;
    patch->timestep = patch->step->timestep;
    patch->free = (Motion){vec_add_scaled(patch->velocity, outside, patch->timestep), patch->roll};
    rs_forecast_update(patch);
    return vec_square(vec_sub(outside, known)) > 1e-12 * vec_square(known);
}

static void twist(Patch *patch, Vec3 torque) {
    Vec3 slip = rs_forecast_slip(patch, torque);
    rs_patch_twist(patch, torque);
    patch->slip = slip;
}

static Vec3 in_surface(const Patch *patch, Vec3 vector) {
    Vec3 axes[2];
    if (!rs_direction_in_surface(patch, vector, &axes[0]))
        rs_contact_axes(&patch->points[0].contact, axes);
    return axes[0];
}

static Vec3 roll_axis(const Patch *patch, bool is_pushed) {
    return is_pushed && !patch->is_line
               ? in_surface(patch, vec_add_scaled(patch->roll, patch->free_roll, 1e-12))
               : rs_forecast_roll_axis(patch);
}

static double reach(const Patch *patch, double torque) {
    return torque * (roll_mobility(patch) * patch->step->timestep);
}

static void add_motor(const Patch *patch, const Vec3 *axes, int axis_count, double limit) {
    dJointID motor = dJointCreateAMotor(patch->step->world, patch->group);
    dJointAttach(motor, patch->first.body, patch->second.body);
    dJointSetAMotorNumAxes(motor, axis_count);
    for (int i = 0; i < axis_count; i++) {
        dJointSetAMotorAxis(motor, i, 0, VEC3_XYZ(axes[i]));
        dJointSetAMotorParam(motor, dParamFMax + i * dParamGroup, limit);
        dJointSetAMotorParam(motor, dParamCFM + i * dParamGroup, reach(patch, MOTOR_SOFTNESS));
    }
}

static bool is_alone(const Patch *patch) {
    const Side *side = &patch->first;
    return !patch->second.body && dBodyGetNumJoints(side->body) == 0 &&
           dCalcVectorLengthSquare3(dBodyGetTorque(side->body)) == 0 &&
           vec_square(vec_across(side->arm, patch->normal)) < 1e-12 * vec_square(side->arm);
}

static void clamp_roll(Patch *patch, double limit, bool is_pushed) {
    double rate = vec_length(patch->roll);
    Vec3 axis = roll_axis(patch, is_pushed);
    if (patch->clamp == CLAMP_STOPPING && rate > 1e-5 * reach(patch, limit))
        patch->clamp = CLAMP_IN_SOLVER;
    if (2 * vec_length(vec_sub(patch->free_roll, patch->roll)) >= rate ||
        rate <= STEPS_FROM_REST * reach(patch, limit)) {
        if (patch->clamp == CLAMP_IN_SOLVER || is_pushed || !is_alone(patch)) {
            Vec3 axes[] = {axis, vec_cross(patch->normal, axis)};
            add_motor(patch, axes, patch->is_line ? 1 : 2, limit);
            return;
        }
        Vec3 torque = rs_forecast_stopping_torque(patch);
        if (vec_length(torque) <= limit) {
            twist(patch, torque);
            patch->clamp = CLAMP_STOPPING;
            return;
        }
    }
    twist(patch, vec_scale(axis, -limit));
    patch->clamp = CLAMP_FULL;
}

static void clamp_spin(Patch *patch, double limit) {
    if (fabs(patch->spin) > STEPS_FROM_REST * reach(patch, limit))
        twist(patch, vec_scale(patch->normal, -copysign(limit, patch->spin)));
    else
        add_motor(patch, &patch->normal, 1, limit);
}

static Vec3 friction_axis(const Patch *patch) {
    Vec3 travel = vec_cross(patch->roll, patch->first.arm);
    bool slips = vec_square(patch->slip) > 1e-18 * vec_square(travel);
    return in_surface(patch, slips ? patch->slip : travel);
}

static double lever_or_off(double lever) {
    return lever > 0 ? lever : -1;
}

static void attach(const Patch *patch, Point *point, Vec3 axis) {
    dContact contact = point->contact;
    dSurfaceParameters *surface = &contact.surface;
    Brake brake = patch->brake;
    dAssignVector3(contact.fdir1, VEC3_XYZ(axis));
    surface->mode |= dContactMu2 | (brake.axes == AXES_OF_ODE ? 0 : dContactFDir1);
    surface->mu2 = brake.axes == AXES_FOLLOW_SLIP && patch->step->has_lone_balls ? 0 : surface->mu;
    if (brake.axes != AXES_FOLLOW_SLIP) {
        bool has_one_axis = brake.axes == AXES_FOLLOW_ROLL && patch->is_line;
        surface->mode |= dContactRolling;
        surface->rho = lever_or_off(brake.roll);
        surface->rho2 = lever_or_off(has_one_axis ? 0 : brake.roll);
        surface->rhoN = lever_or_off(brake.spin);
    }
    point->feedback = (dJointFeedback){0};
    dJointSetFeedback(rs_joint_create(patch->step->world, patch->group, &contact),
                      &point->feedback);
}

void first_law(Patch *patch, const Model *model, const RsResistance *resistance) {
    bool is_pushed = forecast(patch);
    model->resist(patch, resistance);
    Brake brake = patch->brake;
    if (brake.axes == AXES_FOLLOW_SLIP && brake.roll * patch->load > 0)
        clamp_roll(patch, brake.roll * patch->load, is_pushed);
    if (brake.axes == AXES_FOLLOW_SLIP && brake.spin * patch->load > 0)
        clamp_spin(patch, brake.spin * patch->load);
    Vec3 axis = brake.axes == AXES_FOLLOW_ROLL ? roll_axis(patch, is_pushed) : friction_axis(patch);
    for (int i = 0; i < patch->point_count; i++)
        attach(patch, &patch->points[i], axis);
}
