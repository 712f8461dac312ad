/* Every cell is a number or a plain word that starts with a letter, so none needs quoting. */
#include "base/files.h"
#include "cli/reading.h"
#include "cli/typeset.h"

#include <stdio.h>
#include <string.h>

/* Most columns repeat the row above, and formatting a number is the slow part. */
typedef struct {
    const char *name;
    const Parameter *parameter;   /* NULL for a result */
    StoredCoordinate *coordinate; /* the same */
    int result;
    const Average *averages; /* of the result, in a summary */
    int part;
    double value;
    Numeral text;
} Cell;

typedef struct {
    Stored *stored;
    const Repeats *repeats; /* whose points are the rows of a summary; or NULL */
    int count;
    Cell *cells;
} Sheet;

static void add_cell(Sheet *sheet, Cell cell) {
    cell.value = NAN;
    (void)ARENA_PUSH(&sheet->stored->arena, sheet->cells, sheet->count, cell);
}

static void add_parameter(Sheet *sheet, ParameterId id) {
    const Parameter *parameter = &sheet->stored->experiment.schema.parameters[id];
    add_cell(sheet, (Cell){parameter->name, parameter, stored_coordinate(sheet->stored, id),
                           .result = -1});
}

static void add_world_columns(Sheet *sheet) {
    const Experiment *experiment = &sheet->stored->experiment;
    const Schema *schema = &experiment->schema;
    FOR_EACH_AXIS(axis, experiment)
        add_parameter(sheet, axis->id);
    FOR_EACH_DRAWN(axis, experiment)
        add_parameter(sheet, axis->id);
    for (int i = 0; i < schema->results.count; i++)
        add_cell(sheet, (Cell){schema->results.items[i].name, .result = i});
    for (ParameterId id = 0; id < schema->parameter_count; id++)
        if (schema->is_stored[id] && !experiment_varied(experiment, id))
            add_parameter(sheet, id);
}

/* A search has taken the chance into its answer already. */
static void add_answer_columns(Sheet *sheet) {
    const Experiment *experiment = &sheet->stored->experiment;
    const Schema *schema = &experiment->schema;
    FOR_EACH_AXIS(axis, experiment)
        add_parameter(sheet, axis->id);
    for (int i = 0; i < schema->results.count; i++)
        if (schema->sources[i] >= experiment->solve.first_solved)
            add_cell(sheet, (Cell){schema->results.items[i].name, .result = i});
}

static bool add_summary_columns(Sheet *sheet, Error *error) {
    Stored *stored = sheet->stored;
    const Experiment *experiment = &stored->experiment;
    FOR_EACH_AXIS(axis, experiment)
        if (sheet->repeats->point_axes & axis_bit(axis))
            add_parameter(sheet, axis->id);
    MainResults results = main_results(experiment, &stored->arena);
    for (const int *each = results.items; each < results.items + results.count; each++) {
        Average *averages = ARENA_NEW(&stored->arena, Average, (size_t)sheet->repeats->point_count);
        if (!stored_read_averages(stored, *each, averages, error))
            return false;
        for (int part = 0; part < AVERAGE_PARTS; part++)
            add_cell(sheet, (Cell){average_name(&stored->arena,
                                                experiment_result_name(experiment, *each), part),
                                   .averages = averages, .part = part});
    }
    return true;
}

/* In a summary, the name of a result stands for all its parts. */
static bool keep_only_named(Arguments *arguments, Sheet *sheet, Error *error) {
    int count;
    const char *const *names = option_list(arguments, "columns", ", ", &count);
    if (count == 0 || !sheet->cells)
        return true;
    Sheet all = *sheet;
    Names known = NAMES_OF(all.cells, all.count);
    *sheet = (Sheet){all.stored, .repeats = all.repeats};
    for (int i = 0; i < count; i++) {
        int first = names_find(known, names[i]), width = 1;
        if (first < 0 && sheet->repeats) {
            first = names_find(known, average_name(&arguments->arena, names[i], 0));
            width = AVERAGE_PARTS;
        }
        if (first < 0)
            return refuse_file(error, "--columns", "there is no column '%.60s'; %s", names[i],
                               name_hint(known, names[i]).text);
        for (int k = 0; k < width; k++)
            add_cell(sheet, all.cells[first + k]);
    }
    return true;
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

static bool write_row(const Sheet *sheet, int64_t row, FILE *stream, Error *error) {
    int64_t slot = sheet->repeats ? repeats_world(sheet->repeats, row, 0) : row;
    const double *results = NULL;
    if (!sheet->repeats && !stored_read(sheet->stored, slot, &results, error))
        return false;
    for (int i = 0; i < sheet->count; i++) {
        Cell *cell = &sheet->cells[i];
        double value = cell->averages ? cell->averages[row].parts[cell->part]
                       : results      ? result_or_nan(results, cell->result)
                                      : NAN;
        if (cell->coordinate && !stored_read_coordinate(cell->coordinate, slot, &value, error))
            return false;
        fputs(cell_text(cell, value), stream);
        fputc(i + 1 < sheet->count ? ',' : '\n', stream);
    }
    return true;
}

static bool write_table(void *context, FILE *stream, Error *error) {
    const Sheet *sheet = context;
    for (int i = 0; i < sheet->count; i++)
        fprintf(stream, "%s%c", sheet->cells[i].name, i + 1 < sheet->count ? ',' : '\n');
    int64_t rows = sheet->repeats ? sheet->repeats->point_count : sheet->stored->slot_count;
    for (int64_t row = 0; row < rows && !ferror(stream); row++)
        if ((sheet->repeats || stored_has(sheet->stored, row)) &&
            !write_row(sheet, row, stream, error))
            return false;
    return true;
}

typedef struct {
    Typeset typeset;
    PaperTables tables;
} Paper;

static bool write_paper(void *context, FILE *stream, Error *error) {
    (void)error; /* the stream keeps a failure */
    const Paper *paper = context;
    typeset_tables(stream, paper->typeset, paper->tables);
    return true;
}

/* Such a table is made to be edited, so it is never taken for an earlier output. */
static bool export_for_paper(Arguments *arguments, Stored *stored, const char *path, Error *error) {
    enum { MOST_ROWS = 1000 };
    Paper paper = {.typeset = typeset_of_path(path)};
    if (option_text(arguments, "columns"))
        return refuse_file(error, "--columns", "it is for a CSV; list the results under `summary`");
    if (!expect_whole_sweep(stored, error) ||
        !tables_of_file(stored, MOST_ROWS, &paper.tables, error))
        return false;
    if (paper.tables.count == 0)
        return refuse_file(error, stored->path, "a search has no such table; export it as CSV");
    return claim_output_beside(arguments, stored, path, NULL, error) &&
           output_write_text(path, write_paper, &paper, error);
}

static bool export(Arguments *arguments, Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    const char *path = option_text(arguments, "output");
    bool summarises = option_text(arguments, "summary");
    if (summarises && path && typeset_of_path(path) != TYPESET_NONE)
        return export_for_paper(arguments, stored, path, error);
    bool has_answers =
        experiment->solve.unknowns.count > 0 && !experiment->statistics.summary.count;
    Repeats repeats = repeats_of(experiment);
    Sheet sheet = {stored, .repeats = summarises && !has_answers ? &repeats : NULL};
    if (!sheet.repeats)
        (summarises ? add_answer_columns : add_world_columns)(&sheet);
    else if (!expect_whole_sweep(stored, error) || !add_summary_columns(&sheet, error))
        return false;
    if (!keep_only_named(arguments, &sheet, error))
        return false;
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return write_table(&sheet, stdout, error);
    return claim_output_beside(arguments, stored, path, &OUTPUT_EXPORT, error) &&
           output_write_text(path, write_table, &sheet, error);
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
    .options = {{"output", 'o', "OUT.csv", "the table; by default, standard output"},
                {"summary", 0, NULL,
                 "one row for each point, with its means, intervals and quantiles; rounded for a "
                 "paper, if OUT ends in .md or .tex"},
                {"columns", 0, "LIST", "only these columns, in this order; repeatable"},
                CONFIG_OPTION,
                FORCE_OPTION},
    .run = run,
};
