#include "study/figure_means.h"

#include "experiment/figure_json.h"
#include "experiment/repeats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What is averaged. It goes by names, so that it can be looked up in another sweep too. */
typedef struct {
    const char *name;
    const FigureFormula *formula; /* or NULL */
} Quantity;

static Quantity quantity_of(const Figure *figure) {
    return strcmp(figure->kind, "heatmap") == 0
               ? (Quantity){figure->color, figure->formulas[DATA_COLOR]}
               : (Quantity){figure->y, figure->formulas[DATA_Y]};
}

static bool has_name(const Schema *schema, const char *name) {
    ParameterId id = schema_parameter(schema, name);
    return schema_result(schema, name) >= 0 || (id >= 0 && schema->is_stored[id]);
}

static bool has_mean(const Schema *schema, Quantity quantity) {
    if (!quantity.formula) {
        int result = schema_result(schema, quantity.name);
        return result >= 0 && !schema->results.items[result].flags;
    }
    for (int i = 0; i < quantity.formula->name_count; i++)
        if (!has_name(schema, quantity.formula->names[i]))
            return false;
    return true;
}

static Scale scale_of(const Experiment *experiment, Quantity quantity) {
    const Schema *schema = &experiment->schema;
    const FigureFormula *formula = quantity.formula;
    if (!formula)
        return scale_of_result(experiment, schema_result(schema, quantity.name));
    Range ranges[MOST_FORMULA_NAMES];
    for (int i = 0; i < formula->name_count; i++) {
        int result = schema_result(schema, formula->names[i]);
        ranges[i] = result >= 0 ? scale_of_result(experiment, result).range
                                : experiment_parameter_range(
                                      experiment, schema_parameter(schema, formula->names[i]));
    }
    return (Scale){amount_range(formula->amount, ranges), .is_whole = formula->is_truth};
}

/* Of every world; NULL if the file cannot be read. */
static double *read_named(Stored *stored, const char *name, Arena *arena, Error *error) {
    const Schema *schema = &stored->experiment.schema;
    double *values = ARENA_NEW(arena, double, (size_t)stored->slot_count);
    int result = schema_result(schema, name);
    if (result >= 0)
        return stored_read_column(stored, result, values, error) ? values : NULL;
    StoredCoordinate *coordinate = stored_coordinate(stored, schema_parameter(schema, name));
    for (int64_t world = 0; world < stored->slot_count; world++)
        if (!stored_read_coordinate(coordinate, world, &values[world], error))
            return NULL;
    return values;
}

static double *read_quantity_values(Stored *stored, Quantity quantity, Arena *arena, Error *error) {
    const FigureFormula *formula = quantity.formula;
    if (!formula)
        return read_named(stored, quantity.name, arena, error);
    double *columns[MOST_FORMULA_NAMES], named[MOST_FORMULA_NAMES];
    for (int i = 0; i < formula->name_count; i++) {
        columns[i] = read_named(stored, formula->names[i], arena, error);
        if (!columns[i])
            return NULL;
    }
    double *values = ARENA_NEW(arena, double, (size_t)stored->slot_count);
    for (int64_t world = 0; world < stored->slot_count; world++) {
        for (int i = 0; i < formula->name_count; i++)
            named[i] = columns[i][world];
        double value = amount_at(formula->amount, named);
        values[world] = isfinite(value) ? value : NAN;
    }
    return values;
}

static json_t *means_json(const Experiment *experiment, const double *values, Scale scale,
                          AxisSet over, const Selection *at, Arena *arena) {
    static const int PARTS[] = {AVERAGE_MEAN, AVERAGE_LOW, AVERAGE_HIGH, AVERAGE_N};
    Repeats repeats = repeats_over(experiment, over);
    AxisSet kept = repeats.point_axes & ~at->held;
    int64_t count = 1;
    FOR_EACH_AXIS(axis, experiment)
        count *= kept & axis_bit(axis) ? axis->count : 1;
    json_t *json = json_pack("{s:o, s:o}", "over", axis_names_json(experiment, over), "axes",
                             axis_names_json(experiment, kept));
    json_t *lists[COUNT_OF(PARTS)];
    for (int i = 0; i < COUNT_OF(PARTS); i++) {
        lists[i] = json_array();
        json_object_set_new(json, average_part_name(PARTS[i]), lists[i]);
    }
    double *scratch = ARENA_NEW(arena, double, (size_t)repeats_size(&repeats));
    for (int64_t point = 0; point < count; point++) {
        int64_t first =
            experiment_world_at(experiment, at) + experiment_world_on(experiment, kept, point);
        Average average = repeats_average(&repeats, 0, values + first, scale, scratch);
        for (int i = 0; i < COUNT_OF(PARTS); i++)
            json_array_append_new(lists[i], json_number(average.parts[PARTS[i]]));
    }
    return json;
}

/* It adds nothing where there is nothing to average. */
static bool add_means(json_t *job, const char *key, Stored *stored, Quantity quantity, AxisSet over,
                      const Selection *at, Error *error) {
    const Experiment *experiment = &stored->experiment;
    if (!over || !has_mean(&experiment->schema, quantity))
        return true;
    Arena arena = {0};
    const double *values = read_quantity_values(stored, quantity, &arena, error);
    if (values)
        json_object_set_new(
            job, key,
            means_json(experiment, values, scale_of(experiment, quantity), over, at, &arena));
    arena_free(&arena);
    return values;
}

/* ---- Results files on top */

static bool is_name(const char *name, const Axis *axis) {
    return name && strcmp(name, axis->parameter->name) == 0;
}

/* Whether the figure or its data shows or holds an axis that has this one's name. */
static bool is_placed(const Experiment *own, const Figure *figure, const FigureData *data,
                      const Axis *axis) {
    bool is_found = is_name(figure->x, axis) || is_name(figure->y, axis) ||
                    is_name(figure->color, axis) || is_name(figure->panel, axis);
    for (int i = 0; i < data->at_count; i++)
        is_found = is_found || is_name(data->at[i].parameter->name, axis);
    FOR_EACH_AXIS(each, own) {
        bool is_used = figure->at.held & axis_bit(each);
        for (int i = 0; i < COUNT_OF(figure->formulas); i++)
            is_used = is_used || (figure->formulas[i] && figure->formulas[i]->axis == each);
        is_found = is_found || (is_used && is_name(each->parameter->name, axis));
    }
    return is_found;
}

/* The drawing says what is wrong with a file that cannot be read, so this is silent. */
static void add_means_of_file(json_t *job, const char *path, const Experiment *own,
                              const Figure *figure, const FigureData *data) {
    Stored other;
    Error ignored;
    if (stored_open(&other, path, &ignored) && other.shard.count == 1) {
        AxisSet over = experiment_repeats(&other.experiment);
        FOR_EACH_AXIS(axis, &other.experiment)
            if (is_placed(own, figure, data, axis))
                over &= ~axis_bit(axis);
        (void)add_means(job, "means", &other, quantity_of(figure), over, &(Selection){0}, &ignored);
    }
    stored_close(&other);
}

/* The file may exist only inside the results, and HDF5 needs a path. */
static bool add_means_of_data(json_t *job, Stored *stored, const Figure *figure,
                              const FigureData *data, Error *error) {
    const char *folder = getenv("TMPDIR");
    char *path =
        arena_format(&stored->arena, "%s/rollsweep-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    FILE *copy = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    bool is_written = copy && fwrite(data->file.bytes, 1, data->file.size, copy) == data->file.size;
    is_written = copy && fclose(copy) == 0 && is_written;
    if (is_written)
        add_means_of_file(job, path, &stored->experiment, figure, data);
    if (descriptor >= 0)
        unlink(path);
    return is_written ||
           fail_file(error, path, "cannot write a temporary copy of %.200s", data->file.name);
}

/* ---- The figures */

static AxisSet repeats_along_x(const Experiment *experiment, const Figure *figure) {
    FOR_EACH_AXIS(axis, experiment)
        if (is_name(figure->x, axis) && strcmp(figure->kind, "line") == 0)
            return experiment_repeats(experiment) & axis_bit(axis);
    return 0;
}

static bool add_means_of_figure(json_t *job, Stored *stored, const Figure *figure, Error *error) {
    if (strcmp(figure->kind, "line") != 0 && strcmp(figure->kind, "heatmap") != 0)
        return true;
    Quantity quantity = quantity_of(figure);
    AxisSet along_x = repeats_along_x(&stored->experiment, figure);
    if (!add_means(job, "means", stored, quantity, figure->repeats, &figure->at, error) ||
        (along_x && !add_means(job, "along_x", stored, quantity, figure->repeats | along_x,
                               &figure->at, error)))
        return false;
    for (int i = 0; i < figure->data_count; i++)
        if (figure->data[i].is_results &&
            !add_means_of_data(json_array_get(json_object_get(job, "data"), (size_t)i), stored,
                               figure, &figure->data[i], error))
            return false;
    return true;
}

json_t *figures_with_means(Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    json_t *figures = figures_to_draw(experiment);
    for (int i = 0; i < experiment->figure_count; i++) {
        if (!add_means_of_figure(json_array_get(figures, (size_t)i), stored,
                                 &experiment->figures[i], error)) {
            json_decref(figures);
            return NULL;
        }
    }
    return figures;
}
