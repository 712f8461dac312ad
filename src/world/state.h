/* The bodies of a world at one moment. */
#pragma once

#include "world/stage.h"

/* What a body stands on. */
typedef struct {
    int surface_count;   /* obstacles touched; each side of a narrow hollow counts */
    int obstacles[2];    /* the lowest-numbered two */
    Vec3 normals[2];     /* of those */
    double slip_squared; /* the fastest point of contact, sliding or lifting */
    double bend;         /* of smooth ground there, in 1/m; 0 where it is flat */
    int neighbour_count; /* other bodies touched */
} Footing;

typedef struct {
    Vec3 position, velocity, angular_velocity;
    Vec3 axis; /* where its own z axis points; zero for a ball */
    Footing footing;
} BodyState;

typedef struct {
    int64_t step;
    double time;
    BodyState *bodies; /* in the order of the stage */

    /* Only in a granular stage, whose bodies have no footing. */
    double tube_lift; /* the height of its lower edge, which an observer sets */
} State;

/* What it has taken to step a world so far. */
typedef struct {
    int64_t retried_steps, split_steps;
    double whole_timestep; /* at which none would have been split */
} Effort;
