#include "experiment/read/selection.h"

static bool read_position(const Node *node, const Experiment *experiment, ParameterId id,
                          int64_t *position, Error *error) {
    double value = 0, fixed = experiment_setup(experiment, 0).values[id];
    const Parameter *parameter = &experiment->schema.parameters[id];
    const Axis single = {.id = id, .parameter = parameter, .count = 1, .values = &fixed};
    const Axis *axis = experiment_axis(experiment, id);
    if (!axis && (experiment_axes_of(experiment, id) || !experiment->schema.is_stored[id]))
        return refuse(error, node->place, "%s is not an axis of this sweep", parameter->name);
    if (!read_parameter_value(node, parameter, &value, error))
        return false;
    axis = axis ? axis : &single;
    *position = axis_find(axis, value);
    return *position >= 0 || refuse(error, node->place, "%s is never %.60s in this sweep; it is %s",
                                    parameter->name, node->text, axis_text(axis, 20).text);
}

bool selection_read(const Node *map, const Experiment *experiment, AxisSet free,
                    Selection *selection, Error *error) {
    if (node_is_blank(map))
        return true;
    if (!expect_map(map, "at", schema_parameter_names(&experiment->schema), error))
        return false;
    for (int i = 0; i < map->count; i += 2) {
        const Node *key = map->items[i];
        ParameterId id = schema_parameter(&experiment->schema, key->text);
        const Axis *axis = experiment_axis(experiment, id);
        int64_t position;
        if (free & axis_bit(axis))
            return refuse(error, key->place, "at: every value of %s is in use here", key->text);
        if (!read_position(map->items[i + 1], experiment, id, &position, error))
            return false;
        if (axis)
            selection->positions[axis->number] = position;
        selection->held |= axis_bit(axis);
    }
    return true;
}
