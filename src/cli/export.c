/* Every cell is a number or a plain word that starts with a letter, so none needs quoting. */
#include "base/files.h"
#include "cli/reading.h"
#include "store/read.h"

#include <stdio.h>
#include <string.h>

/* Most columns repeat the row above, and formatting a number is the slow part. */
typedef struct {
    const char *name;
    const Parameter *parameter;   /* NULL for a result */
    StoredCoordinate *coordinate; /* the same */
    int result;
    double value;
    Numeral text;
} Cell;

static Cell parameter_cell(Stored *stored, ParameterId id) {
    const Parameter *parameter = &stored->experiment.schema.parameters[id];
    return (Cell){parameter->name, parameter, stored_coordinate(stored, id), -1, NAN, {"NaN"}};
}

static int choose_columns(Stored *stored, Cell *row) {
    const Experiment *experiment = &stored->experiment;
    const Schema *schema = &experiment->schema;
    int count = 0;
    FOR_EACH_AXIS(axis, experiment)
        row[count++] = parameter_cell(stored, axis->id);
    for (int i = 0; i < schema->results.count; i++)
        row[count++] = (Cell){schema->results.items[i].name, NULL, NULL, i, NAN, {"NaN"}};
    for (ParameterId id = 0; id < schema->parameter_count; id++)
        if (schema->is_stored[id] && !experiment_axis(experiment, id))
            row[count++] = parameter_cell(stored, id);
    return count;
}

static const char *cell_text(Cell *cell, double value) {
    if (isnan(value))
        return "NaN";
    if (cell->parameter && cell->parameter->choices)
        return cell->parameter->choices((int)value);
    if (value != cell->value) {
        cell->value = value;
        cell->text = number_text(value);
    }
    return cell->text.text;
}

static bool write_table(void *context, FILE *stream, Error *error) {
    Stored *stored = context;
    const Experiment *experiment = &stored->experiment;
    Cell *row = ARENA_NEW(&stored->arena, Cell,
                          (size_t)(MOST_PARAMETERS + experiment->schema.results.count));
    int count = choose_columns(stored, row);
    for (int i = 0; i < count; i++)
        fprintf(stream, "%s%c", row[i].name, i + 1 < count ? ',' : '\n');
    for (int64_t slot = 0; slot < stored->slot_count && !ferror(stream); slot++) {
        const double *results;
        if (!stored_read(stored, slot, &results, error))
            return false;
        for (int i = 0; i < count && stored_has(stored, slot); i++) {
            double value = result_or_nan(results, row[i].result);
            if (row[i].coordinate &&
                !stored_read_coordinate(row[i].coordinate, slot, &value, error))
                return false;
            fputs(cell_text(&row[i], value), stream);
            fputc(i + 1 < count ? ',' : '\n', stream);
        }
    }
    return true;
}

static bool export(Arguments *arguments, Stored *stored, Error *error) {
    const char *path = option_text(arguments, "output");
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return write_table(stored, stdout, error);
    return claim_output_beside(arguments, stored, path, &OUTPUT_EXPORT, error) &&
           output_write_text(path, write_table, stored, error);
}

static bool run(Arguments *arguments, Error *error) {
    return with_results_so_far(arguments, export, error);
}

const Command COMMAND_EXPORT = {
    .name = "export",
    .operands = "RESULTS.h5",
    .summary = "Write a results file as CSV, one row per world.",
    .example = "rollsweep export results/quickstart.h5 -o quickstart.csv",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"output", 'o', "OUT.csv", "the table; by default, standard output"}, FORCE_OPTION},
    .run = run,
};
