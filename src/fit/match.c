#include "fit/match.h"

#include "experiment/read/selection.h"
#include "experiment/repeats.h"
#include "fit/sample.h"
#include "stats/student.h"

#include <gsl/gsl_cdf.h>

/* The shape is what the test is to imitate, so it takes that only if it sweeps it too. */
static bool is_condition(const Experiment *fitted, const Axis *axis) {
    ParameterId id = schema_parameter(&fitted->schema, axis->parameter->name);
    if (id < 0 || !scene_uses(fitted->scene, id))
        return false;
    for (int j = 0; j < fitted->fit.count; j++)
        if (fitted->fit.ids[j] == id || fitted->fit.ids[j] == parameter_rival(id))
            return false;
    return id != PARAMETER_aspect_ratio || experiment_axis(fitted, id);
}

bool match_begin(Match *match, const Test *test, Stored *measured, const char *const *names,
                 int name_count, bool *is_found, Arena *arena, Error *error) {
    const Experiment *sweep = &measured->experiment;
    *match = (Match){measured, .results = ARENA_NEW(arena, int, (size_t)name_count)};
    if (sweep->solve.unknowns.count > 0)
        return refuse_file(error, measured->path, "a sweep with `solve` cannot be matched");
    for (int i = 0; i < name_count; i++) {
        int result = schema_result(&sweep->schema, names[i]);
        if (result < 0 || schema_result(&test->experiment->schema, names[i]) < 0)
            continue;
        const ResultColumn *column = &sweep->schema.results.items[result];
        if (column->type != COLUMN_REAL || column->is_truth)
            return refuse_file(error, "--match",
                               "%s is a count or a flag, which has no slope to fit by",
                               column->name);
        match->results[match->count++] = result;
        is_found[i] = true;
    }
    FOR_EACH_AXIS(axis, sweep) {
        if (axis->id == PARAMETER_seed || axis == sweep->draws ||
            is_condition(test->experiment, axis))
            continue;
        if (experiment_is_sampled(sweep))
            return refuse_file(error, measured->path,
                               "it is a sample, and %s cannot take its %s; sweep that as a grid",
                               test->path, axis->parameter->name);
        match->apart |= axis_bit(axis);
    }
    return true;
}

Node *match_point(const Match *match, const Node *begun, AxisSet axes, int64_t world,
                  Arena *arena) {
    const Experiment *sweep = &match->measured->experiment;
    Node *point = node_create(arena, NODE_MAP, NULL, begun->place);
    for (int i = 0; i < begun->count; i++)
        node_append(arena, point, begun->items[i]);
    Setup setup = experiment_setup(sweep, world);
    FOR_EACH_AXIS(axis, sweep) {
        const char *value =
            arena_format(arena, "%s", parameter_text(axis->parameter, setup.values[axis->id]).text);
        if (axes & axis_bit(axis))
            map_put(arena, point, axis->parameter->name,
                    node_create(arena, NODE_SCALAR, value, begun->place));
    }
    return point;
}

AxisSet match_open_axes(const Match *match, const Node *point) {
    AxisSet open = match->apart;
    FOR_EACH_AXIS(axis, &match->measured->experiment)
        if (map_get(point, axis->parameter->name))
            open &= ~axis_bit(axis);
    return open;
}

static bool select_point(const Match *match, const Node *point, Selection *selection, Arena *arena,
                         Error *error) {
    const Experiment *sweep = &match->measured->experiment;
    Node *own = node_create(arena, NODE_MAP, NULL, point->place);
    FOR_EACH_AXIS(axis, sweep) {
        const char *name = axis->parameter->name;
        if (map_get(point, name) && experiment_is_sampled(sweep))
            return refuse(error, point->place, "%s is a sample, which has no points to choose from",
                          match->measured->path);
        if (map_get(point, name))
            map_put(arena, own, name, map_get(point, name));
        else if (match->apart & axis_bit(axis))
            return refuse_file(error, match->measured->path,
                               "its %s is no condition of the fit; choose one, as with --at %s=...",
                               name, name);
    }
    return selection_read(own, sweep, experiment_repeats(sweep), selection, error);
}

/* Each result for every world, one result after another. */
static bool read_values(const Match *match, double *values, Arena *arena, Error *error) {
    const Experiment *sweep = &match->measured->experiment;
    const Schema *schema = &sweep->schema;
    double *measured = ARENA_NEW(arena, double, (size_t)schema->measured_count);
    for (int64_t world = 0; world < sweep->world_count; world++) {
        const double *stored;
        if (!stored_read(match->measured, world, &stored, error))
            return false;
        for (int i = 0; i < schema->results.count; i++)
            measured[schema->sources[i]] = stored[i];
        for (int i = 0; i < match->count; i++)
            values[i * sweep->world_count + world] =
                trusted_result(schema, (Status)stored[schema->status], measured, match->results[i],
                               !experiment_axis(sweep, PARAMETER_duration), true);
    }
    return true;
}

typedef struct {
    int64_t world;
    Average *averages; /* of each result */
} MatchedRow;

/* A few seeds tell little of their scatter, so it is widened until a normal error has Student's
 * interval. Worlds that share a draw or a seed count as one. */
static double error_of(const Experiment *sweep, Average average) {
    double count = fmin(average.n, (double)repeats_of(sweep).group_count);
    return average.sd / sqrt(count) * student_reach((int64_t)count) / gsl_cdf_ugaussian_Pinv(0.975);
}

/* A table has errors for all its values or for none, but a jam needs none. */
static bool have_errors(const Match *match, const MatchedRow *rows, int row_count) {
    const ResultColumn *columns = match->measured->experiment.schema.results.items;
    bool has_any = false;
    for (const MatchedRow *row = rows; row < rows + row_count; row++)
        for (int i = 0; i < match->count; i++) {
            Average average = row->averages[i];
            bool is_jam = columns[match->results[i]].dimension == MASS_FLOW && average.mean == 0;
            if (isnan(average.mean) || is_jam)
                continue;
            if (!(average.sd > 0))
                return false;
            has_any = true;
        }
    return has_any;
}

static void append_heading(Text *line, const char *name, const char *ending, Dimension dimension) {
    text_join(line, ",", arena_format(line->arena, "%s%s", name, ending));
    if (dimension != DIMENSIONLESS)
        text_append(line, " (%s)", dimension_unit(dimension));
}

static void write_table(const Match *match, AxisSet conditions, const MatchedRow *rows,
                        int row_count, Text *table) {
    const Experiment *sweep = &match->measured->experiment;
    bool has_errors = have_errors(match, rows, row_count);
    FOR_EACH_AXIS(axis, sweep)
        if (conditions & axis_bit(axis))
            append_heading(table, axis->parameter->name, "", axis->parameter->dimension);
    for (int i = 0; i < match->count; i++) {
        const ResultColumn *column = &sweep->schema.results.items[match->results[i]];
        append_heading(table, column->name, "", column->dimension);
        if (has_errors)
            append_heading(table, column->name, "_error", column->dimension);
    }
    for (const MatchedRow *row = rows; row < rows + row_count; row++) {
        Setup setup = experiment_setup(sweep, row->world);
        Text line = text_begin(table->arena);
        FOR_EACH_AXIS(axis, sweep)
            if (conditions & axis_bit(axis))
                text_join(&line, ",", parameter_text(axis->parameter, setup.values[axis->id]).text);
        for (int i = 0; i < match->count; i++) {
            Average average = row->averages[i];
            text_join(&line, ",", isnan(average.mean) ? "NaN" : number_text(average.mean).text);
            if (has_errors)
                text_join(&line, ",",
                          average.sd > 0 ? number_text(error_of(sweep, average)).text : "NaN");
        }
        text_append(table, "\n%s", line.text);
    }
    text_append(table, "\n");
}

bool match_table(const Match *match, const Node *point, Text *table, Error *error) {
    const Experiment *sweep = &match->measured->experiment;
    Arena *arena = table->arena;
    Selection selection = {0};
    double *values = ARENA_NEW(arena, double, (size_t)(match->count * sweep->world_count));
    if (!select_point(match, point, &selection, arena, error) ||
        !read_values(match, values, arena, error))
        return false;
    /* Each world of a sample has conditions of its own. */
    bool is_sample = experiment_is_sampled(sweep);
    Repeats repeats = repeats_of(sweep);
    double *scratch = ARENA_NEW(arena, double, (size_t)repeats_size(&repeats));
    MatchedRow *rows = NULL;
    int row_count = 0;
    bool has_value = false;
    for (int64_t at = 0; at < (is_sample ? sweep->world_count : repeats.point_count); at++) {
        MatchedRow row = {.world = is_sample ? at : repeats_world(&repeats, at, 0)};
        Setup setup = experiment_setup(sweep, row.world);
        if (!experiment_selects(sweep, &selection, &setup))
            continue;
        row.averages = ARENA_NEW(arena, Average, (size_t)match->count);
        for (int i = 0; i < match->count; i++) {
            const double *own = values + i * sweep->world_count;
            row.averages[i] =
                is_sample ? (Average){.mean = own[at]}
                          : repeats_average(&repeats, at, own,
                                            scale_of_result(sweep, match->results[i]), scratch);
            has_value |= !isnan(row.averages[i].mean);
        }
        (void)ARENA_PUSH(arena, rows, row_count, row);
    }
    AxisSet chance = axis_bit(sweep->draws) | axis_bit(experiment_axis(sweep, PARAMETER_seed));
    write_table(match, ~(match->apart | chance), rows, row_count, table);
    return has_value || refuse_file(error, match->measured->path,
                                    "none of these worlds has a value of %s; one that is still "
                                    "moving at its end counts only if duration is an axis",
                                    experiment_result_name(sweep, match->results[0]));
}
