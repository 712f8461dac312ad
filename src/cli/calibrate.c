#include "base/files.h"
#include "calibrate/swing.h"
#include "cli/calibration_report.h"
#include "cli/command.h"
#include "cli/describe.h"
#include "cli/python.h"
#include "cli/swing_report.h"
#include "experiment/axis.h"
#include "store/outputs.h"
#include "world/scene/scene.h"

#include <stdio.h>
#include <string.h>

static bool read_body(Arguments *arguments, Setup *setup, Error *error) {
    static const ParameterId options[] = {PARAMETER_radius, PARAMETER_shape, PARAMETER_incline,
                                          PARAMETER_gravity};
    *setup = scene_defaults(&SCENE_INCLINE);
    if (!option_text(arguments, "radius"))
        return refuse_file(error, "rollsweep calibrate",
                           "needs the body's radius, as --radius 28.6mm");
    for (int i = 0; i < COUNT_OF(options); i++)
        if (!read_parameter_value(option_node(arguments, parameter_name(options[i])),
                                  &PARAMETERS[options[i]], &setup->values[options[i]], error))
            return false;
    return read_positive(option_node(arguments, "gravity"), "gravity", ACCELERATION,
                         &setup->gravity, error);
}

/* How far a camera that was levelled with care may be off, in degrees. */
static const double USUAL_INCLINE_ERROR = 0.25;

static bool read_known(Arguments *arguments, const char *item, SideView *view, Error *error) {
    static const ParameterId known[] = {PARAMETER_drag_coefficient, PARAMETER_air_density,
                                        PARAMETER_mass};
    size_t length = strcspn(item, "=");
    const char *name = arena_format(&arguments->arena, "%.*s", (int)length, item);
    Node value = *option_node(arguments, "set");
    value.text = item + length + (item[length] == '=');
    for (int i = 0; i < COUNT_OF(known); i++)
        if (strcmp(name, parameter_name(known[i])) == 0)
            return read_parameter_value(&value, &PARAMETERS[known[i]],
                                        &view->setup.values[known[i]], error);
    Parameter incline_error = PARAMETERS[PARAMETER_incline];
    incline_error.name = "incline_error";
    incline_error.least = 0;
    if (strcmp(name, incline_error.name) == 0 && option_text(arguments, "up"))
        return read_parameter_value(&value, &incline_error, &view->incline_error, error);
    return refuse_file(error, "--set",
                       "'%.60s' cannot be set here; use drag_coefficient, mass, air_density or, "
                       "with --up, incline_error",
                       name);
}

static bool read_knowns(Arguments *arguments, SideView *view, Error *error) {
    double usual_mass = view->setup.mass;
    view->setup.mass = NAN;
    view->incline_error = USUAL_INCLINE_ERROR;
    int count;
    const char *const *items = option_list(arguments, "set", "", &count);
    for (int i = 0; i < count; i++)
        if (!read_known(arguments, items[i], view, error))
            return false;
    if (!isnan(view->setup.mass))
        return true;
    view->setup.mass = usual_mass;
    return view->setup.drag_coefficient == 0 ||
           refuse_file(error, "--set", "drag needs the body's mass too, as --set mass=430g");
}

static bool read_files(Arena *arena, const char *const *paths, int count, const RunOptions *options,
                       const SideView *view, Calibrated *outcome, Error *error) {
    bool succeeded = true;
    for (int i = 0; i < count && succeeded; i++) {
        Arena text = {0};
        Table table;
        succeeded = table_load(&text, paths[i], &table, error) &&
                    (options->columns.up ? swings_read(arena, &table, options, view,
                                                       &outcome->swings, &outcome->count, error)
                                         : runs_read(arena, &table, options, &outcome->rolls,
                                                     &outcome->count, error));
        arena_free(&text);
    }
    return succeeded;
}

static bool read_rolls(Arguments *arguments, const SideView *view, Calibrated *outcome,
                       Error *error) {
    RunOptions options = {
        .columns = {option_text(arguments, "time"), option_text(arguments, "position"),
                    option_text(arguments, "speed"), option_text(arguments, "time-unit"),
                    option_text(arguments, "length-unit"), option_text(arguments, "speed-unit"),
                    option_text(arguments, "up")},
        .earliest = -INFINITY,
        .latest = INFINITY,
        .incline = view->setup.incline,
        .air = calibration_air(&view->setup),
        .is_level = option_text(arguments, "incline") && view->setup.incline == 0,
        .leaves_out_slide = true};
    if (options.columns.position && options.columns.speed)
        return refuse_file(error, "rollsweep calibrate", "give --position or --speed, not both");
    Arena *arena = &arguments->arena;
    if (!read_quantity(option_node(arguments, "from"), "the time", TIME, &options.earliest,
                       error) ||
        !read_quantity(option_node(arguments, "to"), "the time", TIME, &options.latest, error) ||
        !read_files(arena, (const char *const *)arguments->operands, arguments->operand_count,
                    &options, view, outcome, error))
        return false;
    outcome->fitted_count = outcome->count;
    int predicted_count;
    const char *const *predicted = option_list(arguments, "predict", "", &predicted_count);
    return read_files(arena, predicted, predicted_count, &options, view, outcome, error);
}

static bool calibrate_rolls(Arena *arena, const Setup *setup, bool is_incline_given,
                            Calibrated *outcome, Error *error) {
    if (!calibration_pool(outcome->rolls, outcome->fitted_count, *setup, &outcome->calibration,
                          error))
        return false;
    outcome->replays = ARENA_NEW(arena, Replay, outcome->count);
    for (size_t i = 0; i < outcome->count; i++)
        outcome->replays[i] = calibration_replay(arena, &outcome->calibration, &outcome->rolls[i],
                                                 i >= outcome->fitted_count);
    for (size_t i = 0; i < outcome->count; i++)
        findings_of_roll(&outcome->findings, &outcome->rolls[i], setup, is_incline_given);
    findings_of_interval(&outcome->findings, &outcome->calibration, 0);
    print_calibration_notes(outcome);
    return true;
}

static bool calibrate_swings(Arena *arena, const SideView *view, Calibrated *outcome,
                             Error *error) {
    if (!swings_pool(outcome->swings, outcome->fitted_count, view, &outcome->calibration, error))
        return false;
    outcome->swing_replays = ARENA_NEW(arena, SwingReplay, outcome->count);
    for (size_t i = 0; i < outcome->count; i++)
        outcome->swing_replays[i] = swing_replay(arena, &outcome->calibration, &outcome->swings[i]);
    double tilt_margin = radians(view->incline_error); /* a turn would show the tilt */
    for (size_t i = 0; i < outcome->count; i++) {
        findings_of_swing(&outcome->findings, &outcome->swings[i], &outcome->swing_replays[i]);
        if (i < outcome->fitted_count && outcome->swings[i].data.turn_count > 0)
            tilt_margin = 0;
    }
    findings_of_interval(&outcome->findings, &outcome->calibration, tilt_margin);
    print_swing_notes(outcome, view);
    return true;
}

static const char *json_of(Arena *arena, const Calibrated *outcome, bool with_samples) {
    return (outcome->swings ? swings_json : calibration_json)(arena, outcome, with_samples);
}

/* A figure that was not asked for is worth a note if it fails, but not the answer. */
static bool draw(Arguments *arguments, const Calibrated *outcome, Error *error) {
    Arena *arena = &arguments->arena;
    const char *asked = option_text(arguments, "output"), *first = arguments->operands[0];
    bool for_program = option_text(arguments, "json");
    if (!asked && (for_program || option_text(arguments, "no-plot")))
        return true;
    const char *path =
        asked ? asked : arena_format(arena, "results/%s-calibration.png", path_stem(arena, first));
    bool drawn =
        output_claim(path, &OUTPUT_FIGURE, option_text(arguments, "force"), error) &&
        python_run(arena, "calibration", first, path, json_of(arena, outcome, true), error);
    if (drawn && !for_program) {
        putchar('\n');
        print_field("figure", path);
    }
    if (!drawn && !asked)
        fprintf(stderr, "note: no figure was drawn%s%s\n", *error->message ? ": " : "",
                error->message);
    return drawn || !asked;
}

static bool run(Arguments *arguments, Error *error) {
    SideView view;
    Calibrated outcome = {.findings.arena = &arguments->arena};
    const char *figure = option_text(arguments, "output");
    if (figure && name_index(figure_format_name, path_extension(figure)) < 0)
        return refuse_file(error, figure, "the figure's name must end in one of %s",
                           names_text(NAMES(figure_format_name)).text);
    Arena *arena = &arguments->arena;
    if (!read_body(arguments, &view.setup, error) || !read_knowns(arguments, &view, error) ||
        !read_rolls(arguments, &view, &outcome, error) ||
        !(outcome.swings ? calibrate_swings(arena, &view, &outcome, error)
                         : calibrate_rolls(arena, &view.setup, option_text(arguments, "incline"),
                                           &outcome, error)))
        return false;
    if (option_text(arguments, "json")) {
        print_findings_as_notes(&outcome);
        puts(json_of(arena, &outcome, false));
    } else {
        (outcome.swings ? print_swings : print_calibration)(&outcome);
    }
    return draw(arguments, &outcome, error);
}

const Command COMMAND_CALIBRATE = {
    .name = "calibrate",
    .operands = "MEASURED.csv...",
    .summary = "Find the coefficient from measured rolls.",
    .example = "rollsweep calibrate data/rolls/carom-*.csv --radius 30.75mm",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options =
        {
            {"radius", 0, "R", "the body's radius; required"},
            {"shape", 0, "S", "sphere (the default), shell, cylinder or hoop"},
            {"incline", 0, "A", "the slope along the roll, positive downhill; by default 0"},
            {"gravity", 0, "G", "by default 9.81 m/s^2"},
            {"up", 0, "COLUMN",
             "the heights, in a side view of a curved track; -y if y points down"},
            {"set", 0, "NAME=VALUE",
             "a known drag_coefficient, mass, air_density or incline_error; repeatable"},
            {"time", 0, "COLUMN", "the column of times, by name or by number from 1"},
            {"position", 0, "COLUMNS", "one to three columns of position, such as x,y"},
            {"speed", 0, "COLUMNS", "or of speed"},
            {"time-unit", 0, "UNIT", "such as ms, or 33.37ms for frames"},
            {"length-unit", 0, "UNIT", "such as cm, or 0.42mm for pixels"},
            {"speed-unit", 0, "UNIT", "such as cm/s"},
            {"from", 0, "T", "leave out the rows before this time"},
            {"to", 0, "T", "leave out the rows after this time"},
            {"predict", 0, "FILE", "a roll to predict, and not to fit; repeatable"},
            {"json", 0, NULL, "print JSON, in SI, and draw no figure unless -o is given"},
            {"output", 'o', "FIGURE",
             "a PNG, SVG or PDF; by default results/MEASURED-calibration.png"},
            {"no-plot", 0, NULL, "draw no figure"},
            FORCE_OPTION,
        },
    .run = run,
};
