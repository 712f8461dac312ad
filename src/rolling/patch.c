#include "patch.h"

/* Sets `line` if the points are spread out, and returns their centre. */
static Vec3 measure_outline(Patch *patch) {
    Vec3 origin = VEC3_FROM(patch->points[0].geom.pos);
    patch->normal = VEC3_FROM(patch->points[0].geom.normal);
    patch->is_line = false;
    if (patch->point_count == 1)
        return origin;

    Vec3 sum = VEC3_ZERO, span = VEC3_ZERO;
    for (int i = 1; i < patch->point_count; i++) {
        Vec3 offset = vec_sub(VEC3_FROM(patch->points[i].geom.pos), origin);
        sum = vec_add(sum, offset);
        if (vec_square(offset) > vec_square(span))
            span = offset;
    }
    /* A mesh can report one place once for each triangle that meets there. */
    const dReal *body_centre = dBodyGetPosition(dGeomGetBody(patch->record->first));
    span = vec_across(span, patch->normal);
    patch->is_line = vec_square(span) > 1e-4 * vec_square(vec_sub(origin, VEC3_FROM(body_centre)));
    patch->line = vec_unit_or(span, VEC3_ZERO);
    return vec_add_scaled(origin, sum, 1.0 / patch->point_count);
}

/* About the line of contact; about a point, the mean over all axes, which is exact for a ball. */
static double moment_of_inertia(const Patch *patch, dBodyID body, const dMass *mass) {
    if (!patch->is_line)
        return (mass->I[0] + mass->I[5] + mass->I[10]) * (1.0 / 3);
    dVector3 axis, momentum;
    dBodyVectorFromWorld(body, VEC3_XYZ(patch->line), axis);
    dMultiply0_331(momentum, mass->I, axis);
    return dCalcVectorDot3(axis, momentum);
}

static void measure_side(const Patch *patch, dGeomID geom, Vec3 centre, Side *side) {
    dBodyID body = dGeomGetBody(geom);
    *side = (Side){.body = body};
    if (!body)
        return;
    const dReal *position = dBodyGetPosition(body);
    const dReal *velocity = dBodyGetLinearVel(body);
    const dReal *angular_velocity = dBodyGetAngularVel(body);
    side->arm = vec_sub(centre, VEC3_FROM(position));
    side->velocity = VEC3_FROM(velocity);
    side->angular_velocity = VEC3_FROM(angular_velocity);
    if (dBodyIsKinematic(body))
        return;
    dMass mass;
    dBodyGetMass(body, &mass);
    side->inverse_mass = 1 / mass.mass;
    side->inverse_inertia = 1 / moment_of_inertia(patch, body, &mass);
}

static Vec3 velocity_at_patch(const Side *side) {
    return vec_add(side->velocity, vec_cross(side->angular_velocity, side->arm));
}

static Vec3 free_acceleration(const Side *side, Vec3 gravity) {
    if (side->inverse_mass == 0)
        return VEC3_ZERO;
    const dReal *force = dBodyGetForce(side->body);
    return vec_add_scaled(dBodyGetGravityMode(side->body) ? gravity : VEC3_ZERO, VEC3_FROM(force),
                          side->inverse_mass);
}

/* The relative acceleration from everything but this patch. The callback cannot see other
 * contacts and joints, so take what the last step did, less the force that this patch gave. */
static Vec3 observed_acceleration(const Patch *patch) {
    const ContactRecord *record = patch->record;
    Vec3 force = VEC3_ZERO;
    for (int i = 0; i < record->point_count; i++)
        force = vec_add(force, VEC3_FROM(record->feedback[i].f1));
    Vec3 change = vec_sub(vec_sub(patch->first.velocity, patch->second.velocity), record->velocity);
    return vec_add_scaled(vec_scale(change, 1 / record->timestep), force,
                          -(patch->first.inverse_mass + patch->second.inverse_mass));
}

static Vec3 measure_outside_acceleration(Patch *patch) {
    patch->is_pushed = false;
    if (patch->step->has_lone_balls)
        return patch->step->gravity;
    Vec3 known = vec_sub(free_acceleration(&patch->first, patch->step->gravity),
                         free_acceleration(&patch->second, patch->step->gravity));
    if (patch->record->point_count == 0)
        return known;
    Vec3 observed = observed_acceleration(patch);
    patch->is_pushed = vec_square(vec_sub(observed, known)) > 1e-12 * vec_square(known);
    return observed;
}

/* The speed at which ODE will part the two: to undo their overlap, or to bounce. */
static double parting_speed(const Patch *patch, double normal_speed) {
    const Step *step = patch->step;
    const dSurfaceParameters *surface = &patch->points[0].surface;
    double overlap = 0;
    for (int i = 0; i < patch->point_count; i++)
        if (patch->points[i].geom.depth > step->surface_layer)
            overlap += patch->points[i].geom.depth - step->surface_layer;
    double erp = surface->mode & dContactSoftERP ? surface->soft_erp : step->erp;
    double speed = erp * overlap / (patch->point_count * step->timestep);
    if (speed > step->max_pushout)
        speed = step->max_pushout;
    bool bounces = (surface->mode & dContactBounce) && surface->bounce_vel >= 0 &&
                   -normal_speed > surface->bounce_vel;
    return bounces ? fmax(speed, -normal_speed * surface->bounce) : speed;
}

/* Solves the normal row of the step ahead, so that an impact is resisted as it happens. */
static double predict_load(const Patch *patch, Vec3 velocity, Vec3 free_velocity) {
    const dSurfaceParameters *surface = &patch->points[0].surface;
    double cfm = surface->mode & dContactSoftCFM ? surface->soft_cfm : patch->step->cfm;
    double mobility = patch->first.inverse_mass + patch->second.inverse_mass;
    double shortfall = parting_speed(patch, vec_dot(velocity, patch->normal)) -
                       vec_dot(free_velocity, patch->normal);
    if (shortfall <= 0)
        return 0;
    return shortfall / (mobility * patch->step->timestep + cfm / patch->point_count);
}

/* Crossed with an impulse, it gives the change of roll; with a twist, the change of slip. */
static Vec3 turning_lever(const Patch *patch) {
    return vec_add_scaled(vec_scale(patch->first.arm, patch->first.inverse_inertia),
                          patch->second.arm, patch->second.inverse_inertia);
}

static double slip_mobility(const Side *side) {
    return side->inverse_mass + vec_square(side->arm) * side->inverse_inertia;
}

Vec3 rs_patch_limit_friction(const Patch *patch, Vec3 impulse) {
    const dSurfaceParameters *surface = &patch->points[0].surface;
    double limit = surface->mu * patch->step->timestep *
                   (surface->mode & dContactApprox1_1 ? patch->load : patch->point_count);
    return vec_square(impulse) > limit * limit ? vec_scale(impulse, limit / vec_length(impulse))
                                               : impulse;
}

/* Sliding friction turns slip into roll, as far as it can in one step. */
static Vec3 predict_free_roll(const Patch *patch) {
    const Side *first = &patch->first, *second = &patch->second;
    Vec3 impulse = rs_patch_limit_friction(
        patch, vec_scale(patch->slip, -1 / (slip_mobility(first) + slip_mobility(second))));
    return vec_add(patch->roll, patch_roll_part(patch, vec_cross(turning_lever(patch), impulse)));
}

void rs_patch_measure(Patch *patch) {
    Vec3 centre = measure_outline(patch);
    measure_side(patch, patch->record->first, centre, &patch->first);
    measure_side(patch, patch->record->second, centre, &patch->second);

    Vec3 angular_velocity = vec_sub(patch->first.angular_velocity, patch->second.angular_velocity);
    patch->spin = vec_dot(angular_velocity, patch->normal);
    patch->roll = patch_roll_part(patch, angular_velocity);

    Vec3 outside = measure_outside_acceleration(patch);
    Vec3 velocity = vec_sub(velocity_at_patch(&patch->first), velocity_at_patch(&patch->second));
    Vec3 free_velocity = vec_add_scaled(velocity, outside, patch->step->timestep);
    patch->load = predict_load(patch, velocity, free_velocity);
    patch->slip = vec_across(free_velocity, patch->normal);
    patch->free_roll = predict_free_roll(patch);
}

/* Projects twice: what is left of a vector along the normal is noise, which points anywhere. */
static Vec3 direction_in_surface(const Patch *patch, Vec3 vector) {
    double square = vec_square(vector);
    Vec3 inside = vec_across(vector, patch->normal);
    if (square > 1e-200 && vec_square(inside) > 0.25 * square)
        return vec_scale(inside, 1 / vec_length(inside));
    dVector3 any, other;
    dPlaneSpace(patch->points[0].geom.normal, any, other);
    return VEC3_FROM(any);
}

Vec3 rs_patch_roll_axis(const Patch *patch) {
    if (patch->is_line)
        return vec_scale(patch->line, vec_dot(patch->free_roll, patch->line) < 0 ? -1 : 1);
    /* Other contacts may steer the body, as a groove does. Then the roll that it has is the
     * better guide, however slow, and the prediction only breaks the tie at rest. */
    if (patch->is_pushed)
        return direction_in_surface(patch, vec_add_scaled(patch->roll, patch->free_roll, 1e-12));
    return direction_in_surface(patch, patch->free_roll);
}

void rs_patch_twist(Patch *patch, Vec3 torque) {
    patch->slip =
        vec_add_scaled(patch->slip, vec_cross(torque, turning_lever(patch)), patch->step->timestep);
    dBodyAddTorque(patch->first.body, VEC3_XYZ(torque));
    if (patch->second.body)
        dBodyAddTorque(patch->second.body, -torque.x, -torque.y, -torque.z);
}

void rs_patch_set_friction_direction(Patch *patch, Vec3 direction) {
    for (int i = 0; i < patch->point_count; i++) {
        dContact *point = &patch->points[i];
        point->surface.mode |= dContactFDir1;
        dAssignVector3(point->fdir1, VEC3_XYZ(direction));
    }
}

void rs_patch_oppose_slip(Patch *patch) {
    if (patch->points[0].surface.mode & dContactFDir1)
        return;
    /* Without slip, the friction that is needed lies along the roll. */
    Vec3 travel = vec_cross(patch->roll, patch->first.arm);
    bool slips = vec_square(patch->slip) > 1e-18 * vec_square(travel);
    rs_patch_set_friction_direction(patch,
                                    direction_in_surface(patch, slips ? patch->slip : travel));

    /* For a lone ball that direction is exact, so ODE need not solve for the second. */
    if (patch->step->has_lone_balls) {
        patch->points[0].surface.mode |= dContactMu2;
        patch->points[0].surface.mu2 = 0;
    }
}

void rs_patch_attach(const Patch *patch) {
    ContactRecord *record = patch->record;
    for (int i = 0; i < patch->point_count; i++) {
        dJointID joint = dJointCreateContact(patch->step->world, patch->group, &patch->points[i]);
        dJointAttach(joint, patch->first.body, patch->second.body);
        if (!patch->step->has_lone_balls)
            dJointSetFeedback(joint, &record->feedback[i]);
    }
    record->point_count = patch->point_count;
    record->timestep = patch->step->timestep;
    record->velocity = vec_sub(patch->first.velocity, patch->second.velocity);
}

/* Given 0, ODE reserves a row and leaves it empty, which is singular. Given less, it does not. */
static double lever_or_off(double lever) {
    return lever > 0 ? lever : -1;
}

void rs_surface_set_rolling(dSurfaceParameters *surface, double first, double second, double spin) {
    if (!(surface->mode & dContactMu2))
        surface->mu2 = surface->mu; /* dContactAxisDep is the same bit as dContactMu2 */
    surface->mode |= dContactRolling | dContactAxisDep | dContactApprox1;
    surface->rho = lever_or_off(first);
    surface->rho2 = lever_or_off(second);
    surface->rhoN = lever_or_off(spin);
}
