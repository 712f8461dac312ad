/* The bodies, obstacles and contacts of a world at one moment. */
#pragma once

#include "world/geometry/slide.h"
#include "world/scene/stage.h"

/* Two things that touch at one point, or are about to within the step. It lasts from step to step
 * for as long as they do, and while they sleep. */
typedef struct {
    int shape; /* the normal points into this one */
    int other; /* an obstacle, or a shape with a higher number */
    bool is_with_obstacle;
    bool is_bridge;  /* nothing but cohesion acts, across a gap */
    bool had_impact; /* in the last step, under the law `pile` */
    int next;        /* another contact of the same `shape`; or -1 */
    const Material *material;
    Vec3 point, normal;
    double gap;         /* negative where they overlap */
    Vec3 shift, turn;   /* how far the rim has slipped and rolled while it should have been held */
    double load;        /* the mean normal force of the last few steps, under the law `pile` */
    Vec3 force, torque; /* on `shape` in the last step, with cohesion; about `point` */
} Contact;

/* One across a gap is only foreseen, unless a force has crossed it. */
static inline bool contact_is_closed(const Contact *contact) {
    return contact->gap <= 0 || vec_square(contact->force) > 0;
}

static inline int contact_party(const Stage *stage, const Contact *contact) {
    return contact->is_with_obstacle ? contact->other : stage->shapes[contact->other].body;
}

/* A body's contacts with obstacles follow each other in the state, and so do those of two bodies.
 * Returns the end of the run that begins at `first`. */
static inline int contacts_run_end(const Stage *stage, const Contact *contacts, int first,
                                   int count) {
    const Contact *own = &contacts[first], *next = own + 1;
    while (next < contacts + count && next->is_with_obstacle == own->is_with_obstacle &&
           stage->shapes[next->shape].body == stage->shapes[own->shape].body &&
           (own->is_with_obstacle || contact_party(stage, next) == contact_party(stage, own)))
        next++;
    return (int)(next - contacts);
}

/* What a body stands on: a summary of its contacts. */
typedef struct {
    int surface_count;   /* obstacles touched; each side of a narrow hollow counts */
    int obstacles[2];    /* the lowest-numbered two */
    int neighbour_count; /* other bodies touched */
    Vec3 normals[2];     /* of those obstacles */
    double slip_squared; /* the fastest point of contact, sliding or lifting */
    double bend;         /* of a curved surface there, in 1/m; 0 where it is flat */
    double depth;        /* of its deepest overlap with anything */
    bool is_carried;     /* by an obstacle that moves */
    bool is_pressed;     /* by one that slides */
    bool is_stuck;       /* cohesion pulls on it */
    bool is_drawn;       /* and does so across a gap */
} Footing;

/* It may carry far more than its own weight. */
static inline bool footing_is_piled(const Footing *footing) {
    return footing->neighbour_count > 0 || footing->is_pressed;
}

typedef struct {
    Vec3 position, velocity, angular_velocity;
    Vec3 axis;          /* where its own z axis points; zero for a ball */
    Vec3 last_position; /* at the moment before; it came straight from there, at `velocity` */
    Vec3 last_velocity, last_angular_velocity; /* at the moment before */
    Footing footing;
    const Region *removed_by; /* or NULL. It then stays where it was, and touches nothing. */
} BodyState, ShapeState;

/* A grain that has yet to enter is out of the world just as a removed one is, and names this. */
extern const Region NOT_YET_POURED;

static inline bool body_is_waiting(const BodyState *body) {
    return body->removed_by == &NOT_YET_POURED;
}

/* The numbers of some bodies, shapes or obstacles, in rising order. */
typedef struct {
    int count;
    int *items;
} Roster;

/* NOLINTBEGIN(bugprone-macro-parentheses): `number` is declared here. */
#define FOR_EACH(number, roster)                                                                   \
    for (int number##_place = 0, number;                                                           \
         number##_place < (roster).count && (number = (roster).items[number##_place], true);       \
         number##_place++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* How far a pour has got. */
typedef struct {
    int count; /* of the grains that have entered */
    double mass;
    double last_entry;
    double blocked_since; /* the next grain has found no room; or INFINITY */
    double delay;         /* of the last grain that was tried, behind the rate */
    double lost_time;     /* the part of that which will not be made up */
    unsigned short seed[3];
} Feed;

typedef struct {
    int count;
    double mass;
} Holding;

enum { LOAD_FIELD_COUNT = 7 };

/* What the obstacles of one name have had from their contacts since the start. */
typedef union {
    struct {
        Vec3 impulse, angular_impulse;
        double work; /* that their motion has done */
    };
    double fields[LOAD_FIELD_COUNT];
} Load;

typedef struct {
    int64_t step;
    double time;                /* at which that step begins */
    double moment, last_moment; /* later than that in the substeps of a split step */
    double last_dt;             /* the length of the whole step before */
    double longest_dt;          /* of the step ahead, as the world nears its end; or 0 */
    double settled;             /* when the stage acted on that event; INFINITY until then */
    bool is_iterative;          /* the solver of the step ahead */
    bool has_impact;            /* in the step or substep ahead, unless there are grains */

    /* Of grains under the iterative solver. */
    double tremor;    /* the speed at which its error shakes them */
    bool lies_still;  /* with sliders: all were at rest in the last window, as far as they went */
    bool is_too_soft; /* they overlap too much to be left at rest, and it is still stiffening */

    bool is_peeling;   /* a grain is just too heavy for its cohesion, and is slowly coming away */
    double drive_work; /* that the drives have done so far */
    double binding, first_binding; /* the work that would undo all cohesion, now and at the start */

    BodyState *bodies;         /* in the order of the stage */
    ShapeState *shapes;        /* the very same array, if each body is one shape about its centre */
    double (*orientations)[4]; /* w, x, y, z of each body's principal axes, if any is a clump */
    Pose *poses;               /* of the obstacles */
    Slide *slides;             /* of each obstacle; NULL unless one of them slides */
    Feed *feeds;               /* of the pours */
    Holding *removed;          /* by each region */
    Load *loads;               /* on each gauge */

    /* What is done in every step goes by these, so a body that waits or has left costs nothing. */
    Roster present_bodies, present_shapes;
    Roster leavers; /* the bodies that were removed at this moment */

    int contact_count;
    Contact *contacts;
} State;

/* Before its first step. */
State state_at_start(const Stage *stage);

static inline bool state_slides(const State *state, int obstacle) {
    return state->slides && state->slides[obstacle].is_free;
}

/* Of the obstacle with this gauge that slides; or NaN. */
double state_travel(const Stage *stage, const State *state, int gauge);

/* Its pose_at() a time close to the state's moment, with its slide. */
Pose state_pose_at(const State *state, const Obstacle *obstacle, int number, double time,
                   double dt);

/* How far a body's outline goes along a unit vector, if all its shapes are balls. */
static inline double state_farthest(const Stage *stage, const State *state, int body, Vec3 along) {
    const Body *own = &stage->bodies[body];
    double farthest = -INFINITY;
    for (int i = own->first_shape; i < own->first_shape + own->shape_count; i++) {
        double end = vec_dot(state->shapes[i].position, along) + stage->shapes[i].solid.radius;
        farthest = end > farthest ? end : farthest;
    }
    return farthest;
}

/* The most that any shape of a body has risen or sunk from its place among `heights`. A clump that
 * topples about its centre shows in this, and one that only spins on the spot does not. */
static inline double state_tilting_way(const Stage *stage, const State *state, int body,
                                       const double *heights) {
    const Body *own = &stage->bodies[body];
    double longest = 0;
    for (int i = own->first_shape; i < own->first_shape + own->shape_count; i++) {
        double way = fabs(state->shapes[i].position.z - heights[i]);
        longest = way > longest ? way : longest;
    }
    return longest;
}

/* Lets in a grain that has waited. */
void state_admit(const Stage *stage, State *state, int body, Vec3 place);

void state_remove(const Stage *stage, State *state, int body, const Region *by);

/* As a new moment begins: those that left at the last one stand still from now on. */
void state_stop_leavers(State *state);

/* The farthest that a grain at rest may seem to go in this time, in radii. It goes `least` without
 * any tremor. */
double state_trembling_way(const Stage *stage, const State *state, double time, double least);

/* The share of its way since the moment before at which it was first inside; or NaN. */
static inline double region_entry(const Region *region, const BodyState *body) {
    Vec3 way = vec_sub(body->position, body->last_position);
    return bounds_are_near(&region->bounds, body->position, fabs(way.x) + fabs(way.y) + fabs(way.z))
               ? volume_entry(&region->volume, body->last_position, body->position)
               : NAN;
}

/* The bodies that are in it now, and those that it has removed. */
Holding region_holding(const Region *region, const Stage *stage, const State *state);

/* Those of them that are grains of one group; see layout_portion_name(). */
Holding portion_holding(int portion, const Stage *stage, const State *state);

/* What it has taken to step a world so far. */
typedef struct {
    int64_t retried_steps, split_steps;
    double whole_timestep;  /* at which none would have been split */
    double iterative_since; /* when `auto` left the exact solver; or NaN */

    int64_t solves, iterations; /* of the iterative solver among grains, in all */
    int64_t rod_impacts;
    double erp_rebound;
    /* Under `timestep: auto`. */
    double time_scale; /* of the quickest thing that has happened */
    bool is_steady;    /* every acceleration changed only at an instant that was foreseen */
} Effort;
