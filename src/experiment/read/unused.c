#include "experiment/read/unused.h"

static bool has_own(const LocalValues *values, ParameterId id) {
    for (int i = 0; i < values->count; i++)
        if (values->items[i].id == id || values->items[i].id == parameter_rival(id))
            return true;
    return false;
}

static bool amounts_name(const Amount *amounts, int count, ParameterId id) {
    for (int i = 0; i < count; i++)
        if (amounts[i].is_variable && amounts[i].id == id)
            return true;
    return false;
}

static bool values_name(const LocalValues *values, ParameterId id) {
    for (int i = 0; i < values->count; i++)
        if (amounts_name(&values->items[i].amount, 1, id))
            return true;
    return false;
}

/* Whether a variable, or the word `radius`, stands in place of a number. */
static bool layout_names(const Layout *layout, ParameterId id) {
    for (int i = 0; i < layout->obstacle_count; i++) {
        const ObstacleLayout *each = &layout->obstacles[i];
        if (amounts_name(each->position, 3, id) || amounts_name(each->size, 3, id) ||
            amounts_name(each->direction, 3, id) || amounts_name(&each->radius, 1, id) ||
            amounts_name(&each->height, 1, id) || amounts_name(&each->angle, 1, id) ||
            values_name(&each->values, id))
            return true;
    }
    for (int i = 0; i < layout->body_count; i++) {
        const BodyLayout *each = &layout->bodies[i];
        /* In its position, `radius` is the body's own. */
        if (values_name(&each->values, id) ||
            (amounts_name(each->position, 3, id) && !has_own(&each->values, id)))
            return true;
    }
    return false;
}

static bool every_obstacle_has_own(const Layout *layout, ParameterId id) {
    for (int i = 0; i < layout->obstacle_count; i++)
        if (!has_own(&layout->obstacles[i].values, id))
            return false;
    return true;
}

static bool may_lie_on_its_side(const Experiment *experiment, int body) {
    Setup setup = experiment->fixed;
    setup.shape = experiment_most(experiment, PARAMETER_shape); /* the balls come first */
    setup = layout_body_setup(&experiment->layout, body, &setup);
    return !setup_is_ball(&setup);
}

static bool body_takes(const Experiment *experiment, int body, ParameterId id) {
    const LocalValues *values = &experiment->layout.bodies[body].values;
    bool is_launched = body == 0 || has_own(values, PARAMETER_speed);
    if (has_own(values, id))
        return false;
    if (id == PARAMETER_heading)
        return is_launched || may_lie_on_its_side(experiment, body);
    return id != PARAMETER_slip || is_launched;
}

static bool some_body_takes(const Experiment *experiment, ParameterId id) {
    for (int i = 0; i < experiment->layout.body_count; i++)
        if (body_takes(experiment, i, id))
            return true;
    return false;
}

const char *why_unused(const Experiment *experiment, ParameterId id) {
    const Layout *layout = &experiment->layout;
    if (!experiment->scene->has_layout || layout_names(layout, id))
        return NULL;
    if (id == PARAMETER_ball_friction || id == PARAMETER_ball_crr)
        return layout->body_count == 1 ? "it acts between bodies, and there is only one" : NULL;
    if (id == PARAMETER_speed || id == PARAMETER_spin)
        return body_takes(experiment, 0, id)
                   ? NULL
                   : "it is for the first body only, and that has a value of its own";
    if (!some_body_takes(experiment, id))
        return "every body that it would act on has a value of its own";
    if (id == PARAMETER_restitution && layout->body_count > 1)
        return NULL;
    return every_obstacle_has_own(layout, id) ? "every obstacle has a value of its own" : NULL;
}

static bool check_variable(const Experiment *experiment, const Axis *axis, Error *error) {
    ParameterId idle = NO_PARAMETER;
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++) {
        if (!amounts_name(&experiment->links[id], 1, axis->id))
            continue;
        if (!why_unused(experiment, id))
            return true;
        idle = id;
    }
    return idle == NO_PARAMETER || layout_names(&experiment->layout, axis->id) ||
           refuse(error, axis->place, "sweeping %s would change nothing: it only sets %s, but %s",
                  axis->parameter->name, parameter_name(idle), why_unused(experiment, idle));
}

bool check_axes_are_used(const Experiment *experiment, Error *error) {
    FOR_EACH_AXIS(axis, experiment) {
        if (axis->id >= PARAMETER_COUNT) {
            if (!check_variable(experiment, axis, error))
                return false;
        } else if (why_unused(experiment, axis->id)) {
            return refuse(error, axis->place, "sweeping %s would change nothing: %s",
                          axis->parameter->name, why_unused(experiment, axis->id));
        }
    }
    return true;
}
