#include "fit/read.h"

#include "experiment/default_mass.h"
#include "fit/table.h"

#include <string.h>

/* ---- Paths */

/* Tracked paths, read as `calibrate` reads them. */

static const Quantity POSITION_ON_PATH = {NULL, "position", "position along the path", LENGTH, -1};
static const Quantity SPEED_ON_PATH = {NULL, "speed", "speed along the path", SPEED, -1};

static double opening_speed(Series series) {
    size_t last = 1 + series.count / 64;
    return series.is_speed
               ? series.value[0]
               : (series.value[last] - series.value[0]) / (series.time[last] - series.time[0]);
}

static bool add_roll(Data *data, const Roll *roll, Error *error) {
    const Measurement *measurement = &roll->measurement;
    Series series = roll->rolling;
    Case path = {.test = data->in_hand,
                 .name = measurement->path,
                 .setup = data->in_hand->experiment->fixed};
    double span = series.time[series.count - 1] - series.time[0];
    if (span > path.setup.duration)
        return refuse(error, measurement->place,
                      "the roll lasts %.4g s, which is longer than the experiment's duration",
                      span);
    if (data->case_count == MOST_PATHS)
        return refuse(error, measurement->place, "too many paths: the limit is %d", MOST_PATHS);
    path.setup.speed = fmax(0, roll->dry.speed);
    path.opening_speed = fmax(0, opening_speed(series));
    (void)ARENA_PUSH(data->arena, data->cases, data->case_count, path);

    int quantity = data_quantity(data, series.is_speed ? SPEED_ON_PATH : POSITION_ON_PATH);
    const int *lines = measurement->all.lines + measurement->first_sample + roll->first;
    for (size_t i = 0; i < series.count; i++)
        data_add_datum(data, (Datum){.place = {measurement->place.source, lines[i]},
                                     .case_index = data->case_count - 1,
                                     .quantity = quantity,
                                     .value = series.value[i],
                                     .error = NAN,
                                     .time = series.time[i] - series.time[0]});
    if (measurement->glitch_count > 0)
        data_add_note(
            data,
            arena_format(data->arena,
                         "%s:%d: rows left out where the tracker jumped away and came back: %d",
                         path.name, measurement->first_glitch_line, measurement->glitch_count));
    for (int i = 0; i < measurement->columns.count; i++) {
        const Column *column = &measurement->columns.columns[i];
        if (column->is_unit_assumed)
            data_add_note(data, arena_format(data->arena, "%s: column '%s' has no unit; taking %s",
                                             path.name, column->title,
                                             dimension_unit(column->dimension)));
    }
    return true;
}

static bool paths_add(Data *data, const Table *table, RunOptions options, Error *error) {
    const Experiment *experiment = data->in_hand->experiment;
    Place place = {table->path, 0};
    if (!scene_uses(experiment->scene, PARAMETER_speed))
        return refuse(error, place, "it is a tracked path, but scene %s launches no body",
                      experiment->scene->name);
    if (!data_check_free(data, PARAMETER_speed, "each path", place, error))
        return false;
    data->in_hand->conditions[0] = PARAMETER_speed;
    data->in_hand->condition_count = 1;

    Roll *rolls = NULL;
    size_t count = 0;
    options.incline = experiment->fixed.incline;
    if (!runs_read(data->arena, table, &options, &rolls, &count, error)) {
        error_append(error, " (it has a column of times, so it is read as a tracked path)");
        return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!add_roll(data, &rolls[i], error))
            return false;
    return true;
}

/* ---- Unknowns */

/* The unknowns of a fit. Those of the same name in several tests are one. */

/* An unknown that is known already keeps only what the two ranges share. */
static bool add_unknown(Data *data, const Test *test, const Parameter *parameter, double low,
                        double high, Error *error) {
    Unknowns *unknowns = &data->unknowns;
    int j = 0;
    while (j < unknowns->count && strcmp(data->parameters[j]->name, parameter->name) != 0)
        j++;
    if (j == MOST_UNKNOWNS)
        return refuse_file(error, test->path, "too many unknowns, with %s: the limit is %d",
                           parameter->name, MOST_UNKNOWNS);
    if (j == unknowns->count) {
        data->parameters[unknowns->count++] = parameter;
        unknowns->lows[j] = -INFINITY;
        unknowns->highs[j] = INFINITY;
    }
    if (fmax(low, unknowns->lows[j]) >= fmin(high, unknowns->highs[j]))
        return refuse_file(error, test->path,
                           "it has %s from %g to %g, which leaves nothing of its other bounds, %g "
                           "to %g",
                           parameter->name, low, high, unknowns->lows[j], unknowns->highs[j]);
    unknowns->lows[j] = fmax(low, unknowns->lows[j]);
    unknowns->highs[j] = fmin(high, unknowns->highs[j]);
    return true;
}

static bool add_listed(Data *data, const Test *test, Error *error) {
    const Unknowns *own = &test->experiment->fit;
    for (int i = 0; i < own->count; i++)
        if (!add_unknown(data, test, &test->experiment->schema.parameters[own->ids[i]],
                         own->lows[i], own->highs[i], error))
            return false;
    return true;
}

/* Whatever a sweep varies and its tables do not give is unknown. A distribution has no ends, so the
 * range is that of the worlds. */
static bool add_swept(Data *data, const Test *test, Error *error) {
    const Experiment *experiment = test->experiment;
    FOR_EACH_AXIS(axis, experiment) {
        if (axis->parameter->choices || axis->parameter->is_whole ||
            test_has_condition(test, axis->id))
            continue;
        double low = INFINITY, high = -INFINITY;
        for (int64_t world = 0; world < experiment->world_count; world++) {
            double value = experiment_setup(experiment, world).values[axis->id];
            low = fmin(low, value);
            high = fmax(high, value);
        }
        if (low == high)
            return refuse_file(error, test->path, "it has only one value of %s; give it a column",
                               axis->parameter->name);
        if (!add_unknown(data, test, axis->parameter, low, high, error))
            return false;
    }
    return true;
}

static const char *why_not_free(const Data *data, const Test *test, int j, ParameterId id) {
    const Experiment *experiment = test->experiment;
    ParameterId rival = parameter_rival(id);
    if (experiment->schema.parameters[id].dimension != data->parameters[j]->dimension)
        return "it has another dimension here";
    if (test_has_condition(test, id))
        return "its table gives it; leave that column out";
    if (test_has_unknown(data, test, id))
        return "another unknown says the same thing";
    if (test->sweep)
        return experiment_axis(experiment, id) ? NULL : "this sweep does not vary it";
    if (experiment_links(experiment, id) ||
        (rival != NO_PARAMETER && experiment_links(experiment, rival)))
        return "it is set to a variable or a formula here; make that variable the unknown";
    return NULL;
}

static bool find_ids(Data *data, Test *test, Error *error) {
    const Experiment *experiment = test->experiment;
    bool has_any = false;
    for (int j = 0; j < data->unknowns.count; j++)
        test->ids[j] = NO_PARAMETER;
    for (int j = 0; j < data->unknowns.count; j++) {
        const char *name = data->parameters[j]->name;
        ParameterId id = schema_parameter(&experiment->schema, name);
        if (id < 0 || !scene_uses(experiment->scene, id))
            continue;
        const char *cause = why_not_free(data, test, j, id);
        if (cause)
            return refuse_file(error, test->path, "%s is an unknown, but %s", name, cause);
        test->ids[j] = id;
        has_any = true;
    }
    return has_any || refuse_file(error, test->path, "it has none of the unknowns, such as %s",
                                  data->parameters[0]->name);
}

/* Once the tests' conditions are known. It sets the unknowns, and their ids in each test. */
static bool sharing_find_unknowns(Data *data, Error *error) {
    for (const Test *test = data->tests; test < data->tests + data->test_count; test++)
        if (!(test->sweep ? add_swept : add_listed)(data, test, error))
            return false;
    if (data->predicted && !add_listed(data, data->predicted, error))
        return false;
    if (data->unknowns.count == 0)
        return refuse(error,
                      data->tests->sweep ? (Place){data->tests->path, 0}
                                         : data->tests->experiment->root->place,
                      "nothing to fit: name the unknowns and their bounds, as in "
                      "'fit: {for: {crr: [0.001, 0.3]}}'");
    for (Test *test = data->tests; test < data->tests + data->test_count; test++)
        if (!find_ids(data, test, error))
            return false;
    return !data->predicted || find_ids(data, data->predicted, error);
}

/* ---- Files and their checks */

bool data_add(Data *data, Test *test, const char *path, const char *bytes, size_t size,
              RunOptions options, Error *error) {
    const Node *solve = map_get(test->experiment->root, "solve");
    if (!node_is_blank(solve))
        return refuse(error, solve->place, "an experiment with `solve` cannot be fitted");
    data->in_hand = test;
    Table table;
    bool is_path = options.columns.time;
    if (!table_from_bytes(data->arena, path, bytes, size, &table, error) ||
        (!is_path && !table_is_path(data, &table, &is_path, error)))
        return false;
    if (data->files.count > 0 && is_path != data->has_paths)
        return refuse_file(error, path, "it is %s, unlike %s; fit one kind at a time",
                           is_path ? "a tracked path" : "a table of results",
                           data->files.items[0].path);
    data->has_paths = is_path;
    if (!(is_path ? paths_add(data, &table, options, error) : table_add(data, &table, error)))
        return false;
    test->first_table = test->first_table ? test->first_table : path;
    Attachment file = {.name = path, .path = path, .bytes = bytes, .size = size};
    (void)ARENA_PUSH(data->arena, data->files.items, data->files.count, file);
    return data->count <= MOST_MEASURED ||
           refuse_file(error, path, "too many measured values: the limit is %d", MOST_MEASURED);
}

/* The rolling law does not depend on it, so it is easy to forget that drag does. */
static void note_default_radius(Data *data, const Test *test) {
    if (!test->experiment->scene->has_layout &&
        test_has_unknown(data, test, PARAMETER_drag_coefficient) &&
        !test->experiment->is_given[PARAMETER_radius] &&
        !test_has_condition(test, PARAMETER_radius) &&
        !test_has_unknown(data, test, PARAMETER_radius))
        data_add_note(data, "drag_coefficient depends on the radius, which is left at its "
                            "default; give your body's");
}

static bool check_masses_of_case(const Data *data, const Case *each, Error *error) {
    const Test *test = each->test;
    const Experiment *experiment = test->experiment;
    bool is_given[MOST_PARAMETERS];
    for (ParameterId id = 0; id < MOST_PARAMETERS; id++)
        is_given[id] = experiment->is_given[id] || test_has_condition(test, id) ||
                       test_has_unknown(data, test, id);
    Setup setup = each->setup;
    for (int j = 0; j < data->unknowns.count; j++)
        if (test->ids[j] != NO_PARAMETER)
            setup_set(&setup, test->ids[j], data->unknowns.highs[j]);
    experiment_complete(experiment, &setup);
    for (int i = 0; i < each->count; i++) {
        const Datum *datum = &data->items[each->data[i]];
        int result = data->quantities[datum->quantity].result;
        if (result >= 0 &&
            !check_default_mass_for(experiment, is_given, &setup,
                                    &experiment->schema.results.items[result], datum->place, error))
            return false;
    }
    return check_default_mass_in(experiment, is_given, &setup, error);
}

static bool check_masses(const Data *data, Error *error) {
    for (const Case *each = data->cases; each < data->cases + data->case_count; each++)
        if (!each->test->sweep && !check_masses_of_case(data, each, error))
            return false;
    const Test *predicted = data->predicted;
    return !predicted ||
           check_masses_of_case(data, &(Case){predicted, .setup = predicted->experiment->fixed},
                                error);
}

static bool check_axes(const Data *data, Test *test, Error *error) {
    FOR_EACH_AXIS(axis, test->experiment) {
        const char *name = axis->parameter->name;
        if (test_has_condition(test, axis->id) || test_has_unknown(data, test, axis->id))
            continue;
        if (axis->id == PARAMETER_seed && (axis->values || test->sweep))
            test->seeds = axis->values ? axis : NULL;
        else if (test->sweep)
            return refuse_file(error, test->path,
                               "%s is swept in it, and the data does not say which value it had; "
                               "give it a column",
                               name);
        else if (test == data->predicted)
            return refuse(error, axis->place,
                          "%s is swept, but a prediction is of one world; give it one value", name);
        else
            return refuse(error, axis->place,
                          "%s is swept, and the data does not say which value it had; give it one "
                          "value, as with --set %s=...%s",
                          name, name, data->has_paths ? "" : ", or a column");
    }
    int64_t cases = 0;
    for (int c = 0; c < data->case_count; c++)
        cases += data->cases[c].test == test;
    return !test->seeds || test->sweep || cases * test->seeds->count <= MOST_FIT_WORLDS ||
           refuse(error, test->seeds->place, "too many worlds, with these seeds: the limit is %d",
                  MOST_FIT_WORLDS);
}

static bool check_no_draws(const Test *test, Error *error) {
    return !test->experiment->draws ||
           refuse_file(error, test->path,
                       "its sample has `over`, and a fit cannot average over draws; take out "
                       "`sample`, and give what it draws one value or a column");
}

bool data_finish(Data *data, Error *error) {
    for (const Test *test = data->tests; test < data->tests + data->test_count; test++)
        if (!check_no_draws(test, error))
            return false;
    if ((data->predicted && !check_no_draws(data->predicted, error)) ||
        !sharing_find_unknowns(data, error))
        return false;
    for (Test *test = data->tests; test < data->tests + data->test_count; test++) {
        note_default_radius(data, test);
        if (!check_axes(data, test, error))
            return false;
        if (data->has_paths && (test->sweep || data_needs_survey(data)))
            return refuse_file(error, test->first_table,
                               "it is a tracked path, which cannot be fitted with grains or with a "
                               "finished sweep; give a table of results");
        if (data_needs_survey(data) && !test_is_chaotic(test) && !data->has_errors)
            return refuse_file(error, test->first_table,
                               "it needs a column of errors, as it is fitted with grains or with a "
                               "finished sweep");
    }
    return (!data->predicted || check_axes(data, data->predicted, error)) &&
           check_masses(data, error);
}
