/* The contact law `pile`, for round grains under the iterative solver. It is that of the model
 * `clamped`: friction up to mu N, and a torque up to f N against the relative roll. The library
 * aims both by a forecast from each contact's past, which is exact for a lone ball. In a pile the
 * solver's own error is larger than what that gains, so here they are aimed by the velocities
 * alone.
 *
 * Three more things let the solver do with fewer iterations and a longer step:
 * - A gap that would become an overlap within the step gets its contact already, which lets it
 *   close and no more (a "speculative contact").
 * - The slip that the last step has left is taken back, as ERP takes back an overlap.
 * - An overlap is undone at twice the rate of ERP, while that is too slow to throw a grain. */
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
    double push = overlap > 0 ? material->erp * overlap / engine->substep : 0;
    push += fmin(push, MOST_EXTRA_PUSH * engine->setup->gravity * engine->dt);
    return bounces(engine, state, material, contact->gap, closing)
               ? fmax(push, material->restitution * closing)
               : push;
}

static void apply(Engine *engine, State *state, Contact *contact, ContactRows *rows, int count) {
    (void)count; /* two balls touch at one point */
    const ShapeState *a = &state->shapes[contact->shape], *b = &state->shapes[contact->other];
    double radius = engine->reaches[contact->shape];
    Vec3 normal = contact->normal, velocity = vec_sub(a->velocity, b->velocity);
    Vec3 rims = vec_add_scaled(vec_scale(a->angular_velocity, radius), b->angular_velocity,
                               engine->reaches[contact->other]);
    Vec3 slip = vec_across(vec_add(velocity, vec_cross(normal, rims)), normal);
    Vec3 roll =
        vec_scale(vec_across(vec_sub(a->angular_velocity, b->angular_velocity), normal), radius);
    double noise = engine->setup->gravity * engine->dt, slipping = vec_length(slip);
    Vec3 axis = first_axis(normal, slip, roll, noise);
    Vec3 back = vec_scale(slip, -SLIP_TAKEN_BACK * (slipping > noise ? noise / slipping : 1));

    const Material *material = contact->material;
    double cfm = contact_cfm(engine, contact);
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
                                  .motionN = contact->gap > 0
                                                 ? rows->lift
                                                 : parting_speed(engine, state, contact,
                                                                 -vec_dot(velocity, normal)),
                                  .motion1 = vec_dot(back, axis),
                                  .motion2 = vec_dot(back, vec_cross(normal, axis))}};
    if (engine->setup->model != RS_MODEL_NONE) {
        point.surface.mode |= dContactRolling;
        point.surface.rhoN = material->spin_coefficient > 0 ? material->spin_coefficient : -1;
        bound_roll(&point.surface, material_lever(material, contact_radius(engine, contact)), roll,
                   axis, noise);
    }
    dJointID joint = dJointCreateContact(engine->world, engine->joints, &point);
    dJointAttach(joint, engine->bodies[body_of_shape(engine, contact->shape)],
                 engine->bodies[body_of_shape(engine, contact->other)]);
    dJointSetFeedback(joint, &rows->feedback);
}

static void read_force(const Engine *engine, const State *state, Contact *contact,
                       const ContactRows *rows) {
    Vec3 arm =
        vec_sub(contact->point, state->bodies[body_of_shape(engine, contact->shape)].position);
    contact->force = VEC3_FROM(rows->feedback.f1);
    contact->torque = vec_sub(VEC3_FROM(rows->feedback.t1), vec_cross(arm, contact->force));
}

const ContactLaw LAW_PILE = {find, apply, read_force};
