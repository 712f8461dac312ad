#include "base/files.h"
#include "calibrate/runs.h"
#include "cli/calibration_report.h"
#include "cli/command.h"
#include "cli/describe.h"
#include "cli/python.h"
#include "experiment/axis.h"
#include "store/outputs.h"
#include "world/scene.h"

#include <stdio.h>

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
    return true;
}

static bool read_files(Arena *arena, const char *const *paths, int count, const RunOptions *options,
                       Outcome *outcome, Error *error) {
    bool succeeded = true;
    for (int i = 0; i < count && succeeded; i++) {
        Arena text = {0};
        Table table;
        succeeded = table_load(&text, paths[i], &table, error) &&
                    runs_read(arena, &table, options, &outcome->rolls, &outcome->count, error);
        arena_free(&text);
    }
    return succeeded;
}

static bool read_rolls(Arguments *arguments, const Setup *setup, Outcome *outcome, Error *error) {
    RunOptions options = {
        .columns = {option_text(arguments, "time"), option_text(arguments, "position"),
                    option_text(arguments, "speed"), option_text(arguments, "time-unit"),
                    option_text(arguments, "length-unit"), option_text(arguments, "speed-unit")},
        .earliest = -INFINITY,
        .latest = INFINITY,
        .incline = setup->incline};
    if (options.columns.position && options.columns.speed)
        return refuse_file(error, "rollsweep calibrate", "give --position or --speed, not both");
    Arena *arena = &arguments->arena;
    if (!read_quantity(option_node(arguments, "from"), "the time", TIME, &options.earliest,
                       error) ||
        !read_quantity(option_node(arguments, "to"), "the time", TIME, &options.latest, error) ||
        !read_files(arena, (const char *const *)arguments->operands, arguments->operand_count,
                    &options, outcome, error))
        return false;
    outcome->fitted_count = outcome->count;
    int predicted_count;
    const char *const *predicted = option_list(arguments, "predict", "", &predicted_count);
    return read_files(arena, predicted, predicted_count, &options, outcome, error);
}

/* A figure that was not asked for is worth a note if it fails, but not the answer. */
static bool draw(Arguments *arguments, const Outcome *outcome, Error *error) {
    Arena *arena = &arguments->arena;
    const char *asked = option_text(arguments, "output"), *first = arguments->operands[0];
    bool for_program = option_text(arguments, "json");
    if (!asked && (for_program || option_text(arguments, "no-plot")))
        return true;
    const char *path =
        asked ? asked : arena_format(arena, "results/%s-calibration.png", path_stem(arena, first));
    bool drawn = output_claim(path, &OUTPUT_FIGURE, option_text(arguments, "force"), error) &&
                 python_run(arena, "calibration", first, path,
                            calibration_json(arena, outcome, true), error);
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
    Setup setup;
    Outcome outcome = {0};
    const char *figure = option_text(arguments, "output");
    if (figure && name_index(figure_format_name, path_extension(figure)) < 0)
        return refuse_file(error, figure, "the figure's name must end in one of %s",
                           names_text(NAMES(figure_format_name)).text);
    if (!read_body(arguments, &setup, error) || !read_rolls(arguments, &setup, &outcome, error) ||
        !calibration_pool(outcome.rolls, outcome.fitted_count, setup, &outcome.calibration, error))
        return false;
    outcome.replays = ARENA_NEW(&arguments->arena, Replay, outcome.count);
    for (size_t i = 0; i < outcome.count; i++)
        outcome.replays[i] = calibration_replay(&arguments->arena, &outcome.calibration,
                                                &outcome.rolls[i], i >= outcome.fitted_count);

    print_calibration_notes(&outcome);
    if (option_text(arguments, "json"))
        puts(calibration_json(&arguments->arena, &outcome, false));
    else
        print_calibration(&outcome);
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
