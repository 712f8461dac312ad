#include "world/grains/grains.h"
#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/drum.inc"
    ;

/* The grains' volume over the drum's. A bed fills nearly twice that. */
static const double MOST_SOLIDS = 0.3;

static Unsupported find_unsupported(const Setup *setup) {
    double largest = largest_reach(setup);
    if (setup->drum_length < 2 * largest)
        return (Unsupported){"the drum is too small: it is shorter than the largest grain",
                             PARAMETER_drum_length};
    double room =
        M_PI * pow(setup->drum_radius - largest / 2, 2) * (setup->drum_length - largest / 2);
    if (setup->drum_radius < 2 * largest || grains_volume(setup) > MOST_SOLIDS * room)
        return (Unsupported){"the drum is too small for its grains: they would fill over half of "
                             "it; leave out drum_radius to get one that fits",
                             PARAMETER_drum_radius};
    if (setup->drum_speed == 0 && !isfinite(setup->duration))
        return (Unsupported){"a drum that stands still needs a duration", PARAMETER_drum_speed};
    return (Unsupported){0};
}

const Scene SCENE_DRUM = {
    .name = "drum",
    .summary = "Grains tumble in a level drum that turns, between two smooth ends.",
    .takes = PARAMETER_LIST(GRAIN_PARAMETERS, PARAMETER_drum_radius, PARAMETER_drum_length,
                            PARAMETER_drum_speed, PARAMETER_drum_wall),
    .ignores = NOT_FOR_GRAINS,
    .observers =
        OBSERVER_LIST(&OBSERVER_DRUM, GRAIN_OBSERVERS, &OBSERVER_WALL_SLIP, &OBSERVER_BED_FLOW),
    .build = scene_build_layout,
    .file = FILE_TEXT,
    .find_unsupported = find_unsupported,
    .checked_together = PARAMETER_LIST(GRAIN_SIZES, PARAMETER_drum_length, PARAMETER_drum_radius,
                                       PARAMETER_drum_speed),
};
