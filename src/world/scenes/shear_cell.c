#include "world/grains/grains.h"
#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/shear_cell.inc"
    ;

/* In grain radii. A bed that is shallower has no room to shear between its two rough faces. */
static const double SHALLOWEST_BED = 5;

static Unsupported find_unsupported(const Setup *setup) {
    if (setup->gravity == 0)
        return (Unsupported){"its grains have to settle", PARAMETER_gravity};
    if (setup->cell_radius / 2 < 2 * (largest_radius(setup) + largest_reach(setup)))
        return (Unsupported){"the ring is too narrow: it must be two of the largest grains wide",
                             PARAMETER_cell_radius};
    double area = 0.75 * M_PI * pow(setup->cell_radius, 2);
    if (grains_volume(setup) < USUAL_PACKING * area * SHALLOWEST_BED * setup->radius)
        return (Unsupported){"the bed is too shallow to shear; give more grains, or a smaller "
                             "cell_radius",
                             PARAMETER_count};
    return (Unsupported){0};
}

const Scene SCENE_SHEAR_CELL = {
    .name = "shear_cell",
    .summary = "Grains lie in a ring under a loaded lid, and the rough base turns to shear them.",
    .takes = PARAMETER_LIST(GRAIN_PARAMETERS, PARAMETER_normal_stress, PARAMETER_cell_radius,
                            PARAMETER_shear_speed),
    .ignores = NOT_FOR_GRAINS,
    .observers = OBSERVER_LIST(&OBSERVER_SHEAR, GRAIN_OBSERVERS),
    .build = scene_build_layout,
    .file = FILE_TEXT,
    .find_unsupported = find_unsupported,
    .checked_together = PARAMETER_LIST(GRAIN_SIZES, PARAMETER_cell_radius),
};
