#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/groove.inc"
    ;

static void build(const Setup *setup, const Layout *layout, Stage *stage) {
    scene_build_layout(setup, layout, stage);
    stage->splitting = SPLIT_NEVER;
}

static void predict(const Setup *setup, const Stage *stage, Prediction *prediction) {
    double sine = sin(radians(setup->groove_angle / 2));
    theory_predict_launch(setup, track_at_launch(setup, stage->bodies, sine), prediction);
}

const Scene SCENE_GROOVE = {
    .name = "groove",
    .summary = "A ball launched along a V, the two-contact track of lab benches.",
    .takes = PARAMETER_LIST(PARAMETER_groove_angle),
    .ignores = PARAMETER_LIST(PARAMETER_heading, PARAMETER_spin),
    .has_redundant_contacts = true,
    .observers = OBSERVER_LIST(FIRST_BODY_OBSERVERS, DIAGNOSTIC_OBSERVERS),
    .build = build,
    .file = FILE_TEXT,
    .predict = predict,
};
