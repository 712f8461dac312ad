#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/collision.inc"
    ;

/* Between the balls act the lever arms and the ERP of the table. */
static void build(const Setup *setup, const Layout *layout, Stage *stage) {
    scene_build_layout(setup, layout, stage);
    stage->bodies[1].cfm = stage->bodies[0].cfm;
    stage->between_bodies = material_of(setup);
    stage->between_bodies.lifts_out = setup_parts_bodies(setup);
    stage->between_bodies.erp = setup->has_default_erp ? 0 : setup->erp;
    stage->between_bodies.crr = NAN;
    stage->between_bodies.friction = setup->ball_friction;
}

static void predict(const Setup *setup, const Stage *stage, Prediction *prediction) {
    theory_predict_fit(track_at_launch(setup, stage->bodies, 1), prediction);
}

const Scene SCENE_COLLISION = {
    .name = "collision",
    .summary = "On the flat, a ball rolls head-on into another of the same size, at rest.",
    .takes = PARAMETER_LIST(PARAMETER_gap, PARAMETER_mass_ratio, PARAMETER_ball_friction),
    .ignores = PARAMETER_LIST(PARAMETER_incline),
    .observers = OBSERVER_LIST(FIRST_BODY_OBSERVERS, DIAGNOSTIC_OBSERVERS, &OBSERVER_IMPACT_CHECKS),
    .build = build,
    .file = FILE_TEXT,
    .predict = predict,
};
