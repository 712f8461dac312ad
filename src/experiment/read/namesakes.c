#include "experiment/read/namesakes.h"

#include "experiment/read/variables.h"

bool check_subject_name(Experiment *experiment, const Layout *alone, ResultColumns *taken,
                        Error *error) {
    bool is_body = alone->body_count > 0, is_region = alone->region_count > 0;
    const char *what = is_body ? "a body" : is_region ? "a region" : "an obstacle";
    const char *subject = is_body     ? alone->bodies->name
                          : is_region ? alone->regions->name
                                      : *alone->gauge_names;
    Place place = is_body     ? alone->bodies->place
                  : is_region ? alone->regions->place
                              : *alone->gauge_places;
    if (!check_word(subject, what, place, error))
        return false;
    Arena *arena = &experiment->arena;
    ResultColumns fields = recording_fields(RECORD_TRAJECTORY, alone, arena);
    int shared = recording_fields(RECORD_TRAJECTORY, NULL, arena).count;
    for (int i = shared; i < fields.count; i++) {
        const char *name = fields.items[i].name, *owner = NULL;
        if (names_find(column_names(taken), name) >= 0)
            owner = is_body ? "a result of another body" : "a result of another region";
        if (schema_parameter(&experiment->schema, name) >= PARAMETER_COUNT)
            owner = "a variable";
        if (owner)
            return refuse(error, place,
                          "'%s' cannot name %s: its result %s clashes with %s of that name",
                          subject, what, name, owner);
    }
    columns_add(arena, taken, fields.items + shared, fields.count - shared, NULL);
    return true;
}

static Place place_of_variable(const Experiment *experiment, const char *name) {
    const Node *variables = map_get(experiment->root, "variables");
    return variables->items[map_find(variables, name)]->place;
}

/* For each result, where the user named its body, region or obstacle. The others have no source. */
static Place *places_of_subjects(Experiment *experiment) {
    const Scene *scene = experiment->scene;
    const Layout *layout = &experiment->layout;
    Place *places = ARENA_NEW(&experiment->arena, Place, (size_t)experiment->schema.results.count);
    Place *next = places;
    for (const ObserverInstance *each = scene->instances;
         each < scene->instances + scene->instance_count; each++)
        for (int i = 0; i < each->observer->column_count; i++, next++)
            if (each->name && scene->has_layout)
                *next = each->observer->subject == OF_EACH_REGION
                            ? layout->regions[each->subject].place
                        : each->observer->subject == OF_EACH_PORTION
                            ? layout->regions[each->subject / layout->group_count].place
                        : each->observer->subject == OF_EACH_OBSTACLE_NAME ||
                                each->observer->subject == OF_EACH_SLIDER_NAME
                            ? layout->gauge_places[each->subject]
                            : layout->bodies[each->subject].place;
    return places;
}

static void note_loss(Experiment *experiment, Place place, const char *name, const char *loser) {
    experiment_note_at(experiment, place,
                       arena_format(&experiment->arena,
                                    "the name %s is yours, so the results leave out the %s.", name,
                                    loser));
}

static void note_hidden_parameters(Experiment *experiment) {
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++)
        if (!*experiment->schema.parameters[id].name && scene_uses(experiment->scene, id))
            experiment_note_at(
                experiment, place_of_variable(experiment, parameter_name(id)),
                arena_format(&experiment->arena,
                             "the variable %s does not set the parameter of that name, which "
                             "keeps its default. To set it, move it under 'parameters'.",
                             parameter_name(id)));
}

/* A result that gives way to a stored value keeps its name, since it can still be a target. */
static void settle_with_parameter(Experiment *experiment, ResultColumn *result, Place subject) {
    Schema *schema = &experiment->schema;
    ParameterId id = schema_parameter(schema, result->name);
    if (id < 0)
        return;
    bool is_variable = id >= PARAMETER_COUNT;
    if (subject.source && !experiment->is_given[id]) {
        if (schema->is_stored[id])
            note_loss(experiment, subject, result->name, schema->parameters[id].long_name);
        schema->is_stored[id] = false;
        return;
    }
    if (is_variable || subject.source)
        note_loss(experiment, is_variable ? place_of_variable(experiment, result->name) : subject,
                  result->name, result->long_name);
    if ((is_variable && !schema->is_stored[id]) ||
        unknown_position(&experiment->solve.unknowns, id) >= 0)
        result->name = "";
}

bool settle_namesakes(Experiment *experiment, Error *error) {
    ResultColumn *results = experiment->schema.results.items;
    const Place *subjects = places_of_subjects(experiment);
    note_hidden_parameters(experiment);
    for (int i = 0; i < experiment->schema.results.count; i++) {
        if (subjects[i].source && name_is_reserved(results[i].name))
            return refuse(error, subjects[i],
                          "its result %s clashes with a part of the results file; choose another "
                          "name",
                          results[i].name);
        int earlier = names_find(NAMES_OF(results, i), results[i].name);
        if (earlier >= 0) {
            bool wins = subjects[i].source && !subjects[earlier].source;
            ResultColumn *loser = &results[wins ? earlier : i];
            note_loss(experiment, subjects[wins ? i : earlier], loser->name, loser->long_name);
            loser->name = "";
        }
        if (*results[i].name)
            settle_with_parameter(experiment, &results[i], subjects[i]);
    }
    return true;
}

void give_way_to(Experiment *experiment, const char *name, Place place) {
    Schema *schema = &experiment->schema;
    int result = schema_result(schema, name);
    ParameterId id = schema_parameter(schema, name);
    if (result >= 0) {
        note_loss(experiment, place, name, schema->results.items[result].long_name);
        schema->results.items[result].name = "";
    }
    if (id >= 0 && schema->is_stored[id]) {
        note_loss(experiment, place, name, schema->parameters[id].long_name);
        schema->is_stored[id] = false;
    }
}

bool name_is_taken(const Schema *schema, const char *name) {
    return schema_parameter(schema, name) >= 0 || schema_result(schema, name) >= 0;
}
