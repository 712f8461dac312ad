/* Where the first body is, and how fast it goes, at given times between the steps. */
#pragma once

#include "world/observers/observer.h"

typedef struct {
    double time, position, speed;
} PathPoint;

typedef struct {
    size_t count;
    const double *times; /* in rising order */
    double launch_time;  /* on their clock; what is asked for before it is NaN */
    bool is_along_x;     /* otherwise along the heading */

    double *positions, *speeds; /* NaN until they are seen */
    size_t seen;
    PathPoint last; /* at the last step */
} PathProbe;

PathProbe path_probe_create(Arena *arena, size_t count, const double *times);

/* The `see` of a StepHook, whose context is a probe. False once it has seen all its times. */
bool path_probe_see(void *context, const World *world);
