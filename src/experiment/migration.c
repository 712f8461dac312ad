#include "experiment/migration.h"

#include "document/json.h"
#include "experiment/read/overrides.h"

#include <string.h>

static const Place RESOLVED = {"resolved", 0};

static const json_t *stored_part(const Experiment *experiment, const char *part, const char *key) {
    return json_object_get(json_object_get(experiment->stored, part), key);
}

/* ---- What earlier releases did otherwise. A default that was a number needs nothing here, since
 * the file holds it. */

/* Release 0.1 listed no schema. Every scene had these results. */
static DEFINE_NAMES(result_of_0_1, "deceleration", "deceleration_stderr", "fit_r2", "fit_rms",
                    "fit_samples", "deceleration_theory", "deceleration_error", "coefficient_fit",
                    "deceleration_a0", "deceleration_a0_stderr", "deceleration_a1",
                    "deceleration_a1_stderr", "deceleration_a1_theory", "roll_time",
                    "roll_time_theory", "roll_speed", "roll_speed_theory", "stop_time",
                    "stop_time_theory", "stop_distance", "stop_distance_theory", "creep",
                    "residual_speed", "final_speed", "distance", "deflection", "impact_speed",
                    "target_speed", "target_distance", "momentum_ratio", "energy_ratio", "steps",
                    "status")

/* It stored three parameters whether they were derived or not. */
static json_t *schema_of_0_1(const Experiment *experiment) {
    json_t *parameters = json_pack("[s,s,s]", "coefficient", "mass", "cfm");
    json_t *results = json_array();
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++)
        if (stored_part(experiment, "parameters", parameter_name(id)))
            json_array_append_new(parameters, json_string(parameter_name(id)));
    for (int i = 0; result_of_0_1(i); i++)
        json_array_append_new(results, json_string(result_of_0_1(i)));
    return json_pack("{s:o, s:o}", "parameters", parameters, "results", results);
}

static const char STEP_OF_FLOWS[] = "min(0.15, max(0.01, (1 - restitution) / 2))"
                                    " * sqrt(radius / gravity / max(1, cbrt(count / 500)))";

/* The formulas of derived parameters, as they were until a release gave the scene a new parameter.
 * A file that lacks that one is older. Of two for one parameter, the later counts. */
static const struct {
    ParameterId until;
    bool with_grains;
    const Scene *only_in; /* or NULL */
    Rule rule;
} FORMER_RULES[] = {
    {PARAMETER_solver, false, NULL, {PARAMETER_solver, "0"}}, /* always exact */
    {PARAMETER_contact_law, true, &SCENE_DRUM, {PARAMETER_timestep, STEP_OF_FLOWS}},
    {PARAMETER_contact_law, true, &SCENE_HOPPER, {PARAMETER_timestep, STEP_OF_FLOWS}},
    {PARAMETER_solver,
     true,
     NULL,
     {PARAMETER_timestep, "0.1 * sqrt(radius / gravity) / sqrt(max(1, cbrt(count / 500)))"}},
};

/* Release 0.2 took every map for a plain grid, and a column without a unit for metres. Later files
 * say where they did neither. */
static GroundReading reading_of_ground(Arena *arena, const json_t *obstacle) {
    const char *format = json_string_value(json_object_get(obstacle, "format"));
    return (GroundReading){.format = arena_format(arena, "%s", format ? format : "grid"),
                           .shares_unit = json_object_get(obstacle, "shared_unit")};
}

/* Before release 0.3, a timestep was only held against the extrapolated limit. */
static bool convergence_only_extrapolates(const Experiment *experiment) {
    const json_t *convergence = stored_part(experiment, "statistics", "convergence");
    return convergence && !json_object_get(convergence, "absolute_tolerance");
}

/* Before release 0.4, the grains that were left at the end closed up their rows, and no
 * trajectory had forces. */
static bool has_old_recordings(const Experiment *experiment) {
    return !json_object_get(experiment->stored, "grains_keep_rows");
}

/* Before release 0.4, a frame had room for the grains of a world with every axis at its most. */
int64_t former_frame_width(const Experiment *experiment) {
    Setup most = experiment_extremes(experiment, true);
    return (int64_t)ceil(layout_grains_setup(&experiment->layout, &most).count);
}

/* Before release 0.4, an `sd` in per cent was never a share of the mean. */
bool migrate_spread(Experiment *experiment, const Axis *axis, Node *sd, const char *per_cent) {
    const char *name = axis->parameter->name;
    const json_t *stored = json_object_get(
        stored_part(experiment, axis->id < PARAMETER_COUNT ? "parameters" : "variables", name),
        "sd");
    double value;
    Error ignored;
    if (!quantity_parse(per_cent, axis->parameter->dimension, name, RESOLVED, &value, &ignored) ||
        !(fabs(json_number_value(stored) / value - 1) < 1e-12))
        return false;
    Arena *arena = &experiment->arena;
    sd->text = sd->text == per_cent ? arena_format(arena, "%s", number_text(value).text)
                                    : arena_format(arena, "1 * %s", sd->text);
    experiment->differs_from_text = true;
    return true;
}

/* ---- The same for a file of any release */

static bool name_attachments(Experiment *experiment, const Attachments *stored, Error *error) {
    Arena *arena = &experiment->arena;
    const json_t *list = json_object_get(experiment->stored, "attachments");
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

bool migrate_sources(Experiment *experiment, const Attachments *stored, Error *error) {
    Arena *arena = &experiment->arena;
    if (!json_object_get(experiment->stored, "schema"))
        json_object_set_new(experiment->stored, "schema", schema_of_0_1(experiment));
    const json_t *obstacles = json_object_get(experiment->stored, "obstacles");
    for (size_t i = 0; i < json_array_size(obstacles); i++)
        (void)ARENA_PUSH(arena, experiment->ground_readings, experiment->ground_reading_count,
                         reading_of_ground(arena, json_array_get(obstacles, i)));
    experiment->statistics.convergence.only_extrapolates =
        convergence_only_extrapolates(experiment);
    experiment->has_old_recordings = has_old_recordings(experiment);
    experiment->lacks_grain_groups = !json_object_get(experiment->stored, "grains_have_groups");
    return name_attachments(experiment, stored, error);
}

static bool lacks_parameter(const Experiment *experiment, ParameterId id) {
    const json_t *listed = stored_part(experiment, "schema", "parameters");
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const char *name = json_string_value(json_array_get(listed, i));
        if (name && strcmp(name, parameter_name(id)) == 0)
            return false;
    }
    return scene_uses(experiment->scene, id);
}

/* NULL if today's default is the same. */
static const char *changed_default(Arena *arena, ParameterId id, double today,
                                   const json_t *stored) {
    NameAt *choices = PARAMETERS[id].choices;
    if (choices && json_is_string(stored))
        return name_index(choices, json_string_value(stored)) == today
                   ? NULL
                   : arena_format(arena, "%s", json_string_value(stored));
    if (!json_is_number(stored) || json_number_value(stored) == today)
        return NULL;
    return arena_format(arena, "%s", number_text(json_number_value(stored)).text);
}

bool migrate_defaults(Experiment *experiment, Error *error) {
    Arena *arena = &experiment->arena;
    for (int i = 0; i < COUNT_OF(FORMER_RULES); i++)
        if (FORMER_RULES[i].with_grains == scene_has_grains(experiment->scene) &&
            (!FORMER_RULES[i].only_in ||
             FORMER_RULES[i].only_in->file == experiment->scene->file) &&
            lacks_parameter(experiment, FORMER_RULES[i].until))
            scene_add_rules(experiment->scene, (Rule[]){FORMER_RULES[i].rule, {0}}, arena);
    Setup today = scene_defaults(experiment->scene);
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++) {
        const char *name = parameter_name(id);
        const char *value = changed_default(arena, id, today.values[id],
                                            stored_part(experiment, "parameters", name));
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

static bool find_listed(Names known, const json_t *list, size_t position, int *found,
                        Error *error) {
    const char *name = json_string_value(json_array_get(list, position));
    *found = name && *name ? names_find(known, name) : -1;
    return *found >= 0 || refuse(error, RESOLVED, "it lists '%.60s', which needs a newer rollsweep",
                                 name ? name : "");
}

static bool check_file_has_sources(const Experiment *experiment, const Outcome *outcome,
                                   Error *error) {
    const Schema *schema = &experiment->schema;
    for (int i = 0; i < outcome->formula.result_count; i++) {
        const char *name = schema->measured[outcome->formula.positions[i]].name;
        if (schema_result(schema, name) < 0)
            return refuse_formula(error, amount_formula(outcome->formula.amount),
                                  "names %s, which this results file is too old to have", name);
    }
    return true;
}

bool migrate_schema(Experiment *experiment, Error *error) {
    Schema *schema = &experiment->schema;
    const json_t *parameters = stored_part(experiment, "schema", "parameters");
    bool is_listed[MOST_PARAMETERS] = {false};
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        ParameterId id;
        if (!find_listed(schema_parameter_names(schema), parameters, i, &id, error))
            return false;
        is_listed[id] = true;
    }
    for (ParameterId id = 0; id < schema->parameter_count; id++)
        schema->is_stored[id] &= is_listed[id];

    const json_t *results = stored_part(experiment, "schema", "results");
    ResultColumns kept = {0};
    schema->sources = ARENA_NEW(&experiment->arena, int,
                                json_array_size(results) + (size_t)experiment->outcome_count);
    for (size_t i = 0; i < json_array_size(results); i++) {
        if (!find_listed(NAMES_OF(schema->measured, schema->measured_count), results, i,
                         &schema->sources[i], error))
            return false;
        columns_add(&experiment->arena, &kept, &schema->measured[schema->sources[i]], 1, NULL);
    }
    /* Those that are added to a finished file. */
    for (int i = 0; i < schema->measured_count; i++) {
        if (!experiment_outcome(experiment, i) ||
            names_find(column_names(&kept), schema->measured[i].name) >= 0)
            continue;
        schema->sources[kept.count] = i;
        columns_add(&experiment->arena, &kept, &schema->measured[i], 1, NULL);
    }
    schema->results = kept;
    for (int i = 0; i < experiment->outcome_count; i++)
        if (!check_file_has_sources(experiment, &experiment->outcomes[i], error))
            return false;
    return true;
}

void migrate_held_axes(Experiment *experiment) {
    const json_t *at = json_object_get(stored_part(experiment, "statistics", "power_law"), "at");
    FOR_EACH_AXIS(axis, experiment) {
        const json_t *held = json_object_get(at, axis->parameter->name);
        for (int64_t i = 0; json_is_number(held) && axis->values && i < axis->count; i++)
            if (axis->values[i] == json_number_value(held))
                experiment->statistics.power_law.at.positions[axis->number] = i;
    }
}

bool is_stored_outcome(const Experiment *experiment, const char *name) {
    return stored_part(experiment, "outcomes", name);
}
