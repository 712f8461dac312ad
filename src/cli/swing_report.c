#include "cli/swing_report.h"

#include <stdio.h>

/* A scale that is farther off deserves a note. */
static const double NOTED_SCALE_ERROR = 0.15;

static double top_speed_of(const Calibrated *outcome) {
    double top = 0;
    for (size_t i = 0; i < outcome->count; i++)
        top = fmax(top, outcome->swings[i].top_speed);
    return top;
}

static double end_time(const Swing *swing) {
    return swing->start_time + swing->data.x.time[swing->data.x.count - 1];
}

static double incline_of(const Swing *swing) {
    return swing_best_fit(swing)->law.tilt / radians(1);
}

static void print_swing(const Swing *swing, const SwingReplay *replay, bool is_predicted) {
    Fitted crr = swing->constant.crr;
    print_source(&swing->measurement, swing->data.x.count, swing->start_time, end_time(swing));
    if (swing->data.turn_count > 0)
        printf("  turns: %zu; the x axis slopes by %.2f degrees", swing->data.turn_count,
               incline_of(swing));
    else
        printf("  one pass");
    printf("; the timing shows %.3g times the expected pull of gravity\n", swing_scale(swing));
    if (is_predicted)
        printf("  not fitted");
    else
        printf("  f/r = %.4g +- %.2g", crr.value, crr.high - crr.value);
    printf("; the ODE replay misses the %s by %.2g mm RMS\n",
           replay->turns ? "turning points" : "positions", 1000 * replay->rms);
}

void print_swings(const Calibrated *outcome) {
    for (size_t i = 0; i < outcome->count; i++)
        print_swing(&outcome->swings[i], &outcome->swing_replays[i], i >= outcome->fitted_count);
    print_answer(outcome, top_speed_of(outcome));
}

void print_swing_notes(const Calibrated *outcome, const SideView *view) {
    for (size_t i = 0; i < outcome->count; i++) {
        const Swing *swing = &outcome->swings[i];
        Phrase name = measurement_name(&swing->measurement);
        print_measurement_notes(&swing->measurement);
        if (swing->data.turn_count == 0 && i < outcome->fitted_count)
            fprintf(
                stderr,
                "note: %s: on one pass, a tilt of the camera passes for resistance; the interval "
                "allows for %g degrees, which --set incline_error=A changes, but not for a "
                "distorted picture; a pass there and back is surer\n",
                name.text, view->incline_error);
        if (fabs(swing_scale(swing) - 1) > NOTED_SCALE_ERROR)
            fprintf(stderr,
                    "note: %s: the timing shows %.3g times the expected pull of gravity; check "
                    "--shape, and the scales of length and time\n",
                    name.text, swing_scale(swing));
    }
    print_coefficient_notes(&outcome->calibration);
}

static json_t *samples_json(const Swing *swing, const SwingReplay *replay) {
    const SwingData *data = &swing->data;
    json_t *turns = json_array();
    for (size_t i = 0; i < data->turn_count && replay->turns; i++)
        json_array_append_new(turns, json_pack("[o, o, o, f]", json_number(data->turns[i].time),
                                               json_number(data->turns[i].position),
                                               json_number(replay->turns[i]), data->turns[i].side));
    size_t count = data->x.count;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "time",
                     thinned_json(data->x.time, count), "x", thinned_json(data->x.value, count),
                     "height", thinned_json(swing->heights, count), "replay",
                     thinned_json(replay->x, count), "track_x",
                     thinned_json(replay->track_x, replay->point_count), "track_z",
                     thinned_json(replay->track_z, replay->point_count), "turns", turns);
}

static json_t *swing_json(const Swing *swing, const SwingReplay *replay, bool with_samples) {
    const char *path = swing->measurement.path;
    json_t *json = json_pack(
        "{s:s, s:s, s:I, s:f, s:f, s:I, s:o, s:o, s:o, s:o}", "file",
        json_can_hold(path) ? path : "?", "measured", replay->turns ? "turns" : "position", "rows",
        (json_int_t)swing->data.x.count, "from", swing->start_time, "to", end_time(swing), "turns",
        (json_int_t)swing->data.turn_count, "speed", json_number(swing->top_speed), "incline",
        json_number(incline_of(swing)), "gravity_ratio", json_number(swing_scale(swing)),
        "replay_rms", json_number(replay->rms));
    put_fitted(json, "crr", swing->constant.crr);
    if (with_samples)
        json_object_set_new(json, "samples", samples_json(swing, replay));
    return json;
}

const char *swings_json(Arena *arena, const Calibrated *outcome, bool with_samples) {
    json_t *json = answer_json(outcome, top_speed_of(outcome)), *rolls = json_array(),
           *predictions = json_array();
    for (size_t i = 0; i < outcome->count; i++)
        json_array_append_new(
            i < outcome->fitted_count ? rolls : predictions,
            swing_json(&outcome->swings[i], &outcome->swing_replays[i], with_samples));
    json_object_update_new(json, json_pack("{s:s, s:o, s:o}", "track", "curved", "rolls", rolls,
                                           "predictions", predictions));
    return json_text(arena, json);
}
