#include "cli/calibration_report.h"

#include "calibrate/engines.h"
#include "cli/describe.h"
#include "world/geometry/solid.h"

#include <stdio.h>

enum { MOST_SAMPLES_DRAWN = 2000 };

Phrase measurement_name(const Measurement *measurement) {
    Phrase name = {""};
    phrase_append(&name, "%s", measurement->path);
    text_blank_controls(name.text);
    return name;
}

static const char *law_of(const Calibration *calibration) {
    if (isnan(calibration->drag_p_value))
        return "undecided";
    return calibration_shows_drag(calibration) ? "speed-dependent" : "constant";
}

/* A roll down a slope may be fastest at its end. */
static double top_speed_of(const Calibrated *outcome) {
    double top = 0;
    for (size_t i = 0; i < outcome->count; i++) {
        const Roll *roll = &outcome->rolls[i];
        double span = roll->rolling.time[roll->rolling.count - 1] - roll->rolling.time[0];
        top = fmax(top, roll->dry.speed + fmax(0, -roll->dry.deceleration.value * span));
    }
    return top;
}

static void print_engine(const OtherEngine *engine, const Setup *body, double speed) {
    EngineAdvice advice = engine_advice(engine, body, speed);
    printf("%-10s %s = %.4g\n%11s%s\n", engine->name, engine->parameter, advice.value, "",
           engine->settings);
    if (!isnan(advice.max_timestep)) {
        printf("%11sAt %.3g m/s, use a step of ", "", speed);
        if (advice.min_timestep <= advice.max_timestep)
            printf("at least %.3g ms and ", 1000 * advice.min_timestep);
        printf("at most %.3g ms.\n", 1000 * advice.max_timestep);
    }
    for (int i = 0; i < advice.warning_count; i++)
        printf("%11sWarning: %s\n", "", advice.warnings[i].text);
}

static void print_fitted(const char *label, Fitted fitted, const char *unit) {
    printf("%-17s %10.4g %-6s 95 %%: %.4g to %.4g\n", label, fitted.value, unit, fitted.low,
           fitted.high);
}

void print_source(const Measurement *measurement, size_t rows, double from, double to) {
    const Columns *chosen = &measurement->columns;
    Phrase titles = {""};
    for (int i = 0; i < chosen->count; i++)
        phrase_append(&titles, "%s'%s'", i ? ", " : "", chosen->columns[i].title);
    text_blank_controls(titles.text);
    printf("%s: %s; %zu of %zu rows, %g to %g s\n", measurement_name(measurement).text, titles.text,
           rows, measurement->series.count, from, to);
}

static void print_roll(const Roll *roll, const Replay *replay, bool is_predicted) {
    const Series *rolling = &roll->rolling;
    print_source(&roll->measurement, rolling->count, rolling->time[0],
                 rolling->time[rolling->count - 1]);
    if (is_predicted)
        printf("  not fitted: it rolled %.4g m, and ODE predicts %.4g m (%+.1f %%)\n",
               replay->measured_distance, replay->simulated_distance,
               100 * (replay->simulated_distance / replay->measured_distance - 1));
    else
        printf("  from %.3g m/s, slowing at %.4g +- %.2g m/s^2; the ODE replay misses by %.2g %s "
               "RMS\n",
               roll->dry.speed, roll->dry.deceleration.value,
               roll->dry.deceleration.high - roll->dry.deceleration.value, 1000 * replay->rms,
               rolling->is_speed ? "mm/s" : "mm");
}

/* The last two count only with a drag_coefficient. */
static const ParameterId LAW_PARAMETERS[] = {PARAMETER_radius,        PARAMETER_crr,
                                             PARAMETER_crr_per_speed, PARAMETER_drag_coefficient,
                                             PARAMETER_air_density,   PARAMETER_mass};

static int law_parameter_count(const Setup *law) {
    return COUNT_OF(LAW_PARAMETERS) - (law->drag_coefficient > 0 ? 0 : 2);
}

static void print_law(const Calibration *calibration) {
    Setup law = calibration_law(calibration);
    printf("\nTo simulate the %s law in rollsweep:\n  parameters: {shape: %s",
           law.crr_per_speed > 0 ? "speed-dependent" : "constant", shape_name((int)law.shape));
    for (int i = 0; i < law_parameter_count(&law); i++)
        printf(", %s: %.5g", parameter_name(LAW_PARAMETERS[i]), law.values[LAW_PARAMETERS[i]]);
    puts("}");
}

static json_t *law_json(const Calibration *calibration) {
    Setup law = calibration_law(calibration);
    json_t *json = json_pack("{s:s}", "shape", shape_name((int)law.shape));
    for (int i = 0; i < law_parameter_count(&law); i++)
        json_object_set_new(json, parameter_name(LAW_PARAMETERS[i]),
                            json_number(law.values[LAW_PARAMETERS[i]]));
    return json;
}

void print_answer(const Calibrated *outcome, double top_speed) {
    const Calibration *calibration = &outcome->calibration;
    putchar('\n');
    for (size_t i = 0; i < outcome->findings.count; i++)
        print_field("warning", outcome->findings.items[i].message);
    if (outcome->findings.count > 0)
        putchar('\n');
    if (calibration->setup.drag_coefficient > 0)
        printf("The air's drag, %.3g v^2 in SI, is taken out of what follows.\n",
               calibration_air(&calibration->setup));
    if (outcome->swings)
        puts("The decelerations are those that this f gives on level ground.");
    print_fitted("deceleration a", calibration->deceleration, "m/s^2");
    print_fitted("coefficient f", fitted_scaled(calibration->coefficient, 1000, 0), "mm");
    print_fitted("crr = f/r", calibration->crr, "");
    print_fitted("a/g", calibration->deceleration_over_g, "");
    puts(outcome->fitted_count > 1
             ? "The intervals include the scatter from roll to roll."
             : "The intervals are for this roll alone; give several to include their scatter.");

    if (isnan(calibration->drag_p_value)) {
        puts("\nThe data is too short to tell the constant law from a = a0 + a1 v.");
    } else {
        printf("\nThe data supports the %s law (for a1 = 0, p = %.2g). In a = a0 + a1 v:\n",
               law_of(calibration), calibration->drag_p_value);
        print_fitted("a0", calibration->a0, "m/s^2");
        print_fitted("a1", calibration->a1, "1/s");
        if (calibration_shows_drag(calibration))
            puts("So f is a mean over these speeds, and holds only near them.");
        else if (calibration->drag_p_value < DRAG_SIGNIFICANCE)
            puts("A negative a1 is no drag; suspect an uneven surface, or the camera's "
                 "perspective.");
    }

    print_law(calibration);

    putchar('\n');
    for (int i = 0; other_engine_at(i); i++)
        print_engine(other_engine_at(i), &calibration->setup, top_speed);
}

void print_calibration(const Calibrated *outcome) {
    for (size_t i = 0; i < outcome->count; i++)
        print_roll(&outcome->rolls[i], &outcome->replays[i], i >= outcome->fitted_count);
    print_answer(outcome, top_speed_of(outcome));
}

void print_measurement_notes(const Measurement *measurement) {
    Phrase assumed = {""};
    const Column *columns = measurement->columns.columns;
    for (const Column *each = columns; each < columns + measurement->columns.count; each++)
        if (each->is_unit_assumed && each->unit_from) {
            Phrase taken = {""};
            phrase_append(&taken, "column '%s' has no unit; taking that of '%s'", each->title,
                          columns[each->unit_from].title);
            text_blank_controls(taken.text);
            fprintf(stderr, "note: %s: %s\n", measurement_name(measurement).text, taken.text);
        } else if (each->is_unit_assumed) {
            phrase_append(&assumed, "%s'%s'", *assumed.text ? ", " : "", each->title);
        }
    text_blank_controls(assumed.text);
    if (*assumed.text)
        fprintf(stderr, "note: %s: no unit for %s, so metres and seconds are assumed\n",
                measurement_name(measurement).text, assumed.text);
    if (measurement->gap_count > 0)
        fprintf(stderr, "note: %s: rows left out for a blank cell: %d\n",
                measurement_name(measurement).text, measurement->gap_count);
    if (measurement->lost_count > 0)
        fprintf(stderr,
                "note: %s:%d: rows left out where the tracker lost the body and wrote a "
                "placeholder, such as 0: %d\n",
                measurement_name(measurement).text, measurement->first_lost_line,
                measurement->lost_count);
    if (measurement->glitch_count > 0)
        fprintf(stderr,
                "note: %s:%d: rows left out where the tracker jumped away and came back: %d\n",
                measurement_name(measurement).text, measurement->first_glitch_line,
                measurement->glitch_count);
    if (measurement->first_footer_line)
        fprintf(stderr, "note: %s:%d: the text after the data is left out\n",
                measurement_name(measurement).text, measurement->first_footer_line);
}

static void print_roll_notes(const Roll *roll, const Replay *replay) {
    const Measurement *measurement = &roll->measurement;
    print_measurement_notes(measurement);
    if (roll->has_slid)
        fprintf(stderr,
                "note: %s:%d: the body slides, or is pushed, until %g s; the slide is left out\n",
                measurement_name(measurement).text,
                measurement->all.lines[measurement->first_sample + roll->first],
                roll->rolling.time[0]);
    if (measurement->bend > 0)
        fprintf(stderr,
                "note: %s: the path bends by %.0f degrees, and is measured along its curve\n",
                measurement_name(measurement).text, measurement->bend / radians(1));
    else if (!roll->rolling.is_speed &&
             measurement->off_line > fmax(0.01 * replay->measured_distance, 3 * roll->dry.noise))
        fprintf(stderr,
                "note: %s: the path is not straight; choose a straight part with --from and --to\n",
                measurement_name(measurement).text);
}

void print_calibration_notes(const Calibrated *outcome) {
    for (size_t i = 0; i < outcome->count; i++)
        print_roll_notes(&outcome->rolls[i], &outcome->replays[i]);
    print_coefficient_notes(&outcome->calibration);
}

void print_findings_as_notes(const Calibrated *outcome) {
    Arena arena = {0};
    for (size_t i = 0; i < outcome->findings.count; i++) {
        char *line = arena_format(&arena, "%s", outcome->findings.items[i].message);
        text_blank_controls(line);
        fprintf(stderr, "note: %s\n", line);
    }
    arena_free(&arena);
}

void print_coefficient_notes(const Calibration *calibration) {
    if (calibration->setup.radius >= 1)
        fprintf(stderr, "note: the radius is %g m; for another unit, write it as in 8mm\n",
                calibration->setup.radius);
    if (calibration->crr.value > 0.5)
        fputs("note: f/r is above 0.5, which no rolling body has; check the units\n", stderr);
}

void put_fitted(json_t *json, const char *name, Fitted fitted) {
    const char *const endings[] = {"", "_low", "_high"};
    const double values[] = {fitted.value, fitted.low, fitted.high};
    Arena arena = {0};
    for (int i = 0; i < COUNT_OF(values); i++)
        json_object_set_new(json, arena_format(&arena, "%s%s", name, endings[i]),
                            json_number(values[i]));
    arena_free(&arena);
}

json_t *thinned_json(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i += count / MOST_SAMPLES_DRAWN + 1)
        json_array_append_new(list, json_number(values[i]));
    return list;
}

static json_t *roll_json(const Roll *roll, const Replay *replay, bool with_samples) {
    const Series *rolling = &roll->rolling, *all = &roll->measurement.series;
    const char *path = roll->measurement.path;
    json_t *json = json_pack(
        "{s:s, s:s, s:I, s:f, s:f, s:o, s:o, s:o, s:o}", "file", json_can_hold(path) ? path : "?",
        "measured", rolling->is_speed ? "speed" : "position", "rows", (json_int_t)rolling->count,
        "from", rolling->time[0], "to", rolling->time[rolling->count - 1], "speed",
        json_number(roll->dry.speed), "replay_rms", json_number(replay->rms), "distance",
        json_number(replay->measured_distance), "replay_distance",
        json_number(replay->simulated_distance));
    put_fitted(json, "deceleration", roll->dry.deceleration);
    json_object_set_new(json, "slid", json_boolean(roll->has_slid));
    if (with_samples)
        json_object_set_new(json, "samples",
                            json_pack("{s:o, s:o, s:o, s:o, s:o}", "all_time",
                                      thinned_json(all->time, all->count), "all_value",
                                      thinned_json(all->value, all->count), "time",
                                      thinned_json(rolling->time, rolling->count), "value",
                                      thinned_json(rolling->value, rolling->count), "replay",
                                      thinned_json(replay->values, rolling->count)));
    return json;
}

static json_t *engine_json(const OtherEngine *engine, const Setup *body, double speed) {
    EngineAdvice advice = engine_advice(engine, body, speed);
    json_t *warnings = json_array();
    for (int i = 0; i < advice.warning_count; i++)
        json_array_append_new(warnings, json_string(advice.warnings[i].text));
    return json_pack("{s:s, s:o, s:s, s:o, s:o, s:o, s:o}", "parameter", engine->parameter, "value",
                     json_number(advice.value), "settings", engine->settings, "speed",
                     json_number(speed), "min_timestep", json_number(advice.min_timestep),
                     "max_timestep", json_number(advice.max_timestep), "warnings", warnings);
}

/* In the form that `fit` gives them. */
static json_t *findings_json(const CalibrationFindings *findings) {
    json_t *list = json_array();
    for (size_t i = 0; i < findings->count; i++) {
        const CalibrationFinding *each = &findings->items[i];
        json_array_append_new(list, json_pack("{s:s, s:[s], s:o}", "kind", each->kind, "unknowns",
                                              "crr", "message",
                                              json_any_string(findings->arena, each->message)));
    }
    return list;
}

json_t *answer_json(const Calibrated *outcome, double top_speed) {
    const Calibration *calibration = &outcome->calibration;
    json_t *json = json_object(), *engines = json_object();
    json_object_set_new(json, "findings", findings_json(&outcome->findings));
    put_fitted(json, "deceleration", calibration->deceleration);
    put_fitted(json, "coefficient", calibration->coefficient);
    put_fitted(json, "crr", calibration->crr);
    put_fitted(json, "deceleration_over_g", calibration->deceleration_over_g);
    put_fitted(json, "a0", calibration->a0);
    put_fitted(json, "a1", calibration->a1);
    for (int i = 0; other_engine_at(i); i++)
        json_object_set_new(engines, other_engine_at(i)->key,
                            engine_json(other_engine_at(i), &calibration->setup, top_speed));
    json_object_update_new(json, json_pack("{s:o, s:s, s:o, s:o}", "a1_p_value",
                                           json_number(calibration->drag_p_value), "law",
                                           law_of(calibration), "parameters", law_json(calibration),
                                           "engines", engines));
    return json;
}

const char *calibration_json(Arena *arena, const Calibrated *outcome, bool with_samples) {
    json_t *json = answer_json(outcome, top_speed_of(outcome)), *rolls = json_array(),
           *predictions = json_array();
    for (size_t i = 0; i < outcome->count; i++)
        json_array_append_new(i < outcome->fitted_count ? rolls : predictions,
                              roll_json(&outcome->rolls[i], &outcome->replays[i], with_samples));
    json_object_update_new(json,
                           json_pack("{s:o, s:o}", "rolls", rolls, "predictions", predictions));
    return json_text(arena, json);
}
