#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/incline.inc"
    ;

static void build(const Setup *setup, const Layout *layout, Stage *stage) {
    (void)layout;
    stage_begin(stage, setup, setup->incline);
    stage_add_floor(stage, setup);
    double load = setup->mass * -stage->gravity.z / (setup_is_ball(setup) ? 1 : 2);
    stage_launch(stage, setup, (Vec3){0, 0, resting_distance(setup, load)}, setup->radius);
}

static void predict(const Setup *setup, const Stage *stage, Prediction *prediction) {
    theory_predict_launch(setup, track_at_launch(setup, stage->bodies, 1), prediction);
}

const Scene SCENE_INCLINE = {
    .name = "incline",
    .summary = "A body launched along an endless plane, level or sloping.",
    .takes_cylinders = true,
    .observers = OBSERVER_LIST(FIRST_BODY_OBSERVERS, DIAGNOSTIC_OBSERVERS),
    .as_file = FILE_TEXT,
    .build = build,
    .adapt = scene_name_floor,
    .predict = predict,
};
