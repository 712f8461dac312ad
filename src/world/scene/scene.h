/* A scene builds a stage from the parameters, and chooses what is measured on it. Most are an
 * experiment file in scenes/, with a C file beside it for what a file cannot say. Each has one row
 * in scenes.def. */
#pragma once

#include "world/observers/observer.h"
#include "world/scene/layout.h"

/* How a parameter that has no value gets one. A list of them ends with a NULL formula. */
typedef struct {
    ParameterId id;
    const char *formula;
} Rule;

typedef struct {
    const ParameterId *sources; /* NULL if there is no such derivation */
    Amount amount;
    bool sees_all_grains; /* `count` is then that of all groups, and `radius` of the finest */
} Derivation;

/* What an experiment file says of a built-in scene. */
typedef struct {
    Layout layout;
    LocalValues defaults; /* the parameters, and its own variables */
} SceneFile;

typedef struct Scene {
    const char *name;
    const char *summary;
    const ParameterId *takes;   /* of those that are for some scenes only */
    const ParameterId *ignores; /* of the others: these may only have their default */
    bool has_layout;            /* it needs `obstacles`, with `start`, `bodies` or `grains` */
    bool may_start_inside;      /* too low a `height` puts the body inside an obstacle */
    bool takes_cylinders;
    bool has_redundant_contacts; /* which constrain a body twice over, as a cylinder's two do */

    const Observer *const *observers; /* in the order of their columns */
    void (*build)(const Setup *setup, const Layout *layout, Stage *stage);

    /* These are optional. */
    const char *file;    /* which gives it its layout and its defaults */
    const char *as_file; /* or else, one that does the same as its `build` */
    void (*adapt)(struct Scene *scene, Arena *arena); /* to its layout */
    void (*change_defaults)(Setup *defaults);
    const Rule *rules;
    Unsupported (*find_unsupported)(const Setup *setup);
    const ParameterId *checked_together;      /* that is tried on every mix of their extremes */
    double (*usual_life)(const Setup *setup); /* in seconds, for estimates */
    double (*busy_life)(const Setup *setup);  /* as costly, with every grain awake in a pile */
    void (*predict)(const Setup *setup, const Stage *stage, Prediction *prediction);

    /* From scene_create(). */
    const Layout *layout;
    const SceneFile *read_file;
    Derivation derivations[MOST_PARAMETERS];
    int instance_count;
    ObserverInstance *instances;

    const struct Ending *ending; /* of the experiment's `ends_when`; or NULL */
} Scene;

/* How the first body slows, stops and strikes, and how its world ends. */
#define FIRST_BODY_OBSERVERS                                                                       \
    &OBSERVER_FIT, &OBSERVER_STOP, &OBSERVER_TRAVEL, &OBSERVER_IMPACT, &OBSERVER_OUTCOME,          \
        &OBSERVER_FINAL_POSITION

/* Why a world has not stopped, how far it can be trusted, and whether its law bends. */
#define DIAGNOSTIC_OBSERVERS                                                                       \
    &OBSERVER_WHY_MOVING, &OBSERVER_ENERGY, &OBSERVER_EFFORT, &OBSERVER_QUADRATIC_LAW,             \
        &OBSERVER_FINAL_SPIN, &OBSERVER_STEP

#define SCENE(name) extern const Scene SCENE_##name;
#include "world/scene/scenes.def"
#undef SCENE

/* Both NULL past the last. */
const Scene *scene_at(int index);
const char *scene_name(int index);

/* One of those, ready to run. It needs a `layout` if it has one, and its `file`, read, if it has
 * one of those. Both must outlive it. */
Scene *scene_create(const Scene *kind, const Layout *layout, const SceneFile *file, Arena *arena);

/* The `build` of a scene that is all in its layout. */
void scene_build_layout(const Setup *setup, const Layout *layout, Stage *stage);

/* The `adapt` of a scene that has no layout, and whose one obstacle is from stage_add_floor(). */
void scene_name_floor(Scene *scene, Arena *arena);

Setup scene_defaults(const Scene *scene);
bool scene_uses(const Scene *scene, ParameterId id);

/* Its results are then chaotic, and scatter from seed to seed. */
static inline bool scene_has_grains(const Scene *scene) {
    return scene->layout->group_count > 0;
}

static inline bool scene_lists(const Scene *scene, const Observer *observer) {
    for (int i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].observer == observer)
            return true;
    return false;
}

/* NULL if the scene cannot derive this parameter. */
const Derivation *scene_derivation(const Scene *scene, ParameterId id);

/* They take the place of any others for their parameters. */
void scene_add_rules(Scene *scene, const Rule *rules, Arena *arena);

/* Fills in the parameters that are NaN and can be derived, and those that have a link. `links` has
 * an amount for each parameter and variable, which counts if it varies; or it is NULL. */
void scene_derive(const Scene *scene, const Amount *links, Setup *setup);

Unsupported scene_find_unsupported(const Scene *scene, const Setup *setup);

/* The simulated time that a world is likely to last. */
double scene_usual_life(const Scene *scene, const Setup *setup);

Stage scene_build(const Scene *scene, const Setup *setup, Arena *arena);

/* The results of its worlds. */
ResultColumns scene_columns(const Scene *scene, Arena *arena);

/* Where an observer's results are among those; for one that it lacks, their number. */
int scene_first_column(const Scene *scene, const Observer *observer);
