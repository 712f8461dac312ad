/* What the files of the engine share. */
#pragma once

#include "rolling/forces.h"
#include "world/engine/broad_phase.h"
#include "world/engine/constants.h"
#include "world/engine/convex.h"
#include "world/engine/stepper.h"

typedef struct Engine Engine;

/* What is kept of an obstacle that slides, all along its direction. */
typedef struct {
    double start_speed; /* of its carrier, as the step began */
    double force;       /* of its contacts, in the last step */
    int contact_count;
    double since, anchor, impulse; /* it has been near that travel, and has had this from them */
    bool is_steady; /* it has lately stayed in place, with its mean force in balance */
    bool is_asleep; /* with the grains that it touches */
} Bearing;

/* An obstacle, as ODE knows it. */
typedef struct {
    dGeomID geom;    /* of a convex kind; otherwise NULL */
    dGeomID handle;  /* names it in contacts: the geom, where that can be carried */
    dBodyID carrier; /* if it can move; kinematic, unless it slides */
    Vec3 centre;     /* of the handle, as placed */
    Bearing bearing;
} Fixture;

/* The points at which a shape touches one obstacle. Across a gap, a depth is negative. */
typedef struct {
    int obstacle, count;
    double bend;
    dContact points[MOST_POINTS];
} Touch;

typedef struct ContactLaw ContactLaw;

/* What goes with a contact while its step is solved. */
typedef struct {
    const ContactLaw *law; /* NULL while it sleeps */
    double lift;           /* the speed along the normal that follows a curve, or closes a gap */
    double pull;           /* the force of cohesion */
    const RsTrace *trace;  /* under the law `precise`; NULL if it sits this step out */
    dJointFeedback feedback, of_roll; /* under the law `pile` */
} ContactRows;

typedef struct Eccentric Eccentric;

/* What eccentric.c has found for a contact, in ODE's unit of mass. */
typedef struct {
    bool is_given;
    Vec3 rebound, angular_rebound; /* impulses that the bodies have had already */
    Vec3 slip;                     /* that a point which grips is to have after ODE's step */
    double load;                   /* this and the rest only under the exact solver */
    Vec3 friction, torque;
} Foresight;

/* The state has one array of contacts, and the next step's are found into the other. */
typedef struct {
    Contact *arrays[2], *found;
    ContactRows *rows;
    int count, room;
    int *firsts; /* of each shape, among the state's contacts; or -1 */
} ContactStore;

/* How one shape stands in an impact that is passing. */
typedef struct {
    bool is_struck;
    bool leans;     /* on something that is not struck */
    double closing; /* the speed at which another shape strikes it */
} Struck;

/* A body or a slider, which stands for all that it touches if it is joined to itself. */
typedef struct Island {
    struct Island *joined;
    int rows;         /* of their contacts */
    bool is_restless; /* one of them is not ready to sleep */
    double mass;
    double push;  /* of the sliders among them */
    Vec3 support; /* the force of the obstacles on the bodies */
} Island;

typedef struct {
    Vec3 anchor;
    double since; /* it has been near its anchor */
    bool is_asleep;
} Sleeper;

/* Under `timestep: auto`: why the step in hand is as long as it is. */
typedef enum {
    STEP_WHOLE,
    STEP_TO_TOUCH,  /* it ends as a body arrives at something, or at the edge of its cohesion */
    STEP_TO_SWITCH, /* it ends as a slip or a roll does, or as an obstacle starts or vanishes */
    STEP_OF_IMPACT,
    STEP_UNCUT /* in a pile or a rattle, where too much happens to follow each event */
} StepKind;

/* Under `timestep: auto`: what is kept of a shape's motion from step to step. */
typedef struct {
    Vec3 acceleration;
    double change;           /* of that, in the last step */
    Vec3 first_acceleration; /* since the last change */
    bool has_rebounded;      /* in the last step, so that it is leaving all that it touched */
} Trend;

typedef struct {
    Vec3 position, axis;
    Vec3 velocity, angular_velocity; /* these and the next, only where there are clumps */
    dQuaternion orientation;
} Placement;

/* How hard the iterative solver works on grains. */
typedef struct {
    double factor;  /* over the stiffness that the timestep and the iterations have as they stand */
    double most;    /* that the settings which are not given allow */
    double allowed; /* overlap, as a share of the smaller radius */
    double recent_depth; /* the mean logarithm of the deepest overlap over that */
    bool is_spent;       /* it has all the substeps that it may, though the grains do not flow */
    bool is_filling;     /* the grains have not yet settled, and none has left */
    double extra_push, gentle_push; /* speeds; see stiffness_push() */
    double squeeze;                 /* the recent sliders_squeeze() */
    double push_share;              /* of that push; less than 1 while it would throw a lid */
} Stiffness;

typedef struct {
    int doublings; /* of its inertia */
    double wanted; /* inertial mass */
} Ballast;

struct Engine {
    dWorldID world;
    Stepper stepper;
    dJointGroupID joints, hinges;
    RsRolling *rolling;

    const Setup *setup;
    const Stage *stage;
    double mass_unit;
    RsResistance resistance; /* the model; each contact brings its own lever arms */
    bool contacts_failed, has_sunk;
    Effort effort;

    double usual_step; /* the timestep, or the equal share of it that cohesive grains always need */
    double substep;    /* that, or the equal share of it that grains now need */
    double dt;         /* of the step in hand: the substep, or what an event has left of it */
    double travel_limit; /* of the stage */

    /* objects.c */
    dBodyID *bodies;            /* NULL while one is out of the world */
    dQuaternion *last_turnings; /* of those that have left */
    dGeomID *geoms;             /* of the shapes; see engine_geom() */
    double *reaches;            /* of the shapes */
    double *agilities; /* of the shapes: one over the least moment of inertia of each one's body */
    Fixture *fixtures;
    Roster retired; /* bodies that have left, and that ODE still has */
    dBodyID *stand_ins;
    int stand_in_count, stand_ins_used;

    /* tumbling.c */
    dQuaternion *unturned; /* of the bodies, before ODE's step; NULL if none tumbles */

    /* sliders.c */
    Roster sliders; /* among the obstacles */

    /* broad_phase.c */
    ObstacleIndex obstacle_index;
    Neighbours neighbours;
    Neighbours ahead; /* those that could meet within a step */
    double *reaches_ahead;
    bool *is_fast; /* enough to go too far into another that is not */

    /* touches.c and contacts.c */
    Touch touches[MOST_TOUCHES];
    ContactStore contacts;

    /* cohesion.c */
    bool *is_pushed; /* of each body, by any contact, where there are grains */

    /* eccentric.c */
    Eccentric *eccentric; /* NULL unless there are clumps, and no grains */

    /* impacts.c */
    Struck *struck;                             /* NULL unless bodies can bounce off each other */
    bool is_passing;                            /* the step in hand only passes an impact on */
    bool is_chain;                              /* an impact is on its way to the next ball */
    int pass_count;                             /* in this timestep */
    int64_t last_split_step, last_counted_step; /* it counts only once it is taken */

    /* pacing.c */
    Trend *trends;                         /* NULL unless it paces the steps */
    Placement *body_starts, *shape_starts; /* of the step in hand, while they are at its middle */
    StepKind step_kind;
    bool is_probing;      /* the step in hand is the first since a change */
    double stretch_start; /* when that change was */
    double cuts_start;    /* and the steps that have been taken since, in the time of one */
    int cut_count;
    double arrival_scale; /* the time scale of the touch that the step in hand ends at */

    /* stiffness.c and ballast.c */
    Stiffness stiffness;
    Ballast *ballasts; /* NULL unless some grains are much lighter than other bodies */

    /* corrections.c */
    double sunk_depth;  /* an overlap that is deeper is undone */
    double sag;         /* the most of an overlap that ERP then sees */
    bool needs_lift;    /* the last step had one */
    struct Kick *kicks; /* that the backstop has given since the last step */
    int kick_count;

    /* islands.c */
    bool is_iterative;
    bool may_change_solver;
    double skin;            /* an overlap that is left alone */
    double exact_work;      /* that large islands have cost */
    Island *islands;        /* of the bodies, and then of the obstacles */
    Sleeper *sleepers;      /* NULL unless the stage sleeps */
    double *anchor_heights; /* of their shapes */
    int asleep_count;
};

/* ---- objects.c: the stage as ODE's bodies and geoms */

void objects_load(Engine *engine, const State *state);
void objects_unload(Engine *engine);

/* Once a step has been taken. */
void objects_release(Engine *engine);

dGeomID engine_make_geom(const Engine *engine, int shape);

/* A ball gets its geom when that is first needed, which in the middle of a pile is never. */
static inline dGeomID engine_geom(const Engine *engine, int shape) {
    return engine->geoms[shape] ? engine->geoms[shape] : engine_make_geom(engine, shape);
}

static inline int body_of_shape(const Engine *engine, int shape) {
    return engine->stage->shapes[shape].body;
}

static inline bool is_ball(const Engine *engine, int shape) {
    return engine->stage->shapes[shape].solid.outline == OUTLINE_BALL;
}

static inline bool is_of_clump(const Engine *engine, int shape) {
    return engine->stage->bodies[body_of_shape(engine, shape)].solid.clump;
}

/* Its moments of inertia follow. */
void objects_set_mass(const Engine *engine, int body, double mass);

void objects_keep_straight(const Engine *engine); /* of a cart */
void objects_read(const Engine *engine, State *state);

/* Reads only the position and the axis, of a body and of its shapes. */
void objects_read_place(const Engine *engine, State *state, int body);

/* Moves a body without giving it speed. A ball is not turned, since that would change nothing. */
void objects_displace(const Engine *engine, int body, Vec3 shift, Vec3 turn);

/* Gives the obstacles their poses for a step of `dt` from the state's moment. */
void objects_move_obstacles(Engine *engine, State *state, double dt);
void objects_follow_poses(Engine *engine, const State *state, double dt);

/* Puts one that can move where its pose is. */
void objects_carry(const Engine *engine, const State *state, int obstacle);

/* Goes round the making of one shape's contacts with an obstacle that moves. */
void objects_lend_carrier(Engine *engine, const Fixture *fixture);
void objects_return_carrier(const Fixture *fixture);

/* ---- tumbling.c: the free turning of bodies whose inertia is not round */

/* The parts of a cart turn only about their axles. */
static inline bool tumbles(const Engine *engine, int body) {
    return engine->stage->bodies[body].solid.outline != OUTLINE_BALL &&
           !stage_is_cart(engine->stage);
}

void tumbling_load(Engine *engine);
void tumbling_turn(const Engine *engine, int body, double time);

/* The angular velocity that an angular impulse gives it, and how its own changes by itself. */
Vec3 tumbling_response(const Engine *engine, int body, Vec3 angular_impulse);
Vec3 tumbling_acceleration(const Engine *engine, int body);

/* These go round ODE's step, and put `time` of free turning in place of its own. */
void tumbling_remember(const Engine *engine, const State *state);
void tumbling_finish(const Engine *engine, const State *state, double time);

/* ---- sliders.c: obstacles that are free along one direction */

void sliders_load(Engine *engine);

/* The three go before the obstacles are moved, before the laws are applied, and after the contacts
 * have their forces. */
void sliders_release(const Engine *engine, State *state);
void sliders_apply(Engine *engine, const State *state);
void sliders_read(Engine *engine, State *state);

/* Whether it could sleep with the forces of the last step, if the grains that it touches can. */
bool sliders_is_drowsy(const Engine *engine, const State *state, int obstacle);
void sliders_set_asleep(Engine *engine, State *state, int obstacle, bool is_asleep);

/* Among grains: a step in which none goes far into what it presses on. */
double sliders_longest_dt(const Engine *engine, const State *state);

/* The gravity under which a usual column would load its grains as the sliders do. */
double sliders_squeeze(const Engine *engine);

/* The least that its push would give any of them. */
double sliders_acceleration(const Engine *engine);

/* The most force over its push that any has had while it was flying back; or 0. */
double sliders_throw(const Engine *engine, const State *state);

/* Moves the obstacle out of a body, if it slides that way. */
bool sliders_give_way(Engine *engine, State *state, int obstacle, Vec3 normal, double depth);

/* ---- touches.c: where shapes touch */

/* Sets the engine's `touches` to those of this shape, and returns how many there are. Each point
 * has its `geom`, and as its motionN the speed along the normal that follows a curve. */
int touches_find(Engine *engine, const State *state, int shape);

/* Sets the `geom` of the points at which the two overlap, and returns how many there are. */
int touches_of_pair(const Engine *engine, const State *state, Pair pair, dContact *points);

/* The same for two that touched in the last step, across a gap that is about to close again. */
int touches_held_by_pair(const Engine *engine, const State *state, Pair pair, dContact *points);

/* These set the points that are within `margin` of touching, as touches_find() and
 * touches_of_pair() would. Their motionN is the `parting` of a closest point. */
int touches_find_near(Engine *engine, const State *state, int shape, double margin);
int touches_near_pair(const Engine *engine, const State *state, Pair pair, double margin,
                      dContact *points);

/* From the centre of a ball: a curved obstacle is touched from this near in a step of `dt`. */
double touching_distance(const Engine *engine, double radius, double dt);

/* The contact that the two had in the last step, if a small gap would keep it; or NULL. */
const Contact *held_contact(const Engine *engine, const State *state, int shape, int other,
                            bool is_with_obstacle);

/* The state's contact of the two whose normal is nearest to this one; or NULL. */
static inline const Contact *contact_between(const Engine *engine, const State *state, int shape,
                                             int other, bool is_with_obstacle, Vec3 normal) {
    const Contact *best = NULL;
    for (int i = engine->contacts.firsts[shape]; i >= 0; i = state->contacts[i].next) {
        const Contact *each = &state->contacts[i];
        if (each->other == other && each->is_with_obstacle == is_with_obstacle &&
            (!best || vec_dot(each->normal, normal) >= vec_dot(best->normal, normal)))
            best = each;
    }
    return best;
}

/* The two that touch: a shape, and either another or an obstacle. */
typedef struct {
    const ShapeState *shape, *other;
    const Obstacle *obstacle;
    const Pose *pose;
    dGeomID geom; /* of the second, if it has one */
} Parties;

static inline Parties parties_of_pair(const Engine *engine, const State *state, Pair pair) {
    return (Parties){&state->shapes[pair.first], &state->shapes[pair.second],
                     .geom = engine->geoms[pair.second]};
}

static inline Parties parties_of_obstacle(const Engine *engine, const State *state, int shape,
                                          int obstacle) {
    return (Parties){&state->shapes[shape], NULL, &engine->stage->obstacles[obstacle],
                     &state->poses[obstacle], engine->fixtures[obstacle].geom};
}

static inline Vec3 velocity_at(const ShapeState *shape, Vec3 place) {
    return vec_add(shape->velocity,
                   vec_cross(shape->angular_velocity, vec_sub(place, shape->position)));
}

/* Turning about its own axis does not move the outline of a round shape. */
static inline double tumbling_speed(const Solid *solid, const ShapeState *state) {
    if (solid->outline == OUTLINE_BALL)
        return 0;
    return vec_length(vec_across(state->angular_velocity, state->axis)) * solid_reach(solid);
}

/* ---- precise_law.c and pile_law.c: what acts at a contact */

/* A place at which two things touch, or are about to. */
typedef struct {
    Vec3 point, normal;
    double gap, lift;
} ContactPoint;

static inline ContactPoint contact_point_of(const dContact *point) {
    return (ContactPoint){VEC3_FROM(point->geom.pos), VEC3_FROM(point->geom.normal),
                          -point->geom.depth, point->surface.motionN};
}

struct ContactLaw {
    /* The points at which two shapes need a contact in this step. Returns how many there are. */
    int (*find)(const Engine *engine, const State *state, Pair pair, ContactPoint *points);
    /* Makes ODE's joints for all the `count` contacts of one pair. */
    void (*apply)(Engine *engine, State *state, Contact *contacts, ContactRows *rows, int count);
    /* Sets the force and the torque, in ODE's unit of mass. */
    void (*read_force)(const Engine *engine, const State *state, Contact *contact,
                       const ContactRows *rows);
};

extern const ContactLaw LAW_PRECISE, LAW_PILE;

/* The softer of the two, in ODE's unit of mass. */
static inline double contact_cfm(const Engine *engine, const Contact *contact) {
    const Body *bodies = engine->stage->bodies;
    double own = bodies[body_of_shape(engine, contact->shape)].cfm;
    double other =
        contact->is_with_obstacle ? 0 : bodies[body_of_shape(engine, contact->other)].cfm;
    return (own > other ? own : other) * engine->mass_unit;
}

/* The lever arm against its roll. On an obstacle, `crr_per_speed` adds to it. */
static inline double contact_lever(const Engine *engine, const State *state,
                                   const Contact *contact) {
    double own = engine->stage->shapes[contact->shape].solid.radius;
    if (!contact->is_with_obstacle) {
        double other = engine->stage->shapes[contact->other].solid.radius;
        return material_lever(contact->material, own * other / (own + other));
    }
    double lever = material_lever(contact->material, own);
    if (engine->setup->crr_per_speed == 0)
        return lever;
    Vec3 turning = vec_sub(state->shapes[contact->shape].angular_velocity,
                           state->poses[contact->other].angular_velocity);
    return lever + engine->setup->crr_per_speed *
                       (own * vec_length(vec_across(turning, contact->normal))) * own;
}

/* ---- eccentric.c: contacts whose normals miss the centre of mass */

void eccentric_load(Engine *engine, const State *state);

/* Once all other forces have been added, and before the laws are applied. After an impact, the
 * forces of the last step are no guide. */
void eccentric_solve(const Engine *engine, const State *state, bool follows_impact);

/* From this contact on, for all of its pair; or NULL. */
const Foresight *eccentric_foresights(const Engine *engine, int contact);

/* ---- cohesion.c: the force that draws two things together */

/* A place at which it does. */
typedef struct {
    ContactPoint place;
    double pull;
    bool may_close; /* within the step, so that the two must be kept from overlapping */
} Bridge;

/* Whether this is no more than the error of a step. */
static inline bool is_slip_of_course(const Engine *engine, int obstacle, double slip_squared) {
    return engine->stage->obstacles[obstacle].course &&
           slip_squared < pow(SLIP_OF_COURSE * engine->stage->pressing * engine->substep, 2);
}

/* A ball follows a plane exactly, unless that has a course. */
static inline bool obstacle_holds_gaps(const Obstacle *obstacle) {
    return !obstacle->kind->is_endless || obstacle->course;
}

/* The law of one that stays open. */
extern const ContactLaw LAW_BRIDGE;

void cohesion_load(Engine *engine);

/* The widest gap that it reaches across from this shape; 0 in a world without cohesion. */
double cohesion_range(const Engine *engine, int shape);

/* Both set the bridges of two parties, add to the state's `binding`, and return how many there are.
 * The touch is one of touches_find_near(). */
int cohesion_on_obstacle(const Engine *engine, State *state, int shape, const Touch *touch,
                         Bridge *bridges);
int cohesion_of_pair(const Engine *engine, State *state, Pair pair, Bridge *bridges);

/* Once all the contacts are found: the bridges of a clump that face alike share one force. */
void cohesion_share(const Engine *engine, State *state);

/* Before the laws are applied, so that their forecasts see it; and after they have been read. */
void cohesion_apply(const Engine *engine, const State *state);
void cohesion_add_forces(const Engine *engine, State *state);

/* Until a gap comes into the range or leaves it. It looks `dt` ahead. */
double cohesion_time_to_switch(Engine *engine, const State *state, double dt);

/* ---- impacts.c */

/* What a free fall gives in two steps. Slower than that, a body that bounced would hop for ever. */
double impacts_falling_speed(const Engine *engine);

/* Along the normal of a point at which the two touch. */
double impacts_closing_speed(Parties parties, const dContactGeom *point);

/* An approach that is slower than this is rounding, or the last of a roll. */
double impacts_least_speed(const Engine *engine);

/* Whether this point is struck. It comes with its motionN. */
bool impacts_strikes(const Engine *engine, const State *state, Parties parties,
                     const dContact *point);

/* Whether a body is being struck. It also sets `is_passing` and `struck`. */
bool impacts_are_due(Engine *engine, const State *state);

/* Among grains, such two do not rebound. What closes them is the solver's error under the load of
 * the pile, and to throw that back in every step would keep the pile shaking. */
static inline bool impacts_were_touching(const State *state, double depth, double closing) {
    return depth > closing * (state->moment - state->last_moment);
}

/* How much of `dt` the next substep may take. It also sets `is_passing` and `struck`. */
double impacts_dt(Engine *engine, const State *state, double dt);

/* In such a substep: whether these points wait for their turn. */
bool impacts_leave_out(const Engine *engine, const State *state, Parties parties,
                       const dContact *points, int count);

/* Sets each point's bounce_vel, and notes what is doubtful about an impact. */
void impacts_judge(Engine *engine, State *state, Parties parties, const Material *material,
                   dContact *points, int count);

/* ---- lookahead.c and arrivals.c: what is about to be touched */

/* How much of `dt` can be taken without a touch that is too deep or is missed. */
double lookahead_dt(Engine *engine, const State *state, double dt);

/* The same where all timesteps are alike. It notes each that has to be split. */
double lookahead_split(Engine *engine, const State *state, double dt);

typedef struct {
    double time;
    bool is_touch;     /* or else an entry into a region, or nothing within the step */
    double time_scale; /* that the touch has */
} Arrival;

Arrival arrivals_next(Engine *engine, const State *state, double dt);

/* ---- pacing.c: the steps of bodies under `timestep: auto` */

void pacing_load(Engine *engine);
double pacing_dt(Engine *engine, const State *state, double dt);

/* Something takes about this long, so a timestep must be well under it. */
static inline void note_time_scale(Engine *engine, double time) {
    if (time < engine->effort.time_scale)
        engine->effort.time_scale = time;
}

/* The first two go round the making of contacts, and the last follows ODE's step. */
void midpoint_enter(Engine *engine, State *state);
void midpoint_leave(const Engine *engine, State *state);
void midpoint_finish(const Engine *engine, const State *state);

static inline bool midpoint_is_used(const Engine *engine) {
    return engine->trends && engine->step_kind != STEP_OF_IMPACT && !engine->is_iterative;
}

/* ---- stiffness.c: the substeps and iterations of grains */

void stiffness_load(Engine *engine);

/* How much of `dt` the next substep takes, if they are all alike. */
static inline double substep_of(const Engine *engine, double dt) {
    return dt / fmax(1, ceil(dt / engine->substep - 1e-3)); /* rounding must not add a substep */
}

/* The same, once it has set the substep and the iterations. */
double stiffness_dt(Engine *engine, const State *state, double dt);

/* The acceleration that the solver's error among grains goes with. */
static inline double stiffness_pressing(const Engine *engine) {
    return engine->stiffness.squeeze > engine->stage->pressing ? engine->stiffness.squeeze
                                                               : engine->stage->pressing;
}

/* The speed at which grains are pushed out of an overlap. While that is too slow to throw one, it
 * is twice ERP's, and grows as the substep shrinks. */
static inline double stiffness_push(const Engine *engine, double erp, double overlap) {
    double own = erp * overlap / engine->substep;
    double wanted = own + (own < engine->stiffness.extra_push ? own : engine->stiffness.extra_push);
    double most = erp * overlap / engine->usual_step + engine->stiffness.extra_push;
    most = most > engine->stiffness.gentle_push ? most : engine->stiffness.gentle_push;
    return (wanted < most ? wanted : most) * engine->stiffness.push_share;
}

/* Once a step has been solved. */
void stiffness_follow(Engine *engine, State *state);

/* A wedge can lock itself, so that no push undoes its overlap. Once the solver is as stiff as it
 * can be, the grains of such a contact are let slide. */
bool stiffness_unlocks(const Engine *engine, const State *state, const Contact *contact);

static inline bool stiffness_is_followed(const Engine *engine) {
    return engine->stage->grain_count > 0 && engine->is_iterative;
}

/* ---- ballast.c: the inertia of light grains under heavy ones */

void ballast_load(Engine *engine);

/* Before the laws are applied. */
void ballast_apply(Engine *engine, const State *state);

/* ---- corrections.c: bodies that are moved out of an overlap */

/* A pile rests on the push of ERP, so there it is only for a shape that touches no other. */
static inline bool engine_lifts_out(const Engine *engine, const Material *material,
                                    const ShapeState *shape) {
    return material->lifts_out &&
           (engine->stage->grain_count > 0 ? !footing_is_piled(&shape->footing)
                                           : !engine->is_iterative);
}

void lift_out(Engine *engine, State *state);

/* Among grains: puts back what the last step has pushed too far into an obstacle. */
void hold_back(Engine *engine, State *state);

/* Adds its impulses to the forces of the step that has followed. */
void hold_back_add_forces(Engine *engine, State *state);

/* ---- islands.c: what bodies that touch each other do together */

void islands_load(Engine *engine);

/* Both need the neighbours, and the contacts of the last step. */
void islands_choose_solver(Engine *engine, const State *state);
void islands_wake(Engine *engine, State *state);

/* Once the forces of a step are known. */
void islands_put_to_sleep(Engine *engine, State *state);

static inline bool is_asleep(const Engine *engine, int shape) {
    return engine->asleep_count > 0 && engine->sleepers[body_of_shape(engine, shape)].is_asleep;
}
