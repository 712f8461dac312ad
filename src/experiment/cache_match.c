#include "experiment/cache_match.h"

#include "experiment/resolved.h"

#include <string.h>

/* The parts of the resolved form that are compared world by world instead. */
static DEFINE_NAMES(swept_part, "axes", "parameters", "variables", "sample", "draws", "schema")

static bool becomes_variable(CacheMatch *match, double number, const char *word) {
    ParameterId id = schema_parameter(&match->later->schema, word + (*word == '-'));
    double value = *word == '-' ? -number : number;
    if (id < PARAMETER_COUNT || fabs(match->stood_for[id] - value) > 0)
        return false;
    match->stood_for[id] = value;
    return true;
}

/* Equal, except that a variable may have taken the place of a number. */
static bool is_alike(CacheMatch *match, json_t *earlier, json_t *later) {
    if (json_is_number(earlier) && json_is_string(later))
        return becomes_variable(match, json_number_value(earlier), json_string_value(later));
    if (json_is_array(earlier) && json_is_array(later)) {
        bool alike = json_array_size(earlier) == json_array_size(later);
        for (size_t i = 0; alike && i < json_array_size(later); i++)
            alike = is_alike(match, json_array_get(earlier, i), json_array_get(later, i));
        return alike;
    }
    if (!json_is_object(earlier) || !json_is_object(later))
        return json_equal(earlier, later);
    bool alike = json_object_size(earlier) == json_object_size(later);
    for (void *each = json_object_iter(later); each && alike;
         each = json_object_iter_next(later, each))
        alike = is_alike(match, json_object_get(earlier, json_object_iter_key(each)),
                         json_object_iter_value(each));
    return alike;
}

static const char *differing_part(CacheMatch *match, Arena *arena) {
    json_t *both[] = {json_loads(resolved_worlds(match->earlier, arena), 0, NULL),
                      json_loads(resolved_worlds(match->later, arena), 0, NULL)};
    const char *differing = NULL;
    for (int i = 0; i < 2; i++) {
        for (void *each = json_object_iter(both[i]); each && !differing;
             each = json_object_iter_next(both[i], each)) {
            const char *key = json_object_iter_key(each);
            if (name_index(swept_part, key) < 0 &&
                !is_alike(match, json_object_get(both[0], key), json_object_get(both[1], key)))
                differing = arena_format(arena, "%s", key);
        }
    }
    json_decref(both[0]);
    json_decref(both[1]);
    return differing;
}

static bool is_same(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

/* What the later experiment's parameter or variable would have to be, to give this setup. */
static double earlier_value(const CacheMatch *match, const Setup *setup, ParameterId id) {
    if (id < PARAMETER_COUNT)
        return setup->values[id];
    ParameterId own =
        schema_parameter(&match->earlier->schema, match->later->schema.parameters[id].name);
    if (own >= 0)
        return setup->values[own];
    for (ParameterId user = 0; user < PARAMETER_COUNT && isnan(match->stood_for[id]); user++) {
        double sign;
        if (amount_alias(match->later->links[user], &sign) == id)
            return setup->values[user] / sign;
    }
    return match->stood_for[id];
}

static bool check_fixed_values(const CacheMatch *match, const char *name, Error *error) {
    const Experiment *earlier = match->earlier, *later = match->later;
    Setup then = experiment_setup(earlier, 0), now = experiment_setup(later, 0);
    for (ParameterId id = 0; id < later->schema.parameter_count; id++) {
        const Parameter *parameter = &later->schema.parameters[id];
        ParameterId own = schema_parameter(&earlier->schema, parameter->name);
        double value = earlier_value(match, &then, id);
        if (experiment_axes_of(later, id) || (own >= 0 && experiment_axes_of(earlier, own)) ||
            experiment_derives(later, id) || is_same(value, now.values[id]))
            continue;
        return refuse_file(error, name, "cannot be reused: its %s is %s, not %s", parameter->name,
                           isnan(value) ? "not given" : parameter_text(parameter, value).text,
                           isnan(now.values[id]) ? "left out"
                                                 : parameter_text(parameter, now.values[id]).text);
    }
    return true;
}

/* Each of these acts otherwise when it is left out than at any value that is given. */
static bool check_defaults(const CacheMatch *match, const char *name, Error *error) {
    Setup then = experiment_setup(match->earlier, 0), now = experiment_setup(match->later, 0);
    const struct {
        const char *name;
        bool then, now;
    } defaults[] = {{"timestep", then.has_default_timestep, now.has_default_timestep},
                    {"iterations", then.has_default_iterations, now.has_default_iterations},
                    {"erp", then.has_default_erp, now.has_default_erp},
                    {"cfm", then.has_default_cfm, now.has_default_cfm}};
    for (int i = 0; i < COUNT_OF(defaults); i++)
        if (defaults[i].then != defaults[i].now)
            return refuse_file(error, name, "cannot be reused: its %s is %s", defaults[i].name,
                               defaults[i].then ? "the default, and this experiment gives one"
                                                : "given, and this experiment has the default");
    return true;
}

bool cache_match_find(CacheMatch *match, const Experiment *earlier, const Experiment *later,
                      const char *name, Arena *arena, Error *error) {
    *match = (CacheMatch){.earlier = earlier, .later = later};
    for (ParameterId id = 0; id < MOST_PARAMETERS; id++)
        match->stood_for[id] = NAN;
    const char *differing = differing_part(match, arena);
    if (!differing && !check_defaults(match, name, error))
        return false;
    const Schema *now = &later->schema;
    for (int i = 0; i < now->results.count && !differing; i++)
        if (!experiment_outcome(later, now->sources[i]) &&
            schema_result(&earlier->schema, now->results.items[i].name) < 0)
            differing = "results";
    if (differing)
        return refuse_file(
            error, name, "cannot be reused: it differs from this experiment in its %s", differing);
    FOR_EACH_AXIS(axis, later)
        if (!experiment_is_sampled(later))
            match->orders[axis->number] = axis_rising_order(arena, axis);
    return check_fixed_values(match, name, error);
}

/* Of the value, or else of one beside it. */
static int64_t position_on(const Axis *axis, const int64_t *order, double value) {
    int64_t low = 0, high = axis->count - 1;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (axis->values[order[middle]] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return order[low];
}

int64_t cache_match_later_world(const CacheMatch *match, int64_t world) {
    const Experiment *later = match->later;
    Setup then = experiment_setup(match->earlier, world);
    /* A sample that has grown keeps its numbers, unless it is a Latin hypercube. */
    int64_t found = experiment_is_sampled(later) ? world : 0;
    FOR_EACH_AXIS(axis, later)
        if (!experiment_is_sampled(later))
            found = found * axis->count + position_on(axis, match->orders[axis->number],
                                                      earlier_value(match, &then, axis->id));
    if (found >= later->world_count)
        return -1;
    Setup now = experiment_setup(later, found);
    for (ParameterId id = 0; id < later->schema.parameter_count; id++)
        if (!is_same(earlier_value(match, &then, id), now.values[id]))
            return -1;
    return then.has_auto_solver == now.has_auto_solver ? found : -1;
}
