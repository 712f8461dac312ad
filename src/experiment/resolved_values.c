#include "experiment/resolved_values.h"

json_t *resolved_value(const Parameter *parameter, double value) {
    NameAt *choices = parameter->choices;
    return choices ? json_string(choices((int)value)) : json_real(value);
}

json_t *resolved_vector(Vec3 vector) {
    return json_pack("[f,f,f]", VEC3_XYZ(vector));
}

json_t *resolved_selection(const Experiment *experiment, const Selection *selection) {
    json_t *json = json_object();
    FOR_EACH_AXIS(axis, experiment)
        if (selection->held & axis_bit(axis))
            json_object_set_new(
                json, axis->parameter->name,
                resolved_value(axis->parameter, axis->values[selection->positions[axis->number]]));
    return json;
}
