/* One step of one patch, solved in closed form. ODE's solver works on velocities: each row of a
 * contact finds the force F for which the speed along that row, after the step, is its target less
 * CFM F, within the row's bounds. The rows are those of ODE's ode/src/joints/contact.cpp.
 *
 *   h          timestep
 *   n          unit normal, into body 1                           normal
 *   p          number of points, which share each force equally   point_count
 *   r1, r2     from each centre of mass to the patch              arm
 *   w1, w2     inverse masses; w = w1 + w2                        inverse_mass
 *   j1, j2     inverse moments of inertia; j = j1 + j2            inverse_inertia, roll_mobility()
 *   K          w + j1 |r1|^2 + j2 |r2|^2                          slip_mobility, summed
 *   c          j1 r1 + j2 r2                                      coupling
 *   u          velocity of 1 against 2 at the patch               velocity
 *   o          roll: angular velocity of 1 against 2, less spin   roll
 *   u*, o*     the same after the step, without this patch        free
 *   s*         the part of u* in the surface                      slip
 *   N          load: the normal force                             load
 *   P          impulse of sliding friction on 1, in the surface
 *   T          torque of rolling resistance on 1
 *
 * Body 2 gets -N, -P and -T. If it is static or kinematic, w2 = j2 = 0, so its arm drops out and
 * its motion enters through u and o alone. The arms are taken to lie along n, as a ball's does.
 * Then the normal row is independent of the rest, and the motion after the step is
 *
 *   normal speed   u'.n = u*.n + w h N                            (1)
 *   slip           s'   = s* + K P + h T x c                      (2)
 *   roll           o'   = o* + c x P + j h T                      (3)
 *
 * A body that touches along a line keeps only the part of (3) about that line. */
#include "forecast.h"

static const Motion NO_MOTION = {{0, 0, 0}, {0, 0, 0}};

static Motion response(const Side *side, const dReal *force, const dReal *torque, double time) {
    return (Motion){vec_scale(VEC3_FROM(force), side->inverse_mass * time),
                    vec_scale(VEC3_FROM(torque), side->inverse_inertia * time)};
}

void rs_forecast_recall(Patch *patch) {
    if (patch->step->has_lone_balls)
        return;
    /* ODE numbers the bodies as the caller did, but a body comes before a static geom. */
    bool is_reversed = patch->is_swapped && patch->second.body;
    Side *one = is_reversed ? &patch->second : &patch->first;
    Side *two = is_reversed ? &patch->first : &patch->second;
    Vec3 force = VEC3_ZERO, moment = VEC3_ZERO;
    for (int i = 0; i < patch->point_count; i++) {
        const dJointFeedback *own = &patch->points[i].feedback;
        force = vec_add(force, VEC3_FROM(own->f1));
        moment = vec_add(moment, VEC3_FROM(own->t1));
        one->expected = motion_add(one->expected, response(one, own->f1, own->t1, patch->timestep));
        two->expected = motion_add(two->expected, response(two, own->f2, own->t2, patch->timestep));
    }
    patch->last_force = force;
    patch->last_torque = vec_sub(moment, vec_cross(one->arm, force));
}

/* One side's share of u* - u and o* - o: gravity, the forces added so far, and what other contacts
 * and joints did in the last step. A kinematic body has none: the velocity that it has been given
 * already holds for the step ahead. */
static Motion outside_change(const Patch *patch, Side *side) {
    side->added_torque = VEC3_ZERO;
    if (side->inverse_mass == 0)
        return NO_MOTION;
    const Step *step = patch->step;
    if (!patch->is_new && !patch->is_unusual)
        side->unseen = motion_sub(side->motion, side->expected);
    Motion known =
        response(side, dBodyGetForce(side->body), dBodyGetTorque(side->body), step->timestep);
    if (dBodyGetGravityMode(side->body))
        known.linear = vec_add_scaled(known.linear, step->gravity, step->timestep);
    side->expected = motion_add(side->motion, known);
    return patch->is_new ? known
                         : motion_add_scaled(known, side->unseen, step->timestep / patch->timestep);
}

void rs_forecast_add(Patch *patch, const Side *side, Motion change) {
    /* The load is solved for the centres alone, so turning counts only toward the slip. */
    Vec3 turning = vec_across(vec_cross(change.angular, side->arm), patch->normal);
    patch->free = motion_add_scaled(
        patch->free,
        (Motion){vec_add(change.linear, turning), patch_roll_part(patch, change.angular)},
        patch_sign(patch, side));
}

void rs_forecast_step(Patch *patch) {
    const Step *step = patch->step;
    if (step->has_lone_balls) {
        patch->free =
            (Motion){vec_add_scaled(patch->velocity, step->gravity, step->timestep), patch->roll};
    } else {
        patch->free = (Motion){patch->velocity, patch->roll};
        rs_forecast_add(patch, &patch->first, outside_change(patch, &patch->first));
        rs_forecast_add(patch, &patch->second, outside_change(patch, &patch->second));
        Vec3 unseen = vec_sub(patch->first.unseen.linear, patch->second.unseen.linear);
        double noise = FORECAST_NOISE * forecast_load_speed(patch);
        patch->is_steered = !patch->is_unusual && vec_square(unseen) > noise * noise;
    }
    patch->timestep = step->timestep;
    patch->is_unusual = patch->is_in_doubt = false;
    rs_forecast_update(patch);
}

/* The normal row's target b. It is ERP times the mean overlap over h, plus the surface's motionN,
 * up to the world's limit; or the speed of the bounce, if that is more. */
static double parting_speed(const Patch *patch) {
    const Step *step = patch->step;
    const dSurfaceParameters *surface = &patch->points[0].contact.surface;
    double overlap = 0;
    for (int i = 0; i < patch->point_count; i++)
        if (patch->points[i].contact.geom.depth > step->surface_layer)
            overlap += patch->points[i].contact.geom.depth - step->surface_layer;
    double erp = surface->mode & dContactSoftERP ? surface->soft_erp : step->erp;
    double rising = surface->mode & dContactMotionN ? surface->motionN : 0;
    double speed = erp * overlap / (patch->point_count * step->timestep) + rising;
    if (speed > step->max_pushout)
        speed = step->max_pushout;
    if (!(surface->mode & dContactBounce))
        return speed;
    double closing = rising - vec_dot(patch->velocity, patch->normal);
    bool bounces = surface->bounce_vel >= 0 && closing > surface->bounce_vel;
    return bounces ? fmax(speed, closing * surface->bounce + rising) : speed;
}

/* The normal row asks for u'.n = b - CFM N / p, and cannot pull. With (1),
 *
 *   N = max(0, (b - u*.n) / (w h + CFM / p)).
 *
 * That is the load of the step ahead, so an impact is resisted as it happens. */
static double predict_load(const Patch *patch) {
    const dSurfaceParameters *surface = &patch->points[0].contact.surface;
    double cfm = surface->mode & dContactSoftCFM ? surface->soft_cfm : patch->step->cfm;
    double mobility = patch->first.inverse_mass + patch->second.inverse_mass;
    double shortfall = parting_speed(patch) - vec_dot(patch->free.linear, patch->normal);
    if (shortfall <= 0)
        return 0;
    return shortfall / (mobility * patch->step->timestep + cfm / patch->point_count);
}

/* dWorldStep takes its bounds from the loads that there would be without friction, and does not
 * tell them. But a force that has let its contact give way was at its bound, and no force is
 * beyond it. */
static double likely_bound(const Patch *patch, double by_load, Vec3 last_force, Vec3 speed) {
    if (!patch->is_steered)
        return by_load;
    double last = vec_length(last_force);
    double noise = FORECAST_NOISE * forecast_load_speed(patch);
    return vec_square(speed) > noise * noise && last > 0 ? last : fmax(by_load, last);
}

double rs_forecast_torque_bound(const Patch *patch) {
    return likely_bound(patch, patch->brake.roll * patch->load,
                        patch_roll_part(patch, patch->last_torque),
                        vec_cross(patch->roll, patch->first.arm));
}

/* Coulomb's cone, |P| <= mu N h. Where the surface gives mu as a force, |P| <= mu p h. */
static Vec3 limit_friction(const Patch *patch, Vec3 impulse) {
    const dSurfaceParameters *surface = &patch->points[0].contact.surface;
    double by_load =
        surface->mu * (surface->mode & dContactApprox1_1 ? patch->load : patch->point_count);
    double limit = patch->step->timestep *
                   likely_bound(patch, by_load, vec_across(patch->last_force, patch->normal),
                                vec_across(patch->velocity, patch->normal));
    return vec_square(impulse) > limit * limit ? vec_scale(impulse, limit / vec_length(impulse))
                                               : impulse;
}

/* Sticking, s' = 0 in (2) with T = 0, takes P = -s* / K. Beyond the cone, the patch slides. */
static Vec3 friction_impulse(const Patch *patch) {
    double mobility = patch->first.slip_mobility + patch->second.slip_mobility;
    return limit_friction(patch, vec_scale(patch->slip, -1 / mobility));
}

void rs_forecast_update(Patch *patch) {
    if (!patch->is_solved)
        patch->load = predict_load(patch);
    patch->slip = vec_across(patch->free.linear, patch->normal);
    /* (3) with T = 0: sliding friction turns slip into roll. */
    Vec3 gained = vec_cross(patch->coupling, friction_impulse(patch));
    patch->free_roll = vec_add(patch->free.angular, patch_roll_part(patch, gained));
}

/* P + N h n */
Vec3 rs_forecast_impulse(const Patch *patch) {
    return vec_add_scaled(friction_impulse(patch), patch->normal,
                          patch->load * patch->step->timestep);
}

/* (2) with P = 0. */
Vec3 rs_forecast_slip(const Patch *patch, Vec3 torque) {
    return vec_add_scaled(patch->slip, vec_cross(torque, patch->coupling), patch->step->timestep);
}

/* Stopping the roll, o' = 0 in (3), takes
 *
 *   T = -(o* + c x P) / (j h).
 *
 * With that torque, (2) becomes s' = s0 + K0 P: the slip of a pair that turns as one, with
 *
 *   s0 = s* - o* x c / j
 *   K0 = K - |c|^2 / j = w + |r1 - r2|^2 j1 j2 / j    (the second form does not cancel).
 *
 * The friction rows ask for s' = -CFM P / (p h), so P = -s0 / (K0 + CFM / (p h)), within the cone.
 */
Vec3 rs_forecast_stopping_torque(const Patch *patch) {
    const dSurfaceParameters *surface = &patch->points[0].contact.surface;
    double timestep = patch->step->timestep, inertia = 1 / roll_mobility(patch);
    double cfm = surface->mode & dContactSlip1 ? surface->slip1 : patch->step->cfm;
    Vec3 roll = patch->free.angular;
    Vec3 lever = vec_scale(patch->coupling, inertia);
    Vec3 between = vec_sub(patch->first.arm, patch->second.arm);
    double mobility = patch->first.inverse_mass + patch->second.inverse_mass +
                      vec_square(between) * patch->first.inverse_inertia *
                          patch->second.inverse_inertia * inertia;
    Vec3 glide = vec_sub(patch->slip, vec_cross(roll, lever));
    Vec3 friction = limit_friction(
        patch, vec_scale(glide, -1 / (mobility + cfm / (timestep * patch->point_count))));
    Vec3 momentum =
        vec_add_scaled(patch_roll_part(patch, vec_cross(lever, friction)), roll, inertia);
    return vec_scale(momentum, -1 / timestep);
}

/* Projects twice: what is left of a vector along the normal is noise, which points anywhere. */
bool rs_direction_in_surface(const Patch *patch, Vec3 vector, Vec3 *direction) {
    double square = vec_square(vector);
    Vec3 inside = vec_across(vector, patch->normal);
    if (!(square > 1e-200 && vec_square(inside) > 0.25 * square))
        return false;
    *direction = vec_scale(inside, 1 / vec_length(inside));
    return true;
}

Vec3 rs_forecast_roll_axis(const Patch *patch) {
    if (patch->is_line)
        return vec_scale(patch->line, vec_dot(patch->free_roll, patch->line) < 0 ? -1 : 1);
    Vec3 axes[2];
    if (!rs_direction_in_surface(patch, patch->free_roll, &axes[0]))
        rs_contact_axes(&patch->points[0].contact, axes);
    return axes[0];
}

void rs_patch_note_turn(Patch *patch, Side *side, Vec3 change) {
    side->expected.angular = vec_add(side->expected.angular, change);
    side->added_torque = vec_add_scaled(side->added_torque, change,
                                        1 / (side->inverse_inertia * patch->step->timestep));
    rs_forecast_add(patch, side, (Motion){.angular = change});
    patch->slip = vec_across(patch->free.linear, patch->normal);
}

void rs_patch_twist(Patch *patch, Vec3 torque) {
    if (patch->step->has_lone_balls) { /* nothing else of the forecast is read again */
        patch->slip = rs_forecast_slip(patch, torque);
        dBodyAddTorque(patch->first.body, VEC3_XYZ(torque));
        return;
    }
    Side *sides[] = {&patch->first, &patch->second};
    for (int i = 0; i < 2 && sides[i]->inverse_mass > 0; i++) {
        Vec3 own = vec_scale(torque, patch_sign(patch, sides[i]));
        dBodyAddTorque(sides[i]->body, VEC3_XYZ(own));
        rs_patch_note_turn(patch, sides[i],
                           vec_scale(own, sides[i]->inverse_inertia * patch->step->timestep));
    }
}
