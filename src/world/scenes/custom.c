#include "world/grains/grains.h"
#include "world/scene/scene.h"

static void change_defaults(Setup *defaults) {
    defaults->speed = 0;
}

static void change_defaults_for_grains(Setup *defaults) {
    change_defaults(defaults);
    grains_change_defaults(defaults);
}

static const Observer *const *observers_for_grains(const Layout *layout, Arena *arena) {
    bool has_bodies = layout->body_count > 0;
    const Observer *const wanted[] = {&OBSERVER_REST,
                                      &OBSERVER_REGION,
                                      layout->measures[MEASURE_HEAP] ? &OBSERVER_HEAP
                                                                     : &OBSERVER_GRAIN_TIMES,
                                      layout->measures[MEASURE_DRUM] ? &OBSERVER_DRUM : NULL,
                                      has_bodies ? &OBSERVER_STOP_AMONG_GRAINS : NULL,
                                      has_bodies ? &OBSERVER_TRAVEL : NULL,
                                      has_bodies ? &OBSERVER_FINAL_POSITION : NULL,
                                      &OBSERVER_NAMED_BODIES,
                                      &OBSERVER_GRAINS_LEFT,
                                      GRAIN_OBSERVERS,
                                      layout->measures[MEASURE_DRUM] ? &OBSERVER_WALL_SLIP : NULL,
                                      &OBSERVER_POUR,
                                      layout->measures[MEASURE_DRUM] ? &OBSERVER_BED_FLOW : NULL,
                                      &OBSERVER_ROLLING_BODIES,
                                      &OBSERVER_PORTION,
                                      &OBSERVER_MIXING,
                                      &OBSERVER_SHEAR};
    const Observer **list = ARENA_NEW(arena, const Observer *, COUNT_OF(wanted) + 1);
    for (int i = 0, count = 0; i < COUNT_OF(wanted); i++)
        if (wanted[i])
            list[count++] = wanted[i];
    return list;
}

static const ParameterId *const WITH_GRAINS = PARAMETER_LIST(GRAIN_PARAMETERS, PARAMETER_tilt);
static const ParameterId *const NOT_AMONG_GRAINS =
    PARAMETER_LIST(PARAMETER_settle, PARAMETER_accuracy);
static const ParameterId *const NOT_FOR_GRAINS_ALONE =
    PARAMETER_LIST(PARAMETER_settle, PARAMETER_accuracy, LAUNCH_PARAMETERS);

#define OF_BODIES                                                                                  \
    PARAMETER_ball_friction, PARAMETER_ball_crr, PARAMETER_solver, PARAMETER_iterations,           \
        PARAMETER_tilt, MATERIAL_PARAMETERS

static const ParameterId *const WITH_CHANCE = PARAMETER_LIST(OF_BODIES, PARAMETER_seed);

static void adapt(Scene *scene, Arena *arena) {
    const Layout *layout = scene->layout;
    if (layout_turns_at_random(layout))
        scene->takes = WITH_CHANCE;
    if (layout->group_count == 0)
        return;
    scene->takes = WITH_GRAINS;
    scene->ignores = layout->body_count > 0 ? NOT_AMONG_GRAINS : NOT_FOR_GRAINS_ALONE;
    scene->takes_cylinders = layout->body_count > 0;
    scene->change_defaults = change_defaults_for_grains;
    scene->checked_together = scene_derivation(scene, PARAMETER_timestep)->sources;
    scene->observers = observers_for_grains(layout, arena);
}

const Scene SCENE_CUSTOM = {
    .name = "custom",
    .summary = "Your own scene, from `obstacles` with `start`, `bodies` or `grains`. With grains, "
               "it has the defaults of a heap, and the grains are spheres or shells.",
    .takes = PARAMETER_LIST(OF_BODIES),
    .has_layout = true,
    .takes_cylinders = true,
    .observers = OBSERVER_LIST(FIRST_BODY_OBSERVERS, &OBSERVER_NAMED_BODIES, DIAGNOSTIC_OBSERVERS,
                               &OBSERVER_REGION, &OBSERVER_IMPACT_CHECKS, &OBSERVER_POUR,
                               &OBSERVER_SOLVER_CHANGE, &OBSERVER_ROLLING_BODIES, &OBSERVER_PORTION,
                               &OBSERVER_MIXING),
    .build = scene_build_layout,
    .adapt = adapt,
    .change_defaults = change_defaults,
};
