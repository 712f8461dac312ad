/* Whether a default mass cancels is found by doubling it, and seeing what else changes. */
#include "experiment/default_mass.h"

#include "base/numbers.h"
#include "world/ending.h"

enum { MOST_WORLDS_TRIED = 64 };

/* One world as it is, and with twice each mass that was not given. */
typedef struct {
    const Experiment *experiment;
    const Layout *layout;
    Setup light, heavy;
} Doubling;

static bool is_cart(const Experiment *experiment) {
    return !experiment->scene->has_layout && scene_uses(experiment->scene, PARAMETER_wheel_mass);
}

static Doubling doubling_of(const Experiment *experiment, const bool *is_given,
                            const Setup *setup) {
    Setup heavy = *setup;
    if (!is_given[PARAMETER_mass] && !is_given[PARAMETER_density]) {
        heavy.mass *= 2;
        heavy.density *= 2;
    }
    if (!is_given[PARAMETER_wheel_mass])
        heavy.wheel_mass *= 2;
    if (setup->has_default_cfm)
        heavy.cfm = NAN;
    experiment_complete(experiment, &heavy);
    return (Doubling){experiment, experiment->scene->layout, *setup, heavy};
}

static bool differ(double a, double b) {
    return fabs(a - b) > 1e-9 * fabs(a);
}

/* A cart counts as two: its chassis, and a wheel. */
static int body_count(const Doubling *doubling) {
    if (is_cart(doubling->experiment))
        return 2;
    return doubling->layout->body_count + (doubling->layout->obstacle_count == 0);
}

static double mass_of(const Doubling *doubling, int body, const Setup *setup) {
    if (doubling->layout->body_count == 0)
        return body == 0 ? setup->mass : setup->wheel_mass;
    Setup own = layout_body_setup(doubling->layout, body, setup);
    return body_of(&own, VEC3_ZERO).mass;
}

/* 1 for a body whose mass was given. */
static double growth_of(const Doubling *doubling, int body) {
    return mass_of(doubling, body, &doubling->heavy) / mass_of(doubling, body, &doubling->light);
}

/* The first body whose mass comes from a default; or -1. */
static int first_defaulted(const Doubling *doubling) {
    for (int i = 0; i < body_count(doubling); i++)
        if (differ(growth_of(doubling, i), 1))
            return i;
    return -1;
}

static Place place_of(const Experiment *experiment, ParameterId id) {
    const Node *root = experiment->root;
    const Node *sections[] = {map_get(map_get(root, "solve"), "for"),
                              map_get(map_get(root, "fit"), "for"), map_get(root, "parameters")};
    for (int i = 0; i < COUNT_OF(sections); i++)
        if (map_get(sections[i], parameter_name(id)))
            return map_get(sections[i], parameter_name(id))->place;
    return root->place;
}

/* `cause` goes before "the mass of". */
static bool refuse_body(const Doubling *doubling, int body, Place place, const char *cause,
                        Error *error) {
    if (is_cart(doubling->experiment))
        return refuse(error, place,
                      "%s the mass of the cart's %s, which is not given; give both mass and "
                      "wheel_mass",
                      cause, body == 0 ? "chassis" : "wheels");
    Phrase whose = {""};
    if (doubling->experiment->layout.body_count > 1)
        phrase_append(&whose, "body %d", body + 1);
    else
        phrase_append(&whose, "the body");
    return refuse(error, place, "%s the mass of %s, which is not given; give its mass or density",
                  cause, whose.text);
}

/* ---- Formulas */

static bool is_same_formula(const Amount *amount, Amount other) {
    return amount && amount_varies(*amount) && amount_formula(*amount) == amount_formula(other);
}

/* A variable is judged where it is used, and a mass or a cfm by what it does to the bodies. */
static bool is_judged_later(const Experiment *experiment, Amount amount) {
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        if (is_same_formula(&experiment->links[id], amount))
            return id >= PARAMETER_COUNT || id == PARAMETER_cfm || id == PARAMETER_mass ||
                   id == PARAMETER_wheel_mass;
    for (int i = 0; i < experiment->layout.body_count; i++) {
        const LocalValues *own = &experiment->layout.bodies[i].values;
        if (is_same_formula(local_value(own, PARAMETER_mass), amount) ||
            is_same_formula(local_value(own, PARAMETER_density), amount))
            return true;
    }
    return false;
}

static double value_of(FormulaUse use, const Layout *layout, const Setup *setup) {
    Setup own =
        use.body ? layout_body_setup(layout, (int)(use.body - layout->bodies), setup) : *setup;
    return amount_value(use.amount, &own);
}

static bool refuse_formula_of_mass(Amount amount, Error *error) {
    return refuse_formula(error, amount_formula(amount),
                          "depends on a mass that is not given; give it under 'parameters'");
}

static bool check_formulas(const Doubling *doubling, Error *error) {
    const Experiment *experiment = doubling->experiment;
    for (int i = 0; i < experiment->use_count; i++) {
        FormulaUse use = experiment->uses[i];
        if (differ(value_of(use, &experiment->layout, &doubling->light),
                   value_of(use, &experiment->layout, &doubling->heavy)) &&
            !is_judged_later(experiment, use.amount))
            return refuse_formula_of_mass(use.amount, error);
    }
    return true;
}

/* ---- Bodies */

static bool has_own_mass(const LocalValues *values) {
    return local_value(values, PARAMETER_mass) || local_value(values, PARAMETER_density);
}

static bool keeps_ratios(const Doubling *doubling, int body) {
    for (int i = 0; i < body_count(doubling); i++)
        if (differ(growth_of(doubling, i), growth_of(doubling, body)))
            return false;
    for (int i = 0; i < doubling->layout->group_count; i++)
        if (has_own_mass(&doubling->layout->groups[i].values))
            return false;
    return true;
}

/* A body that takes the default mass though an earlier one of another size or shape does; or -1. */
static int first_unlike(const Doubling *doubling) {
    const Layout *layout = doubling->layout;
    double shape = NAN, radius = NAN, volume = NAN;
    for (int i = 0; i < layout->body_count && isnan(doubling->light.density); i++) {
        if (has_own_mass(&layout->bodies[i].values))
            continue;
        Setup own = layout_body_setup(layout, i, &doubling->light);
        if (!isnan(shape) && (own.shape != shape || differ(own.radius, radius) ||
                              differ(solid_of(&own).volume, volume)))
            return i;
        shape = own.shape;
        radius = own.radius;
        volume = solid_of(&own).volume;
    }
    return -1;
}

static Place place_of_body(const Experiment *experiment, int body) {
    if (is_cart(experiment))
        return place_of(experiment, body == 0 ? PARAMETER_wheel_mass : PARAMETER_mass);
    return experiment->scene->layout->bodies[body].place;
}

static bool gives_cohesion(const LocalValues *values, const Setup *setup) {
    const Amount *force = local_value(values, PARAMETER_cohesion);
    return force && amount_value(*force, setup) > 0;
}

/* As a force. A Bond number goes with the mass. */
static bool has_cohesion(const Layout *layout, const Setup *setup) {
    bool has = setup->cohesion > 0;
    for (int i = 0; i < layout->obstacle_count; i++)
        has |= gives_cohesion(&layout->obstacles[i].values, setup);
    for (int i = 0; i < layout->substance_count; i++)
        has |= gives_cohesion(&layout->substances[i].values, setup);
    for (int i = 0; i < layout->pair_count; i++)
        has |= gives_cohesion(&layout->pairs[i].values, setup);
    return has;
}

static bool may_push(const Amount vector[3], const Setup *setup) {
    bool may = false;
    for (int i = 0; i < 3; i++)
        may |= amount_follows_time(vector[i]) || amount_value(vector[i], setup) != 0;
    return may;
}

/* The first that is driven and whose mass comes from a default; or -1. */
static int first_driven(const Doubling *doubling) {
    const Setup *setup = &doubling->light;
    if (is_cart(doubling->experiment))
        return setup->drive_torque != 0 || amount_varies(setup->timed_drive_torque)
                   ? first_defaulted(doubling)
                   : -1;
    for (int i = 0; i < doubling->layout->body_count; i++) {
        const BodyLayout *body = &doubling->layout->bodies[i];
        Setup own = layout_body_setup(doubling->layout, i, setup);
        if ((may_push(body->force, &own) || may_push(body->torque, &own)) &&
            differ(growth_of(doubling, i), 1))
            return i;
    }
    return -1;
}

bool check_default_mass_in(const Experiment *experiment, const bool *is_given, const Setup *setup,
                           Error *error) {
    Doubling doubling = doubling_of(experiment, is_given, setup);
    /* The default density of grains is that of a real material, and their results say so. */
    if (!scene_has_grains(experiment->scene) && !check_formulas(&doubling, error))
        return false;
    int body = first_defaulted(&doubling);
    if (body < 0)
        return true;
    if (setup->drag_coefficient * setup->air_density > 0)
        return refuse_body(&doubling, body, place_of(experiment, PARAMETER_drag_coefficient),
                           "what air drag does depends on", error);
    int driven = first_driven(&doubling);
    if (driven >= 0)
        return refuse_body(&doubling, driven,
                           is_cart(experiment) ? place_of(experiment, PARAMETER_drive_torque)
                                               : place_of_body(experiment, driven),
                           "what a force or a torque does depends on", error);
    if (has_cohesion(doubling.layout, setup))
        return refuse_body(&doubling, body, place_of_body(experiment, body),
                           "what a cohesion in newtons does depends on", error);
    if (layout_has_slider(doubling.layout))
        return refuse_body(&doubling, body, place_of_body(experiment, body),
                           "what an obstacle that slides does depends on", error);
    if (!setup->has_default_cfm &&
        differ(setup->cfm, doubling.heavy.cfm * growth_of(&doubling, body)))
        return refuse_body(&doubling, body, place_of(experiment, PARAMETER_cfm),
                           "what a cfm does depends on", error);
    if (!keeps_ratios(&doubling, body))
        return refuse_body(&doubling, body, place_of_body(experiment, body),
                           "beside another mass or density, the results depend on", error);
    body = first_unlike(&doubling);
    return body < 0 || refuse_body(&doubling, body, place_of_body(experiment, body),
                                   "bodies of different sizes or shapes would all weigh the same, "
                                   "and the results depend on",
                                   error);
}

/* ---- What is asked for */

bool check_default_mass_for(const Experiment *experiment, const bool *is_given, const Setup *setup,
                            const ResultColumn *result, Place place, Error *error) {
    if (dimension_powers(result->dimension).mass == 0 || scene_has_grains(experiment->scene))
        return true;
    Doubling doubling = doubling_of(experiment, is_given, setup);
    int body = first_defaulted(&doubling);
    Phrase cause = {""};
    phrase_append(&cause, "%s depends on", result->name);
    return body < 0 || refuse_body(&doubling, body, place, cause.text, error);
}

/* `name` is of a result or a parameter, or NULL. */
static bool check_shown(const Doubling *doubling, const char *name, Place place, Error *error) {
    const Experiment *experiment = doubling->experiment;
    const Schema *schema = &experiment->schema;
    int result = name ? schema_result(schema, name) : -1;
    if (result >= 0)
        return check_default_mass_for(experiment, experiment->is_given, &doubling->light,
                                      &schema->results.items[result], place, error);
    ParameterId id = name ? schema_parameter(schema, name) : NO_PARAMETER;
    return id < 0 || scene_has_grains(experiment->scene) ||
           !differ(doubling->light.values[id], doubling->heavy.values[id]) ||
           refuse(error, place,
                  "a figure shows %s, which depends on a mass that is not given; give that under "
                  "'parameters'",
                  name);
}

static bool check_figure(const Doubling *doubling, const Figure *figure, Error *error) {
    const Node *section = map_get(doubling->experiment->root, "figures");
    const char *plain[] = {figure->x, figure->y, figure->color};
    for (int i = 0; section && i < COUNT_OF(plain); i++) {
        const FigureFormula *formula = figure->formulas[i];
        if (!formula && !check_shown(doubling, plain[i], section->place, error))
            return false;
        for (int k = 0; formula && k < formula->name_count; k++)
            if (!check_shown(doubling, formula->names[k], amount_formula(formula->amount)->place,
                             error))
                return false;
    }
    return true;
}

/* The values of an axis and the bounds of an unknown are worked out once, and keep no formula. */
static bool check_worked_out(const Doubling *doubling, ParameterId id, Error *error) {
    const Experiment *experiment = doubling->experiment;
    Place use = experiment->variables[id].first_use;
    for (int i = 0; i < experiment->use_count; i++)
        if (amount_names(experiment->uses[i].amount, id))
            return true;
    return !use.source || scene_has_grains(experiment->scene) ||
           !differ(doubling->light.values[id], doubling->heavy.values[id]) ||
           refuse(error, use,
                  "a formula names %s, which depends on a mass that is not given; give that under "
                  "'parameters'",
                  experiment->schema.parameters[id].name);
}

static bool check_requests(const Experiment *experiment, Error *error) {
    Setup first = experiment_setup(experiment, 0);
    Doubling doubling = doubling_of(experiment, experiment->is_given, &first);
    const Node *until = map_get(map_get(experiment->root, "solve"), "until");
    for (int i = 0; i < experiment->solve.unknowns.count; i++)
        if (!check_default_mass_for(experiment, experiment->is_given, &first,
                                    &experiment->schema.measured[experiment->solve.targets[i]],
                                    until->place, error))
            return false;
    for (const Outcome *each = experiment->outcomes;
         each && each < experiment->outcomes + experiment->outcome_count; each++)
        for (int i = 0; i < each->formula.result_count; i++)
            if (!check_default_mass_for(experiment, experiment->is_given, &first,
                                        &experiment->schema.measured[each->formula.positions[i]],
                                        amount_formula(each->formula.amount)->place, error))
                return false;
    const Ending *ending = experiment->scene->ending;
    for (int i = 0; ending && i < ending->result_count; i++)
        if (!check_default_mass_for(experiment, experiment->is_given, &first,
                                    &experiment->schema.measured[ending->results[i]],
                                    map_get(experiment->root, "ends_when")->place, error))
            return false;
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        if (!check_worked_out(&doubling, id, error))
            return false;
    for (int i = 0; i < experiment->figure_count; i++)
        if (!check_figure(&doubling, &experiment->figures[i], error))
            return false;
    return true;
}

bool check_default_mass(const Experiment *experiment, Error *error) {
    int64_t tried = smaller_of(experiment->world_count, MOST_WORLDS_TRIED);
    for (int64_t i = 0; i < tried; i++) {
        Setup setup = experiment_setup(experiment,
                                       i * (experiment->world_count - 1) / larger_of(1, tried - 1));
        if (!check_default_mass_in(experiment, experiment->is_given, &setup, error))
            return false;
    }
    for (int is_most = 0; is_most < 2; is_most++) {
        Setup setup = experiment_extremes(experiment, is_most);
        experiment_complete(experiment, &setup);
        if (!check_default_mass_in(experiment, experiment->is_given, &setup, error))
            return false;
    }
    return check_requests(experiment, error);
}
