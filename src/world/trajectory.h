/* Samples of the first body, and of each named one, at common times between the steps. */
#pragma once

#include "world/layout.h"
#include "world/observer.h"

/* `layout` may be NULL. */
ResultColumns trajectory_columns(const Layout *layout, Arena *arena);

/* Of each grain, at the end. */
ResultColumns grain_columns(Arena *arena);

/* Start with the first three set, and the rest zero. */
typedef struct {
    Arena *arena;
    double every;
    int64_t most;

    int64_t count;
    int body_count;
    int *bodies;
    double earlier_time, later_time;
    BodyState *earlier, *later;
} Sampler;

void sampler_see(Sampler *sampler, const World *world);

/* Gives the next sample, until there is none at or before the last state seen. */
bool sampler_next(Sampler *sampler, double *fields);
