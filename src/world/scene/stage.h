/* A world as plain data, before ODE sees it. The ground stays level and gravity tilts, so that
 * x runs along the slope, z is the height above it, and a long roll loses no precision. */
#pragma once

#include "world/geometry/pose.h"
#include "world/geometry/solid.h"
#include "world/geometry/volume.h"
#include "world/scene/drive.h"

/* The part of a body that touches things. */
typedef struct {
    int body;
    Solid solid;
    Vec3 offset; /* from the body's centre, in its own axes */
} Shape;

typedef struct {
    const char *name; /* a body with a name has results of its own; or NULL */
    Solid solid;      /* gives its size and inertia */
    int first_shape, shape_count;
    int substance; /* what it is made of, counted from 1; or 0 if the parameters say */
    int group;     /* of a grain */
    double mass;
    double carried_mass; /* its share of a frame */
    double area;         /* that meets the air; a rod is taken side on */
    double cfm;          /* of its contacts */
    Vec3 position, velocity, angular_velocity;
    Vec3 axis;            /* where its own z axis points */
    const Rotation *turn; /* of its principal axes at the start, in place of `axis`; or NULL */
    const Drive *drive;   /* or NULL */
} Body;

/* About the axis of the second body, through its centre. */
typedef struct {
    int first, second;
} Hinge;

/* A volume in which bodies are counted. */
typedef struct {
    Volume volume;
    Bounds bounds;
    bool removes; /* a body whose centre enters leaves the world */
} Region;

/* Grains that enter a volume one by one, in the order of the bodies. */
typedef struct {
    Volume fill;
    double rate;
    int first, count;  /* of the bodies */
    double largest;    /* radius */
    bool keeps_inside; /* of the thin walls, as seen from the centre of the fill */
    unsigned short seed[3];
} Pour;

/* Grains that found no room in their volume. */
typedef struct {
    bool happened;
    int group, fitting; /* about so many of that group would fit */
    double radius;      /* of a grain that has no room even alone; or 0 */
} Overflow;

/* How a step is taken in which a body would pass deep into something. */
typedef enum {
    SPLIT_NEVER,    /* whole, since nothing can be run into */
    SPLIT_AT_TOUCH, /* in substeps, one of which ends just as the two touch */
    SPLIT_EVENLY    /* in a few equal substeps, since among grains some two are always about to */
} Splitting;

typedef struct {
    Arena *arena;
    Vec3 gravity;
    Vec3 origin, heading; /* distance and deflection are measured from this line */

    int obstacle_count, body_count, shape_count, hinge_count, region_count;
    Obstacle *obstacles;
    Body *bodies;  /* the results of a launch describe the first */
    Shape *shapes; /* in the order of their bodies */
    Hinge *hinges;
    Region *regions;
    bool has_events; /* an obstacle moves or vanishes, or a body is driven */
    bool has_sliders;
    double slider_load; /* the forces and weights with which they all press */

    /* A gauge sums the forces on all the obstacles of one name. */
    int gauge_count;
    int *gauge_obstacles; /* the first of each, about whose position it takes the torque; or -1 */

    int grain_count; /* they are the last of the bodies */
    int group_count;
    double grain_radius; /* of the finest sort: its mean, or the least that its sieve gives */
    Overflow overflow;
    int pour_count;
    Pour *pours;

    bool has_drag, has_drives;
    bool bodies_meet;
    Material between_bodies; /* as the parameters give it; see stage_between() */

    /* A row for each substance and then for each obstacle, with a column for each substance. */
    int substance_count; /* with that of number 0 */
    Material *materials;

    /* Accelerations: the most that one contact's cohesion gives a body, and that with gravity and,
     * unless there are grains, the force of a drive. */
    double pull, pressing;
    double driving; /* the most that a drive gives any point of a body */

    Splitting splitting;

    bool sleeps; /* grains that stay in place are held fixed */

    int roller;          /* the body whose roll is fitted: the first, or a wheel that carries it */
    int run_up_count;    /* rolling on the first so many obstacles is not fitted */
    bool stops_together; /* the stop is that of the last body, not of the first */
    bool has_target;     /* the first body is launched straight at the second */
} Stage;

/* No obstacles and no bodies yet; gravity tilted by `incline` degrees. */
void stage_begin(Stage *stage, const Setup *setup, double incline);

/* Each pointer holds until the next thing of its kind is added. */
Obstacle *stage_add_obstacle(Stage *stage, Obstacle obstacle);
Body *stage_add_body(Stage *stage, Body body); /* with its solid as its shape, unless a frame */
void stage_add_shape(Stage *stage, Solid solid, Vec3 offset); /* to the last body */
void stage_give_shapes(Stage *stage, int body);               /* once those before it have theirs */
void stage_add_hinge(Stage *stage, Hinge hinge);
void stage_add_region(Stage *stage, Volume volume, bool removes);

/* An endless plane at z = 0, on the first gauge. */
void stage_add_floor(Stage *stage, const Setup *setup);

/* The first body, moving as the setup says. It rolls on a circle of `rolling_radius`. */
void stage_launch(Stage *stage, const Setup *setup, Vec3 position, double rolling_radius);

/* The body that the setup describes, at rest. */
Body body_of(const Setup *setup, Vec3 position);

/* The same, as this clump if it is not NULL. It lies as it was given. */
Body body_of_clump(const Setup *setup, const Clump *clump, Vec3 position);

/* Of a solid at `position`; a cylinder is taken as the capsule round it. */
ClosestPoint solid_closest(const Solid *solid, Vec3 position, Vec3 axis, Vec3 centre);

/* Where its centre is at the start. */
static inline Vec3 stage_shape_start(const Stage *stage, const Shape *shape) {
    const Body *body = &stage->bodies[shape->body];
    return vec_add(body->position, body->turn ? rotate(body->turn, shape->offset) : shape->offset);
}

/* The force of the air, over the square of the speed. */
static inline double body_drag(const Body *body, const Setup *setup) {
    return setup->air_density * setup->drag_coefficient * body->area / 2;
}

/* Sets it going as the setup says, on a surface that faces `up`. */
void body_launch(Body *body, const Setup *setup, Vec3 up, double rolling_radius);

static inline Material *stage_material_at(const Stage *stage, int row, int substance) {
    return &stage->materials[row * stage->substance_count + substance];
}

/* What acts where a body touches an obstacle. */
static inline const Material *stage_wall(const Stage *stage, int body, int obstacle) {
    return stage_material_at(stage, stage->substance_count + obstacle,
                             stage->bodies[body].substance);
}

/* And another body. Its crr is taken times r1 r2 / (r1 + r2). */
static inline const Material *stage_between(const Stage *stage, int body, int other) {
    return stage_material_at(stage, stage->bodies[other].substance, stage->bodies[body].substance);
}

/* What acts where a shape touches an obstacle, or else another shape. */
static inline const Material *stage_material(const Stage *stage, int shape, int other,
                                             bool is_obstacle) {
    int body = stage->shapes[shape].body;
    return is_obstacle ? stage_wall(stage, body, other)
                       : stage_between(stage, body, stage->shapes[other].body);
}

/* The most between any two bodies. */
double stage_most_restitution(const Stage *stage);

static inline bool stage_is_cart(const Stage *stage) {
    return stage->hinge_count > 0;
}

/* Also the number of the other bodies. */
static inline int stage_first_grain(const Stage *stage) {
    return stage->body_count - stage->grain_count;
}

Vec3 level_heading(const Setup *setup);

/* Straight from the origin, in x and y. A body that is still on the run-up has come no way. */
double stage_distance(const Stage *stage, Vec3 position);

/* As a share of a body's thickness: the farthest that it may go into something in one step. */
static inline double stage_travel_share(const Stage *stage) {
    return stage->splitting == SPLIT_EVENLY ? 0.45 : 0.25;
}

double stage_least_thickness(const Stage *stage);
double stage_mass(const Stage *stage);

/* The mean radius of the finest grains, or else the thickness of the thinnest body. */
static inline double stage_least_size(const Stage *stage) {
    return stage->grain_count > 0 ? stage->grain_radius : stage_least_thickness(stage);
}

/* How far the thinnest body may go into something in one step. */
static inline double stage_travel_limit(const Stage *stage) {
    return stage_travel_share(stage) * stage_least_thickness(stage);
}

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

/* As a share of the radius. A pile needs more, so that its resting contacts stay closed. */
#define PILE_SKIN 0.003

static inline double stage_skin(const Stage *stage) {
    return stage->grain_count ? PILE_SKIN * stage->grain_radius
                              : skin_depth(stage->bodies[0].solid.radius);
}

/* What an overlap among grains is measured by: the smaller of two radii, or that of the finest
 * sort. An obstacle's is INFINITY. */
static inline double stage_overlap_radius(const Stage *stage, double own, double other) {
    double smaller = own < other ? own : other;
    return smaller > stage->grain_radius ? smaller : stage->grain_radius;
}

/* From the centre to a surface that carries `load`, once the contact has stopped yielding. */
double resting_distance(const Setup *setup, double load);
