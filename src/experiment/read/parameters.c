#include "experiment/read/parameters.h"

#include "experiment/migration.h"
#include "experiment/read/formulas.h"
#include "experiment/read/statistics.h"

#include <strings.h>

/* An axis only gets its number here, since its values may be formulas of the fixed ones. */
static bool read_value(Experiment *experiment, ParameterId id, const Node *node, Error *error) {
    const Parameter *parameter = &experiment->schema.parameters[id];
    if (node->kind == NODE_SCALAR)
        return read_parameter_value(node, parameter, &experiment->fixed.values[id], error);
    if (experiment->axis_count == MOST_AXES)
        return refuse(error, node->place, "too many axes: the limit is %d", MOST_AXES);
    Axis *axis = &experiment->axes[experiment->axis_count];
    *axis = (Axis){.number = experiment->axis_count++, .id = id, .parameter = parameter};
    return true;
}

/* That is the default, so it is as if nothing were given. */
static bool is_auto_step(ParameterId id, const Node *node) {
    return id == PARAMETER_timestep && node->kind == NODE_SCALAR &&
           strcasecmp(node->text, "auto") == 0;
}

static bool read_parameter(Experiment *experiment, const Node *key, const Node *node,
                           Error *error) {
    ParameterId id = schema_parameter(&experiment->schema, key->text), rival = parameter_rival(id);
    if (is_auto_step(id, node))
        return true;
    for (int i = 0; node->kind == NODE_LIST && i < node->count; i++)
        if (is_auto_step(id, node->items[i]))
            return refuse(error, node->items[i]->place,
                          "auto cannot be one value of an axis; give 'timestep: auto' in a run of "
                          "its own, or sweep accuracy");
    if (rival != NO_PARAMETER && experiment->is_given[rival])
        return refuse(error, key->place, "give %s or %s, not both", parameter_name(rival),
                      parameter_name(id));
    experiment->is_given[id] = true;
    double preset = experiment->fixed.values[id];
    setup_set(&experiment->fixed, id, preset);

    bool is_linked = experiment_links(experiment, id);
    if (!is_linked && !read_value(experiment, id, node, error))
        return false;
    if (scene_uses(experiment->scene, id))
        return true;
    preset = isnan(preset) ? PARAMETERS[id].preset : preset;
    return (node->kind == NODE_SCALAR && !is_linked && experiment->fixed.values[id] == preset) ||
           refuse(error, node->place, "scene %s does not support %s", experiment->scene->name,
                  parameter_name(id));
}

static bool read_links(Experiment *experiment, const Node *map, Error *error) {
    if (!node_is_blank(map) && !expect_map(map, "parameters", NAMES(parameter_name), error))
        return false;
    for (int i = 0; map && i < map->count; i += 2) {
        ParameterId id = name_index(parameter_name, map->items[i]->text);
        Parameter role = PARAMETERS[id];
        role.takes_time = id == PARAMETER_drive_torque;
        if (!role.choices && !is_auto_step(id, map->items[i + 1]) &&
            names_something(experiment, map->items[i + 1]) &&
            !read_amount(experiment, map->items[i + 1], &role, &experiment->links[id], error))
            return false;
    }
    if (amount_follows_time(experiment->links[PARAMETER_drive_torque]))
        experiment->fixed.timed_drive_torque = experiment->links[PARAMETER_drive_torque];
    return link_variables(experiment, error);
}

/* A custom scene takes another scene's parameter, such as tube_radius, if a formula names it. */
static bool take_named_parameters(Experiment *experiment, Error *error) {
    Scene *scene = experiment->scene;
    ParameterId *takes = NULL;
    int count = 0;
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++) {
        Place use = experiment->variables[id].first_use;
        bool is_borrowed = use.source && !scene_uses(scene, id);
        bool is_given = map_get(map_get(experiment->root, "parameters"), parameter_name(id));
        if (is_borrowed && (!scene->has_layout || !PARAMETERS[id].is_for_some_scenes))
            return refuse(error, use, "a formula names %s, which this scene does not have",
                          parameter_name(id));
        if (is_borrowed && !is_given && !isnan(PARAMETERS[id].preset))
            return refuse(error, use, "a formula names %s, so give that under 'parameters'",
                          parameter_name(id));
        if (is_borrowed || parameter_is_listed(scene->takes, id))
            (void)ARENA_PUSH(&experiment->arena, takes, count, id);
    }
    (void)ARENA_PUSH(&experiment->arena, takes, count, NO_PARAMETER);
    scene->takes = takes;
    return true;
}

static bool check_for_circles(const Experiment *experiment, Error *error) {
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        bool is_itself[MOST_PARAMETERS] = {false};
        is_itself[id] = true;
        for (const ParameterId *source = amount_sources(experiment->links[id]);
             *source != NO_PARAMETER; source++)
            if (experiment_follows(experiment, *source, is_itself))
                return refuse_formula(error, amount_formula(experiment->links[id]),
                                      "goes in a circle: %s gets its value from %s",
                                      experiment->schema.parameters[*source].name,
                                      *source == id ? "itself"
                                                    : experiment->schema.parameters[id].name);
    }
    return true;
}

/* The text of a number in per cent, or of the one that the node names; otherwise NULL. */
static const char *per_cent_text(const Experiment *experiment, const Node *node) {
    for (int depth = 0; node && node->kind == NODE_SCALAR && depth < MOST_PARAMETERS; depth++) {
        if (text_is_quantity(node->text))
            return strchr(node->text, '%') ? node->text : NULL;
        const Node *variable = map_get(map_get(experiment->root, "variables"), node->text);
        node = variable ? variable : map_get(map_get(experiment->root, "parameters"), node->text);
    }
    return NULL;
}

/* An `sd` in per cent is a share of the mean, unless that is in per cent too. */
static const Node *work_out_axis(Experiment *experiment, const Node *node, Axis *axis,
                                 Error *error) {
    Node *sd = map_get(node, "sd");
    const char *per_cent = per_cent_text(experiment, sd);
    axis->is_sd_relative = per_cent && !per_cent_text(experiment, map_get(node, "mean")) &&
                           !(experiment->stored && migrate_spread(experiment, axis, sd, per_cent));
    if (!axis->is_sd_relative)
        return work_out(experiment, node, axis->parameter, error);
    const Node *share =
        work_out(experiment, sd, &(Parameter){.name = "sd", .dimension = DIMENSIONLESS}, error);
    if (!share)
        return NULL;
    Node *copy = node_create(&experiment->arena, NODE_MAP, NULL, node->place);
    for (int i = 0; i < node->count; i++)
        node_append(&experiment->arena, copy,
                    node->items[i] == sd ? (Node *)share : node->items[i]);
    return work_out(experiment, copy, axis->parameter, error);
}

static bool read_axis(Experiment *experiment, Axis *axis, bool is_drawn, Error *error) {
    const char *section = axis->id < PARAMETER_COUNT ? "parameters" : "variables";
    const Node *node = map_get(map_get(experiment->root, section), axis->parameter->name);
    if (experiment->draws && !is_drawn && map_get(node, "distribution"))
        return refuse(error, node->place, "%s has a distribution, so add it to the sample's 'over'",
                      axis->parameter->name);
    axis->may_repeat = is_drawn && experiment->sampling.method == SAMPLE_LISTED;
    node = work_out_axis(experiment, node, axis, error);
    return node && axis_read(&experiment->arena, node, is_drawn, axis, error) &&
           (!is_drawn || check_listed_axis(experiment, axis, error));
}

static bool read_axes(Experiment *experiment, Error *error) {
    for (Axis *axis = experiment->axes; axis < experiment->axes + experiment->axis_count; axis++)
        if (axis != experiment->draws &&
            !read_axis(experiment, axis, experiment_is_sampled(experiment), error))
            return false;
    for (int i = 0; i < experiment->drawn_count; i++)
        if (!read_axis(experiment, &experiment->drawn[i], true, error))
            return false;
    return true;
}

static void note_short_range(Experiment *experiment, const Axis *axis) {
    if (axis->kind != AXIS_RANGE || axis->step == 0)
        return;
    double last = axis->values[axis->count - 1];
    if (fabs(axis->to - last) > 1e-6 * fabs(axis->step))
        experiment_note_at(experiment, axis->place,
                           arena_format(&experiment->arena,
                                        "%s ends at %s, since its step does not land on %s; to "
                                        "include both ends, give a count",
                                        axis->parameter->name,
                                        parameter_text(axis->parameter, last).text,
                                        parameter_text(axis->parameter, axis->to).text));
}

bool check_variables_are_used(const Experiment *experiment, Error *error) {
    const Node *map = map_get(experiment->root, "variables");
    for (int i = 0; map && i < map->count; i += 2) {
        const Node *key = map->items[i];
        const Variable *variable =
            &experiment->variables[schema_parameter(&experiment->schema, key->text)];
        if (!variable->first_use.source && !variable->formula)
            return refuse(error, key->place,
                          "variable %s is unused; write its name in place of a number", key->text);
    }
    return true;
}

static bool count_worlds(Experiment *experiment, Error *error) {
    if (experiment_is_sampled(experiment))
        return count_sampled_worlds(experiment, error);
    double total = 1;
    const Axis *culprit = NULL;
    FOR_EACH_AXIS(axis, experiment) {
        total *= (double)axis->count;
        if (!culprit && total > MOST_WORLDS)
            culprit = axis;
    }
    if (culprit)
        return refuse(error, culprit->place, "too many worlds (%.3g): the limit for a sweep is %d",
                      total, MOST_WORLDS);
    experiment->world_count = (int64_t)total;
    return true;
}

/* A grid's limit on worlds bounds this too, but a sample's does not. */
static bool check_listed_values(const Experiment *experiment, Error *error) {
    int64_t total = 0;
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        const Axis *axis = experiment_varied(experiment, id);
        total += axis && axis != experiment->draws ? axis->count : 0;
        if (total > (int64_t)2 * AXIS_MOST_VALUES)
            return refuse(error, axis->place,
                          "too many values: the limit for all axes together is %d",
                          2 * AXIS_MOST_VALUES);
    }
    return true;
}

bool read_parameters(Experiment *experiment, Error *error) {
    const Node *root = experiment->root, *parameters = map_get(root, "parameters"),
               *variables = map_get(root, "variables");
    experiment->fixed = scene_defaults(experiment->scene);
    if (!read_links(experiment, parameters, error) || !take_named_parameters(experiment, error))
        return false;

    /* The axes are in the order in which they were written. */
    bool variables_lead = map_find(root, "variables") < map_find(root, "parameters");
    const Node *sections[] = {variables_lead ? variables : parameters,
                              variables_lead ? parameters : variables};
    for (int s = 0; s < COUNT_OF(sections); s++)
        for (int i = 0; sections[s] && i < sections[s]->count; i += 2)
            if (!read_parameter(experiment, sections[s]->items[i], sections[s]->items[i + 1],
                                error))
                return false;

    if (!check_for_circles(experiment, error) || !cross_sample_with_grid(experiment, error) ||
        !read_axes(experiment, error) || !count_worlds(experiment, error) ||
        !check_listed_values(experiment, error))
        return false;
    for (int i = 0; i < experiment->axis_count; i++)
        if (!axis_expand(&experiment->arena, &experiment->axes[i], error))
            return false;
    for (int i = 0; i < experiment->drawn_count; i++)
        if (!axis_expand(&experiment->arena, &experiment->drawn[i], error))
            return false;
    FOR_EACH_AXIS(axis, experiment)
        note_short_range(experiment, axis);
    return true;
}
