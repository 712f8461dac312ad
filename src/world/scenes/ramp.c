#include "world/scene/scene.h"

static const char FILE_TEXT[] =
#include "scenes/ramp.inc"
    ;

static Unsupported find_unsupported(const Setup *setup) {
    if (setup->incline <= 0)
        return (Unsupported){"incline is the slope of the ramp, and must be above 0",
                             PARAMETER_incline};
    return (Unsupported){0};
}

static void predict(const Setup *setup, const Stage *stage, Prediction *prediction) {
    Track ramp = track_at_launch(setup, stage->bodies, 1), flat = ramp;
    flat.pressing = setup->gravity;
    flat.driving = 0;
    theory_predict_fit(flat, prediction);
    double acceleration = -theory_deceleration(ramp);
    if (!(acceleration > 0) || !(prediction->deceleration > 0) || setup->restitution > 0)
        return;

    /* The kink keeps the angular momentum about the new contact, less f times its impulse. */
    double slope = radians(setup->incline), k = ramp.k;
    double descent_time = sqrt(2 * setup->height / sin(slope) / acceleration);
    double kept = (cos(slope) + k - setup->coefficient / setup->radius * sin(slope)) / (1 + k);
    if (kept < 0 || fabs(kept - cos(slope)) > setup->friction * sin(slope))
        return;
    double speed = acceleration * descent_time * kept;
    prediction->roll_time = descent_time;
    prediction->roll_speed = speed;
    prediction->stop_time = descent_time + speed / prediction->deceleration;
    prediction->stop_distance = speed * speed / (2 * prediction->deceleration);
}

const Scene SCENE_RAMP = {
    .name = "ramp",
    .summary = "A body released on a ramp that slopes at `incline`, running out on the flat.",
    .takes = PARAMETER_LIST(PARAMETER_height),
    .ignores = PARAMETER_LIST(PARAMETER_speed, PARAMETER_heading, PARAMETER_slip, PARAMETER_spin),
    .takes_cylinders = true,
    .observers = OBSERVER_LIST(FIRST_BODY_OBSERVERS, DIAGNOSTIC_OBSERVERS, &OBSERVER_IMPACT_CHECKS),
    .build = scene_build_layout,
    .file = FILE_TEXT,
    .find_unsupported = find_unsupported,
    .predict = predict,
};
