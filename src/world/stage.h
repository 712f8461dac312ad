/* A world as plain data, before ODE sees it. The ground stays level and gravity tilts, so that
 * x runs along the slope, z is the height above it, and a long roll loses no precision. */
#pragma once

#include "world/obstacle.h"
#include "world/shape.h"
#include "world/vessel.h"

typedef struct {
    const char *name; /* a body with a name has results of its own; or NULL */
    Solid solid;
    double mass;
    double carried_mass; /* its share of a frame */
    double area;         /* that meets the air; a rod is taken side on */
    double cfm;          /* of its contacts */
    Vec3 position, velocity, angular_velocity;
    Vec3 axis; /* where its own z axis points */
} Body;

/* About the axis of the second body, through its centre. */
typedef struct {
    int first, second;
} Hinge;

typedef struct {
    Arena *arena;
    Vec3 gravity;
    Vec3 origin, heading; /* distance and deflection are measured from this line */

    int obstacle_count, body_count, hinge_count;
    Obstacle *obstacles;
    Body *bodies; /* the results of a launch describe the first */
    Hinge *hinges;

    /* Spheres in a vessel, too many for the exact solver. A tube has the floor as its obstacle. */
    bool is_granular;
    Vessel vessel;

    bool has_drag;
    bool bodies_meet;
    Material between_bodies; /* its crr is taken times r1 r2 / (r1 + r2) */

    /* A step in which a body would pass deep into something is taken in parts. While any body is
     * fast, that costs a look at every pair. Leave it off where nothing can be run into. */
    bool splits_steps;

    int roller;          /* the body whose roll is fitted: the first, or a wheel that carries it */
    int run_up_count;    /* rolling on the first so many obstacles is not fitted */
    bool stops_together; /* the stop is that of the last body, not of the first */
    bool has_target;     /* the first body is launched straight at the second */
} Stage;

/* No obstacles and no bodies yet; gravity tilted by `incline` degrees. */
void stage_begin(Stage *stage, const Setup *setup, double incline);

/* Each pointer holds until the next thing of its kind is added. */
Obstacle *stage_add_obstacle(Stage *stage, Obstacle obstacle);
Body *stage_add_body(Stage *stage, Body body);
void stage_add_hinge(Stage *stage, Hinge hinge);

void stage_add_plane(Stage *stage, const Setup *setup, Vec3 point, Vec3 axis, double angle);
void stage_add_ground(Stage *stage, const Setup *setup);

/* The first body, moving as the setup says. It rolls on a circle of `rolling_radius`. */
void stage_launch(Stage *stage, const Setup *setup, Vec3 position, double rolling_radius);

/* The body that the setup describes, at rest. */
Body body_of(const Setup *setup, Vec3 position);

/* The force of the air, over the square of the speed. */
static inline double body_drag(const Body *body, const Setup *setup) {
    return setup->air_density * setup->drag_coefficient * body->area / 2;
}

/* Sets it going as the setup says, on a surface that faces `up`. */
void body_launch(Body *body, const Setup *setup, Vec3 up, double rolling_radius);

static inline bool stage_has_lone_ball(const Stage *stage) {
    return !stage->is_granular && !stage->has_drag && stage->body_count == 1 &&
           stage->obstacle_count == 1 && stage->bodies[0].solid.outline == OUTLINE_BALL;
}

Vec3 level_heading(const Setup *setup);

/* Straight from the origin, in x and y. A body that is still on the run-up has come no way. */
double stage_distance(const Stage *stage, Vec3 position);

/* As a share of a body's thickness: the farthest that it may go into something in one step. */
#define LONGEST_STRIDE 0.25

/* That distance for the thinnest body. */
double stage_stride(const Stage *stage);

/* Soft enough to solve redundant contacts, stiff enough to creep under a nanometre a second. */
static inline double default_cfm(double mass) {
    return 1e-11 / mass;
}

/* The CFM of ODE's rolling rows, which carry a torque. The default is scaled to the radius, as
 * it is to the mass; a CFM that the user gives applies to every row, as in ODE. */
double body_rolling_cfm(const Body *body, const Setup *setup);

/* A body exactly on a surface may miss its contact, so this much overlap is left alone. */
static inline double skin_depth(double radius) {
    return 1e-9 * radius;
}

/* From the centre to a surface that carries `load`, once the contact has stopped yielding. */
double resting_distance(const Setup *setup, double load);
