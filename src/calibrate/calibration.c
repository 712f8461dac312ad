#include "calibrate/calibration.h"

#include "study/path_probe.h"
#include "world/scene/theory.h"
#include "world/world.h"

/* The replay then falls short by 1 part in 10,000 at most. */
enum { REPLAY_STEPS = 10000 };

static void pool_drag(const Roll *rolls, size_t count, Fitted *scratch, Calibration *calibration) {
    Fitted *a0 = scratch, *a1 = scratch + count;
    size_t known = 0;
    double freedom = NAN;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(rolls[i].drag.a1.low) && isfinite(rolls[i].drag.a0.low)) {
            a0[known] = rolls[i].drag.a0;
            a1[known++] = rolls[i].drag.a1;
            freedom = known > 1 ? (double)known - 1 : rolls[i].drag.freedom;
        }
    }
    const Fitted unknown = {NAN, NAN, NAN, NAN};
    calibration->a0 = known ? fitted_pool(a0, known) : unknown;
    calibration->a1 = known ? fitted_pool(a1, known) : unknown;
    calibration->drag_p_value = fitted_p_value(calibration->a1, freedom);
}

double calibration_air(const Setup *setup) {
    Body body = body_of(setup, VEC3_ZERO);
    return body_drag(&body, setup) / (body.mass * (1 + body.solid.k.z));
}

/* No parameter gives a negative resistance at rest, so the constant law then stands in. */
Setup calibration_law(const Calibration *calibration) {
    Setup setup = calibration->setup;
    bool grows = calibration_shows_drag(calibration) && calibration->slow_crr.value >= 0;
    setup_set(&setup, PARAMETER_crr, (grows ? calibration->slow_crr : calibration->crr).value);
    setup.crr_per_speed = grows ? calibration->crr_per_speed.value : 0;
    return setup;
}

bool calibration_pool(const Roll *rolls, size_t count, Setup setup, Calibration *calibration,
                      Error *error) {
    Arena arena = {0};
    Fitted *scratch = ARENA_NEW(&arena, Fitted, 2 * count);
    for (size_t i = 0; i < count; i++)
        scratch[i] = rolls[i].dry.deceleration;
    Fitted deceleration = calibration->deceleration = fitted_pool(scratch, count);
    pool_drag(rolls, count, scratch, calibration);
    arena_free(&arena);

    Body body = body_of(&setup, VEC3_ZERO);
    Track track = track_at_launch(&setup, &body, 1);
    double offset = theory_coefficient(track, 0), slope = theory_coefficient(track, 1) - offset;
    calibration->coefficient = fitted_scaled(deceleration, slope, offset);
    calibration->crr = fitted_scaled(calibration->coefficient, 1 / setup.radius, 0);
    calibration->slow_crr =
        fitted_scaled(calibration->a0, slope / setup.radius, offset / setup.radius);
    calibration->crr_per_speed = fitted_scaled(calibration->a1, slope / setup.radius, 0);
    calibration->deceleration_over_g = fitted_scaled(deceleration, 1 / setup.gravity, 0);
    calibration->setup = setup;
    setup_set(&calibration->setup, PARAMETER_coefficient, calibration->coefficient.value);
    if (calibration->crr.value > 1e-9)
        return true;
    return refuse(
        error, rolls[0].measurement.place,
        "no rolling resistance: the deceleration is %.3g m/s^2, and without any it would be %.3g; "
        "if the surface slopes, give --incline (positive: downhill), or for a side view, --up%s",
        deceleration.value, -offset / slope + 0.0,
        setup.drag_coefficient > 0 ? "; or the drag that was taken out is too large" : "");
}

static double distance_covered(Series series) {
    if (!series.is_speed)
        return series.value[series.count - 1] - series.value[0];
    double distance = 0;
    for (size_t i = 1; i < series.count; i++)
        distance +=
            (series.value[i] + series.value[i - 1]) / 2 * (series.time[i] - series.time[i - 1]);
    return distance;
}

Replay calibration_replay(Arena *arena, const Calibration *calibration, const Roll *roll,
                          bool is_prediction) {
    Series series = roll->rolling;
    size_t known = is_prediction ? series.count / 3 + 1 : series.count;
    DryLaw launch = fit_launch(series_part(series, 0, known), calibration->deceleration.value,
                               calibration_air(&calibration->setup));
    double span = series.time[series.count - 1] - series.time[0];
    Setup setup = calibration->setup;
    setup.speed = fmax(0, launch.speed);
    setup.timestep = span / REPLAY_STEPS;
    setup.duration = setup.settle = 2 * span;
    setup.friction = 1e3; /* the body was seen to roll */
    const Scene *scene = scene_create(&SCENE_INCLINE, NULL, NULL, arena);
    scene_derive(scene, NULL, &setup);

    PathProbe probe = path_probe_create(arena, series.count, series.time);
    probe.launch_time = series.time[0];
    probe.is_along_x = true;
    Engine *engine = engine_create();
    world_run(engine, scene, &setup, &(StepHook){.see = path_probe_see, .context = &probe}, NULL);
    engine_destroy(engine);

    Replay replay = {.values = series.is_speed ? probe.speeds : probe.positions,
                     .measured_distance = distance_covered(series),
                     .simulated_distance = probe.positions[series.count - 1]};
    for (size_t i = 0; i < series.count; i++) {
        replay.values[i] += launch.position;
        replay.rms += pow(series.value[i] - replay.values[i], 2) / (double)series.count;
    }
    replay.rms = sqrt(replay.rms);
    return replay;
}
