#include "deck/measure.h"
#include "cli/command.h"
#include "cli/describe.h"
#include "document/json.h"

#include <stdio.h>
#include <string.h>

/* In radii. The default heap and hopper end with under a twentieth of this. */
static const double DEEP_OVERLAP = 0.1;

static json_t *trajectory_json(const Measured *measured) {
    json_t *times = json_array(), *indices = json_array();
    for (int i = 0; i < measured->mixing_count; i++) {
        json_array_append_new(times, json_number(measured->mixing[i].time));
        json_array_append_new(indices, json_number(measured->mixing[i].index));
    }
    return json_pack("{s:o, s:o}", "time", times, "mixing_index", indices);
}

static void print_json(Folder *folder, const Measured *measured) {
    json_t *results = json_object();
    for (int i = 0; i < measured->columns.count; i++) {
        const ResultColumn *column = &measured->columns.items[i];
        double value = measured->values[i];
        json_object_set_new(results, column->name,
                            column->type == COLUMN_FLAG    ? json_string(column->flags((int)value))
                            : column->type == COLUMN_COUNT ? json_integer((json_int_t)value)
                                                           : json_number(value));
    }
    if (measured->mixing_count > 0)
        json_object_set_new(results, recording_group(RECORD_TRAJECTORY), trajectory_json(measured));
    puts(json_text(&folder->arena, results));
}

static void print_table(Folder *folder, const Measured *measured) {
    const Experiment *experiment = &folder->experiment;
    if (*experiment->title)
        print_field("title", experiment->title);
    print_field("scene", experiment->scene->name);
    if (experiment->axis_count > 0)
        print_world("world      ", experiment, folder->world, ALL_AXES);
    printf("%-10s LIGGGHTS, for %.4g s\n\n", "run by", measured->end_time);
    for (int i = 0; i < measured->columns.count; i++) {
        const ResultColumn *column = &measured->columns.items[i];
        double value = measured->values[i];
        bool has_unit = column->dimension != DIMENSIONLESS && !isnan(value);
        if (column->type == COLUMN_FLAG || isnan(value))
            printf("%-24s %13s\n", column->name, isnan(value) ? "NaN" : column->flags((int)value));
        else
            printf("%-24s %13.6g%s%s\n", column->name, value, has_unit ? " " : "",
                   has_unit ? dimension_unit(column->dimension) : "");
    }
    if (measured->mixing_count > 0)
        printf("\n%-24s %13s\n", "time (s)", "mixing_index");
    for (int i = 0; i < measured->mixing_count; i++)
        printf("%-24.6g %13.6g\n", measured->mixing[i].time, measured->mixing[i].index);
}

static void print_doubts_of_results(Folder *folder, const Measured *measured) {
    Text unsettled = text_begin(&folder->arena);
    for (int i = 0; i < measured->columns.count; i++) {
        const ResultColumn *column = &measured->columns.items[i];
        double value = measured->values[i];
        if (column->needs_rest && column->type != COLUMN_FLAG && !isnan(value))
            text_join(&unsettled, ", ", column->name);
        if (strcmp(column->name, "overlap") == 0 && value > DEEP_OVERLAP)
            fprintf(stderr,
                    "note: bodies overlap by %.0f %% of a radius at the end; write the deck with a "
                    "higher --modulus, unless an obstacle crushes them\n",
                    100 * value);
    }
    if (!measured->is_at_rest && unsettled.length > 0)
        fprintf(
            stderr,
            "note: the world was still moving at %.4g s, so these tell only of that moment: %s\n",
            measured->end_time, unsettled.text);
}

static void print_doubts(Folder *folder, const Measured *measured) {
    if (folder->edited) {
        char *name = arena_format(&folder->arena, "%s", folder->edited);
        text_blank_controls(name);
        fprintf(stderr,
                "note: %s is no longer as it was written; the results take the bodies and the "
                "obstacles to be those of the experiment\n",
                name);
    }
    if (measured->fallen_count > 0)
        fprintf(stderr, "note: %d of the bodies fell off the obstacles, with nothing below\n",
                measured->fallen_count);
    print_doubts_of_results(folder, measured);
}

static bool run(Arguments *arguments, Error *error) {
    Folder folder;
    Measured measured;
    bool is_measured = folder_open(&folder, arguments->operands[0], error) &&
                       measure_folder(&folder, NULL, &measured, error);
    if (is_measured) {
        (option_text(arguments, "json") ? print_json : print_table)(&folder, &measured);
        print_doubts(&folder, &measured);
    }
    folder_close(&folder);
    return is_measured;
}

const Command COMMAND_MEASURE = {
    .name = "measure",
    .operands = "FOLDER",
    .summary = "Give the results of a deck that LIGGGHTS has run.",
    .example = "rollsweep measure dem",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"json", 0, NULL, "print the results as JSON, with null for NaN"}},
    .run = run,
};
