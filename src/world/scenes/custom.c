#include "world/scene.h"

static void change_defaults(Setup *defaults) {
    defaults->speed = 0;
}

/* No ERP acts between bodies, since undoing their overlap would add to their rebound. */
static void build(const Setup *setup, const Layout *layout, Stage *stage) {
    stage_begin(stage, setup, setup->incline);
    layout_build(layout, setup, stage);
    stage->bodies_meet = stage->splits_steps = true;
    stage->between_bodies = (Material){.crr = setup->ball_crr,
                                       .friction = setup->ball_friction,
                                       .restitution = setup->restitution};
}

const Scene SCENE_CUSTOM = {
    .name = "custom",
    .summary = "Your own scene, from `obstacles` and either `start` or `bodies`.",
    .takes = PARAMETER_LIST(PARAMETER_ball_friction, PARAMETER_ball_crr),
    .has_layout = true,
    .takes_cylinders = true,
    .observers =
        OBSERVER_LIST(FIRST_RELEASE_OBSERVERS, &OBSERVER_NAMED_BODIES, DIAGNOSTIC_OBSERVERS),
    .build = build,
    .change_defaults = change_defaults,
};
