#include "fit/data.h"

#include "experiment/default_mass.h"
#include "fit/paths.h"
#include "fit/sharing.h"
#include "fit/table.h"

#include <string.h>

int data_quantity(Data *data, Quantity quantity) {
    quantity.test = data->in_hand;
    for (int i = 0; i < data->quantity_count; i++)
        if (data->quantities[i].test == quantity.test &&
            strcmp(data->quantities[i].name, quantity.name) == 0)
            return i;
    (void)ARENA_PUSH(data->arena, data->quantities, data->quantity_count, quantity);
    return data->quantity_count - 1;
}

void data_add_datum(Data *data, Datum datum) {
    Case *owner = &data->cases[datum.case_index];
    (void)ARENA_PUSH(data->arena, owner->data, owner->count, data->count);
    (void)ARENA_PUSH(data->arena, data->items, data->count, datum);
}

void data_add_note(Data *data, const char *note) {
    (void)ARENA_PUSH(data->arena, data->notes, data->note_count, note);
}

static bool sets(const ParameterId *ids, int count, ParameterId id) {
    for (int i = 0; i < count; i++)
        if (ids[i] != NO_PARAMETER && (ids[i] == id || ids[i] == parameter_rival(id)))
            return true;
    return false;
}

bool test_has_condition(const Test *test, ParameterId id) {
    return sets(test->conditions, test->condition_count, id);
}

bool test_has_unknown(const Data *data, const Test *test, ParameterId id) {
    return sets(test->ids, data->unknowns.count, id);
}

bool data_needs_survey(const Data *data) {
    for (const Test *test = data->tests; test < data->tests + data->test_count; test++)
        if (test->sweep || test_is_chaotic(test))
            return true;
    return false;
}

Place data_bounds_place(const Data *data) {
    for (const Test *test = data->tests; test < data->tests + data->test_count; test++)
        if (!test->sweep && test->experiment->fit.count > 0)
            return map_get(test->experiment->root, "fit")->place;
    return (Place){data->tests->path, 0};
}

const char *data_quantity_name(const Data *data, int quantity) {
    const Quantity *own = &data->quantities[quantity];
    return data->test_count == 1
               ? own->name
               : arena_format(data->arena, "%s of %s", own->name, own->test->name);
}

Setup data_setup(const Data *data, const Case *each, const double *unknowns) {
    Setup setup = each->setup;
    for (int j = 0; j < data->unknowns.count; j++)
        if (each->test->ids[j] != NO_PARAMETER)
            setup_set(&setup, each->test->ids[j], unknowns[j]);
    if (each->name)
        setup.speed = unknowns[data->unknowns.count + (each - data->cases)];
    return setup;
}

bool data_check_free(const Data *data, ParameterId id, const char *setter, Place place,
                     Error *error) {
    const Experiment *experiment = data->in_hand->experiment;
    const char *name = experiment->schema.parameters[id].name;
    if (sets(experiment->fit.ids, experiment->fit.count, id))
        return refuse(error, place, "%s gives %s, so `fit: for:` cannot ask for that too", setter,
                      name);
    for (ParameterId other = 0; other < MOST_PARAMETERS; other++)
        if (sets(&id, 1, other) && experiment_links(experiment, other))
            return refuse(error, place, "%s gives %s, but the experiment sets %s to %.60s", setter,
                          name, experiment->schema.parameters[other].name,
                          amount_formula(experiment->links[other])->text);
    return true;
}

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

bool data_finish(Data *data, Error *error) {
    if (!sharing_find_unknowns(data, error))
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
