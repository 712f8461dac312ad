/* A patch is the points at which two geoms touch with one normal. Models act once per patch,
 * never per point, so that a cylinder's two points do not double its torque. */
#pragma once

#include "history.h"
#include "rollsweep.h"
#include "vec3.h"

enum { PATCH_MAX_POINTS = 8 };

/* The world's settings for the step ahead. */
typedef struct {
    dWorldID world;
    double timestep, erp, cfm, surface_layer, max_pushout;
    Vec3 gravity;
    double gravity_size;
    bool has_lone_balls; /* the promise of rs_promise_lone_balls() */
    unsigned tie_breaks; /* drawn so far; the same in each step would make ties of its own */
} Step;

/* A velocity and an angular velocity, or a change in them. */
typedef struct {
    Vec3 linear, angular;
} Motion;

/* A geom and its body, as ODE has them now. */
typedef struct {
    dGeomID geom;
    dBodyID body;
    bool is_dynamic; /* neither static nor kinematic */
} Collider;

typedef struct {
    dBodyID body;                         /* NULL for a static geom */
    double inverse_mass, inverse_inertia; /* 0 for a static or kinematic one */
    double slip_mobility;                 /* the slip that a unit impulse gives it */
    Vec3 position;
    Vec3 arm; /* from the centre of mass to the patch */
    Motion motion;
    Motion expected;   /* after the step, from gravity and the forces added so far */
    Motion unseen;     /* what other contacts and joints added to that in the last step */
    Vec3 added_torque; /* by the model, outside the solver, in this step */
} Side;

typedef struct Point {
    const struct Patch *patch;
    dContact contact; /* as the caller gave it */
    dJointID joint;
    dJointFeedback feedback;
} Point;

/* Rows in ODE's solver that resist the roll and the spin. Each gives up to its lever arm times the
 * load of this very step, and never more than it takes to stop. */
typedef struct {
    double roll, spin;
    enum {
        AXES_FOLLOW_SLIP, /* and the two bounds on the roll share its lever arm between them */
        AXES_FOLLOW_ROLL,
        AXES_OF_ODE /* each bound is the whole lever arm */
    } axes;
} Brake;

/* It lasts for as long as the two touch. The entry's pointers are the geoms; the first is free. */
typedef struct Patch {
    Entry entry;
    Step *step;
    dJointGroupID group;
    Point *points;
    int point_count;         /* 0 until it has been through a step */
    bool is_new, is_swapped; /* swapped: the caller's first geom is our second */

    Side first, second;
    Vec3 normal; /* into the first */
    double pull; /* the force with which the caller draws the two together */
    bool is_line;
    Vec3 line;     /* a body that touches along a line can roll only about it */
    Vec3 velocity; /* of the first against the second's surface, at the patch */
    double spin;   /* relative angular velocity about the normal */
    Vec3 roll;     /* the rest of the relative angular velocity */
    Vec3 coupling; /* crossed with an impulse, it gives roll; with an angular impulse, slip */

    /* The forecast for the step ahead. */
    Motion free;    /* the relative velocity at the patch and the roll, were it not there */
    double load;    /* the normal force */
    Vec3 free_roll; /* the roll, were it not resisted */
    Vec3 slip;      /* were there no sliding friction */
    bool is_solved; /* the caller has given the load, and this torque against the roll */
    Vec3 solved_torque;

    Brake brake;
    dJointID spin_joint; /* or NULL, if the spin is braked at the points */
    dJointFeedback spin_feedback;
    double timestep;
    Vec3 last_force, last_torque; /* that it gave in the last step, up to a sign */
    bool is_in_doubt;             /* another contact of its bodies has begun in this step */
    bool is_steered;              /* by other contacts or joints, in the last step */
    bool is_unusual;              /* with an impact, or asleep, this step is no guide to the next */
    struct Patch *next_on[2]; /* the patches of this step that share its first and second body */
    Vec3 friction_axis;       /* the last that had a reason */
    Vec3 wind_up;             /* of the rolling spring, in radians */
    enum { CLAMP_FULL, CLAMP_STOPPING, CLAMP_IN_SOLVER } clamp; /* how it last acted */
} Patch;

/* Reads the outline of the points, and the bodies' masses and motion. */
void rs_patch_measure(Patch *patch, Collider first, Collider second);

/* The part of an angular velocity or angle that counts as roll. */
static inline Vec3 patch_roll_part(const Patch *patch, Vec3 angular_velocity) {
    return patch->is_line ? vec_scale(patch->line, vec_dot(angular_velocity, patch->line))
                          : vec_across(angular_velocity, patch->normal);
}

/* The angular velocity of the second side if it is kinematic, and otherwise 0. */
static inline Vec3 patch_wall_turning(const Patch *patch) {
    return patch->second.inverse_mass == 0 ? patch->second.motion.angular : VEC3_ZERO;
}

static inline Motion motion_add(Motion a, Motion b) {
    return (Motion){vec_add(a.linear, b.linear), vec_add(a.angular, b.angular)};
}

static inline Motion motion_sub(Motion a, Motion b) {
    return (Motion){vec_sub(a.linear, b.linear), vec_sub(a.angular, b.angular)};
}

static inline Motion motion_add_scaled(Motion a, Motion b, double factor) {
    return (Motion){vec_add_scaled(a.linear, b.linear, factor),
                    vec_add_scaled(a.angular, b.angular, factor)};
}

/* 1 for the first side, which the normal points into, and -1 for the second. */
static inline double patch_sign(const Patch *patch, const Side *side) {
    return side == &patch->first ? 1 : -1;
}

/* The two directions that ODE takes for a contact's friction. */
void rs_contact_axes(const dContact *contact, Vec3 axes[2]);
