/* A patch is the points at which two geoms touch with one normal. Models act once per patch,
 * never per point, so that a cylinder's two points do not double its torque. */
#pragma once

#include "history.h"

/* The world's settings for the step ahead. */
typedef struct {
    dWorldID world;
    double timestep, erp, cfm, surface_layer, max_pushout;
    Vec3 gravity;
    bool has_lone_balls; /* the promise of rs_promise_lone_balls() */
} Step;

typedef struct {
    dBodyID body;                         /* NULL for a static geom */
    double inverse_mass, inverse_inertia; /* 0 for a static or kinematic one */
    Vec3 arm;                             /* from the centre of mass to the patch */
    Vec3 velocity, angular_velocity;
} Side;

typedef struct {
    const Step *step;
    dJointGroupID group;
    ContactRecord *record;
    dContact *points;
    int point_count;

    Side first, second;
    Vec3 normal; /* into the first */
    bool is_line;
    Vec3 line; /* a body that touches along a line can roll only about it */

    bool is_pushed; /* by more than gravity and the forces that the caller has added */
    double load;    /* the normal force in the step ahead */
    double spin;    /* relative angular velocity about the normal */
    Vec3 roll;      /* the rest of the relative angular velocity */
    Vec3 free_roll; /* the roll after the step ahead, were it not resisted */
    Vec3 slip;      /* at the end of the step ahead, were there no sliding friction */
} Patch;

/* Fills in everything below `point_count`. */
void rs_patch_measure(Patch *patch);

/* The part of an angular velocity or angle that counts as roll. */
static inline Vec3 patch_roll_part(const Patch *patch, Vec3 angular_velocity) {
    return patch->is_line ? vec_scale(patch->line, vec_dot(angular_velocity, patch->line))
                          : vec_across(angular_velocity, patch->normal);
}

/* The unit axis that the roll is about to have; at rest on the level, any that it could have. */
Vec3 rs_patch_roll_axis(const Patch *patch);

/* A tangential impulse, cut down to what sliding friction can give in one step. */
Vec3 rs_patch_limit_friction(const Patch *patch, Vec3 impulse);

/* Applies `torque` to the first body and its opposite to the second, and updates `slip`. */
void rs_patch_twist(Patch *patch, Vec3 torque);

/* Lays the first friction direction along a unit vector in the surface. */
void rs_patch_set_friction_direction(Patch *patch, Vec3 direction);

/* ODE bounds friction per axis, which is 41 % too much on a diagonal unless an axis follows
 * the slip. Leaves a direction that is already set. */
void rs_patch_oppose_slip(Patch *patch);

/* Creates the contact joints, and notes what the next step needs to know. */
void rs_patch_attach(const Patch *patch);

/* Turns on ODE's own rolling friction, with a lever arm for each axis; 0 leaves an axis free. */
void rs_surface_set_rolling(dSurfaceParameters *surface, double first, double second, double spin);
