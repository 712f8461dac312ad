/* An ordinary ODE program around the public header, for the library's tests. */
#pragma once

#include "rolling/rollsweep.h"
#include "rolling/vec3.h"

#include <stdbool.h>
#include <stdint.h>

enum { RIG_MOST_GEOMS = 64 };

#define RIG_GRAVITY 9.81

typedef struct {
    dWorldID world;
    dJointGroupID contacts;
    RsRolling *rolling;
    RsResistance resistance;
    dSurfaceParameters surface;
    double timestep;
    dVector3 friction_direction;
    bool swaps_geoms;
    bool is_smooth_between_bodies; /* with neither friction nor resistance */
    bool is_plain;                 /* without the library */
    bool skips_joined; /* the usual guard against colliding two bodies that a joint connects */
    int iterations;    /* of dWorldQuickStep; 0 for dWorldStep */
    dMatrix3 turn;     /* of the whole world; every vector given to or by the rig is unturned */
    int geom_count;
    dGeomID geoms[RIG_MOST_GEOMS];
} Rig;

/* Turned by `angle` radians about `axis`. */
Rig rig_create(RsModel model, Vec3 axis, double angle);
void rig_destroy(Rig *rig);

void rig_add_plane(Rig *rig, Vec3 normal, double offset);
dBodyID rig_add_ball(Rig *rig, double radius, double mass, Vec3 position, Vec3 velocity,
                     Vec3 rotation);

/* Without a body if `mass` is NULL. */
dBodyID rig_add_geom(Rig *rig, dGeomID geom, const dMass *mass, Vec3 position);

/* A level, kinematic slab whose top is at z = 0. */
dBodyID rig_add_tray(Rig *rig);

/* How often ODE's solver has given up since the rig was created. */
int rig_solver_failures(void);

void rig_collide(Rig *rig);
void rig_advance(Rig *rig);
void rig_run(Rig *rig, int steps);

Vec3 rig_unturned(const Rig *rig, const dReal *vector);

double speed_of(dBodyID body);
double uniform(unsigned short seed[3], double low, double high);
Vec3 random_vector(unsigned short seed[3], double size);

/* Kinetic, of balls, plus potential. */
double rig_energy(const Rig *rig);
