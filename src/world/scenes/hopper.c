#include "world/grains/grains.h"
#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/hopper.inc"
    ;

/* That is the first variable of its file. */
static double usual_life(const Setup *setup) {
    return setup->values[FIRST_SCENE_VARIABLE];
}

static Unsupported find_unsupported(const Setup *setup) {
    if (setup->outlet_radius > setup->tube_radius)
        return (Unsupported){"the outlet is wider than the tube", PARAMETER_outlet_radius};
    return grains_check_tube(setup);
}

const Scene SCENE_HOPPER = {
    .name = "hopper",
    .summary = "Grains settle in a tube, and then run out through an outlet in its floor, into the "
               "region `discharge`.",
    .takes = PARAMETER_LIST(GRAIN_PARAMETERS, PARAMETER_tube_radius, PARAMETER_outlet_radius,
                            PARAMETER_floor_slope),
    .ignores = NOT_FOR_GRAINS,
    .observers = OBSERVER_LIST(&OBSERVER_REST, &OBSERVER_REGION, &OBSERVER_BEVERLOO,
                               &OBSERVER_GRAINS_LEFT, &OBSERVER_GRAIN_TIMES, GRAIN_OBSERVERS),
    .build = scene_build_layout,
    .file = FILE_TEXT,
    .find_unsupported = find_unsupported,
    .checked_together = PARAMETER_LIST(GRAIN_SIZES, PARAMETER_tube_radius, PARAMETER_outlet_radius,
                                       PARAMETER_floor_slope),
    .usual_life = usual_life,
};
