#include "experiment/read/default_figures.h"

#include <string.h>

static DEFINE_NAMES(measure_of_friction, "repose_angle", "dynamic_angle", "shear_friction")

const Axis *repeats_axis(const Experiment *experiment) {
    if (experiment->draws)
        return experiment->draws;
    FOR_EACH_AXIS(axis, experiment)
        if (strcmp(axis->parameter->name, "seed") == 0 && axis->count > 1 &&
            !experiment_is_sampled(experiment))
            return axis;
    return NULL;
}

const char *grains_main_result(const Experiment *experiment) {
    const ResultColumns *results = &experiment->schema.results;
    if (!scene_has_grains(experiment->scene))
        return NULL;
    for (int i = 0; measure_of_friction(i); i++)
        if (schema_result(&experiment->schema, measure_of_friction(i)) >= 0)
            return measure_of_friction(i);
    for (int i = 0; i < results->count; i++)
        if (results->items[i].dimension == MASS_FLOW)
            return results->items[i].name;
    return "stop_time";
}

/* The first axis with several values, up to `most`, that the figure does not show yet. */
static const char *show_axis(const Experiment *experiment, int64_t most, Figure *figure) {
    FOR_EACH_AXIS(axis, experiment) {
        bool fits = experiment_is_sampled(experiment) || (axis->count > 1 && axis->count <= most);
        if (fits && figure->at.held & axis_bit(axis) &&
            !(experiment_repeats(experiment) & axis_bit(axis))) {
            figure->at.held &= ~axis_bit(axis);
            return axis->parameter->name;
        }
    }
    return NULL;
}

/* Every axis starts held at its first value, which the caption states. */
static Figure begin_figure(const Experiment *experiment, const char *name, const char *kind) {
    Figure figure = {.name = name, .kind = kind};
    FOR_EACH_AXIS(axis, experiment)
        figure.at.held |= axis_bit(axis);
    return figure;
}

static Figure line_figure(const Experiment *experiment, const char *name, const char *result) {
    Figure figure = begin_figure(experiment, name, "line");
    figure.y = result;
    figure.x = show_axis(experiment, MOST_WORLDS, &figure);
    figure.color = show_axis(experiment, MOST_CURVES, &figure);
    if (experiment_is_sampled(experiment)) {
        figure.at.held = 0;
        return figure;
    }
    figure.panel = show_axis(experiment, MOST_PANELS, &figure);
    figure.repeats = experiment_repeats(experiment);
    figure.at.held &= ~figure.repeats;
    return figure;
}

/* Against the first axis. With none, a few seeds are shown one by one, and draws are counted. */
static void add_line_figure(Experiment *experiment, const char *name, const char *result) {
    if (schema_result(&experiment->schema, result) < 0)
        return;
    Figure figure = line_figure(experiment, name, result);
    bool is_outcome = experiment_outcome(
        experiment, experiment->schema.sources[schema_result(&experiment->schema, result)]);
    bool is_counted = is_outcome
                          ? experiment_is_sampled(experiment) || (!figure.x && figure.repeats)
                          : !figure.x && experiment->draws;
    if (is_counted) {
        figure = (Figure){.name = name,
                          .kind = "histogram",
                          .x = result,
                          .at = figure.at,
                          .repeats = figure.repeats};
    } else if (!figure.x && figure.repeats) {
        figure.x = "seed";
        figure.repeats = 0;
    }
    if (figure.x)
        experiment->figures[experiment->figure_count++] = figure;
}

static void add_figures_of_unknowns(Experiment *experiment) {
    const Unknowns *unknowns = &experiment->solve.unknowns;
    experiment->figures = ARENA_NEW(&experiment->arena, Figure, MOST_UNKNOWNS + 1);
    for (int i = 0; i < unknowns->count; i++) {
        const char *name = experiment->schema.parameters[unknowns->ids[i]].name;
        add_line_figure(experiment, name, name);
    }
}

void show_stresses(Figure *figure) {
    figure->x = "z";
    figure->y = "normal_stress";
    figure->second_y = "shear_stress";
}

static void add_pressure_figure(Experiment *experiment) {
    if (!schema_recording(&experiment->schema, RECORD_PRESSURE) ||
        experiment_is_sampled(experiment))
        return;
    Figure figure = begin_figure(experiment, "pressure", "pressure");
    show_stresses(&figure);
    figure.color = show_axis(experiment, MOST_CURVES, &figure);
    figure.panel = show_axis(experiment, MOST_PANELS, &figure);
    figure.repeats = experiment_repeats(experiment);
    figure.at.held &= ~figure.repeats;
    experiment->figures[experiment->figure_count++] = figure;
}

static void add_figures_of_main_results(Experiment *experiment) {
    const char *result = grains_main_result(experiment);
    const Schema *schema = &experiment->schema;
    int position = result ? schema_result(schema, result) : -1;
    Dimension dimension = position < 0 ? TIME : schema->results.items[position].dimension;
    const char *name = dimension == ANGLE       ? "angle"
                       : dimension == MASS_FLOW ? "rate"
                       : dimension == TIME      ? "time"
                                                : "friction";
    add_line_figure(experiment, result ? name : "distance", result ? result : "stop_distance");
    if (!result)
        add_line_figure(experiment, "deceleration", "deceleration");
}

void add_default_figures(Experiment *experiment) {
    enum { MOST_OTHERS = 5 }; /* of the main results and the recordings */
    if (experiment->solve.unknowns.count > 0) {
        add_figures_of_unknowns(experiment);
        add_pressure_figure(experiment);
        return;
    }
    const Schema *schema = &experiment->schema;
    experiment->figures =
        ARENA_NEW(&experiment->arena, Figure, (size_t)experiment->outcome_count + MOST_OTHERS);
    for (int i = 0; i < experiment->outcome_count; i++)
        add_line_figure(experiment, experiment->outcomes[i].name, experiment->outcomes[i].name);
    if (experiment->outcome_count == 0)
        add_figures_of_main_results(experiment);
    if (schema_recording(schema, RECORD_GRAINS) && !experiment_is_sampled(experiment)) {
        Figure figure = begin_figure(experiment, "grains", "grains");
        figure.panel = show_axis(experiment, MOST_PANELS, &figure);
        experiment->figures[experiment->figure_count++] = figure;
    }
    if (schema_recording(schema, RECORD_LAYERS) && !experiment_is_sampled(experiment)) {
        Figure figure = begin_figure(experiment, "layers", "layers");
        figure.x = "depth";
        figure.y = "downhill_speed";
        figure.color = show_axis(experiment, MOST_CURVES, &figure);
        experiment->figures[experiment->figure_count++] = figure;
    }
    add_pressure_figure(experiment);
}
