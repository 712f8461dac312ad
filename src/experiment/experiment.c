/* From an experiment to its worlds. */
#include "experiment/experiment.h"

#include "world/observers/observer.h"

#include "base/numbers.h"
#include "stats/sobol_indices.h"

#include <inttypes.h>

const Axis *experiment_axis(const Experiment *experiment, ParameterId id) {
    for (int i = 0; i < experiment->axis_count; i++)
        if (experiment->axes[i].id == id)
            return &experiment->axes[i];
    return NULL;
}

static const Axis *drawn_axis(const Experiment *experiment, ParameterId id) {
    FOR_EACH_DRAWN(axis, experiment)
        if (axis->id == id)
            return axis;
    return NULL;
}

const Axis *experiment_varied(const Experiment *experiment, ParameterId id) {
    const Axis *axis = experiment_axis(experiment, id);
    return axis ? axis : drawn_axis(experiment, id);
}

AxisSet experiment_repeats(const Experiment *experiment) {
    if (experiment_is_sampled(experiment))
        return 0;
    AxisSet repeats = axis_bit(experiment->draws);
    const Axis *seeds = experiment_axis(experiment, PARAMETER_seed);
    return seeds && seeds->count > 1 ? repeats | axis_bit(seeds) : repeats;
}

void experiment_add_note(Experiment *experiment, const char *note) {
    (void)ARENA_PUSH(&experiment->arena, experiment->notes, experiment->note_count,
                     ((Note){.text = note}));
}

void experiment_note_at(Experiment *experiment, Place place, const char *text) {
    Arena *arena = &experiment->arena;
    char *note = arena_format(arena, "%s%s: %s", place.source,
                              place.line ? arena_format(arena, ":%d", place.line) : "", text);
    text_blank_controls(note);
    char *doubt = place.line
                      ? arena_format(arena, "On line %d of the experiment, %s", place.line, text)
                      : arena_format(arena, "In an override of the experiment, %s", text);
    text_blank_controls(doubt);
    (void)ARENA_PUSH(arena, experiment->notes, experiment->note_count, ((Note){note, doubt}));
}

bool experiment_derives(const Experiment *experiment, ParameterId id) {
    return !experiment->is_given[id] && isnan(experiment->fixed.values[id]) &&
           scene_derivation(experiment->scene, id);
}

const ParameterId *experiment_sources(const Experiment *experiment, ParameterId id) {
    if (drawn_axis(experiment, id))
        return experiment->drawn_sources;
    return experiment_derives(experiment, id) ? scene_derivation(experiment->scene, id)->sources
                                              : amount_sources(experiment->links[id]);
}

static void mark_sources(const Experiment *experiment, ParameterId id, bool *is_source) {
    if (is_source[id])
        return;
    is_source[id] = true;
    for (const ParameterId *each = experiment_sources(experiment, id); *each != NO_PARAMETER;
         each++)
        mark_sources(experiment, *each, is_source);
}

bool experiment_follows(const Experiment *experiment, ParameterId id, const bool *ids) {
    bool is_source[MOST_PARAMETERS] = {false}, follows = false;
    mark_sources(experiment, id, is_source);
    for (ParameterId each = 0; each < MOST_PARAMETERS; each++)
        follows = follows || (is_source[each] && ids[each]);
    return follows;
}

AxisSet experiment_axes_of(const Experiment *experiment, ParameterId id) {
    bool is_source[MOST_PARAMETERS] = {false};
    mark_sources(experiment, id, is_source);
    AxisSet axes = 0;
    FOR_EACH_AXIS(axis, experiment)
        axes |= is_source[axis->id] ? axis_bit(axis) : 0;
    return axes;
}

void experiment_complete(const Experiment *experiment, Setup *setup) {
    scene_derive(experiment->scene, experiment->links, setup);
}

static double drawn_value(const Experiment *experiment, int64_t draw, const Axis *axis) {
    const Sampling *sampling = &experiment->sampling;
    if (sampling->method == SAMPLE_LISTED)
        return axis->values[draw];
    double share =
        experiment->statistics.sobol.is_wanted
            ? sobol_design_coordinate(sampling, experiment->axis_count, draw, axis->number)
            : sampling_coordinate(sampling, draw, axis->number);
    double value = axis_quantile(axis, share);
    return axis->parameter->is_whole ? round(value) : value;
}

Setup experiment_setup_repeat(const Experiment *experiment, int64_t world, const double *unknowns,
                              int64_t repeat) {
    Setup setup = experiment->fixed;
    for (int i = 0; unknowns && i < experiment->solve.unknowns.count; i++)
        setup.values[experiment->solve.unknowns.ids[i]] = unknowns[i];
    for (int i = experiment->axis_count - 1; i >= 0; i--) {
        const Axis *axis = &experiment->axes[i];
        if (experiment_is_sampled(experiment)) {
            setup.values[axis->id] = drawn_value(experiment, world, axis);
        } else {
            setup.values[axis->id] = axis->values[world % axis->count];
            world /= axis->count;
        }
    }
    if (repeat > 0) /* each has a seed of its own, unless that is drawn */
        setup.values[PARAMETER_seed] = fmod(setup.values[PARAMETER_seed] + (double)repeat,
                                            PARAMETERS[PARAMETER_seed].most + 1);
    int64_t draw = experiment->draws ? (int64_t)setup.values[experiment->draws->id] : repeat;
    FOR_EACH_DRAWN(axis, experiment)
        setup.values[axis->id] = drawn_value(experiment, draw, axis);
    experiment_complete(experiment, &setup);
    return setup;
}

Setup experiment_setup_solved(const Experiment *experiment, int64_t world, const double *unknowns) {
    return experiment_setup_repeat(experiment, world, unknowns, 0);
}

Setup experiment_setup(const Experiment *experiment, int64_t world) {
    return experiment_setup_solved(experiment, world, NULL);
}

Setup experiment_setup_of_results(const Experiment *experiment, int64_t world,
                                  const double *results) {
    const Solve *solve = &experiment->solve;
    double unknowns[MOST_UNKNOWNS] = {0};
    for (int i = 0; i < solve->unknowns.count; i++)
        unknowns[i] = schema_measured(&experiment->schema, results, solve->first_solved + i);
    Setup setup = experiment_setup_solved(experiment, world, unknowns);
    if (setup.has_auto_step)
        setup.chosen_step = schema_measured(&experiment->schema, results,
                                            scene_first_column(experiment->scene, &OBSERVER_STEP) +
                                                STEP_RESULT_TIMESTEP);
    return setup;
}

int64_t experiment_world_on(const Experiment *experiment, AxisSet axes, int64_t element) {
    int64_t world = 0, stride = 1;
    for (int i = experiment->axis_count - 1; i >= 0; i--) {
        const Axis *axis = &experiment->axes[i];
        if (axes & axis_bit(axis)) {
            world += element % axis->count * stride;
            element /= axis->count;
        }
        stride *= axis->count;
    }
    return world;
}

int64_t experiment_world_at(const Experiment *experiment, const Selection *selection) {
    int64_t world = 0;
    FOR_EACH_AXIS(axis, experiment)
        world = world * axis->count + selection->positions[axis->number];
    return world;
}

bool experiment_selects(const Experiment *experiment, const Selection *selection,
                        const Setup *setup) {
    FOR_EACH_AXIS(axis, experiment)
        if (selection->held & axis_bit(axis) &&
            setup->values[axis->id] != axis->values[selection->positions[axis->number]])
            return false;
    return true;
}

static const Node *typed_values(const Experiment *experiment, const char *name) {
    const Node *root = experiment->root;
    const Node *bounds = map_get(map_get(map_get(root, "solve"), "for"), name);
    const Node *variable = map_get(map_get(root, "variables"), name);
    return bounds ? bounds : variable ? variable : map_get(map_get(root, "parameters"), name);
}

/* That of its last value which has one; of a range, that of its end. */
static ShownUnit typed_unit(const Node *values, Dimension dimension) {
    if (!values || values->kind == NODE_SCALAR)
        return values ? shown_unit(values->text, dimension) : (ShownUnit){0};
    ShownUnit unit = typed_unit(map_get(values, "to"), dimension);
    for (int i = values->count - 1; i >= 0 && !unit.symbol; i--)
        unit = typed_unit(values->items[i], dimension);
    return unit;
}

ShownUnit experiment_typed_unit(const Experiment *experiment, const char *name,
                                Dimension dimension) {
    return typed_unit(typed_values(experiment, name), dimension);
}

static const char *world_text(const Experiment *experiment, int64_t world, AxisSet axes,
                              bool is_as_typed, Arena *arena) {
    Setup setup = experiment_setup(experiment, world);
    Text text = text_begin(arena);
    if (experiment_is_sampled(experiment))
        text_append(&text, "world=%" PRId64, world);
    FOR_EACH_AXIS(axis, experiment) {
        const Parameter *parameter = axis->parameter;
        double value = setup.values[axis->id];
        ShownUnit unit = experiment_typed_unit(experiment, parameter->name, parameter->dimension);
        if (!(axes & axis_bit(axis)))
            continue;
        text_join(&text, ", ", parameter->name);
        if (unit.symbol && is_as_typed)
            text_append(&text, "=%.6g %s", in_unit(value, unit), unit.symbol);
        else
            text_append(&text, "=%s", parameter_text(parameter, value).text);
    }
    return text.text;
}

const char *experiment_world_text(const Experiment *experiment, int64_t world, AxisSet axes,
                                  Arena *arena) {
    return world_text(experiment, world, axes, false, arena);
}

const char *experiment_world_label(const Experiment *experiment, int64_t world, AxisSet axes,
                                   Arena *arena) {
    return world_text(experiment, world, axes, true, arena);
}

static double extreme(const Experiment *experiment, ParameterId id, bool is_most) {
    if (experiment_links(experiment, id))
        return experiment->link_ends[is_most].values[id];
    const Unknowns *unknowns = &experiment->solve.unknowns;
    int position = unknown_position(unknowns, id);
    if (position >= 0)
        return is_most ? unknowns->highs[position] : unknowns->lows[position];
    const Axis *axis = experiment_varied(experiment, id);
    if (!axis)
        return experiment->fixed.values[id];
    return is_most ? axis->most : axis->least;
}

static void widen_link_ends(Experiment *experiment, const Setup *setup) {
    double *least = experiment->link_ends[0].values, *most = experiment->link_ends[1].values;
    for (ParameterId id = 0; id < MOST_PARAMETERS; id++) {
        least[id] = fmin(least[id], setup->values[id]);
        most[id] = fmax(most[id], setup->values[id]);
    }
}

/* A formula need not be monotonic, so some worlds are tried as well as the corners. */
void experiment_find_link_ends(Experiment *experiment) {
    enum { MOST_CORNER_AXES = 8, MOST_TRIED = 1000 };
    ParameterId varied[MOST_PARAMETERS];
    int count = 0;
    bool has_links = false;
    for (ParameterId id = 0; id < MOST_PARAMETERS; id++) {
        experiment->link_ends[0].values[id] = experiment->link_ends[1].values[id] = NAN;
        has_links = has_links || experiment_links(experiment, id);
        if (extreme(experiment, id, false) < extreme(experiment, id, true))
            varied[count++] = id;
    }
    for (unsigned mix = 0; has_links && mix < 1U << smaller_of(count, MOST_CORNER_AXES); mix++) {
        Setup setup = experiment->fixed;
        for (int i = 0; i < count; i++)
            setup.values[varied[i]] =
                extreme(experiment, varied[i], mix >> i % MOST_CORNER_AXES & 1);
        experiment_complete(experiment, &setup);
        widen_link_ends(experiment, &setup);
    }
    int64_t tried = has_links ? smaller_of(experiment->world_count, MOST_TRIED) : 0;
    for (int64_t i = 0; i < tried; i++) {
        Setup setup = experiment_setup(experiment, i * experiment->world_count / tried);
        widen_link_ends(experiment, &setup);
    }
}

double experiment_least(const Experiment *experiment, ParameterId id) {
    return extreme(experiment, id, false);
}

double experiment_most(const Experiment *experiment, ParameterId id) {
    return extreme(experiment, id, true);
}

Setup experiment_extremes(const Experiment *experiment, bool is_most) {
    Setup setup = experiment->fixed;
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        setup.values[id] = extreme(experiment, id, is_most);
    return setup;
}

/* More worlds of grains than anyone could run, and few enough to look through at once. */
enum { MOST_COUNTED_WORLDS = 100000 };

/* A group's count can fall as an axis rises, so the extremes alone do not give it. */
int64_t experiment_most_grains(const Experiment *experiment) {
    const Layout *layout = experiment->scene->layout;
    if (layout->group_count == 0)
        return 0;
    Arena arena = {0};
    AxisSet axes = 0;
    for (const ParameterId *id = layout_grain_sources(layout, false, &arena); *id != NO_PARAMETER;
         id++)
        axes |= experiment_axes_of(experiment, *id);
    arena_free(&arena);
    bool is_sampled = experiment_is_sampled(experiment);
    int64_t count = axes ? experiment->world_count : 0;
    FOR_EACH_AXIS(axis, experiment)
        if (!is_sampled && !(axes & axis_bit(axis)))
            count /= axis->count;
    Setup setup = experiment_extremes(experiment, true);
    double most = layout_grains_setup(layout, &setup).count;
    for (int64_t i = 0; i < count && i < MOST_COUNTED_WORLDS; i++) {
        setup =
            experiment_setup(experiment, is_sampled ? i : experiment_world_on(experiment, axes, i));
        most = fmax(most, layout_grains_setup(layout, &setup).count);
    }
    return (int64_t)ceil(fmin(most, PARAMETERS[PARAMETER_count].most * MOST_GROUPS));
}

/* ---- Outcomes */

void experiment_fill_outcomes(const Experiment *experiment, const Setup *setup, double *measured) {
    const Schema *schema = &experiment->schema;
    bool has_results = status_has_results((Status)measured[schema->sources[schema->status]]);
    for (const Outcome *each = experiment->outcomes;
         each && each < experiment->outcomes + experiment->outcome_count; each++)
        measured[each->position] =
            has_results ? result_formula_at(&each->formula, setup, measured) : NAN;
}

const Outcome *experiment_outcome(const Experiment *experiment, int position) {
    for (int i = 0; i < experiment->outcome_count; i++)
        if (experiment->outcomes[i].position == position)
            return &experiment->outcomes[i];
    return NULL;
}

void experiment_mark_ingredients(const Experiment *experiment, bool *is_marked) {
    for (int i = experiment->outcome_count - 1; i >= 0; i--) {
        const Outcome *outcome = &experiment->outcomes[i];
        for (int k = 0; is_marked[outcome->position] && k < outcome->formula.result_count; k++)
            is_marked[outcome->formula.positions[k]] = true;
    }
}

Range experiment_parameter_range(const Experiment *experiment, ParameterId id) {
    bool is_known = !experiment_links(experiment, id) && !isnan(extreme(experiment, id, true));
    const Parameter *parameter = &experiment->schema.parameters[id];
    return is_known ? (Range){extreme(experiment, id, false), extreme(experiment, id, true)}
                    : (Range){parameter->least, parameter->most};
}

static Range range_of_outcome(const Experiment *experiment, const Outcome *outcome, Range *known) {
    Range ranges[FORMULA_ID_COUNT];
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        ranges[id] = experiment_parameter_range(experiment, id);
    for (int i = 0; i < outcome->formula.result_count; i++) {
        const Outcome *named = experiment_outcome(experiment, outcome->formula.positions[i]);
        ranges[FIRST_RESULT_ID + i] =
            named ? known[named - experiment->outcomes]
                  : experiment_range(experiment, outcome->formula.positions[i]);
    }
    return amount_range(outcome->formula.amount, ranges);
}

Range experiment_range(const Experiment *experiment, int position) {
    const Outcome *outcome = experiment_outcome(experiment, position);
    if (outcome) {
        Range known[DOCUMENT_MOST_KEYS];
        for (const Outcome *each = experiment->outcomes; each <= outcome; each++)
            known[each - experiment->outcomes] = range_of_outcome(experiment, each, known);
        return known[outcome - experiment->outcomes];
    }
    const ResultColumn *column = &experiment->schema.measured[position];
    if (column->is_share)
        return (Range){0, 1};
    if (column->counts_bodies)
        return (Range){0, (double)(experiment->scene->layout->body_count +
                                   experiment_most_grains(experiment))};
    Dimension dimension = column->dimension;
    bool is_size = column->is_size || column->type == COLUMN_COUNT || dimension == TIME ||
                   dimension == MASS || dimension == MASS_FLOW || dimension == DENSITY;
    return is_size ? (Range){0, INFINITY} : ANY_VALUE;
}
