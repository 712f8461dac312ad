/* One run of a world at one timestep. */
#pragma once

#include "world/world.h"

typedef struct {
    double least_time_scale; /* it is `unresolved` as soon as anything is quicker; or 0 */
    double nudge;            /* as a share of the radius: how far each body starts from its place */
} Terms;

typedef struct {
    Status status;
    Effort effort;
    double life;          /* until it stopped or ended */
    double work;          /* steps times bodies */
    double radius, speed; /* of the first body at its launch */
} Attempt;

/* As world_run(), but `timestep` is taken as it stands. */
Attempt world_attempt(Engine *engine, const Scene *scene, const Setup *setup, Terms terms,
                      const StepHook *hook, double *results);
