#include "fit/data.h"

#include "experiment/default_mass.h"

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

enum { LEAST_WORLDS = 6, WORLDS_PER_UNKNOWN = 3, MORE_WHERE_CHEAP = 4 };

int data_predicted_world_count(const Data *data) {
    if (!data->predicted)
        return 0;
    int count = LEAST_WORLDS + WORLDS_PER_UNKNOWN * data->unknowns.count;
    return test_is_chaotic(data->predicted) ? count : MORE_WHERE_CHEAP * count;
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

Trial test_run(const Data *data, const Test *test, const Setup *setup, Worker *worker,
               double *measured) {
    const Experiment *experiment = test->experiment;
    /* A prediction is of every result, and a drum's slip is judged beside those that are fitted. */
    if (test == data->predicted || scene_lists(experiment->scene, &OBSERVER_WALL_SLIP))
        return trial_run(experiment, setup, worker, NULL, measured);
    int *wanted = ARENA_NEW(&worker->arena, int, (size_t)data->quantity_count), count = 0;
    for (int i = 0; i < data->quantity_count; i++)
        if (data->quantities[i].test == test)
            wanted[count++] = experiment->schema.sources[data->quantities[i].result];
    return trial_run_for(experiment, setup, worker, wanted, count, measured);
}
