#include "world/engine/coupled.h"

#include "world/engine/constants.h"

Vec3 link_velocity(const Link *link) {
    const Mover *first = link->movers[0], *second = link->movers[1];
    return vec_sub(vec_add(first->velocity, vec_cross(first->turning, link->arms[0])),
                   vec_add(second->velocity, vec_cross(second->turning, link->arms[1])));
}

static void kick(const Link *link, Vec3 linear, Vec3 angular) {
    for (int side = 0; side < 2; side++) {
        Mover *own = link->movers[side];
        Vec3 moment = vec_add(angular, vec_cross(link->arms[side], linear));
        own->velocity = vec_add_scaled(own->velocity, rotate(&own->mobility, linear), 1 - 2 * side);
        own->turning =
            vec_add_scaled(own->turning, rotate(&own->turning_mobility, moment), 1 - 2 * side);
    }
}

void link_set_impulse(Link *link, Impulse impulse) {
    Impulse change = impulse_add_scaled(impulse, link->impulse, -1);
    kick(link, impulse_linear(change, link->normal), impulse_angular(change, link->normal));
    link->impulse = impulse;
}

/* The speed along `a` that a unit impulse along `b` gives; or the same for turning. */
static double response(const Link *link, bool is_angular, Vec3 a, Vec3 b) {
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        const Mover *own = link->movers[side];
        Vec3 arm = link->arms[side];
        sum += is_angular ? vec_dot(a, rotate(&own->turning_mobility, b))
                          : vec_dot(a, rotate(&own->mobility, b)) +
                                vec_dot(vec_cross(arm, a),
                                        rotate(&own->turning_mobility, vec_cross(arm, b)));
    }
    return sum;
}

/* One for all directions in the surface, so that what slides is resisted straight against its way.
 */
static double least_mass_in_surface(const Link *link, bool is_angular) {
    Vec3 other = fabs(link->normal.x) < 0.5 ? NO_ROTATION.x : NO_ROTATION.y;
    Vec3 u = vec_unit_or(vec_across(other, link->normal), other), v = vec_cross(link->normal, u);
    double uu = response(link, is_angular, u, u), vv = response(link, is_angular, v, v);
    return 1 / ((uu + vv) / 2 + hypot((uu - vv) / 2, response(link, is_angular, u, v)));
}

static Vec3 no_longer_than(Vec3 vector, double limit) {
    double square = vec_square(vector);
    return square > limit * limit ? vec_scale(vector, limit / sqrt(square)) : vector;
}

static void relax(Link *link) {
    Vec3 normal = link->normal;
    Impulse next = link->impulse;
    next.push -= link->push_mass * vec_dot(vec_sub(link_velocity(link), link->target), normal);
    next.push = next.push > link->least_push ? next.push : link->least_push;
    link_set_impulse(link, next);

    Vec3 slip = vec_across(vec_sub(link_velocity(link), link->target), normal);
    next.friction = no_longer_than(vec_add_scaled(next.friction, slip, -link->slip_mass),
                                   link->friction * next.push);
    link_set_impulse(link, next);
    if (link->roll_lever == 0 && link->spin_lever == 0)
        return;

    Vec3 turning = link_turning(link);
    double most_twist = link->spin_lever * next.push;
    next.roll =
        no_longer_than(vec_add_scaled(next.roll, vec_across(turning, normal), -link->roll_mass),
                       link->roll_lever * next.push);
    next.twist =
        clamped(next.twist - link->spin_mass * vec_dot(turning, normal), -most_twist, most_twist);
    link_set_impulse(link, next);
}

/* Twice the kinetic energy that it would give by itself, roughly. */
static double size_of(const Link *link, Impulse impulse) {
    return impulse.push * impulse.push / link->push_mass +
           vec_square(impulse.friction) / link->slip_mass +
           vec_square(impulse.roll) / link->roll_mass +
           impulse.twist * impulse.twist / link->spin_mass;
}

void coupled_solve(Link *links, int count) {
    for (Link *link = links; link < links + count; link++) {
        link->push_mass = 1 / response(link, false, link->normal, link->normal);
        link->spin_mass = 1 / response(link, true, link->normal, link->normal);
        link->slip_mass = least_mass_in_surface(link, false);
        link->roll_mass = least_mass_in_surface(link, true);
    }
    for (int sweep = 0; sweep < MOST_COUPLED_SWEEPS; sweep++) {
        double change = 0, whole = 0;
        for (Link *link = links; link < links + count; link++) {
            Impulse before = link->impulse;
            relax(link);
            change += size_of(link, impulse_add_scaled(link->impulse, before, -1));
            whole += size_of(link, link->impulse);
        }
        if (change <= COUPLED_TOLERANCE * COUPLED_TOLERANCE * whole)
            return;
    }
}
