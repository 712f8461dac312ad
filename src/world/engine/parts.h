/* What the files of the engine share. */
#pragma once

#include "rolling/rollsweep.h"
#include "world/engine/collide.h"
#include "world/engine/engine.h"
#include "world/engine/neighbours.h"
#include "world/engine/scheduler.h"
#include "world/engine/sleep.h"
#include "world/engine/step_memory.h"
#include "world/engine/stepper.h"

/* An obstacle, as ODE knows it. */
typedef struct {
    dGeomID geom;    /* of a convex kind; otherwise NULL */
    dGeomID handle;  /* names it in contacts: the geom, where that can be carried */
    dBodyID carrier; /* a kinematic body, if it can move */
    Vec3 centre;     /* of the handle, as placed */
} Fixture;

/* How one body stands in an impact that is passing. */
typedef struct {
    bool is_struck;
    bool leans;     /* on something that is not struck */
    double closing; /* the speed of the blow from another body */
} Blow;

/* A body, which stands for all that it touches if it is joined to itself. */
typedef struct Island {
    struct Island *joined;
    int rows; /* of their contacts */
} Island;

/* Under `timestep: auto`: why the step in hand is as long as it is. */
typedef enum {
    STEP_WHOLE,
    STEP_TO_TOUCH,  /* it ends as a body arrives at something */
    STEP_TO_SWITCH, /* it ends as a slip or a roll does, or as an obstacle starts or vanishes */
    STEP_OF_IMPACT,
    STEP_UNCUT /* in a pile or a rattle, where too much happens to follow each event */
} StepKind;

/* Under `timestep: auto`: what is kept of a body from step to step. */
typedef struct {
    Vec3 acceleration;
    double change;             /* of that, in the last step */
    Vec3 first_acceleration;   /* since the last change */
    Vec3 start, start_axis;    /* of the step in hand, while the body is at its middle */
    bool has_rebounded;        /* in the step in hand */
    int holders[2];            /* the obstacles that it touched in the last step, counted from 1 */
    Vec3 normals[2];           /* there */
    int partner, next_partner; /* likewise a body, in the last step and in this */
} Trend;

/* The points at which a body touches one obstacle. Across a gap, a depth is negative. */
typedef struct {
    int obstacle, count;
    double bend;
    dContact points[MOST_POINTS];
} Touch;

/* A body that touches more obstacles at once is held many times over by these. */
enum { MOST_TOUCHES = 64 };

struct Engine {
    dWorldID world;
    Scheduler scheduler;
    StepMemory step_memory;
    dJointGroupID contacts, hinges;
    RsRolling *rolling;

    const Setup *setup;
    const Stage *stage;
    double mass_unit;
    RsResistance resistance; /* the model; each contact brings its own lever arms */
    bool contacts_failed, has_sunk;
    double stride;       /* the timestep, or the equal parts of it in which a column settles */
    double span;         /* of the step in hand: the stride, or a part of it */
    double travel_limit; /* of the stage */
    Effort effort;

    Fixture *fixtures;
    Touch touches[MOST_TOUCHES]; /* see touches_find() */
    dGeomID *geoms;              /* see engine_geom() */
    double *reaches;             /* of the bodies */
    dBodyID *bodies;             /* and after them, the carriers */
    int carrier_count;
    Neighbours neighbours;
    Neighbours ahead; /* those that could meet within a step; see lookahead.c */
    double *reaches_ahead;
    bool *is_fast; /* enough to go too far into another that is not */

    Blow *blows;                                /* NULL unless bodies can bounce off each other */
    bool is_passing;                            /* the part in hand only passes an impact on */
    bool is_chain;                              /* an impact is on its way to the next ball */
    int pass_count;                             /* in this step */
    int64_t last_split_step, last_counted_step; /* it counts only once it is taken */

    Trend *trends; /* NULL if the timestep is given */
    StepKind step_kind;
    bool is_probing;      /* the step in hand is the first since a change */
    double stretch_start; /* when that change was */
    double cuts_start;    /* and the steps that have been taken since, in the time of one */
    int cut_count;
    double arrival_scale; /* the time scale of the touch that the step in hand ends at */

    double sunk_depth; /* an overlap that is deeper is undone */
    double sag;        /* the most of an overlap that ERP then sees */
    bool needs_lift;   /* the last step had one */

    bool is_iterative;
    Material between_bodies; /* and the skin, as that solver needs them */
    double skin;
    Island *islands;   /* NULL unless the solver may yet change */
    double exact_work; /* that large islands have cost */

    Snapshot *snapshots; /* for the exact solver */
    uint64_t shuffle;    /* for the iterative one */
    Sleeper *sleepers;   /* NULL unless the stage sleeps */
    int gone_count;      /* of the obstacles, when the sleepers were last seen to */
    double last_retry;   /* of those that gave up; see sleep.c */
};

/* A ball gets its geom when that is first needed, which in the middle of a pile is never. A frame
 * has none. */
dGeomID engine_make_geom(const Engine *engine, int body);

static inline dGeomID engine_geom(const Engine *engine, int body) {
    return engine->geoms[body] ? engine->geoms[body] : engine_make_geom(engine, body);
}

void solver_load(Engine *engine);
void solver_iterate(Engine *engine);

/* Once the neighbours are known, and while the footings are still those of the last step. */
void solver_choose(Engine *engine, const State *state);

void fixtures_load(Engine *engine);
void fixtures_unload(Engine *engine);

/* Sets the engine's `touches` to those of this body, and returns how many there are. */
int touches_find(Engine *engine, const State *state, int body);

/* Sets the `geom` of the points, and returns how many there are. */
int contacts_of_pair(const Engine *engine, const BodyState *bodies, BodyPair pair,
                     dContact *points);

/* The two that touch: a body, and either another or an obstacle. */
typedef struct {
    const BodyState *body, *other;
    const Obstacle *obstacle;
    const Pose *pose;
    dGeomID geom; /* of the second, if it has one */
} Parties;

static inline Parties parties_of_pair(const Engine *engine, const State *state, BodyPair pair) {
    return (Parties){&state->bodies[pair.first], &state->bodies[pair.second],
                     .geom = engine->geoms[pair.second]};
}

static inline Parties parties_of_obstacle(const Engine *engine, const State *state, int body,
                                          int obstacle) {
    return (Parties){&state->bodies[body], NULL, &engine->stage->obstacles[obstacle],
                     &state->poses[obstacle], engine->fixtures[obstacle].geom};
}

/* Whether the two touched in the last step without a rebound, so that a small gap keeps them. */
bool holding_has_obstacle(const Engine *engine, int body, int obstacle);
bool holding_has_pair(const Engine *engine, BodyPair pair);

/* As a share of the radius. */
#define WIDEST_HELD_GAP 0.01

/* The widest such gap that gravity closes, and whether one that closes at this speed is still a
 * contact. `parting` is that of a closest point. */
double holding_gap(const Engine *engine, double radius);
bool holding_lasts(const Engine *engine, double gap, double closing, double parting);

/* Each returns how many points there are, with those across such a gap. */
int holding_between_balls(const Engine *engine, const State *state, BodyPair pair,
                          dContact *points);
int holding_add_to_rod(const Engine *engine, const State *state, int body, int obstacle,
                       dContact *points, int count);

/* For a pair as it is met, and then for all bodies once their contacts are known. */
void holding_note_pair(Engine *engine, BodyPair pair);
void holding_note(Engine *engine, const State *state);

/* As shares of the timestep: the step or part in which an impact passes one contact, the first
 * step after a change, and the shortest of any. */
#define PASSING_SPAN 1e-3
#define PROBING_SPAN (1.0 / 64)
#define SHORTEST_SPAN 1e-6

/* Turning about its own axis does not move the outline of a round body. */
static inline double tumbling_speed(const Solid *solid, const BodyState *state) {
    if (solid->outline == OUTLINE_BALL)
        return 0;
    return vec_length(vec_across(state->angular_velocity, state->axis)) * solid_reach(solid);
}

void pacing_load(Engine *engine);

/* Something takes about this long, so a timestep must be well under it. */
void engine_note_time_scale(Engine *engine, double time);

/* Sets the accelerations from the last step. Returns the time until a slip, roll or spin ends. */
double trends_follow(Engine *engine, const State *state);

/* After a change, when the last step is no guide to the next. */
void trends_forget(Engine *engine, const State *state);
void trends_note_unsteady(Engine *engine);

/* An acceleration that rounding and CFM can give. */
double trends_noise(const Engine *engine);

/* Longer than the timestep, if nothing is about to happen; otherwise 0. */
double quiet_span(const Engine *engine, const State *state);

typedef struct {
    double time;
    bool is_touch;     /* or else an entry into a region, or nothing within the span */
    double time_scale; /* that the touch has */
} Arrival;

Arrival arrivals_next(Engine *engine, const State *state, double span);

/* How much of `span` can be taken without a touch that is too deep or is missed. */
double lookahead_span(Engine *engine, const State *state, double span);

/* The first two go round the search for contacts, and the last follows ODE's step. */
void midpoint_enter(Engine *engine, State *state);
void midpoint_leave(const Engine *engine, State *state);
void midpoint_finish(const Engine *engine);

static inline bool midpoint_is_used(const Engine *engine) {
    return engine->trends && engine->step_kind != STEP_OF_IMPACT && !engine->is_iterative;
}

/* Moves a body without giving it speed. A ball is not turned, since that would change nothing. */
void engine_displace(const Engine *engine, int body, Vec3 shift, Vec3 turn);

/* Its position, and its axis if it has one. */
void engine_read_place(const Engine *engine, int body, BodyState *own);

static inline bool engine_lifts_out(const Engine *engine, const Material *material) {
    return material->lifts_out && !engine->is_iterative;
}

void lift_out(Engine *engine, State *state);

/* What a free fall gives in two steps. Slower than that, a body that bounced would hop for ever. */
double impacts_falling_speed(const Engine *engine);

/* Along the normal of a point at which the two touch. */
double impacts_closing_speed(Parties parties, const dContactGeom *point);

/* An approach that is slower than this is rounding, or the last of a roll. */
double impacts_least_speed(const Engine *engine);

/* Whether a body is being struck. It also sets `is_passing` and the blows. */
bool impacts_are_due(Engine *engine, const State *state);

/* Among grains, such two do not rebound. What closes them is the solver's error under the load of
 * the pile, and to throw that back in every step would keep the pile shaking. */
static inline bool impacts_were_touching(const State *state, double depth, double closing) {
    return depth > closing * (state->moment - state->last_moment);
}

/* How much of `span` the next part may take. It also sets `is_passing` and the blows. */
double impacts_span(Engine *engine, const State *state, double span);

/* In such a part: whether these points wait for their turn. */
bool impacts_leave_out(const Engine *engine, const State *state, Parties parties,
                       const dContact *points, int count);

/* Sets each point's bounce_vel, and notes what is doubtful about an impact. */
void impacts_judge(Engine *engine, State *state, Parties parties, const Material *material,
                   dContact *points, int count);

/* Whether crowd_meet() makes their contact. That returns its depth, or NaN if they have none. */
bool crowd_has(const Engine *engine, BodyPair pair);
double crowd_meet(Engine *engine, const State *state, BodyPair pair, bool is_second_fixed);

void air_add_drag(Engine *engine, const State *state);

/* With `crr_per_speed` added, for a body that rolls on a surface with this normal. */
Material material_at_speed(const Engine *engine, const Material *material, int body,
                           Vec3 angular_velocity, Vec3 normal);

/* As collide(), with an obstacle that has no geom. Each point's motionN is set too, to the speed
 * along the normal that follows the curve, and `bend` is raised to that of the surface. */
int curved_collide(Engine *engine, const State *state, int body, int obstacle, dContact *points,
                   double *bend);

/* From the centre of a body: such an obstacle is touched from this near in a step of `span`. */
double curved_touching_distance(const Engine *engine, double radius, double span);
