/* The life of one world: from its parameters to its results. */
#pragma once

#include "world/attempt.h"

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
