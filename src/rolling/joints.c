/* ODE bounds friction and rolling resistance on two axes, each by itself: a square where the law
 * has a circle. So one axis is turned to the slip, and the bounds on the roll are set to put a
 * corner of their rectangle on the circle, where the forecast says that the torque will be. */
#include "joints.h"

#include "forecast.h"

/* dWorldStep gives up when two of its rows reach a bound in the same pivot, as they do in any
 * symmetric stack. So bounds and targets are lowered by an uneven share of this. */
static const double TIE_BREAK = 1e-9;

/* The first joint on a body may be its only one, and is then kept nearly exact. */
static const double FIRST_TIE_BREAK = 1e-11;

/* The share of its load by which a tie break may shift a contact's force. */
static const double STRAIN = 1e-5;

/* A rolling row that could give less than this share of the torque is left out. */
static const double NEGLIGIBLE_BOUND = 1e-7;

/* dWorldStep loses the digits of a row whose diagonal, here 1/I, is far above this. */
static const double LARGEST_DIAGONAL = 1e3;

/* Rolling rows repeat one another, so they must yield a little. This share is enough. */
static const double SOFTNESS = 1e-9;

typedef struct {
    Vec3 axis;    /* the first, where the surface leaves it to us */
    Vec3 torque;  /* the forecast, as a share of the limit; no longer than 1 */
    double slack; /* 1 less its square */
} Aim;

static double tie_break(Step *step) {
    /* A linear sequence would tie again in its differences. */
    unsigned bits = ++step->tie_breaks * 0x9e3779b9U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return 0.25 + 0.75 * 0x1p-32 * (bits ^ bits >> 13);
}

static void aim_torque(const Patch *patch, double limit, Aim *aim) {
    double still = FORECAST_NOISE * forecast_load_speed(patch);
    /* For one step, it is better to hold too firmly than to let go. */
    if (patch->is_in_doubt && !patch->is_line &&
        vec_square(vec_cross(patch->roll, patch->first.arm)) < still * still)
        return;
    Vec3 stopping = rs_forecast_stopping_torque(patch);
    if (patch->is_line || vec_square(stopping) > limit * limit) {
        aim->torque = vec_scale(rs_forecast_roll_axis(patch), -1);
        aim->slack = 0;
    } else if (limit > 0) {
        aim->torque = vec_scale(stopping, 1 / limit);
        aim->slack = fmax(0, 1 - vec_square(aim->torque));
    }
}

/* Without slip, the friction that is needed lies along the roll. At rest, the last axis stays. */
static Vec3 friction_axis(Patch *patch, Vec3 slip) {
    Vec3 travel = vec_cross(patch->roll, patch->first.arm);
    double noise = patch->step->has_lone_balls ? 0 : FORECAST_NOISE * forecast_load_speed(patch);
    Vec3 guide = vec_square(slip) > 1e-18 * vec_square(travel) + noise * noise ? slip : travel;
    if (vec_square(guide) > noise * noise &&
        rs_direction_in_surface(patch, guide, &patch->friction_axis))
        return patch->friction_axis;
    Vec3 axes[2];
    if (!rs_direction_in_surface(patch, patch->friction_axis, &axes[0]))
        rs_contact_axes(&patch->points[0].contact, axes);
    return axes[0];
}

static Aim aim_of(Patch *patch) {
    Aim aim = {.slack = 1};
    Vec3 slip = patch->slip;
    if (patch->brake.axes == AXES_OF_ODE)
        return aim;
    if (patch->is_solved && !patch->is_line && patch->brake.roll * patch->load > 0) {
        aim.torque = vec_scale(patch->solved_torque, 1 / (patch->brake.roll * patch->load));
        aim.slack = fmax(0, 1 - vec_square(aim.torque));
    } else if (patch->brake.roll > 0) {
        double limit = rs_forecast_torque_bound(patch);
        aim_torque(patch, limit, &aim);
        slip = rs_forecast_slip(patch, vec_scale(aim.torque, limit));
    }
    aim.axis = patch->brake.axes == AXES_FOLLOW_ROLL ? rs_forecast_roll_axis(patch)
                                                     : friction_axis(patch, slip);
    return aim;
}

/* An optional field of a surface counts only with its flag. */
static double optional(const dSurfaceParameters *surface, int flag, double field, double fallback) {
    return surface->mode & flag ? field : fallback;
}

/* Sets the optional fields that rolling rows depend on to what ODE would take without them. */
static void spell_out_rolling(dSurfaceParameters *surface, double cfm) {
    bool rolls = surface->mode & dContactRolling, per_axis = surface->mode & dContactAxisDep;
    surface->rho = rolls && surface->rho > 0 ? surface->rho : 0;
    surface->rho2 = rolls && per_axis ? fmax(surface->rho2, 0) : surface->rho;
    surface->rhoN = rolls && per_axis ? fmax(surface->rhoN, 0) : surface->rho;
    surface->slip1 = optional(surface, dContactSlip1, surface->slip1, cfm);
    surface->slip2 = optional(surface, dContactSlip2, surface->slip2, cfm);
    surface->mode |= dContactSlip1 | dContactSlip2;
}

static bool has_belt(const dSurfaceParameters *surface) {
    return (surface->mode & dContactMotion1 && surface->motion1 != 0) ||
           (surface->mode & dContactMotion2 && surface->motion2 != 0);
}

static bool has_no_direction(const dSurfaceParameters *surface, double cfm) {
    int mode = surface->mode, proportional = mode & (dContactApprox1_1 | dContactApprox1_2);
    if (mode & dContactFDir1 || proportional == dContactApprox1_1 ||
        proportional == dContactApprox1_2)
        return false;
    if (mode & dContactAxisDep &&
        (surface->mu != surface->mu2 || (mode & dContactRolling && surface->rho != surface->rho2)))
        return false;
    return !has_belt(surface) && optional(surface, dContactSlip1, surface->slip1, cfm) ==
                                     optional(surface, dContactSlip2, surface->slip2, cfm);
}

/* One flag makes both the friction and the roll of an axis proportional to the load. Where the
 * caller's friction is a force, the bound on the roll must be a torque, from the forecast. */
static double bound(const Patch *patch, double lever, bool is_proportional) {
    return is_proportional ? lever : lever * patch->load / patch->point_count;
}

static void add_roll_brake(const Patch *patch, const Aim *aim, dContact *contact) {
    Vec3 axes[2];
    rs_contact_axes(contact, axes);
    dSurfaceParameters *surface = &contact->surface;
    for (int i = 0; i < 2; i++) {
        double part = vec_dot(aim->torque, axes[i]), share = sqrt(part * part + aim->slack);
        bool is_proportional = surface->mode & (i ? dContactApprox1_2 : dContactApprox1_1);
        if (share > NEGLIGIBLE_BOUND)
            *(i ? &surface->rho2 : &surface->rho) +=
                bound(patch, share * patch->brake.roll, is_proportional);
    }
    contact->surface.mode |= dContactFDir1;
    dAssignVector3(contact->fdir1, VEC3_XYZ(axes[0]));
}

/* Rolling rows take the world's CFM, whatever the body's size. But ODE does not normalise the
 * friction directions, so their length can give these rows the scale that they need. It is a
 * power of two, which changes no rounding. */
static double row_scale(const Patch *patch) {
    double diagonal = roll_mobility(patch);
    double stiff_enough = patch->step->cfm / (patch->step->timestep * SOFTNESS);
    double wanted = fmin(fmax(diagonal, stiff_enough), LARGEST_DIAGONAL);
    return ldexp(1, ilogb(wanted / diagonal) / 2);
}

static void scale_rows(dContact *contact, double scale) {
    dSurfaceParameters *surface = &contact->surface;
    dScaleVector3(contact->fdir1, scale);
    surface->mu /= scale;
    surface->mu2 /= scale;
    surface->rho /= scale;
    surface->rho2 /= scale;
    surface->motion1 *= scale;
    surface->motion2 *= scale;
    surface->slip1 *= scale * scale;
    surface->slip2 *= scale * scale;
}

/* Each contact is let off by a speed that rounding cannot hide. On the ground and under load, that
 * stays far below what the CFM yields, or the four wheels of a cart would share unevenly. */
static double let_off_speed(const Patch *patch, const dSurfaceParameters *surface, double size) {
    const Step *step = patch->step;
    double fall = step->gravity_size * step->timestep, whole = forecast_load_speed(patch);
    double speed = size * (fall > 0 ? fall : whole);
    double cfm = surface->mode & dContactSoftCFM ? surface->soft_cfm : step->cfm;
    bool is_support = patch->second.inverse_mass == 0 && whole - fall > FORECAST_NOISE * fall;
    return is_support ? fmin(speed, STRAIN * cfm * patch->load) : speed;
}

static void break_ties(const Patch *patch, dSurfaceParameters *surface) {
    Step *step = patch->step;
    bool is_first = patch->second.inverse_mass == 0 && dBodyGetNumJoints(patch->first.body) == 0;
    double size = is_first ? FIRST_TIE_BREAK : TIE_BREAK;
    surface->motionN = optional(surface, dContactMotionN, surface->motionN, 0) -
                       let_off_speed(patch, surface, size) * tie_break(step);
    surface->mode |= dContactMotionN;
    dReal *bounds[] = {&surface->mu, &surface->mu2, &surface->rho, &surface->rho2, &surface->rhoN};
    for (int i = 0; i < 5; i++)
        *bounds[i] *= 1 - size * tie_break(step);
}

/* Given 0, ODE reserves a row and leaves it empty. Given less, it does not. */
static void switch_rolling_rows(dSurfaceParameters *surface) {
    surface->mode &= ~dContactRolling;
    dReal *bounds[] = {&surface->rho, &surface->rho2, &surface->rhoN};
    for (int i = 0; i < 3; i++) {
        if (*bounds[i] > 0)
            surface->mode |= dContactRolling;
        else
            *bounds[i] = -1;
    }
}

/* ODE is given the bodies in the caller's order, which the normal and the surface refer to. */
static dJointID create_joint(const Patch *patch, const dContact *contact) {
    dJointID joint = dJointCreateContact(patch->step->world, patch->group, contact);
    if (patch->is_swapped)
        dJointAttach(joint, patch->second.body, patch->first.body);
    else
        dJointAttach(joint, patch->first.body, patch->second.body);
    return joint;
}

static bool spin_needs_own_joint(const Patch *patch) {
    return patch->brake.spin > 0 && roll_mobility(patch) > 16 * LARGEST_DIAGONAL;
}

/* The spin's row lies along the normal, which cannot be scaled. So a small body gets a contact
 * that is turned on its side, and that never pushes. Its bound comes from the forecast. */
static dJointID create_spin_joint(const Patch *patch) {
    dContact contact = {.geom = patch->points[0].contact.geom};
    dVector3 unused;
    dPlaneSpace(patch->points[0].contact.geom.normal, contact.geom.normal, unused);
    dAssignVector3(contact.fdir1, VEC3_XYZ(patch->normal));
    contact.surface = (dSurfaceParameters){
        .mode = dContactFDir1 | dContactAxisDep | dContactMotionN,
        .motionN = -1e30F,
        .rho = patch->brake.spin * patch->load * (1 - TIE_BREAK * tie_break(patch->step))};
    scale_rows(&contact, row_scale(patch));
    switch_rolling_rows(&contact.surface);
    return create_joint(patch, &contact);
}

static void add_brakes(const Patch *patch, const Aim *aim, dContact *contact) {
    dSurfaceParameters *surface = &contact->surface;
    if (patch->brake.spin > 0 && !spin_needs_own_joint(patch)) {
        surface->mode |= surface->rhoN == 0 && !patch->is_solved ? dContactApprox1_N : 0;
        surface->rhoN += bound(patch, patch->brake.spin, surface->mode & dContactApprox1_N);
    }
    if (patch->brake.roll > 0) {
        add_roll_brake(patch, aim, contact);
        scale_rows(contact, row_scale(patch));
    }
}

static void adapt_contact(const Patch *patch, const Aim *aim, dContact *contact) {
    static const Aim UNAIMED = {.slack = 1};
    dSurfaceParameters *surface = &contact->surface;
    const Brake *brake = &patch->brake;
    const Step *step = patch->step;
    bool has_rolling_rows = brake->roll > 0 || brake->spin > 0 || surface->mode & dContactRolling;
    if (has_rolling_rows)
        spell_out_rolling(surface, step->cfm);
    bool turns_axes = brake->axes != AXES_OF_ODE && has_no_direction(surface, step->cfm);
    surface->mu2 = optional(surface, dContactMu2, surface->mu2, surface->mu);
    surface->mode |= dContactAxisDep | dContactMu2;
    if (turns_axes) {
        surface->mode |= dContactFDir1;
        dAssignVector3(contact->fdir1, VEC3_XYZ(aim->axis));
        /* Whatever steers a body would take up a torque across its roll, and keep it for ever. */
        if (brake->axes == AXES_FOLLOW_ROLL && !patch->is_line && !patch->is_steered)
            aim = &UNAIMED;
        else if (step->has_lone_balls &&
                 (!has_rolling_rows || (brake->roll == 0 && surface->rho == 0)))
            surface->mu2 = 0; /* the first axis is exact, so ODE need not solve for the second */
    }
    if (has_rolling_rows) {
        add_brakes(patch, aim, contact);
        switch_rolling_rows(surface);
    }
    if (!step->has_lone_balls)
        break_ties(patch, surface);
}

void rs_joints_attach(Patch *patch) {
    Aim aim = aim_of(patch);
    patch->spin_joint = spin_needs_own_joint(patch) ? create_spin_joint(patch) : NULL;
    if (patch->spin_joint && !patch->step->has_lone_balls) {
        patch->spin_feedback = (dJointFeedback){0};
        dJointSetFeedback(patch->spin_joint, &patch->spin_feedback);
    }
    for (Point *point = patch->points, *end = point + patch->point_count; point < end; point++) {
        dContact contact = point->contact;
        adapt_contact(patch, &aim, &contact);
        point->joint = create_joint(patch, &contact);
        if (patch->step->has_lone_balls)
            continue;
        point->feedback = (dJointFeedback){0};
        dJointSetFeedback(point->joint, &point->feedback);
    }
}

void rs_joints_detach(const Patch *patch) {
    for (int i = 0; i < patch->point_count; i++)
        dJointAttach(patch->points[i].joint, NULL, NULL);
    if (patch->spin_joint)
        dJointAttach(patch->spin_joint, NULL, NULL);
}
