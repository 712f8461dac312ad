#include "world/grains/grains.h"
#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/heap.inc"
    ;

static double lifting_time(const Setup *setup) {
    return isnan(setup->lift_speed) ? 0 : grains_column_height(setup) / setup->lift_speed;
}

static double falling_time(const Setup *setup) {
    return sqrt(grains_column_height(setup) / setup->gravity);
}

static bool holds_slopes(const Setup *setup) {
    return rs_model_traits((int)setup->model)->law == LAW_DRY;
}

/* The last grains to stop are those that roll out over the floor. */
static double usual_life(const Setup *setup) {
    double crr = holds_slopes(setup) ? setup->ball_crr : 0;
    return (7 + 0.7 / fmax(crr, 1e-9)) * falling_time(setup) + lifting_time(setup);
}

/* Grains that have rolled out touch only the floor, and most of the others sleep by then. */
static double busy_life(const Setup *setup) {
    double life = fmin(setup->duration, usual_life(setup));
    double dense = fmin(life, 7 * falling_time(setup) + lifting_time(setup));
    return dense + (life - dense) * (holds_slopes(setup) ? 0.1 : 0.2);
}

const Scene SCENE_HEAP = {
    .name = "heap",
    .summary = "Grains settle in an upright tube, which is lifted, and they fall into a heap.",
    .takes = PARAMETER_LIST(GRAIN_PARAMETERS, PARAMETER_tube_radius, PARAMETER_lift_speed,
                            PARAMETER_heap_floor),
    .ignores = NOT_FOR_GRAINS,
    .observers = OBSERVER_LIST(&OBSERVER_REST, &OBSERVER_HEAP, GRAIN_OBSERVERS),
    .build = scene_build_layout,
    .file = FILE_TEXT,
    .find_unsupported = grains_check_tube,
    .checked_together = PARAMETER_LIST(GRAIN_SIZES, PARAMETER_tube_radius, PARAMETER_lift_speed),
    .usual_life = usual_life,
    .busy_life = busy_life,
};
