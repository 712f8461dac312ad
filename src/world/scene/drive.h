/* The force and the torque that drive a body, in the axes of the world. */
#pragma once

#include "base/timeline.h"
#include "world/geometry/space.h"
#include "world/scene/setup.h"

/* In N and in N*m. */
#define STRONGEST_DRIVE 1e12

typedef struct {
    Vec3 force, torque; /* at and about its centre */
} Push;

enum { DRIVE_PARTS = 6 };

typedef struct {
    Timeline parts[DRIVE_PARTS]; /* of the force, and then of the torque */
    double scale;                /* a cart's chassis gets a multiple of what a wheel does */
    Push most, last;             /* the largest size of each part; and as it ends */
    double steady_from, time_scale, fault_time; /* as in a Timeline, of all parts together */
} Drive;

/* NULL if it is 0 throughout. */
const Drive *drive_create(const Amount force[3], const Amount torque[3], double scale,
                          const Setup *setup, Arena *arena);

Push drive_mean(const Drive *drive, double from, double to);

/* As timeline_next_switch(). */
double drive_next_switch(const Drive *drive, double from, double to);

/* Whether its torque is working on a body that turns so, by more than `least` rad/s. `drive` may be
 * NULL. */
bool drive_turns(const Drive *drive, double time, Vec3 angular_velocity, double least);
