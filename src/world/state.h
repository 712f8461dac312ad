/* The bodies and obstacles of a world at one moment. */
#pragma once

#include "world/scene/stage.h"

/* What a body stands on. */
typedef struct {
    int surface_count;   /* obstacles touched; each side of a narrow hollow counts */
    int obstacles[2];    /* the lowest-numbered two */
    int neighbour_count; /* other bodies touched */
    Vec3 normals[2];     /* of those obstacles */
    double slip_squared; /* the fastest point of contact, sliding or lifting */
    double bend;         /* of a curved surface there, in 1/m; 0 where it is flat */
    double depth;        /* of its deepest overlap with anything */
    bool is_carried;     /* by an obstacle that moves */
} Footing;

typedef struct {
    Vec3 position, velocity, angular_velocity;
    Vec3 axis;          /* where its own z axis points; zero for a ball */
    Vec3 last_position; /* at the moment before; it came straight from there, at `velocity` */
    Vec3 last_velocity, last_angular_velocity; /* then */
    Footing footing;
    const Region *removed_by; /* or NULL. It then stays where it was, and touches nothing. */
} BodyState;

/* A grain that has yet to enter is out of the world just as a removed one is, and names this. */
extern const Region NOT_YET_POURED;

static inline bool body_is_waiting(const BodyState *body) {
    return body->removed_by == &NOT_YET_POURED;
}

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
    int64_t step;
    double time;                /* at which that step begins */
    double moment, last_moment; /* later than that in the parts of a split step */
    double lapse;               /* the length of the whole step before */
    double settled;             /* when the stage acted on that event; INFINITY until then */
    bool is_iterative;          /* the solver of the step ahead */
    bool has_impact;            /* in the step or part ahead, unless there are grains */
    BodyState *bodies;          /* in the order of the stage */
    Pose *poses;                /* of its obstacles */
    Feed *feeds;                /* of its pours */
} State;

/* Before its first step. */
State state_at_start(const Stage *stage);

/* The share of its way since the moment before at which it was first inside; or NaN. */
static inline double region_entry(const Region *region, const BodyState *body) {
    Vec3 way = vec_sub(body->position, body->last_position);
    return bounds_are_near(&region->bounds, body->position, fabs(way.x) + fabs(way.y) + fabs(way.z))
               ? volume_entry(&region->volume, body->last_position, body->position)
               : NAN;
}

typedef struct {
    int count;
    double mass;
} Holding;

/* The bodies that are in it now, and those that it has removed. */
static inline Holding region_holding(const Region *region, const Stage *stage, const State *state) {
    Holding held = {0};
    for (int i = 0; i < stage->body_count; i++) {
        const BodyState *body = &state->bodies[i];
        if (body->removed_by ? body->removed_by == region
                             : volume_holds(&region->volume, body->position)) {
            held.count++;
            held.mass += stage->bodies[i].mass;
        }
    }
    return held;
}

/* What it has taken to step a world so far. */
typedef struct {
    int64_t retried_steps, split_steps;
    double whole_timestep;  /* at which none would have been split */
    double iterative_since; /* when `auto` left the exact solver; or NaN */
    int64_t rod_impacts;
    double erp_rebound;
    /* Under `timestep: auto`. */
    double time_scale; /* of the quickest thing that has happened */
    bool is_steady;    /* every acceleration changed only at an instant that was foreseen */
} Effort;
