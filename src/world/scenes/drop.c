#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/drop.inc"
    ;

const Scene SCENE_DROP = {
    .name = "drop",
    .summary = "The recipe's scene: a ball falls on a tilted box, bounces off and rolls away.",
    .takes = PARAMETER_LIST(PARAMETER_height),
    .may_start_inside = true,
    .observers = OBSERVER_LIST(FIRST_BODY_OBSERVERS, DIAGNOSTIC_OBSERVERS, &OBSERVER_IMPACT_CHECKS),
    .build = scene_build_layout,
    .file = FILE_TEXT,
};
