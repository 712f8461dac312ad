/* The contact law `pile`, for round grains under the iterative solver. It is that of the model
 * `clamped`: friction up to mu N, and a torque up to f N against the relative roll. The library
 * aims both by a forecast from each contact's past, which is exact for a lone ball. In a pile the
 * solver's own error is larger than what that gains, so here they are aimed by the velocities.
 *
 * More things let the solver do with fewer rows, fewer iterations and a longer step:
 * - Most contacts roll, and get their torque as it is. One that is coming apart gets no friction.
 * - A gap that would become an overlap within the step gets its contact already, which lets it
 *   close and no more (a "speculative contact").
 * - The slip and the roll that the solver has let through are taken back, as an overlap is.
 * - An overlap is undone faster than by ERP, while that is too slow to throw a grain. */
#include "world/engine/internal.h"

#include <float.h>

/* One contact in one step. */
typedef struct {
    Contact *contact;
    ContactRows *rows;
    dBodyID bodies[2];
    Vec3 slip, roll; /* both as speeds of the first one's rim */
    Vec3 axes[2];
    double overlap, noise;
    bool is_idle;   /* it had no load in the last step, and is coming apart */
    bool is_struck; /* in this step or the last, so that its last load is no guide to this one */
} Meeting;

/* Along the slip, or where that is only noise, along what is remembered of it. Without either, the
 * friction that is needed lies across the axis of the roll. */
static Vec3 first_axis(const Meeting *meeting) {
    Vec3 normal = meeting->contact->normal, shift = vec_across(meeting->contact->shift, normal);
    double noise = meeting->noise * meeting->noise, slip = vec_square(meeting->slip);
    if (slip < noise && vec_length(shift) > 1e-6 * meeting->overlap && meeting->overlap > 0)
        return vec_scale(shift, 1 / vec_length(shift));
    Vec3 guide = slip > fmin(noise, vec_square(meeting->roll)) ? meeting->slip : meeting->roll;
    if (vec_square(guide) > 1e-12 * noise)
        return vec_scale(guide, 1 / vec_length(guide));
    dVector3 first, second;
    dPlaneSpace((dVector3){VEC3_XYZ(normal)}, first, second);
    return VEC3_FROM(first);
}

/* Puts a corner of ODE's rectangle on the circle, against the roll. -1 leaves a row out. */
static void bound_roll(dSurfaceParameters *surface, double lever, Vec3 roll, Vec3 axis,
                       double noise) {
    double whole = vec_square(roll), along = pow(vec_dot(roll, axis), 2);
    double doubt = noise * noise + DBL_MIN;
    double first = lever * sqrt((along + RESTING_TORQUE * doubt) / (whole + doubt));
    double second =
        lever * sqrt((fmax(0, whole - along) + RESTING_TORQUE * doubt) / (whole + doubt));
    surface->rho = first > 0 ? first : -1;
    surface->rho2 = second > 0 ? second : -1;
}

static bool bounces(const Engine *engine, const State *state, const Material *material, double gap,
                    double closing) {
    return material->restitution > 0 && closing > impacts_falling_speed(engine) &&
           closing > 2 * engine->stiffness.squeeze * engine->substep &&
           !impacts_were_touching(state, -gap, closing);
}

static int find(const Engine *engine, const State *state, Pair pair, ContactPoint *found) {
    const ShapeState *a = &state->shapes[pair.first], *b = &state->shapes[pair.second];
    Vec3 apart = vec_sub(a->position, b->position);
    double distance = vec_length(apart), radius = engine->reaches[pair.second];
    double gap = distance - engine->reaches[pair.first] - radius;
    Vec3 normal = distance > 0 ? vec_scale(apart, 1 / distance) : VEC3_UP;
    double closing = vec_dot(vec_sub(b->velocity, a->velocity), normal);
    /* Within the skin the two keep a contact, lest it come and go as they tremble. */
    bool is_near = gap <= engine->skin || gap + engine->skin < closing * engine->dt;
    if (!is_near ||
        (gap > 0 &&
         bounces(engine, state, stage_material(engine->stage, pair.first, pair.second, false), gap,
                 closing)))
        return 0;
    *found = (ContactPoint){vec_add_scaled(b->position, normal, radius + gap / 2), normal, gap,
                            gap > 0 ? -(gap + engine->skin) / engine->dt : 0};
    return 1;
}

/* The least speed at which the two must part, once they overlap. */
static double parting_speed(const Engine *engine, const Contact *contact, double rebound) {
    double overlap = -contact->gap - engine->skin;
    double push = overlap > 0 ? stiffness_push(engine, contact->material->erp, overlap) : 0;
    return push > rebound ? push : rebound;
}

/* Of the first against the second, at their contact. */
typedef struct {
    Vec3 velocity, turning;
    double closing; /* of their outlines, which is not that of a belt's surface */
} RelativeMotion;

static RelativeMotion relative_motion(const Engine *engine, const State *state,
                                      const Contact *contact) {
    const ShapeState *own = &state->shapes[contact->shape];
    Vec3 normal = contact->normal, velocity, turning, approach;
    if (contact->is_with_obstacle) {
        const Pose *pose = &state->poses[contact->other];
        velocity = pose_velocity_at(pose, contact->point);
        turning = pose->angular_velocity;
        approach =
            pose_approach_at(&engine->stage->obstacles[contact->other], pose, contact->point);
    } else {
        const ShapeState *other = &state->shapes[contact->other];
        turning = other->angular_velocity;
        approach = other->velocity;
        velocity =
            vec_add_scaled(approach, vec_cross(turning, normal), engine->reaches[contact->other]);
    }
    Vec3 rim = vec_add_scaled(own->velocity, vec_cross(normal, own->angular_velocity),
                              engine->reaches[contact->shape]);
    return (RelativeMotion){vec_sub(rim, velocity), vec_sub(own->angular_velocity, turning),
                            vec_dot(vec_sub(approach, own->velocity), normal)};
}

/* Adds the last step's way to what the contact remembers, as a spring would that lets go beyond
 * `most`. Returns the velocity that takes that back. */
static Vec3 take_back(const Engine *engine, const State *state, Vec3 *way, Vec3 normal,
                      Vec3 velocity, double most) {
    Vec3 whole =
        vec_add_scaled(vec_across(*way, normal), velocity, state->moment - state->last_moment);
    *way = vec_square(whole) > most * most ? vec_scale(whole, most / vec_length(whole)) : whole;
    return vec_scale(*way, -SHIFT_TAKEN_BACK / engine->substep);
}

/* A roll that its torque cannot stop within the step gets all of that torque, which is then known
 * but for the load. That is taken from the step before. Returns whether the roll is such. */
static bool brake_roll(const Engine *engine, const Meeting *meeting, Vec3 roll, double lever) {
    const Contact *contact = meeting->contact;
    double load = vec_dot(contact->force, contact->normal) + meeting->rows->pull;
    double torque = load > 0 ? lever * load : 0;
    double agility = engine->agilities[contact->shape] +
                     (contact->is_with_obstacle ? 0 : engine->agilities[contact->other]);
    double stoppable = torque * agility * engine->dt * engine->reaches[contact->shape];
    if (vec_square(roll) <= stoppable * stoppable)
        return false;
    Vec3 brake = vec_scale(roll, -torque / (engine->mass_unit * vec_length(roll)));
    dBodyAddTorque(meeting->bodies[0], VEC3_XYZ(brake));
    if (!contact->is_with_obstacle)
        dBodyAddTorque(meeting->bodies[1], -brake.x, -brake.y, -brake.z);
    dAssignVector3(meeting->rows->of_roll.t1, VEC3_XYZ(brake));
    return true;
}

/* ODE's rolling rows can only aim at rest, so what they let through would never be taken back, and
 * a pile would creep. So a slower roll is held by a motor, which aims at the velocity `back`, and
 * whose bound comes from the load of the last steps. */
static void hold_roll(const Engine *engine, const Meeting *meeting, Vec3 back, double lever) {
    const Contact *contact = meeting->contact;
    dSurfaceParameters bounds;
    bound_roll(&bounds, lever * contact->load / engine->mass_unit,
               vec_add_scaled(meeting->roll, contact->turn, 1 / engine->substep), meeting->axes[0],
               meeting->noise);
    dJointID motor = dJointCreateAMotor(engine->world, engine->joints);
    dJointAttach(motor, meeting->bodies[0], meeting->bodies[1]);
    dJointSetAMotorNumAxes(motor, 2);
    for (int i = 0; i < 2; i++) {
        dJointSetAMotorAxis(motor, i, 0, VEC3_XYZ(meeting->axes[i]));
        dJointSetAMotorParam(motor, dParamVel + i * dParamGroup,
                             vec_dot(back, meeting->axes[i]) / engine->reaches[contact->shape]);
        dJointSetAMotorParam(motor, dParamFMax + i * dParamGroup, i ? bounds.rho2 : bounds.rho);
    }
    dJointSetFeedback(motor, &meeting->rows->of_roll);
}

static void resist_roll(const Engine *engine, const State *state, const Meeting *meeting,
                        dSurfaceParameters *surface) {
    Contact *contact = meeting->contact;
    double lever = contact_lever(engine, state, contact);
    double spin = contact->material->spin_coefficient;
    surface->mode |= meeting->is_struck || spin > 0 ? dContactRolling : 0;
    surface->rho = surface->rho2 = -1;
    surface->rhoN = spin > 0 ? spin : -1;
    if (lever == 0)
        return;
    if (meeting->is_struck) {
        bound_roll(surface, lever, meeting->roll, meeting->axes[0], meeting->noise);
    } else if (contact->load > 0) {
        Vec3 back = take_back(engine, state, &contact->turn, contact->normal, meeting->roll,
                              LONGEST_TURN * meeting->overlap);
        if (!brake_roll(engine, meeting, vec_sub(meeting->roll, back), lever))
            hold_roll(engine, meeting, back, lever);
    }
}

static void make_joints(const Engine *engine, const State *state, const Meeting *meeting,
                        double parting) {
    Contact *contact = meeting->contact;
    double friction = stiffness_unlocks(engine, state, contact) ? 0 : contact->material->friction;
    double grip = meeting->is_idle ? 0 : friction, cfm = contact_cfm(engine, contact);

    Vec3 back = take_back(engine, state, &contact->shift, contact->normal, meeting->slip,
                          LONGEST_SHIFT * friction * meeting->overlap);

    dContact point = {
        .geom = {.pos = {VEC3_XYZ(contact->point)}, .normal = {VEC3_XYZ(contact->normal)}},
        .fdir1 = {VEC3_XYZ(meeting->axes[0])},
        .surface = {.mode = dContactApprox1 | dContactAxisDep | dContactFDir1 | dContactSoftCFM |
                            dContactSlip1 | dContactSlip2 | dContactMotionN | dContactMotion1 |
                            dContactMotion2,
                    .mu = grip,
                    .mu2 = grip,
                    .soft_cfm = cfm,
                    .slip1 = cfm,
                    .slip2 = cfm,
                    .motionN = parting,
                    .motion1 = vec_dot(back, meeting->axes[0]),
                    .motion2 = vec_dot(back, meeting->axes[1])}};
    dZeroVector3(meeting->rows->of_roll.t1);
    if (engine->setup->model != RS_MODEL_NONE)
        resist_roll(engine, state, meeting, &point.surface);
    dJointID joint = dJointCreateContact(engine->world, engine->joints, &point);
    dJointAttach(joint, meeting->bodies[0], meeting->bodies[1]);
    dJointSetFeedback(joint, &meeting->rows->feedback);
}

static Meeting meeting_of(const Engine *engine, Contact *contact, ContactRows *rows,
                          const RelativeMotion *motion) {
    Meeting meeting = {contact,
                       rows,
                       {engine->bodies[body_of_shape(engine, contact->shape)],
                        contact->is_with_obstacle
                            ? engine->fixtures[contact->other].carrier
                            : engine->bodies[body_of_shape(engine, contact->other)]},
                       .slip = vec_across(motion->velocity, contact->normal),
                       .roll = vec_scale(vec_across(motion->turning, contact->normal),
                                         engine->reaches[contact->shape]),
                       .overlap = contact->gap < 0 ? -contact->gap : 0,
                       .noise = stiffness_pressing(engine) * engine->dt};
    meeting.axes[0] = first_axis(&meeting);
    meeting.axes[1] = vec_cross(contact->normal, meeting.axes[0]);
    return meeting;
}

static void apply_at(const Engine *engine, const State *state, Contact *contact,
                     ContactRows *rows) {
    RelativeMotion motion = relative_motion(engine, state, contact);
    Meeting meeting = meeting_of(engine, contact, rows, &motion);
    double rebound = bounces(engine, state, contact->material, contact->gap, motion.closing)
                         ? contact->material->restitution * motion.closing
                         : 0;
    double parting = rows->lift + (contact->gap > 0 ? 0 : parting_speed(engine, contact, rebound));
    meeting.is_idle = vec_square(contact->force) == 0 && rows->pull == 0 &&
                      motion.closing + parting < -IDLE_OPENING * meeting.noise;
    bool is_impact = rebound > 0 || contact->load <= 0;
    meeting.is_struck = !meeting.is_idle && (is_impact || contact->had_impact);
    contact->had_impact = is_impact;
    make_joints(engine, state, &meeting, parting);
}

static void apply(Engine *engine, State *state, Contact *contacts, ContactRows *rows, int count) {
    for (int i = 0; i < count; i++)
        apply_at(engine, state, &contacts[i], &rows[i]);
}

static void read_force(const Engine *engine, const State *state, Contact *contact,
                       const ContactRows *rows) {
    Vec3 arm =
        vec_sub(contact->point, state->bodies[body_of_shape(engine, contact->shape)].position);
    Vec3 moment = vec_add(VEC3_FROM(rows->feedback.t1), VEC3_FROM(rows->of_roll.t1));
    contact->force = VEC3_FROM(rows->feedback.f1);
    contact->torque = vec_sub(moment, vec_cross(arm, contact->force));
    double load = vec_dot(contact->force, contact->normal) * engine->mass_unit;
    contact->load += (load - contact->load) * (contact->load > 0 ? LOAD_RENEWAL : 1);
}

const ContactLaw LAW_PILE = {find, apply, read_force};
