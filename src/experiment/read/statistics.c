#include "experiment/read/statistics.h"

#include "experiment/read/default_figures.h"

#include "base/numbers.h"
#include "experiment/read/figures.h"
#include "experiment/read/selection.h"
#include "stats/average.h"
#include "stats/sobol_indices.h"

static DEFINE_NAMES(sample_key, "method", "count", "seed", "over")
static DEFINE_NAMES(statistic_name, "power_law", "sobol", "convergence", "summary")
static DEFINE_NAMES(power_law_key, "result", "factors", "at")
static DEFINE_NAMES(sobol_key, "result", "resamples")
static DEFINE_NAMES(convergence_key, "result", "tolerance", "absolute_tolerance")

static const Node *request(const Experiment *experiment, const char *name) {
    return map_get(map_get(experiment->root, "statistics"), name);
}

/* A scene that lacks the `usual` result takes its first. */
static bool read_request(const Experiment *experiment, const Node *node, const char *name,
                         NameAt *keys, const char *usual, int *result, Error *error) {
    *result = (int)larger_of(0, schema_result(&experiment->schema, usual));
    return node_is_blank(node) ||
           (expect_map(node, name, NAMES(keys), error) &&
            read_choice(map_get(node, "result"), "result",
                        column_names(&experiment->schema.results), result, error));
}

bool read_sample(Experiment *experiment, Error *error) {
    const Node *node = map_get(experiment->root, "sample");
    const Node *statistics = map_get(experiment->root, "statistics");
    if (!node_is_blank(statistics) &&
        !expect_map(statistics, "statistics", NAMES(statistic_name), error))
        return false;
    experiment->statistics.sobol.is_wanted = request(experiment, "sobol");
    if (node_is_blank(node))
        return !experiment->statistics.sobol.is_wanted ||
               refuse(error, request(experiment, "sobol")->place,
                      "Sobol indices need a sampled sweep, such as 'sample: {count: 1024}'");

    int method = SAMPLE_SOBOL;
    int64_t seed = 0;
    if (!expect_map(node, "sample", NAMES(sample_key), error) ||
        !expect_key(node, "sample", "count", error) ||
        !read_choice(map_get(node, "method"), "method", NAMES(sample_method_name), &method,
                     error) ||
        !read_whole(map_get(node, "count"), "count", 1, MOST_WORLDS, &experiment->sampling.count,
                    error) ||
        !read_whole(map_get(node, "seed"), "seed", 0, 999999999999999, &seed, error))
        return false;
    experiment->sampling.method = (SampleMethod)method;
    experiment->sampling.seed = (uint64_t)seed;
    return true;
}

static bool move_to_drawn(Experiment *experiment, const Node *name, Error *error) {
    ParameterId id = 0;
    if (!read_choice(name, "parameter", schema_parameter_names(&experiment->schema), &id, error))
        return false;
    const Axis *axis = experiment_axis(experiment, id);
    if (!axis)
        return experiment_varied(experiment, id)
                   ? refuse(error, name->place, "over: %s is listed twice", name->text)
                   : refuse(error, name->place,
                            "over: %s has nothing to be drawn from; give it a distribution, a "
                            "range or a list",
                            name->text);
    Axis *drawn = &experiment->drawn[experiment->drawn_count];
    *drawn = *axis;
    drawn->number = experiment->drawn_count++;
    experiment->axis_count--;
    for (int i = axis->number; i < experiment->axis_count; i++) {
        experiment->axes[i] = experiment->axes[i + 1];
        experiment->axes[i].number = i;
    }
    return true;
}

static bool add_axis_of_draws(Experiment *experiment, Place place, Error *error) {
    Schema *schema = &experiment->schema;
    int64_t count = experiment->sampling.count;
    if (schema_parameter(schema, "draw") >= 0)
        return refuse(error, place, "its dimension draw is also a variable; rename that");
    if (schema->parameter_count == FIRST_SCENE_VARIABLE)
        return refuse(error, place, "too many variables: the limit with 'over' is %d",
                      MOST_VARIABLES - 1);
    if (count > AXIS_MOST_VALUES)
        return refuse(error, place, "too many draws: the limit with 'over' is %d",
                      AXIS_MOST_VALUES);
    ParameterId id = schema->parameter_count++;
    schema->parameters[id] = (Parameter){
        .name = "draw", .long_name = "number of the draw", .most = INFINITY, .is_whole = true};
    experiment->is_given[id] = experiment->variables[id].is_typed = true;
    experiment->drawn_sources[0] = id;
    experiment->drawn_sources[1] = NO_PARAMETER;
    Axis *draws = &experiment->axes[experiment->axis_count];
    double last = (double)(count - 1);
    *draws = (Axis){experiment->axis_count++,
                    id,
                    &schema->parameters[id],
                    place,
                    AXIS_RANGE,
                    count,
                    .most = last,
                    .to = last};
    experiment->draws = draws;
    return true;
}

bool cross_sample_with_grid(Experiment *experiment, Error *error) {
    const Node *over = map_get(map_get(experiment->root, "sample"), "over");
    if (!over)
        return true;
    if (over->kind == NODE_MAP || node_is_blank(over) || (over->kind == NODE_LIST && !over->count))
        return refuse(error, over->place, "over takes the inputs to draw, such as [speed, crr]");
    if (experiment->statistics.sobol.is_wanted)
        return refuse(error, over->place, "Sobol indices need every axis drawn; leave out 'over'");
    for (int i = 0; i < (over->kind == NODE_LIST ? over->count : 1); i++)
        if (!move_to_drawn(experiment, over->kind == NODE_LIST ? over->items[i] : over, error))
            return false;
    return add_axis_of_draws(experiment, over->place, error);
}

bool check_listed_axis(const Experiment *experiment, const Axis *axis, Error *error) {
    return experiment->sampling.method != SAMPLE_LISTED ||
           (axis->count == experiment->sampling.count && !experiment->statistics.sobol.is_wanted) ||
           refuse(error, axis->place,
                  "a listed sample takes `count` values of each axis, and no Sobol indices");
}

bool count_sampled_worlds(Experiment *experiment, Error *error) {
    Place place = map_get(experiment->root, "sample")->place;
    int inputs = experiment->axis_count;
    if (inputs == 0)
        return refuse(error, place,
                      "nothing to sample: give a parameter a list, range or distribution");
    experiment->world_count = experiment->sampling.count;
    if (!experiment->statistics.sobol.is_wanted)
        return true;
    experiment->world_count *= inputs + 2;
    if (inputs > MOST_SOBOL_INPUTS || experiment->world_count > MOST_SOBOL_WORLDS)
        return refuse(
            error, place,
            "too many for Sobol indices: the limits are %d inputs, and %d for count x (inputs + 2)",
            MOST_SOBOL_INPUTS, MOST_SOBOL_WORLDS);
    return true;
}

static bool can_be_factor(const Axis *axis) {
    return axis && axis->id != PARAMETER_seed && !axis->parameter->choices && axis->least > 0 &&
           axis->least < axis->most;
}

/* Mixing slopes or models into one law would bias it. So in a grid, an axis that is no factor is
 * held at the value given, or else at the one nearest its default. */
static bool hold_other_axes(Experiment *experiment, const Node *at, Error *error) {
    if (experiment_is_sampled(experiment))
        return !at || refuse(error, at->place, "'at' has no meaning in a sampled sweep");
    StatisticsRequest *wanted = &experiment->statistics;
    Selection *selection = &wanted->power_law.at;
    Setup defaults = scene_defaults(experiment->scene);
    scene_derive(experiment->scene, NULL, &defaults);
    AxisSet factors = 0;
    for (int i = 0; i < wanted->power_law.factor_count; i++)
        factors |= axis_bit(wanted->power_law.factors[i]);
    FOR_EACH_AXIS(axis, experiment) {
        if (factors & axis_bit(axis) || axis->id == PARAMETER_seed || axis == experiment->draws)
            /* repeats are all fitted */
            continue;
        selection->held |= axis_bit(axis);
        int64_t *nearest = &selection->positions[axis->number];
        double preset = defaults.values[axis->id];
        for (int64_t i = 0; i < axis->count; i++)
            if (axis->parameter->choices
                    ? axis->values[i] == preset
                    : fabs(axis->values[i] - preset) < fabs(axis->values[*nearest] - preset))
                *nearest = i;
    }
    return selection_read(at, experiment, factors, selection, error);
}

static bool read_power_law(Experiment *experiment, Error *error) {
    const Node *node = request(experiment, "power_law"), *list = map_get(node, "factors");
    StatisticsRequest *wanted = &experiment->statistics;
    if (!read_request(experiment, node, "power_law", power_law_key, "deceleration",
                      &wanted->power_law.result, error))
        return false;
    if (list && list->kind != NODE_LIST)
        return refuse(error, list->place, "factors must be a list of axes");

    AxisSet chosen = 0;
    FOR_EACH_AXIS(axis, experiment)
        if (!list && !map_get(map_get(node, "at"), axis->parameter->name))
            chosen |= axis_bit(axis);
    for (int i = 0; list && i < list->count; i++) {
        ParameterId id = 0;
        if (!read_choice(list->items[i], "parameter", schema_parameter_names(&experiment->schema),
                         &id, error))
            return false;
        if (!can_be_factor(experiment_axis(experiment, id)))
            return refuse(error, list->items[i]->place,
                          "factors: %s is not an axis of two or more positive numbers",
                          experiment->schema.parameters[id].name);
        chosen |= axis_bit(experiment_axis(experiment, id));
    }
    FOR_EACH_AXIS(axis, experiment)
        if (chosen & axis_bit(axis) && can_be_factor(axis))
            wanted->power_law.factors[wanted->power_law.factor_count++] = axis;
    if (node && wanted->power_law.factor_count == 0)
        return refuse(error, node->place,
                      "a power law needs an axis of two or more positive numbers");
    return hold_other_axes(experiment, map_get(node, "at"), error);
}

static bool read_sobol(Experiment *experiment, Error *error) {
    const Node *node = request(experiment, "sobol");
    StatisticsRequest *wanted = &experiment->statistics;
    wanted->sobol.resamples = 1000;
    return read_request(experiment, node, "sobol", sobol_key, "deceleration", &wanted->sobol.result,
                        error) &&
           read_whole(map_get(node, "resamples"), "resamples", 100, 10000, &wanted->sobol.resamples,
                      error);
}

/* A `tolerance` with a unit is an absolute one. That alone leaves no relative one. */
static bool read_tolerances(const Node *node, Dimension dimension, double *relative,
                            double *absolute, Error *error) {
    const Node *share = map_get(node, "tolerance"), *amount = map_get(node, "absolute_tolerance");
    Dimension typed =
        share && share->kind == NODE_SCALAR ? quantity_dimension(share->text) : DIMENSION_COUNT;
    if (!amount && typed != DIMENSION_COUNT && typed != DIMENSIONLESS) {
        amount = share;
        share = NULL;
    }
    *relative = amount ? 0 : 1e-3;
    return read_positive(share, "tolerance", DIMENSIONLESS, relative, error) &&
           read_positive(amount, "the absolute tolerance", dimension, absolute, error);
}

static bool read_convergence(Experiment *experiment, Error *error) {
    const Node *node = request(experiment, "convergence");
    const Axis *timesteps = experiment_axis(experiment, PARAMETER_timestep);
    StatisticsRequest *wanted = &experiment->statistics;
    if (timesteps && timesteps->count >= 3 && !experiment_is_sampled(experiment))
        wanted->convergence.timesteps = timesteps;
    bool only_extrapolates = wanted->convergence.only_extrapolates;
    wanted->convergence.seeds = only_extrapolates ? NULL : repeats_axis(experiment);
    const char *usual = only_extrapolates ? NULL : grains_main_result(experiment);
    if (node && !wanted->convergence.timesteps)
        return refuse(error, node->place, "convergence needs a grid with three or more timesteps");
    return read_request(experiment, node, "convergence", convergence_key,
                        usual ? usual : "stop_distance", &wanted->convergence.result, error) &&
           read_tolerances(
               node, experiment->schema.results.items[wanted->convergence.result].dimension,
               &wanted->convergence.tolerance, &wanted->convergence.absolute_tolerance, error);
}

static bool add_to_summary(Experiment *experiment, int result, Place place, Error *error) {
    StatisticsRequest *wanted = &experiment->statistics;
    const ResultColumn *column = &experiment->schema.results.items[result];
    if (column->flags)
        return refuse(error, place,
                      "%s is a flag, and has no mean; give an outcome such as '%s == %s'",
                      column->name, column->name, column->flags(1));
    for (int i = 0; i < wanted->summary.count; i++)
        if (wanted->summary.results[i] == result)
            return refuse(error, place, "summary: %s is listed twice", column->name);
    for (int part = 0; part < AVERAGE_PARTS; part++) {
        const char *name =
            arena_format(&experiment->arena, "%s_%s", column->name, average_part_name(part));
        if (schema_parameter(&experiment->schema, name) >= 0)
            return refuse(error, place, "its summary %s is also a variable; rename that", name);
    }
    (void)ARENA_PUSH(&experiment->arena, wanted->summary.results, wanted->summary.count, result);
    return true;
}

/* Outcomes that chance acts on get one unasked. */
static bool summarise_outcomes(Experiment *experiment, Error *error) {
    const Schema *schema = &experiment->schema;
    bool is_by_chance = experiment_is_sampled(experiment)
                            ? experiment->sampling.method != SAMPLE_LISTED
                            : experiment_repeats(experiment) != 0;
    for (int i = 0; i < schema->results.count && is_by_chance; i++)
        if (experiment_outcome(experiment, schema->sources[i]) &&
            experiment->solve.unknowns.count == 0 &&
            !add_to_summary(experiment, i, map_get(experiment->root, "outcomes")->place, error))
            return false;
    return true;
}

static bool read_summary(Experiment *experiment, Error *error) {
    const Node *node = request(experiment, "summary");
    if (!node)
        return summarise_outcomes(experiment, error);
    bool is_list = node->kind == NODE_LIST;
    if (node->kind == NODE_MAP || node_is_blank(node))
        return refuse(error, node->place, "summary takes a list of results or outcomes");
    for (int i = 0; i < (is_list ? node->count : 1); i++) {
        const Node *name = is_list ? node->items[i] : node;
        int result = 0;
        if (!read_choice(name, "result", column_names(&experiment->schema.results), &result,
                         error) ||
            !add_to_summary(experiment, result, name->place, error))
            return false;
    }
    return true;
}

bool read_statistics(Experiment *experiment, Error *error) {
    return read_power_law(experiment, error) && read_sobol(experiment, error) &&
           read_convergence(experiment, error) && read_summary(experiment, error);
}
