#include "experiment/read/unused.h"

static bool has_own(const LocalValues *values, ParameterId id) {
    return local_value(values, id) || local_value(values, parameter_rival(id));
}

static bool substance_has(const Layout *layout, int substance, ParameterId id) {
    return substance > 0 && has_own(&layout->substances[substance - 1].values, id);
}

static bool every_obstacle_has_own(const Layout *layout, ParameterId id) {
    for (int i = 0; i < layout->obstacle_count; i++)
        if (!has_own(&layout->obstacles[i].values, id) &&
            !substance_has(layout, layout->obstacles[i].substance, id))
            return false;
    return true;
}

static bool every_material_has(const Layout *layout, ParameterId id) {
    for (int i = 0; i < layout->body_count; i++)
        if (!substance_has(layout, layout->bodies[i].substance, id))
            return false;
    for (int i = 0; i < layout->group_count; i++)
        if (!substance_has(layout, layout->groups[i].substance, id))
            return false;
    return true;
}

/* Of friction, or of the rolling coefficient. */
static bool no_wall_takes(const Experiment *experiment, ParameterId id) {
    bool rolls = id == PARAMETER_crr || id == PARAMETER_coefficient;
    return (rolls && experiment->is_given[PARAMETER_wall_crr]) ||
           (id == PARAMETER_friction && experiment->is_given[PARAMETER_wall_friction]) ||
           every_obstacle_has_own(&experiment->layout, id);
}

static bool may_lie_on_its_side(const Experiment *experiment, int body) {
    Setup setup = experiment->fixed;
    setup.shape = experiment_most(experiment, PARAMETER_shape); /* the balls come first */
    setup = layout_body_setup(&experiment->layout, body, &setup);
    return !setup_is_ball(&setup);
}

static bool body_takes(const Experiment *experiment, int body, ParameterId id) {
    const LocalValues *values = &experiment->layout.bodies[body].values;
    const BodyLayout *own = &experiment->layout.bodies[body];
    bool is_launched = !own->has_velocity && (body == 0 || has_own(values, PARAMETER_speed));
    bool has_turning = own->has_velocity || own->has_angular_velocity;
    if (has_own(values, id) || (id == PARAMETER_speed && own->has_velocity) ||
        (has_turning && (id == PARAMETER_slip || id == PARAMETER_spin)))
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

/* The parameters of a surface also give those between the grains. */
static const char *why_unused_among_grains(const Experiment *experiment, ParameterId id) {
    const Layout *layout = &experiment->layout;
    bool is_between = id == PARAMETER_friction ? !experiment->is_given[PARAMETER_ball_friction]
                      : id == PARAMETER_crr || id == PARAMETER_coefficient
                          ? !experiment->is_given[PARAMETER_ball_crr]
                          : true;
    if (!is_between ||
        (id != PARAMETER_density && id != PARAMETER_mass && every_material_has(layout, id)))
        return no_wall_takes(experiment, id)
                   ? "every obstacle has a value of its own, and so have the grains"
                   : NULL;
    bool is_size = id == PARAMETER_radius || id == PARAMETER_size_spread;
    bool is_of_grains = id == PARAMETER_count || id == PARAMETER_size_spread;
    for (int i = 0; i < layout->group_count; i++)
        if (!has_own(&layout->groups[i].values, id) && !(is_size && layout->groups[i].sieves))
            return NULL;
    return !is_of_grains && some_body_takes(experiment, id) ? NULL
           : is_size ? "every group of grains has a value of its own, or a sieve"
                     : "every group of grains has a value of its own";
}

const char *why_unused(const Experiment *experiment, ParameterId id) {
    const Layout *layout = &experiment->layout;
    if (!experiment->scene->has_layout || layout_names(layout, id))
        return NULL;
    for (ParameterId user = 0; user < experiment->schema.parameter_count; user++)
        if (amount_names(experiment->links[user], id))
            return NULL;
    if (id == PARAMETER_measure_from && layout->gauge_count == 0 && !layout->measures[MEASURE_DRUM])
        return "no obstacle has a name, and no drum is measured";
    if (id == PARAMETER_incline && experiment->is_given[PARAMETER_tilt])
        return "tilt takes its place";
    if (id == PARAMETER_iterations &&
        experiment_most(experiment, PARAMETER_solver) != SOLVER_ITERATIVE &&
        experiment_setup(experiment, 0).solver == SOLVER_EXACT)
        return "the solver is exact, and does not iterate";
    if (id == PARAMETER_wall_friction || id == PARAMETER_wall_crr)
        return every_obstacle_has_own(layout,
                                      id == PARAMETER_wall_crr ? PARAMETER_crr : PARAMETER_friction)
                   ? "every obstacle has a value of its own"
                   : NULL;
    if (id == PARAMETER_cohesion || id == PARAMETER_bond_number)
        return layout->body_count == 1 && layout->group_count == 0
                   ? "it acts between bodies, and there is only one"
               : every_material_has(layout, id) ? "every material has a value of its own"
                                                : NULL;
    if (layout->group_count > 0)
        return why_unused_among_grains(experiment, id);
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
    return no_wall_takes(experiment, id) ? "every obstacle has a value of its own" : NULL;
}

static bool check_variable(const Experiment *experiment, const Axis *axis, Error *error) {
    ParameterId idle = NO_PARAMETER;
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        if (!amount_names(experiment->links[id], axis->id))
            continue;
        if (id >= PARAMETER_COUNT || !why_unused(experiment, id))
            return true;
        idle = id;
    }
    return idle == NO_PARAMETER || layout_names(&experiment->layout, axis->id) ||
           refuse(error, axis->place, "sweeping %s would change nothing: it only sets %s, but %s",
                  axis->parameter->name, parameter_name(idle), why_unused(experiment, idle));
}

bool check_axes_are_used(const Experiment *experiment, Error *error) {
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        const Axis *axis = experiment_varied(experiment, id);
        if (!axis)
            continue;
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
