/* The free turning of a body whose inertia is not round. ODE's gyroscopic torque is of first order,
 * and drains energy and angular momentum. So ODE's step only gives such a body its impulses, and it
 * is then turned here.
 *
 * With the middle moment I2, the energy is L^2 / (2 I2) and a term for each of the other two axes.
 * Each of the three alone is a steady turn (McLachlan, Phys. Rev. Lett. 71, 3043). Taking them in
 * turn keeps the angular momentum exactly, and the energy without drift. It is exact for a body
 * with two equal moments. */
#include "world/engine/internal.h"

typedef struct {
    dQuaternion orientation;
    dVector3 momentum; /* in its own axes, over m r^2 */
} Rotor;

static void turn_by(Rotor *rotor, const dQuaternion turn) {
    dQuaternion before;
    dCopyVector4(before, rotor->orientation);
    dQMultiply0(rotor->orientation, before, turn);
}

static void turn_about_own_axis(Rotor *rotor, int axis, double time_over_moment) {
    if (time_over_moment == 0)
        return;
    double half = time_over_moment * rotor->momentum[axis] / 2;
    dQuaternion turn = {cos(half)};
    turn[1 + axis] = sin(half);
    turn_by(rotor, turn);
    double sine = 2 * turn[0] * turn[1 + axis], cosine = 1 - 2 * turn[1 + axis] * turn[1 + axis];
    dReal *u = &rotor->momentum[(axis + 1) % 3], *v = &rotor->momentum[(axis + 2) % 3];
    double turned = cosine * *u + sine * *v;
    *v = cosine * *v - sine * *u;
    *u = turned;
}

static void turn_freely(Rotor *rotor, const double k[3], double time) {
    int middle = (k[0] - k[1]) * (k[0] - k[2]) <= 0   ? 0
                 : (k[1] - k[0]) * (k[1] - k[2]) <= 0 ? 1
                                                      : 2;
    int a = (middle + 1) % 3, b = (middle + 2) % 3;
    double size = dCalcVectorLength3(rotor->momentum);
    double of_a = time * (1 / k[a] - 1 / k[middle]), of_b = time * (1 / k[b] - 1 / k[middle]);
    double wobble = size * sqrt(fabs(of_a * of_b));
    int parts = wobble > WIDEST_WOBBLE ? (int)fmin(ceil(wobble / WIDEST_WOBBLE), MOST_WOBBLES) : 1;
    for (int i = 0; i < parts; i++) {
        turn_about_own_axis(rotor, a, of_a / (2 * parts));
        turn_about_own_axis(rotor, b, of_b / parts);
        turn_about_own_axis(rotor, a, of_a / (2 * parts));
    }
    dQuaternion about_momentum;
    dQFromAxisAndAngle(about_momentum, VEC3_XYZ(VEC3_FROM(rotor->momentum)),
                       size * time / k[middle]);
    turn_by(rotor, about_momentum);
}

/* From this orientation, with the angular velocity that the body has. */
static void turn_from(const Engine *engine, int number, const dReal *orientation, double time) {
    dBodyID body = engine->bodies[number];
    const double k[] = {VEC3_XYZ(engine->stage->bodies[number].solid.k)};
    Rotor rotor;
    dMatrix3 axes;
    dCopyVector4(rotor.orientation, orientation);
    dRfromQ(axes, orientation);
    dMultiply1_331(rotor.momentum, axes, dBodyGetAngularVel(body));
    for (int i = 0; i < 3; i++)
        rotor.momentum[i] *= k[i];
    turn_freely(&rotor, k, time);
    dBodySetQuaternion(body, rotor.orientation);
    dVector3 turning;
    dBodyVectorToWorld(body, rotor.momentum[0] / k[0], rotor.momentum[1] / k[1],
                       rotor.momentum[2] / k[2], turning);
    dBodySetAngularVel(body, VEC3_XYZ(VEC3_FROM(turning)));
}

void tumbling_load(Engine *engine) {
    const Stage *stage = engine->stage;
    engine->unturned = NULL;
    for (int i = 0; i < stage->body_count && !engine->unturned; i++)
        if (tumbles(engine, i))
            engine->unturned = ARENA_NEW(stage->arena, dQuaternion, (size_t)stage->body_count);
}

void tumbling_turn(const Engine *engine, int body, double time) {
    turn_from(engine, body, dBodyGetQuaternion(engine->bodies[body]), time);
}

void tumbling_remember(const Engine *engine, const State *state) {
    FOR_EACH(i, state->present_bodies)
        dCopyVector4(engine->unturned[i], dBodyGetQuaternion(engine->bodies[i]));
}

void tumbling_finish(const Engine *engine, const State *state, double time) {
    FOR_EACH(i, state->present_bodies)
        if (tumbles(engine, i) && dBodyIsEnabled(engine->bodies[i]))
            turn_from(engine, i, engine->unturned[i], time);
}

static Vec3 times_moments(const Engine *engine, int number, Vec3 vector, bool is_inverse) {
    const Body *own = &engine->stage->bodies[number];
    Vec3 moments = vec_scale(own->solid.k, own->mass * own->solid.radius * own->solid.radius);
    if (is_inverse)
        moments = (Vec3){1 / moments.x, 1 / moments.y, 1 / moments.z};
    dVector3 local, turned;
    dBodyVectorFromWorld(engine->bodies[number], VEC3_XYZ(vector), local);
    dBodyVectorToWorld(engine->bodies[number], local[0] * moments.x, local[1] * moments.y,
                       local[2] * moments.z, turned);
    return VEC3_FROM(turned);
}

Vec3 tumbling_response(const Engine *engine, int body, Vec3 angular_impulse) {
    return times_moments(engine, body, angular_impulse, true);
}

Vec3 tumbling_acceleration(const Engine *engine, int body) {
    Vec3 turning = VEC3_FROM(dBodyGetAngularVel(engine->bodies[body]));
    return tumbling_response(engine, body,
                             vec_cross(times_moments(engine, body, turning, false), turning));
}
