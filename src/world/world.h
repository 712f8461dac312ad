/* The life of one world: from its parameters to its results. */
#pragma once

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
} StepHook;

/* The results depend on nothing that the engine ran before. An abandoned world is `not_run`.
 * `results` has room for the scene's columns. It may be NULL, and so may `hook`. */
Status world_run(Engine *engine, const Scene *scene, const Setup *setup, const StepHook *hook,
                 double *results);

/* Whether world_check() can refuse anything in this scene. */
static inline bool world_needs_check(const Scene *scene) {
    return scene->has_layout || scene->may_start_inside;
}

/* Refuses a world whose bodies cannot start as they are placed. A built-in scene is refused at
 * `height`, which is the place of that parameter. */
bool world_check(Engine *engine, const Scene *scene, const Setup *setup, Place height,
                 Error *error);
