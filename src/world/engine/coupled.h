/* The impulses of a few contacts whose normal forces, friction and rolling resistance all act on
 * each other, by projected Gauss-Seidel within Coulomb's round cones. */
#pragma once

#include "world/geometry/space.h"

/* A body or an obstacle. What cannot be moved has no mobilities. */
typedef struct {
    Vec3 velocity, turning;
    Rotation mobility, turning_mobility; /* the inverses of its mass and inertia, by columns */
} Mover;

/* On the first of two, about their point of contact. */
typedef struct {
    double push, twist; /* along the normal, and about it */
    Vec3 friction, roll;
} Impulse;

typedef struct {
    Mover *movers[2];
    Vec3 arms[2], normal; /* into the first */
    double friction, roll_lever, spin_lever;
    Vec3 target; /* the velocity of the first against the second, if they stay together */
    double least_push;
    Impulse impulse;                                   /* that the movers have had */
    double push_mass, slip_mass, roll_mass, spin_mass; /* of coupled_solve() */
} Link;

/* Of the first against the second, at their point of contact. */
Vec3 link_velocity(const Link *link);

/* Gives the movers the difference from the impulse that they have had. */
void link_set_impulse(Link *link, Impulse impulse);

/* Goes on from the impulses that the links have. */
void coupled_solve(Link *links, int count);

static inline Impulse impulse_add_scaled(Impulse a, Impulse b, double factor) {
    return (Impulse){a.push + factor * b.push, a.twist + factor * b.twist,
                     vec_add_scaled(a.friction, b.friction, factor),
                     vec_add_scaled(a.roll, b.roll, factor)};
}

static inline Vec3 impulse_linear(Impulse impulse, Vec3 normal) {
    return vec_add_scaled(impulse.friction, normal, impulse.push);
}

static inline Vec3 impulse_angular(Impulse impulse, Vec3 normal) {
    return vec_add_scaled(impulse.roll, normal, impulse.twist);
}

static inline Vec3 link_turning(const Link *link) {
    return vec_sub(link->movers[0]->turning, link->movers[1]->turning);
}
