/* The contact law `pile`, for round grains under the iterative solver. It is that of the model
 * `clamped`: friction up to mu N, and a torque up to f N against the relative roll. The library
 * aims both by a forecast from each contact's past, which is exact for a lone ball. In a pile the
 * solver's own error is larger than what that gains, so here they are aimed by the velocities
 * alone.
 *
 * Three more things let the solver do with fewer iterations and a longer step:
 * - A gap that would become an overlap within the step gets its contact already, which lets it
 *   close and no more (a "speculative contact").
 * - The slip that the solver has let through is taken back, as ERP takes back an overlap.
 * - An overlap is undone faster than by ERP, while that is too slow to throw a grain. */
#include "world/engine/internal.h"

#include <float.h>

/* Along the slip. Without any, the friction that is needed lies across the axis of the roll. */
static Vec3 first_axis(Vec3 normal, Vec3 slip, Vec3 roll, double noise) {
    Vec3 guide = vec_square(slip) > fmin(noise * noise, vec_square(roll)) ? slip : roll;
    if (vec_square(guide) > 1e-12 * noise * noise)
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
           !impacts_were_touching(state, -gap, closing);
}

static int find(const Engine *engine, const State *state, Pair pair, ContactPoint *found) {
    const ShapeState *a = &state->shapes[pair.first], *b = &state->shapes[pair.second];
    Vec3 apart = vec_sub(a->position, b->position);
    double distance = vec_length(apart), radius = engine->reaches[pair.second];
    double gap = distance - engine->reaches[pair.first] - radius;
    Vec3 normal = distance > 0 ? vec_scale(apart, 1 / distance) : VEC3_UP;
    double closing = vec_dot(vec_sub(b->velocity, a->velocity), normal);
    if (gap > 0 &&
        (gap + engine->skin >= closing * engine->dt ||
         bounces(engine, state, stage_material(engine->stage, pair.second, false), gap, closing)))
        return 0;
    *found = (ContactPoint){vec_add_scaled(b->position, normal, radius + gap / 2), normal, gap,
                            gap > 0 ? -(gap + engine->skin) / engine->dt : 0};
    return 1;
}

/* The least speed at which the two must part, once they overlap. */
static double parting_speed(const Engine *engine, const State *state, const Contact *contact,
                            double closing) {
    const Material *material = contact->material;
    double overlap = -contact->gap - engine->skin;
    double push = overlap > 0 ? stiffness_push(engine, material->erp, overlap) : 0;
    return bounces(engine, state, material, contact->gap, closing)
               ? fmax(push, material->restitution * closing)
               : push;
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

/* The velocity along the surface that friction aims at. The contact remembers its slip as a spring
 * would, whose stiffness is that of its overlap, and lets go of what friction could not hold. */
static Vec3 take_back(const Engine *engine, const State *state, Contact *contact, Vec3 slip) {
    Vec3 shift = vec_add_scaled(vec_across(contact->shift, contact->normal), slip,
                                state->moment - state->last_moment);
    double most = contact->gap < 0 ? -contact->gap * contact->material->friction : 0;
    contact->shift =
        vec_square(shift) > most * most ? vec_scale(shift, most / vec_length(shift)) : shift;
    double noise = engine->setup->gravity * engine->dt;
    double share = vec_square(slip) > noise * noise ? noise / vec_length(slip) : 1;
    return vec_add_scaled(vec_scale(slip, -SLIP_TAKEN_BACK * share), contact->shift,
                          -SHIFT_TAKEN_BACK / engine->substep);
}

static void apply(Engine *engine, State *state, Contact *contact, ContactRows *rows, int count) {
    const Material *material = contact->material;
    double cfm = contact_cfm(engine, contact), noise = engine->setup->gravity * engine->dt;
    for (const Contact *end = contact + count; contact < end; contact++, rows++) {
        Vec3 normal = contact->normal;
        RelativeMotion motion = relative_motion(engine, state, contact);
        Vec3 slip = vec_across(motion.velocity, normal);
        Vec3 roll = vec_scale(vec_across(motion.turning, normal), engine->reaches[contact->shape]);
        Vec3 axis = first_axis(normal, slip, roll, noise);
        Vec3 back = take_back(engine, state, contact, slip);
        double parting =
            rows->lift +
            (contact->gap > 0 ? 0 : parting_speed(engine, state, contact, motion.closing));
        dContact point = {.geom = {.pos = {VEC3_XYZ(contact->point)}, .normal = {VEC3_XYZ(normal)}},
                          .fdir1 = {VEC3_XYZ(axis)},
                          .surface = {.mode = dContactApprox1 | dContactAxisDep | dContactFDir1 |
                                              dContactSoftCFM | dContactSlip1 | dContactSlip2 |
                                              dContactMotionN | dContactMotion1 | dContactMotion2,
                                      .mu = material->friction,
                                      .mu2 = material->friction,
                                      .soft_cfm = cfm,
                                      .slip1 = cfm,
                                      .slip2 = cfm,
                                      .motionN = parting,
                                      .motion1 = vec_dot(back, axis),
                                      .motion2 = vec_dot(back, vec_cross(normal, axis))}};
        if (engine->setup->model != RS_MODEL_NONE) {
            point.surface.mode |= dContactRolling;
            point.surface.rhoN = material->spin_coefficient > 0 ? material->spin_coefficient : -1;
            bound_roll(&point.surface, contact_lever(engine, state, contact), roll, axis, noise);
        }
        dJointID joint = dJointCreateContact(engine->world, engine->joints, &point);
        dJointAttach(joint, engine->bodies[body_of_shape(engine, contact->shape)],
                     contact->is_with_obstacle
                         ? engine->fixtures[contact->other].carrier
                         : engine->bodies[body_of_shape(engine, contact->other)]);
        dJointSetFeedback(joint, &rows->feedback);
    }
}

static void read_force(const Engine *engine, const State *state, Contact *contact,
                       const ContactRows *rows) {
    Vec3 arm =
        vec_sub(contact->point, state->bodies[body_of_shape(engine, contact->shape)].position);
    contact->force = VEC3_FROM(rows->feedback.f1);
    contact->torque = vec_sub(VEC3_FROM(rows->feedback.t1), vec_cross(arm, contact->force));
}

const ContactLaw LAW_PILE = {find, apply, read_force};
