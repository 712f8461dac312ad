#include "experiment/resolved.h"

#include "experiment/clump_json.h"
#include "experiment/figure_json.h"
#include "experiment/read/amounts.h"
#include "world/ending.h"

#include <string.h>

/* A longer range is given by its ends; its values are in the axis's own dataset. */
enum { LONGEST_RANGE_WRITTEN_OUT = 10000 };

static json_t *axis_json(const Axis *axis) {
    if (!axis->values)
        return json_pack("{s:s, s:f, s:f, s:o*, s:o*}", "distribution",
                         axis_distribution_name(axis), "from", axis->least, "to", axis->most,
                         "mean", axis->kind == AXIS_NORMAL ? json_real(axis->mean) : NULL, "sd",
                         axis->kind == AXIS_NORMAL ? json_real(axis->sd) : NULL);
    if (axis->kind == AXIS_RANGE && axis->count > LONGEST_RANGE_WRITTEN_OUT)
        return json_pack("{s:f, s:f, s:I, s:s}", "from", axis->from, "to",
                         axis->values[axis->count - 1], "count", (json_int_t)axis->count, "spacing",
                         axis->is_logarithmic ? "log" : "linear");
    json_t *values = json_array();
    for (int64_t i = 0; i < axis->count; i++)
        json_array_append_new(values, resolved_value(axis->parameter, axis->values[i]));
    return values;
}

static json_t *amount_json(const Experiment *experiment, Amount amount) {
    double sign;
    ParameterId alias = amount_alias(amount, &sign);
    if (alias >= 0)
        return json_sprintf("%s%s", sign < 0 ? "-" : "", experiment->schema.parameters[alias].name);
    return amount_varies(amount) ? json_string(amount_formula(amount)->text)
                                 : json_number(amount_number(amount));
}

/* Derived parameters are left out: the results file has them. */
static json_t *parameters_json(const Experiment *experiment, ParameterId first, ParameterId end) {
    json_t *parameters = json_object();
    for (ParameterId id = first; id < end; id++) {
        const Parameter *parameter = &experiment->schema.parameters[id];
        const Axis *axis = experiment_varied(experiment, id);
        bool is_linked = experiment_links(experiment, id);
        bool is_unstored_link =
            is_linked && id >= PARAMETER_COUNT && experiment->variables[id].formula;
        if (!(experiment->schema.is_stored[id] || is_unstored_link) ||
            experiment_derives(experiment, id))
            continue;
        json_object_set_new(parameters, parameter->name,
                            axis        ? axis_json(axis)
                            : is_linked ? amount_json(experiment, experiment->links[id])
                                        : resolved_value(parameter, experiment->fixed.values[id]));
    }
    return parameters;
}

static json_t *amounts_json(const Experiment *experiment, const Amount *amounts, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, amount_json(experiment, amounts[i]));
    return list;
}

static json_t *with_values(const Experiment *experiment, json_t *json, const LocalValues *values) {
    for (const struct LocalValue *value = values->items;
         value && value < values->items + values->count; value++) {
        const Parameter *parameter = &PARAMETERS[value->id];
        json_object_set_new(json, parameter->name,
                            parameter->choices
                                ? resolved_value(parameter, amount_number(value->amount))
                                : amount_json(experiment, value->amount));
    }
    return json;
}

static json_t *with_substance(const Experiment *experiment, json_t *json, int substance) {
    if (substance > 0)
        json_object_set_new(json, "material",
                            json_string(experiment->layout.substances[substance - 1].name));
    return json;
}

static json_t *turn_json(const Experiment *experiment, const ObstacleLayout *obstacle) {
    const Amount *direction = obstacle->direction;
    if (!obstacle->is_turned_by_normal)
        return json_pack("{s:o, s:o}", "axis", amounts_json(experiment, direction, 3), "angle",
                         amount_json(experiment, obstacle->angle));
    Vec3 normal = {amount_number(direction[0]), amount_number(direction[1]),
                   amount_number(direction[2])};
    if (isnan(vec_square(normal)))
        return json_pack("{s:o}", "normal", amounts_json(experiment, direction, 3));
    Obstacle turned = {0};
    obstacle_face(&turned, normal);
    return json_pack("{s:o, s:f}", "axis", resolved_vector(turned.axis), "angle", turned.angle);
}

static json_t *surface_json(const Experiment *experiment, const ObstacleLayout *obstacle) {
    const Surface *surface = obstacle->surface;
    return json_pack("{s:o*, s:i, s:i, s:s, s:s*, s:o*}", "size",
                     surface->xs ? NULL : amounts_json(experiment, obstacle->size, 2), "columns",
                     surface->columns, "rows", surface->rows, "checksum", obstacle->checksum,
                     "format", obstacle->format, "shared_unit",
                     obstacle->shares_unit ? json_true() : NULL);
}

/* Each of these is NULL where the obstacle has no such thing. */
static json_t *pairs_json(const Experiment *experiment, const Amount *pairs, int count) {
    json_t *list = pairs ? json_array() : NULL;
    for (size_t i = 0; i < (size_t)count; i++)
        json_array_append_new(list, amounts_json(experiment, &pairs[2 * i], 2));
    return list;
}

static json_t *motion_json(const Experiment *experiment, const Amount vector[3]) {
    return vector_is_zero(vector) ? NULL : amounts_json(experiment, vector, 3);
}

static json_t *cue_json(const Experiment *experiment, CueLayout cue) {
    return cue.cue.kind == CUE_NONE   ? NULL
           : cue.cue.kind == CUE_TIME ? amount_json(experiment, cue.time)
                                      : json_string("settled");
}

static void set_unless_zero(const Experiment *experiment, json_t *json, const char *key,
                            Amount amount) {
    if (!amount_is_zero(amount))
        json_object_set_new(json, key, amount_json(experiment, amount));
}

static json_t *rows_json(const Experiment *experiment, const ObstacleLayout *obstacle) {
    json_t *list = json_array();
    for (const RowLayout *row = obstacle->rows; row < obstacle->rows + obstacle->row_count; row++)
        json_array_append_new(list,
                              json_pack("{s:o, s:o}", "count", amount_json(experiment, row->count),
                                        "step", amounts_json(experiment, row->step, 3)));
    return list;
}

static json_t *moves_json(const Experiment *experiment, const ObstacleLayout *obstacle) {
    json_t *list = obstacle->moves ? json_array() : NULL;
    for (int i = 0; i < obstacle->move_count; i++) {
        const Move *move = &obstacle->moves[i];
        json_t *json =
            json_pack("{s:o*, s:o*, s:s*}", "shift", motion_json(experiment, move->formulas),
                      "about", motion_json(experiment, move->about), "checksum", move->checksum);
        set_unless_zero(experiment, json, "turn", move->formulas[MOVE_TURN]);
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *obstacle_json(const Experiment *experiment, const ObstacleLayout *obstacle) {
    const ObstacleKind *kind = obstacle->kind;
    json_t *json = json_pack(
        "{s:s*, s:s, s:o, s:o*, s:o*, s:o*}", "name", obstacle->name, "kind", kind->name,
        "position", amounts_json(experiment, obstacle->position, 3), "size",
        !amount_is_zero(obstacle->size[2]) ? amounts_json(experiment, obstacle->size, 3) : NULL,
        "radius",
        !amount_is_zero(obstacle->radius) ? amount_json(experiment, obstacle->radius) : NULL,
        "height",
        obstacle_kind_takes(kind, "height") ? amount_json(experiment, obstacle->height) : NULL);
    json_object_update_new(json, obstacle->surface ? surface_json(experiment, obstacle)
                                                   : turn_json(experiment, obstacle));
    json_object_update_new(
        json, json_pack("{s:o*, s:o*, s:o*, s:o*, s:o*}", "points",
                        pairs_json(experiment, obstacle->corners, obstacle->corner_count),
                        "velocity", motion_json(experiment, obstacle->velocity), "angular_velocity",
                        motion_json(experiment, obstacle->angular_velocity), "starts",
                        cue_json(experiment, obstacle->starts), "vanishes",
                        cue_json(experiment, obstacle->vanishes)));
    json_object_update_new(json,
                           json_pack("{s:o*, s:o*}", "motion", moves_json(experiment, obstacle),
                                     "stops", cue_json(experiment, obstacle->stops)));
    if (obstacle->mesh)
        json_object_set_new(json, "checksum", json_string(obstacle->checksum));
    if (!vector_is_zero(obstacle->pivot))
        json_object_set_new(json, "pivot", amounts_json(experiment, obstacle->pivot, 3));
    if (obstacle->is_y_up)
        json_object_set_new(json, "up", json_string("y"));
    if (obstacle->rows)
        json_object_set_new(json, "repeat", rows_json(experiment, obstacle));
    const SliderLayout *slider = &obstacle->slider;
    if (slider->is_given)
        json_object_update_new(json,
                               json_pack("{s:o, s:o, s:o, s:o*}", "slides",
                                         amounts_json(experiment, slider->direction, 3), "mass",
                                         amount_json(experiment, slider->mass), "force",
                                         amounts_json(experiment, slider->force, 3), "top_speed",
                                         isinf(amount_number(slider->top_speed))
                                             ? NULL
                                             : amount_json(experiment, slider->top_speed)));
    set_unless_zero(experiment, json, "only_if", obstacle->only_if);
    set_unless_zero(experiment, json, "unless", obstacle->unless);
    if (obstacle->stays)
        json_object_set_new(json, "stays", json_true());
    return with_values(experiment, with_substance(experiment, json, obstacle->substance),
                       &obstacle->values);
}

static json_t *volume_json(const Experiment *experiment, const VolumeLayout *volume) {
    json_t *position = amounts_json(experiment, volume->position, 3);
    if (!volume->is_round)
        return json_pack("{s:o, s:o}", "position", position, "size",
                         amounts_json(experiment, volume->size, 3));
    return json_pack("{s:o, s:o, s:o, s:o}", "position", position, "radius",
                     amount_json(experiment, volume->radius), "height",
                     amount_json(experiment, volume->height), "normal",
                     amounts_json(experiment, volume->normal, 3));
}

static void append_under(json_t *json, const char *key, json_t *item) {
    if (!json_object_get(json, key))
        json_object_set_new(json, key, json_array());
    json_array_append_new(json_object_get(json, key), item);
}

static void add_volumes(json_t *json, const Experiment *experiment) {
    const Layout *layout = &experiment->layout;
    for (int i = 0; i < layout->group_count; i++) {
        const GroupLayout *each = &layout->groups[i];
        json_t *group = json_pack("{s:s*, s:o, s:o*, s:o*}", "name", each->name, "fill",
                                  volume_json(experiment, &each->fill), "sieve",
                                  pairs_json(experiment, each->sieves, each->sieve_count),
                                  "velocity", motion_json(experiment, each->velocity));
        set_unless_zero(experiment, group, "rate", each->rate);
        if (each->clump)
            json_object_set_new(group, "clump", clump_json(each->clump->source));
        append_under(json, "grains",
                     with_values(experiment, with_substance(experiment, group, each->substance),
                                 &layout->groups[i].values));
    }
    for (int i = 0; i < layout->region_count; i++) {
        const RegionLayout *each = &layout->regions[i];
        json_t *region = json_pack("{s:s, s:b}", "name", each->name, "removes", each->removes);
        json_object_update_new(region, volume_json(experiment, &each->volume));
        append_under(json, "regions", region);
    }
    for (int i = 0; i < MEASURE_COUNT; i++)
        if (layout->measures[i])
            append_under(json, "measure", json_string(measure_name(i)));
}

static void add_materials(json_t *json, const Experiment *experiment) {
    const Layout *layout = &experiment->layout;
    if (layout->substance_count > 0)
        json_object_set_new(json, "materials", json_object());
    for (int i = 0; i < layout->substance_count; i++)
        json_object_set_new(json_object_get(json, "materials"), layout->substances[i].name,
                            with_values(experiment, json_object(), &layout->substances[i].values));
    for (int i = 0; i < layout->pair_count; i++) {
        const PairLayout *each = &layout->pairs[i];
        json_t *pair =
            json_pack("{s:[s,s]}", "between", layout->substances[each->between[0] - 1].name,
                      layout->substances[each->between[1] - 1].name);
        append_under(json, "pairs", with_values(experiment, pair, &each->values));
    }
}

static void add_build(json_t *entry, const Experiment *experiment, const BodyLayout *body) {
    const OrientationLayout *turn = &body->orientation;
    if (turn->kind != ORIENTATION_NONE)
        json_object_set_new(entry, "orientation",
                            turn->kind == ORIENTATION_RANDOM
                                ? json_string("random")
                                : json_pack("{s:o, s:o}", "axis",
                                            amounts_json(experiment, turn->axis, 3), "angle",
                                            amount_json(experiment, turn->angle)));
    if (body->has_centre_of_mass)
        json_object_set_new(entry, "centre_of_mass",
                            amounts_json(experiment, body->centre_of_mass, 3));
    if (body->has_inertia)
        json_object_set_new(entry, "inertia", amounts_json(experiment, body->inertia, 3));
}

static void add_layout(json_t *json, const Experiment *experiment) {
    const Layout *layout = &experiment->layout;
    json_t *obstacles = json_array(), *bodies = json_array();
    for (int i = 0; i < layout->obstacle_count; i++)
        json_array_append_new(obstacles, obstacle_json(experiment, &layout->obstacles[i]));
    json_object_set_new(json, "obstacles", obstacles);
    for (int i = 0; i < layout->body_count; i++) {
        const BodyLayout *body = &layout->bodies[i];
        json_t *position = amounts_json(experiment, body->position, body->is_on_ground ? 2 : 3);
        if (layout->has_start)
            json_object_set(json, "start", position);
        json_t *entry = json_pack(
            "{s:s*, s:o, s:o*, s:o*}", "name", body->name, "position", position, "velocity",
            body->has_velocity ? amounts_json(experiment, body->velocity, 3) : NULL,
            "angular_velocity",
            body->has_angular_velocity ? amounts_json(experiment, body->angular_velocity, 3)
                                       : NULL);
        json_object_update_new(entry, json_pack("{s:o*, s:o*}", "force",
                                                motion_json(experiment, body->force), "torque",
                                                motion_json(experiment, body->torque)));
        if (body->clump)
            json_object_set_new(entry, "clump", clump_json(body->clump->source));
        add_build(entry, experiment, body);
        json_array_append_new(
            bodies, with_values(experiment, with_substance(experiment, entry, body->substance),
                                &body->values));
    }
    if (!layout->has_start)
        json_object_set(json, "bodies", bodies);
    json_decref(bodies);
    add_volumes(json, experiment);
    add_materials(json, experiment);
}

static json_t *schema_json(const Schema *schema) {
    json_t *parameters = json_array(), *results = json_array();
    for (ParameterId id = 0; id < schema->parameter_count; id++)
        if (schema->is_stored[id])
            json_array_append_new(parameters, json_string(schema->parameters[id].name));
    for (int i = 0; i < schema->results.count; i++)
        json_array_append_new(results, json_string(schema->results.items[i].name));
    return json_pack("{s:o, s:o}", "parameters", parameters, "results", results);
}

static json_t *solve_json(const Experiment *experiment) {
    const Solve *solve = &experiment->solve;
    json_t *unknowns = json_object(), *targets = json_object();
    for (int i = 0; i < solve->unknowns.count; i++) {
        json_object_set_new(unknowns, experiment->schema.parameters[solve->unknowns.ids[i]].name,
                            json_pack("[f,f]", solve->unknowns.lows[i], solve->unknowns.highs[i]));
        const ResultColumn *target = &experiment->schema.measured[solve->targets[i]];
        json_object_set_new(targets, target->name,
                            target->flags
                                ? json_string(target->flags((int)amount_number(solve->wanted[i])))
                                : amount_json(experiment, solve->wanted[i]));
    }
    return json_pack("{s:o, s:o, s:f}", "for", unknowns, "until", targets, "tolerance",
                     solve->tolerance);
}

static json_t *draws_json(const Experiment *experiment) {
    const Sampling *sampling = &experiment->sampling;
    json_t *over = json_array();
    FOR_EACH_DRAWN(axis, experiment)
        json_array_append_new(over, json_string(axis->parameter->name));
    return json_pack("{s:s, s:I, s:I, s:o}", "method", sample_method_name(sampling->method),
                     "count", (json_int_t)sampling->count, "seed", (json_int_t)sampling->seed,
                     "over", over);
}

/* Of a search for a chance. Each answer rests on them all, so none is reused with others. */
static json_t *repeats_json(const Experiment *experiment) {
    json_t *json = draws_json(experiment), *values = json_array();
    FOR_EACH_DRAWN(axis, experiment)
        json_array_append_new(values, axis_json(axis));
    json_object_set_new(json, "values", values);
    json_object_set_new(json, "count", json_integer(experiment->solve.repeats));
    return json;
}

static json_t *outcomes_json(const Experiment *experiment) {
    json_t *json = json_object();
    for (int i = 0; i < experiment->outcome_count; i++)
        json_object_set_new(json, experiment->outcomes[i].name,
                            json_string(experiment->outcomes[i].text));
    return json;
}

/* Other outcomes leave the worlds as they are, but those that it names do not. */
static json_t *ending_json(const Ending *ending) {
    json_t *named = json_object();
    for (int i = 0; i < ending->part_count; i++)
        json_object_set_new(named, ending->parts[i].name, json_string(ending->parts[i].text));
    return json_pack("{s:s, s:o}", "condition", ending->text, "outcomes", named);
}

static json_t *worlds_json(const Experiment *experiment) {
    json_t *axes = json_array();
    for (int i = 0; i < experiment->axis_count; i++)
        json_array_append_new(axes, json_string(experiment->axes[i].parameter->name));
    json_t *json = json_pack("{s:s, s:o, s:o}", "scene", experiment->scene->name, "axes", axes,
                             "parameters", parameters_json(experiment, 0, PARAMETER_COUNT));
    int parameter_count = experiment->schema.parameter_count;
    if (parameter_count > PARAMETER_COUNT)
        json_object_set_new(json, "variables",
                            parameters_json(experiment, PARAMETER_COUNT, parameter_count));
    json_object_set_new(json, "schema", schema_json(&experiment->schema));
    if (experiment->scene->has_layout)
        add_layout(json, experiment);
    if (experiment->solve.unknowns.count > 0)
        json_object_set_new(json, "solve", solve_json(experiment));
    const Sampling *sampling = &experiment->sampling;
    if (experiment_is_sampled(experiment))
        json_object_set_new(
            json, "sample",
            json_pack("{s:s, s:I, s:I, s:b}", "method", sample_method_name(sampling->method),
                      "count", (json_int_t)sampling->count, "seed", (json_int_t)sampling->seed,
                      "saltelli_design", experiment->statistics.sobol.is_wanted));
    if (experiment->draws)
        json_object_set_new(json, "draws", draws_json(experiment));
    if (experiment->solve.repeats > 0)
        json_object_set_new(json, "repeats", repeats_json(experiment));
    if (experiment->outcome_count > 0)
        json_object_set_new(json, "outcomes", outcomes_json(experiment));
    if (experiment->scene->ending)
        json_object_set_new(json, "ends_when", ending_json(experiment->scene->ending));
    for (int i = 0; i < experiment->schema.recording_count; i++) {
        const Recording *each = &experiment->schema.recordings[i];
        Phrase key = {"record"};
        if (each->kind != RECORD_TRAJECTORY)
            phrase_append(&key, "_%s", each->group);
        json_object_set_new(json, key.text,
                            each->every > 0  ? json_pack("{s:f}", "every", each->every)
                            : each->obstacle ? json_pack("{s:s}", "obstacle", each->obstacle)
                                             : json_true());
        /* It also says that the trajectory has the forces. */
        if (!experiment->has_old_recordings)
            json_object_set_new(json, "grains_keep_rows", json_true());
        if (!experiment->lacks_grain_groups &&
            (each->kind == RECORD_GRAINS || each->kind == RECORD_FRAMES))
            json_object_set_new(json, "grains_have_groups", json_true());
    }
    return json;
}

static json_t *statistics_json(const Experiment *experiment) {
    const StatisticsRequest *wanted = &experiment->statistics;
    json_t *json = json_object();
    if (wanted->power_law.factor_count > 0) {
        json_t *factors = json_array();
        for (int i = 0; i < wanted->power_law.factor_count; i++)
            json_array_append_new(factors,
                                  json_string(wanted->power_law.factors[i]->parameter->name));
        json_object_set_new(json, "power_law",
                            json_pack("{s:s, s:o, s:o}", "result",
                                      experiment_result_name(experiment, wanted->power_law.result),
                                      "factors", factors, "at",
                                      resolved_selection(experiment, &wanted->power_law.at)));
    }
    if (wanted->sobol.is_wanted)
        json_object_set_new(json, "sobol",
                            json_pack("{s:s, s:I}", "result",
                                      experiment_result_name(experiment, wanted->sobol.result),
                                      "resamples", (json_int_t)wanted->sobol.resamples));
    for (int i = 0; i < wanted->summary.count; i++)
        append_under(json, "summary",
                     json_string(experiment_result_name(experiment, wanted->summary.results[i])));
    if (wanted->convergence.timesteps)
        json_object_set_new(
            json, "convergence",
            json_pack("{s:s, s:f, s:o*}", "result",
                      experiment_result_name(experiment, wanted->convergence.result), "tolerance",
                      wanted->convergence.tolerance, "absolute_tolerance",
                      wanted->convergence.only_extrapolates
                          ? NULL
                          : json_real(wanted->convergence.absolute_tolerance)));
    return json;
}

static json_t *attachments_json(const Attachments *attachments, Arena *arena) {
    json_t *list = json_array();
    for (const Attachment *file = attachments->items;
         file < attachments->items + attachments->count; file++)
        json_array_append_new(list, json_pack("{s:s, s:I, s:s}", "name", file->name, "size",
                                              (json_int_t)file->size, "checksum",
                                              checksum_text(arena, file->bytes, file->size)));
    return list;
}

const char *resolved_identity(const Experiment *experiment, Arena *arena) {
    return json_text(arena, worlds_json(experiment));
}

/* Marks the outcomes that this position in what a world measures is, or is made of. */
static void keep_deciding(const Experiment *experiment, int position, json_t *kept) {
    const Outcome *outcome = experiment_outcome(experiment, position);
    if (!outcome || json_object_get(kept, outcome->name))
        return;
    json_object_set_new(kept, outcome->name, json_string(outcome->text));
    for (int i = 0; i < outcome->formula.result_count; i++)
        keep_deciding(experiment, outcome->formula.positions[i], kept);
}

const char *resolved_worlds(const Experiment *experiment, Arena *arena) {
    json_t *json = worlds_json(experiment), *deciding = json_object();
    for (int i = 0; i < experiment->solve.unknowns.count; i++)
        keep_deciding(experiment, experiment->solve.targets[i], deciding);
    json_object_set_new(json, "outcomes", deciding);
    json_t *results = json_object_get(json_object_get(json, "schema"), "results");
    for (int i = experiment->schema.results.count - 1; i >= 0; i--)
        if (experiment_outcome(experiment, experiment->schema.sources[i]))
            json_array_remove(results, (size_t)i);
    return json_text(arena, json);
}

const char *resolved_text(const Experiment *experiment, Arena *arena) {
    json_t *json = worlds_json(experiment);
    json_object_set_new(json, "title", json_string(experiment->title));
    json_object_set_new(json, "statistics", statistics_json(experiment));
    json_object_set_new(json, "figures", figures_as_stored(experiment));
    if (experiment->attachments.count > 0)
        json_object_set_new(json, "attachments", attachments_json(&experiment->attachments, arena));
    return json_text(arena, json);
}
