#include "study/tables.h"

#include "experiment/read/default_figures.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* ---- Which results */

enum { MOST_UNASKED = 8 };

static void add_result(const Experiment *experiment, MainResults *results, int result,
                       Arena *arena) {
    for (int i = 0; i < results->count; i++)
        if (results->items[i] == result)
            return;
    if (result >= 0 && !experiment->schema.results.items[result].flags)
        (void)ARENA_PUSH(arena, results->items, results->count, result);
}

static void add_named(const Experiment *experiment, MainResults *results, const char *subject,
                      const char *name, Arena *arena) {
    name = subject ? arena_format(arena, "%s_%s", subject, name) : name;
    add_result(experiment, results, schema_result(&experiment->schema, name), arena);
}

/* What users have named in a scene of their own is what they are after. */
static void add_measures(const Experiment *experiment, MainResults *results, Arena *arena) {
    const Layout *layout = &experiment->layout;
    add_named(experiment, results, NULL, "mixing_index", arena);
    add_named(experiment, results, NULL, "shear_friction", arena);
    for (int i = 0; i < experiment->schema.results.count && layout->region_count > 0; i++)
        if (experiment->schema.results.items[i].counts_bodies)
            add_result(experiment, results, i, arena);
    for (int i = 0; i < layout->gauge_count; i++) {
        add_named(experiment, results, layout->gauge_names[i], "travel", arena);
        if (layout->group_count > 0)
            add_named(experiment, results, layout->gauge_names[i], "force_z", arena);
    }
}

MainResults main_results(const Experiment *experiment, Arena *arena) {
    const Schema *schema = &experiment->schema;
    MainResults results = {experiment->statistics.summary.count,
                           experiment->statistics.summary.results};
    if (results.count > 0)
        return results;
    for (int i = 0; i < schema->results.count; i++)
        if (experiment_outcome(experiment, schema->sources[i]))
            add_result(experiment, &results, i, arena);
    if (results.count > 0)
        return results;
    for (int i = 0; i < experiment->figure_count; i++) {
        const Figure *figure = &experiment->figures[i];
        const char *names[] = {figure->x, figure->y, figure->color};
        for (int side = 0; side < COUNT_OF(names); side++)
            add_result(experiment, &results, names[side] ? schema_result(schema, names[side]) : -1,
                       arena);
    }
    const char *usual = grains_main_result(experiment);
    if (results.count == 0)
        add_result(experiment, &results, schema_result(schema, usual ? usual : "stop_distance"),
                   arena);
    add_measures(experiment, &results, arena);
    results.count = (int)smaller_of(results.count, MOST_UNASKED);
    return results;
}

/* ---- Units and digits */

static const char *si_symbol(Dimension dimension) {
    return dimension == ANGLE ? "deg" : dimension_unit(dimension);
}

/* That of a figure of it, or else that of its formula. */
static ShownUnit unit_of_result(const Experiment *experiment, int result) {
    const ResultColumn *column = &experiment->schema.results.items[result];
    const Outcome *outcome = experiment_outcome(experiment, experiment->schema.sources[result]);
    if (column->is_share || (column->is_truth && repeats_of(experiment).group_count > 1))
        return (ShownUnit){"%", .size = 0.01};
    ShownUnit unit = outcome ? outcome->unit : (ShownUnit){0};
    for (int i = 0; i < experiment->figure_count; i++) {
        const Figure *figure = &experiment->figures[i];
        const char *names[] = {figure->x, figure->y, figure->color};
        for (int side = 0; side < COUNT_OF(names); side++)
            if (names[side] && strcmp(names[side], column->name) == 0 &&
                figure->units[side].symbol && !figure->units[side].is_slope)
                unit = figure->units[side];
    }
    return shown_unit_or(unit, column->unit ? column->unit : si_symbol(column->dimension));
}

static ShownUnit unit_of_axis(const Experiment *experiment, const Axis *axis) {
    const Parameter *parameter = axis->parameter;
    return shown_unit_or(experiment_typed_unit(experiment, parameter->name, parameter->dimension),
                         si_symbol(parameter->dimension));
}

static const char *heading(Arena *arena, const char *name, ShownUnit unit) {
    return *unit.symbol ? arena_format(arena, "%s (%s)", name, unit.symbol) : name;
}

static const char *axis_cell(Arena *arena, const Experiment *experiment, const Axis *axis,
                             int64_t world) {
    double value = experiment_setup(experiment, world).values[axis->id];
    ShownUnit unit = unit_of_axis(experiment, axis);
    return axis->parameter->choices
               ? axis->parameter->choices((int)value)
               : arena_format(arena, "%.*g", axis->parameter->is_whole ? 15 : 6,
                              in_unit(value, unit));
}

enum { USUAL_DIGITS = 4, MOST_DIGITS = 6 };

/* The last digit that is worth giving, as a power of ten: the narrowest interval reaches from 2 to
 * 20 of it each way. */
static int last_place(const Average *averages, int64_t count, double size) {
    double largest = 0, narrowest = INFINITY;
    for (const Average *each = averages; each < averages + count; each++) {
        double reach = (each->high - each->low) / 2;
        largest = fmax(largest, fmax(fabs(each->p5), fabs(each->p95)));
        narrowest = reach > 1e-9 * fabs(each->mean) ? fmin(narrowest, reach) : narrowest;
    }
    double first = floor(log10(largest > 0 ? largest / size : 1));
    return (int)(isfinite(narrowest)
                     ? fmax(floor(log10(narrowest / size / 2)), first - MOST_DIGITS + 1)
                     : first - USUAL_DIGITS + 1);
}

typedef struct {
    Arena *arena;
    ShownUnit unit;
    int place;
} Format;

static const char *rounded(Format format, double value) {
    if (isnan(value))
        return "-";
    double step = pow(10, format.place),
           shown = round(value / format.unit.size / step) * step + 0.0;
    return abs(format.place) > 7
               ? arena_format(format.arena, "%g", shown)
               : arena_format(format.arena, "%.*f", (int)larger_of(0, -format.place), shown);
}

static const char *interval_text(Format format, const Average *average) {
    return isnan(average->low)
               ? "-"
               : arena_format(format.arena, "%s to %s", rounded(format, average->low),
                              rounded(format, average->high));
}

/* ---- Tables */

typedef struct {
    Stored *stored;
    Arena *arena;
    Repeats repeats;
    AxisSet axes; /* that tell the rows apart */
    bool has_room;
    PaperTable table;
    int cell_count;
} Maker;

static void add_cell(Maker *maker, const char *text) {
    (void)ARENA_PUSH(maker->arena, maker->table.cells, maker->cell_count, text);
}

/* The header has a `world` of -1. */
static void begin_row(Maker *maker, int64_t world) {
    const Experiment *experiment = &maker->stored->experiment;
    maker->table.row_count++;
    FOR_EACH_AXIS(axis, experiment)
        if (maker->axes & axis_bit(axis))
            add_cell(maker, world < 0 ? heading(maker->arena, axis->parameter->name,
                                                unit_of_axis(experiment, axis))
                                      : axis_cell(maker->arena, experiment, axis, world));
}

static void begin_table(Maker *maker, const char *caption) {
    maker->table = (PaperTable){caption, .remark = ""};
    maker->cell_count = 0;
}

static void end_table(Maker *maker, PaperTables *tables) {
    PaperTable *table = &maker->table;
    table->column_count = table->row_count ? maker->cell_count / table->row_count : 0;
    (void)ARENA_PUSH(maker->arena, tables->items, tables->count, *table);
}

static void add_remark(Maker *maker, const char *sentence) {
    const char *before = maker->table.remark;
    maker->table.remark =
        arena_format(maker->arena, "%s%s%s", before, *before ? " " : "", sentence);
}

static const char *caption_of(const Maker *maker, int result, ShownUnit unit) {
    const Experiment *experiment = &maker->stored->experiment;
    const ResultColumn *column = &experiment->schema.results.items[result];
    const Repeats *repeats = &maker->repeats;
    Text text = text_begin(maker->arena);
    text_append(&text, "%s", heading(maker->arena, column->name, unit));
    if (experiment_outcome(experiment, experiment->schema.sources[result]))
        text_append(&text, ", which is %s,", column->meaning);
    text_append(&text, " over %" PRId64 " %ss",
                repeats->across ? repeats->group_count : repeats_size(repeats),
                repeats->across ? repeats->across->parameter->name : "world");
    if (repeats->within)
        text_append(&text, " and %" PRId64 " %ss", repeats->group_size,
                    repeats->within->parameter->name);
    return text.text;
}

static void add_averages(Maker *maker, const ResultColumn *column, const Average *averages,
                         Format format) {
    static const char *const SPREAD[] = {"sd", "5 %", "median", "95 %"};
    int spread_count = column->is_truth ? 0 : COUNT_OF(SPREAD);
    begin_row(maker, -1);
    add_cell(maker, column->is_truth ? "probability" : "mean");
    add_cell(maker, "95 % interval");
    for (int i = 0; i < spread_count; i++)
        add_cell(maker, SPREAD[i]);
    add_cell(maker, "worlds");
    for (int64_t point = 0; point < maker->repeats.point_count; point++) {
        const Average *each = &averages[point];
        int64_t size = repeats_size(&maker->repeats);
        begin_row(maker, repeats_world(&maker->repeats, point, 0));
        add_cell(maker, rounded(format, each->mean));
        add_cell(maker, interval_text(format, each));
        for (int i = 0; i < spread_count; i++)
            add_cell(maker, rounded(format, each->parts[AVERAGE_SD + i]));
        add_cell(maker, each->n < (double)size
                            ? arena_format(maker->arena, "%.0f of %" PRId64, each->n, size)
                            : arena_format(maker->arena, "%" PRId64, size));
    }
}

/* The points share their draws, so one is held against the best draw by draw. */
static bool may_be_as_likely(const Repeats *repeats, const double *values, int64_t best,
                             int64_t point, double *scratch) {
    for (int64_t i = 0; i < repeats_size(repeats); i++)
        scratch[i] =
            values[repeats_world(repeats, best, i)] - values[repeats_world(repeats, point, i)];
    Scale scale = {{-1, 1}, .is_whole = true};
    return average_of(scratch, repeats->group_count, repeats->group_size, scale).low <= 0;
}

/* NULL unless the rows run along one axis of numbers. */
static const Axis *only_axis(const Maker *maker) {
    FOR_EACH_AXIS(axis, &maker->stored->experiment)
        if (maker->axes == axis_bit(axis) && !axis->parameter->choices)
            return axis;
    return NULL;
}

/* A probability that only rises or falls has no peak to tell of. */
static bool remark_on_peak(Maker *maker, int result, const Average *averages, Format format,
                           Error *error) {
    const Experiment *experiment = &maker->stored->experiment;
    const Repeats *repeats = &maker->repeats;
    const Axis *axis = only_axis(maker);
    if (!axis)
        return true;
    const int64_t *rising = axis_rising_order(maker->arena, axis);
    int64_t best = rising[0], low = axis->count, high = -1;
    for (int64_t i = 0; i < axis->count; i++)
        best = averages[rising[i]].mean > averages[best].mean ? rising[i] : best;
    if (!(averages[best].mean >
          fmax(averages[rising[0]].mean, averages[rising[axis->count - 1]].mean)))
        return true;
    double *values = ARENA_NEW(maker->arena, double, (size_t)experiment->world_count);
    double *scratch = ARENA_NEW(maker->arena, double, (size_t)repeats_size(repeats));
    if (!stored_read_column(maker->stored, result, values, error))
        return false;
    for (int64_t i = 0; i < axis->count; i++) {
        if (may_be_as_likely(repeats, values, best, rising[i], scratch)) {
            low = smaller_of(low, i);
            high = i;
        }
    }
    /* The peak may lie anywhere short of the nearest point that is surely lower. */
    const char *places[3], *symbol = unit_of_axis(experiment, axis).symbol;
    const int64_t points[] = {best, rising[larger_of(0, low - 1)],
                              rising[smaller_of(axis->count - 1, high + 1)]};
    for (int i = 0; i < COUNT_OF(points); i++)
        places[i] = arena_format(
            maker->arena, "%s%s%s",
            axis_cell(maker->arena, experiment, axis, repeats_world(repeats, points[i], 0)),
            *symbol ? " " : "", symbol);
    add_remark(maker,
               arena_format(maker->arena,
                            "It is most likely at %s = %s: %s %% (%s). The true peak lies between "
                            "%s and %s, with 95 %% confidence%s.",
                            axis->parameter->name, places[0], rounded(format, averages[best].mean),
                            interval_text(format, &averages[best]), places[1], places[2],
                            low == 0 || high == axis->count - 1 ? ", or beyond the end of the sweep"
                                                                : ""));
    return true;
}

static void remark_on_range(Maker *maker, const char *subject, const double *values, int64_t count,
                            ShownUnit unit) {
    double least = NAN, most = NAN;
    for (int64_t i = 0; i < count; i++) {
        least = fmin(least, values[i] / unit.size);
        most = fmax(most, values[i] / unit.size);
    }
    add_remark(maker, isnan(least)
                          ? arena_format(maker->arena, "%s has no value.", subject)
                          : arena_format(maker->arena, "%s runs from %.4g to %.4g%s%s.", subject,
                                         least, most, *unit.symbol ? " " : "", unit.symbol));
}

static void remark_on_size(Maker *maker, const char *command, int64_t count) {
    add_remark(maker, arena_format(maker->arena, "`rollsweep %s` lists all %" PRId64 " points.",
                                   command, count));
}

static bool make_table_of_averages(Maker *maker, int result, Average *averages, Error *error) {
    const Experiment *experiment = &maker->stored->experiment;
    const ResultColumn *column = &experiment->schema.results.items[result];
    if (!stored_read_averages(maker->stored, result, averages, error))
        return false;
    ShownUnit unit = unit_of_result(experiment, result);
    Format format = {maker->arena, unit,
                     last_place(averages, maker->repeats.point_count, unit.size)};
    if (column->is_truth || column->is_share) /* whole per cents, however wide the interval */
        format.place = (int)smaller_of(format.place, 0);
    begin_table(maker, caption_of(maker, result, unit));
    if (maker->has_room) {
        add_averages(maker, column, averages, format);
    } else {
        int64_t count = maker->repeats.point_count;
        double *means = ARENA_NEW(maker->arena, double, (size_t)count);
        for (int64_t i = 0; i < count; i++)
            means[i] = averages[i].mean;
        remark_on_range(maker, "The mean", means, count, unit);
        remark_on_size(maker, "export --summary", count);
    }
    return !column->is_truth || remark_on_peak(maker, result, averages, format, error);
}

static const char *value_cell(Arena *arena, const ResultColumn *column, ShownUnit unit,
                              double value) {
    if (isnan(value) || column->is_truth)
        return isnan(value) ? "-" : value ? "yes" : "no";
    bool is_whole = column->type == COLUMN_COUNT || fabs(value / unit.size) >= 1000;
    return is_whole && fabs(value / unit.size) < 1e9
               ? arena_format(arena, "%.0f", value / unit.size)
               : arena_format(arena, "%#.*g", USUAL_DIGITS, value / unit.size);
}

/* With nothing to average, each world is a row, and each result a column. */
static bool make_table_of_worlds(Maker *maker, MainResults results, Error *error) {
    const Experiment *experiment = &maker->stored->experiment;
    const ResultColumn *columns = experiment->schema.results.items;
    begin_table(maker, "The main results");
    begin_row(maker, -1);
    for (int i = 0; i < results.count; i++)
        add_cell(maker, heading(maker->arena, columns[results.items[i]].name,
                                unit_of_result(experiment, results.items[i])));
    for (int64_t world = 0; world < experiment->world_count; world++) {
        const double *values;
        if (!stored_read(maker->stored, world, &values, error))
            return false;
        begin_row(maker, world);
        for (const int *each = results.items; each < results.items + results.count; each++)
            add_cell(maker,
                     value_cell(maker->arena, &columns[*each], unit_of_result(experiment, *each),
                                result_if_sound(values[experiment->schema.status], values[*each])));
    }
    return true;
}

static bool make_ranges(Maker *maker, MainResults results, Error *error) {
    const Experiment *experiment = &maker->stored->experiment;
    double *values = ARENA_NEW(maker->arena, double, (size_t)experiment->world_count);
    begin_table(maker, "The main results");
    for (const int *each = results.items; each < results.items + results.count; each++) {
        if (!stored_read_column(maker->stored, *each, values, error))
            return false;
        remark_on_range(maker, experiment_result_name(experiment, *each), values,
                        experiment->world_count, unit_of_result(experiment, *each));
    }
    remark_on_size(maker, "export", experiment->world_count);
    return true;
}

bool tables_of_file(Stored *stored, int most_rows, PaperTables *tables, Error *error) {
    const Experiment *experiment = &stored->experiment;
    bool is_asked = experiment->statistics.summary.count > 0;
    *tables = (PaperTables){0};
    if (experiment->solve.unknowns.count > 0 && !is_asked)
        return true;
    Maker maker = {stored, &stored->arena, .repeats = repeats_of(experiment)};
    MainResults results = main_results(experiment, maker.arena);
    bool is_listed =
        experiment_is_sampled(experiment) && experiment->sampling.method == SAMPLE_LISTED;
    bool is_averaged = repeats_size(&maker.repeats) > 1 && (is_asked || !is_listed);
    FOR_EACH_AXIS(axis, experiment)
        if (axis->count != 1 && (!is_averaged || maker.repeats.point_axes & axis_bit(axis)))
            maker.axes |= axis_bit(axis);
    if (!is_averaged) {
        bool is_made = experiment->world_count <= most_rows
                           ? make_table_of_worlds(&maker, results, error)
                           : make_ranges(&maker, results, error);
        end_table(&maker, tables);
        return is_made;
    }
    maker.has_room = maker.repeats.point_count <= most_rows;
    Average *averages = ARENA_NEW(maker.arena, Average, (size_t)maker.repeats.point_count);
    for (int i = 0; i < results.count; i++) {
        if (!make_table_of_averages(&maker, results.items[i], averages, error))
            return false;
        end_table(&maker, tables);
    }
    return true;
}
