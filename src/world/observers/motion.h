/* What a body is doing at one moment. */
#pragma once

#include "world/scene/theory.h"
#include "world/state.h"

/* Below these a body counts as still. They allow for CFM, which lets a loaded contact give way at
 * a steady speed that is neither slip nor motion. */
typedef struct {
    double speed, angular_speed;
    double creep_speed; /* of the centre, where the roll gives way too */
} StillSpeeds;

StillSpeeds motion_still_speeds(const Setup *setup, const Stage *stage, bool is_iterative);

/* A body that only spins on the spot has stopped, unless a brake is still at work on that. */
bool motion_has_stopped(const Setup *setup, const Stage *stage, int number, const BodyState *body,
                        StillSpeeds still);

/* A body spins on the spot if its centre has less than this share of the speed of its rim. */
#define ON_THE_SPOT 1e-3

/* The same for a clump that turns, unbraked, about its only point of contact. Rolling resistance
 * can hold its centre of mass beside that point, so the centre need not be still. */
bool motion_pivots(const Setup *setup, const Stage *stage, const State *state, int number);

/* Whether the model or a `spin_coefficient` of what it touches works against its spin. */
bool motion_brakes_spin(const Setup *setup, const Stage *stage, int number, const BodyState *body);

double motion_kinetic_energy(const Stage *stage, const State *state, int body);
double motion_launch_energy(const Body *body);

/* Whether the stage is one ball that never touches more than one point, which is fixed. */
bool motion_has_one_contact(const Stage *stage);

/* On a surface, neither sliding nor bouncing. Rest counts too. Curved ground does not, since no
 * closed form holds there. */
static inline bool motion_is_pure(const BodyState *body, StillSpeeds still) {
    return body->footing.surface_count > 0 && body->footing.bend == 0 &&
           body->footing.slip_squared <=
               1e-14 * vec_square(body->velocity) + still.speed * still.speed;
}

/* The track under a body that touches one surface or two. */
Track motion_track(const Setup *setup, const Stage *stage, int body, const BodyState *state);

/* Straight from `from`, in x and y. */
static inline double level_distance(Vec3 position, Vec3 from) {
    return hypot(position.x - from.x, position.y - from.y);
}
