/* One run of a world at one timestep. */
#pragma once

#include "world/ending.h"
#include "world/engine/engine.h"
#include "world/scene/scene.h"

/* Each function is optional. `see` sees the world at its launch and after every step. `goes_on`
 * does so too, and also in the attempts by which `timestep: auto` finds its step. Either abandons
 * the world by returning false. */
typedef struct {
    bool (*see)(void *context, const World *world);
    void *context;
    void (*see_end)(void *context, const World *world); /* only if it ran to its end */
    bool (*goes_on)(void *context, const World *world);
    /* Beside `see`: after each step or substep, with the forces that its contacts had over `dt`. */
    void (*see_forces)(void *context, const World *world, double dt);
    /* The world ends once these are final, unless it is to find its own step: all its results have
     * a say in that. */
    Needs *needs;
} StepHook;

typedef struct {
    double least_time_scale; /* it is `unresolved` as soon as anything is quicker; or 0 */
    double nudge;            /* as a share of the radius: how far each body starts from its place */
    EndBracket end_bracket;  /* of the same attempt before */
} Terms;

typedef struct {
    Status status;
    Effort effort;
    double life;          /* until it stopped or ended */
    double work;          /* steps times bodies */
    double mass;          /* of all the bodies */
    double radius, speed; /* of the first body at its launch */
    EndBracket end_bracket;
} Attempt;

/* As world_run(), but `timestep` is taken as it stands. */
Attempt world_attempt(Engine *engine, const Scene *scene, const Setup *setup, Terms terms,
                      const StepHook *hook, double *results);
