#include "world/scene.h"

static double half_angle_sine(const Setup *setup) {
    return sin(radians(setup->groove_angle / 2));
}

/* Friction up the walls could carry any share of the weight. The ball starts where it carries
 * none, and a small ERP keeps the rounding of that position from shifting the share. */
static void change_defaults(Setup *defaults) {
    defaults->erp = 0.001;
}

static void build(const Setup *setup, const Layout *layout, Stage *stage) {
    (void)layout;
    stage_begin(stage, setup, setup->incline);
    double wall_slope = 90 - setup->groove_angle / 2, sine = half_angle_sine(setup);
    stage_add_plane(stage, setup, VEC3_ZERO, (Vec3){1, 0, 0}, wall_slope);
    stage_add_plane(stage, setup, VEC3_ZERO, (Vec3){1, 0, 0}, -wall_slope);
    double load = setup->mass * -stage->gravity.z / (2 * sine);
    stage_launch(stage, setup, (Vec3){0, 0, resting_distance(setup, load) / sine},
                 setup->radius * sine);
}

static void predict(const Setup *setup, const Stage *stage, Prediction *prediction) {
    theory_predict_launch(setup, track_at_launch(setup, stage->bodies, half_angle_sine(setup)),
                          prediction);
}

const Scene SCENE_GROOVE = {
    .name = "groove",
    .summary = "A ball launched along a V, the two-contact track of lab benches.",
    .takes = PARAMETER_LIST(PARAMETER_groove_angle),
    .ignores = PARAMETER_LIST(PARAMETER_heading, PARAMETER_spin),
    .has_redundant_contacts = true,
    .observers = OBSERVER_LIST(FIRST_RELEASE_OBSERVERS, DIAGNOSTIC_OBSERVERS),
    .build = build,
    .change_defaults = change_defaults,
    .predict = predict,
};
