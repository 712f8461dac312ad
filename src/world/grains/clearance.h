/* Whether a grain can be put at a place, as far as the obstacles go. */
#pragma once

#include "world/scene/stage.h"

/* A grain as it is turned: its spheres, from its centre of mass. A ball is one. */
typedef struct {
    int count;
    Sphere *spheres;
    Rotation turn; /* of a clump */
} Posture;

/* As the grain starts. */
Posture posture_of(const Body *grain, Arena *arena);

void posture_turn(Posture *posture, const Solid *solid, Rotation turn);

/* Evenly over all orientations. A ball draws no number, and stays as it is. */
void posture_turn_at_random(Posture *posture, const Solid *solid, unsigned short seed[3]);

/* Lets the grain start so. */
void posture_give(const Posture *posture, Body *grain, Arena *arena);

/* How far to lift a ball that has this point in it, before it is tried again; 0 if it is clear. */
double clearance_rise_from(ClosestPoint point, double radius);

/* How far to lift a ball that is in any obstacle, in these poses; 0 if it is clear. */
double clearance_rise(const Stage *stage, const Pose *poses, Vec3 place, double radius);

/* Whether a thin wall stands between the place and `centre`. */
bool clearance_is_walled_off(const Stage *stage, const Pose *poses, Vec3 place, Vec3 centre,
                             double radius);
