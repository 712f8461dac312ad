/* A body of a custom scene: how its mass is spread, which way it faces, and where it is seated. */
#pragma once

#include "world/scene/stage.h"

/* From the centre of mass to the farthest point along a unit vector, as the body starts. */
double body_extent(const Body *body, Vec3 along);

/* Why a ball or a clump cannot have its centre of mass so far from its centre, with these moments
 * of inertia about that point; or NULL. Both are in the axes that it was given in, and `k` is NULL
 * to keep the moments that it has. */
const char *mass_fault(const Solid *solid, Vec3 offset, const Vec3 *k);

/* Gives it those, and leaves its shape where it is. A ball becomes a clump of one. */
void body_spread_mass(Body *body, Vec3 offset, const Vec3 *k, Arena *arena);

/* One of all rotations, each as likely, for the body with this number. */
Rotation rotation_by_seed(double seed, int body);

/* About its centre of mass, from how it lies. */
void body_turn(Body *body, Rotation by, Arena *arena);

/* Where a ball would rest at the x and y of `position`; at -INFINITY if nothing is there. */
Seat stage_highest_seat(const Stage *stage, Vec3 position, double radius);

/* Where it first touches the obstacles, if it is lowered as it lies. */
Seat body_seat(const Body *body, const Stage *stage);

/* Adds the speed along `up` with which a clump that turns stays on the surface under it. */
void body_follow_surface(Body *body, Vec3 up);
