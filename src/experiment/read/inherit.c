#include "experiment/read/inherit.h"

#include "experiment/read/overrides.h"

#include <string.h>

static const Place RESOLVED = {"resolved", 0};

/* NULL if today's default is the same. */
static const char *changed_default(Arena *arena, ParameterId id, double today,
                                   const json_t *stored) {
    NameAt *choices = PARAMETERS[id].choices;
    if (choices && json_is_string(stored))
        return name_index(choices, json_string_value(stored)) == today ? NULL
                                                                       : json_string_value(stored);
    if (!json_is_number(stored) || json_number_value(stored) == today)
        return NULL;
    return arena_format(arena, "%s", number_text(json_number_value(stored)).text);
}

/* From 0.3 on, every scene whose derivations have changed stores its `solver`. */
static bool stores_solver(const json_t *resolved) {
    const json_t *stored = json_object_get(json_object_get(resolved, "schema"), "parameters");
    for (size_t i = 0; i < json_array_size(stored); i++) {
        const char *name = json_string_value(json_array_get(stored, i));
        if (name && strcmp(name, parameter_name(PARAMETER_solver)) == 0)
            return true;
    }
    return false;
}

bool inherit_defaults(Experiment *experiment, const json_t *resolved, Error *error) {
    Arena *arena = &experiment->arena;
    static const Rule ALWAYS_EXACT[] = {{PARAMETER_solver, "0"}, {0}};
    static const Rule FORMER_GRAIN_RULES[] = {
        {PARAMETER_timestep, "0.1 * sqrt(radius / gravity) / sqrt(max(1, cbrt(count / 500)))"},
        {0}};
    if (!stores_solver(resolved) && scene_uses(experiment->scene, PARAMETER_solver))
        scene_add_rules(experiment->scene,
                        scene_has_grains(experiment->scene) ? FORMER_GRAIN_RULES : ALWAYS_EXACT,
                        arena);
    Setup today = scene_defaults(experiment->scene);
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++) {
        const char *name = parameter_name(id);
        const json_t *stored = json_object_get(json_object_get(resolved, "parameters"), name);
        const char *value = changed_default(arena, id, today.values[id], stored);
        if (!value || map_get(map_get(experiment->root, "parameters"), name))
            continue;
        Node *section;
        if (!open_section(arena, experiment->root, "parameters", RESOLVED, &section, error))
            return false;
        map_put(arena, section, name, node_create(arena, NODE_SCALAR, value, RESOLVED));
        experiment->differs_from_text = true;
    }
    return true;
}

bool inherit_attachments(Experiment *experiment, const json_t *resolved, const Attachments *stored,
                         Error *error) {
    Arena *arena = &experiment->arena;
    const json_t *list = json_object_get(resolved, "attachments");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = "", *checksum;
        bool is_whole = json_unpack(json_array_get(list, i), "{s:s, s:s}", "name", &name,
                                    "checksum", &checksum) == 0 &&
                        i < (size_t)stored->count &&
                        strcmp(checksum, checksum_text(arena, stored->items[i].bytes,
                                                       stored->items[i].size)) == 0;
        if (!is_whole)
            return refuse(error, RESOLVED, "its copy of '%.200s' is missing or changed", name);
        Attachment file = stored->items[i];
        file.name = file.path = arena_format(arena, "%s", name);
        (void)ARENA_PUSH(arena, experiment->attachments.items, experiment->attachments.count, file);
    }
    return true;
}

/* The first release listed no schema. Its results end with `status`, and it stored these three
 * parameters whether they were derived or not. */
static void inherit_first_release(Schema *schema, const json_t *parameters) {
    const ParameterId *derived =
        PARAMETER_LIST(PARAMETER_coefficient, PARAMETER_mass, PARAMETER_cfm);
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++)
        schema->is_stored[id] &=
            json_object_get(parameters, parameter_name(id)) || parameter_is_listed(derived, id);
    schema->results.count = schema_result(schema, "status") + 1;
}

static bool find_listed(Names known, const json_t *list, size_t position, int *found,
                        Error *error) {
    const char *name = json_string_value(json_array_get(list, position));
    *found = name ? names_find(known, name) : -1;
    return *found >= 0 || refuse(error, RESOLVED, "it lists '%.60s', which needs a newer rollsweep",
                                 name ? name : "");
}

bool inherit_schema(Experiment *experiment, const json_t *resolved, Error *error) {
    Schema *schema = &experiment->schema;
    const json_t *stored = json_object_get(resolved, "schema");
    if (!stored) {
        experiment->is_of_first_release = true;
        inherit_first_release(schema, json_object_get(resolved, "parameters"));
        return true;
    }
    const json_t *parameters = json_object_get(stored, "parameters");
    bool is_listed[MOST_PARAMETERS] = {false};
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        ParameterId id;
        if (!find_listed(schema_parameter_names(schema), parameters, i, &id, error))
            return false;
        is_listed[id] = true;
    }
    for (ParameterId id = 0; id < schema->parameter_count; id++)
        schema->is_stored[id] &= is_listed[id];

    const json_t *results = json_object_get(stored, "results");
    ResultColumns kept = {0};
    schema->sources = ARENA_NEW(&experiment->arena, int, json_array_size(results));
    for (size_t i = 0; i < json_array_size(results); i++) {
        if (!find_listed(NAMES_OF(schema->measured, schema->measured_count), results, i,
                         &schema->sources[i], error))
            return false;
        columns_add(&experiment->arena, &kept, &schema->measured[schema->sources[i]], 1, NULL);
    }
    schema->results = kept;
    return true;
}
