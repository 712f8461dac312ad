/* The life of one world: from its parameters to its results. */
#pragma once

#include "world/engine/engine.h"
#include "world/scene.h"

/* Sees the world at its launch and after every step. Returning false abandons it. */
typedef struct {
    bool (*see)(void *context, const World *world);
    void *context;
    void (*see_end)(void *context, const World *world); /* optional; only if it ran to its end */
} StepHook;

/* The results depend on nothing that the engine ran before. An abandoned world is `not_run`.
 * `results` has room for the scene's columns. It may be NULL, and so may `hook`. */
Status world_run(Engine *engine, const Scene *scene, const Layout *layout, const Setup *setup,
                 const StepHook *hook, double *results);

/* Refuses a layout whose bodies cannot start as they are placed. */
bool world_check_layout(Engine *engine, const Scene *scene, const Layout *layout,
                        const Setup *setup, Error *error);

/* Refuses a built-in scene whose `height` puts the body inside an obstacle. */
bool world_check_release(Engine *engine, const Scene *scene, const Setup *setup, Place place,
                         Error *error);
