#include "experiment/read/parameters.h"

#include "experiment/read/statistics.h"
#include "experiment/read/variables.h"

static bool read_values(Experiment *experiment, ParameterId id, const Node *node, Error *error) {
    const Parameter *parameter = &experiment->schema.parameters[id];
    if (node->kind == NODE_SCALAR)
        return read_parameter_value(node, parameter, &experiment->fixed.values[id], error);
    if (experiment->axis_count == MOST_AXES)
        return refuse(error, node->place, "too many axes: the limit is %d", MOST_AXES);
    Axis *axis = &experiment->axes[experiment->axis_count];
    *axis = (Axis){.number = experiment->axis_count++, .id = id, .parameter = parameter};
    axis->may_repeat = experiment->sampling.method == SAMPLE_LISTED;
    return axis_read(&experiment->arena, node, experiment_is_sampled(experiment), axis, error);
}

static bool read_parameter(Experiment *experiment, const Node *key, const Node *node,
                           Error *error) {
    ParameterId id = schema_parameter(&experiment->schema, key->text), rival = parameter_rival(id);
    if (id >= PARAMETER_COUNT && !experiment->first_uses[id].source)
        return refuse(error, key->place,
                      "variable %s is unused; write its name in place of a number", key->text);
    if (rival != NO_PARAMETER && experiment->is_given[rival])
        return refuse(error, key->place, "give %s or %s, not both", parameter_name(rival),
                      parameter_name(id));
    experiment->is_given[id] = true;
    double preset = experiment->fixed.values[id];
    setup_set(&experiment->fixed, id, preset);

    bool is_linked = id < PARAMETER_COUNT && experiment->links[id].is_variable;
    if (!is_linked && !read_values(experiment, id, node, error))
        return false;
    bool is_preset =
        node->kind == NODE_SCALAR && !is_linked && experiment->fixed.values[id] == preset;
    return is_preset || scene_uses(experiment->scene, id) ||
           refuse(error, node->place, "scene %s does not support %s", experiment->scene->name,
                  parameter_name(id));
}

static bool read_links(Experiment *experiment, const Node *map, Error *error) {
    if (node_is_blank(map))
        return true;
    if (!expect_map(map, "parameters", NAMES(parameter_name), error))
        return false;
    bool has_variables = experiment->schema.parameter_count > PARAMETER_COUNT;
    for (int i = 0; i < map->count; i += 2) {
        ParameterId id = name_index(parameter_name, map->items[i]->text);
        const Node *node = map->items[i + 1];
        double value;
        /* Or else `2*v` would be reported as a variable v that is unused. */
        if (has_variables && node->kind == NODE_SCALAR && !names_variable(experiment, node) &&
            !read_parameter_value(node, &PARAMETERS[id], &value, error))
            return false;
        if (!PARAMETERS[id].choices && names_variable(experiment, node) &&
            !read_amount(experiment, node, &PARAMETERS[id], &experiment->links[id], error))
            return false;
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
    FOR_EACH_AXIS(axis, experiment) {
        total += axis->count;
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
    if (!read_links(experiment, parameters, error))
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

    if (!count_worlds(experiment, error) || !check_listed_values(experiment, error))
        return false;
    for (int i = 0; i < experiment->axis_count; i++)
        if (!axis_expand(&experiment->arena, &experiment->axes[i], error))
            return false;
    return true;
}
