#include "experiment/read/figures.h"

#include "experiment/read/default_figures.h"
#include "experiment/read/figure_data.h"
#include "experiment/read/figure_formula.h"
#include "experiment/read/selection.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static DEFINE_NAMES(figure_key, "name", "kind", "title", "x", "y", "color", "panel", "at", "xscale",
                    "yscale", "colorscale", "bodies", "contour", "data", "size", "xlabel", "ylabel",
                    "xlim", "ylim", "xunit", "yunit", "colorunit", "within", "exponents", "theory",
                    "bins")
static DEFINE_NAMES(theory_key, "formula", "label")
static DEFINE_NAMES(part_key, "x", "y", "color")
static DEFINE_NAMES(scale_name, "linear", "log")
static DEFINE_NAMES(variable_key, "x", "y")
static DEFINE_NAMES(histogram_lacks, "y", "yunit", "colorscale")
static DEFINE_NAMES(grid_key, "at", "panel")
static DEFINE_NAMES(selection_key, "x", "y", "color", "at", "panel")
static DEFINE_NAMES(plot_key, "x", "y", "color", "xscale", "yscale", "colorscale")

typedef struct {
    const Node *node;
    Experiment *experiment;
    Figure *figure;
    AxisSet shown;
    Shown parts[DATA_SHOWN];
    ResultColumns named_in_theory; /* none, if it takes no theory */
    AxisSet pooled;                /* the axes that it can average over, or show together */
    bool takes_data;
    Error *error;
} Reader;

/* Leaves `name` alone if the key is absent. */
static bool read_name(const Reader *reader, const char *key, const char *what, Names names,
                      const char **name) {
    int index = -1;
    if (!read_choice(map_get(reader->node, key), what, names, &index, reader->error))
        return false;
    if (index >= 0)
        *name = names_at(names, index);
    return true;
}

static bool read_axis_name(Reader *reader, const char *key, int64_t most, const char **name) {
    const Node *node = map_get(reader->node, key);
    const Schema *schema = &reader->experiment->schema;
    if (!node)
        return true;
    if (!read_name(reader, key, "parameter", schema_parameter_names(schema), name))
        return false;
    const Axis *axis = experiment_axis(reader->experiment, schema_parameter(schema, *name));
    if (!axis && experiment_axes_of(reader->experiment, schema_parameter(schema, *name)) &
                     axis_bit(reader->experiment->draws))
        return refuse(
            reader->error, node->place,
            "%s: %s differs from draw to draw, so it is no axis; 'kind: scatter' shows it", key,
            *name);
    if (!axis)
        return refuse(reader->error, node->place, "%s: %s is not an axis of this sweep", key,
                      *name);
    if (reader->shown & axis_bit(axis))
        return refuse(reader->error, node->place, "%s: the figure already shows %s", key, *name);
    if (axis->count > most && !experiment_is_sampled(reader->experiment))
        return refuse(reader->error, node->place, "%s: %s has too many values; the limit is %d",
                      key, *name, (int)most);
    reader->shown |= axis_bit(axis);
    return true;
}

static Shown shown_column(const ResultColumn *column) {
    return (Shown){column->name, column->long_name, column->dimension, column->flags, NULL};
}

/* Nothing if `name` is NULL. */
static Shown shown_parameter(const Reader *reader, const char *name) {
    const Experiment *experiment = reader->experiment;
    return name ? shown_axis(
                      experiment_axis(experiment, schema_parameter(&experiment->schema, name)))
                : (Shown){0};
}

static const char **name_of_part(Figure *figure, int part) {
    return part == DATA_X ? &figure->x : part == DATA_Y ? &figure->y : &figure->color;
}

/* NULL on a failure. */
static FigureFormula *show_formula(Reader *reader, int part, ResultColumns columns) {
    FigureFormula *formula =
        read_figure_formula(map_get(reader->node, part_key(part)), part_key(part),
                            reader->experiment, columns, reader->error);
    if (formula) {
        reader->figure->formulas[part] = formula;
        reader->parts[part] = shown_formula(formula);
        *name_of_part(reader->figure, part) = reader->parts[part].name;
    }
    return formula;
}

static ResultColumns with_results(const Reader *reader, ResultColumns offered) {
    const ResultColumns *results = &reader->experiment->schema.results;
    ResultColumns all = {0};
    columns_add(&reader->experiment->arena, &all, offered.items, offered.count, NULL);
    if (offered.items != results->items)
        columns_add(&reader->experiment->arena, &all, results->items, results->count, NULL);
    return all;
}

/* One of `offered`, or arithmetic, which may name the results too. The figure has the default. */
static bool show_column(Reader *reader, int part, const char *what, ResultColumns offered) {
    const char **name = name_of_part(reader->figure, part);
    if (is_arithmetic(map_get(reader->node, part_key(part))))
        return show_formula(reader, part, with_results(reader, offered));
    if (!read_name(reader, part_key(part), what, column_names(&offered), name))
        return false;
    reader->parts[part] = shown_column(&offered.items[names_find(column_names(&offered), *name)]);
    return true;
}

static bool show_result(Reader *reader, int part) {
    return show_column(reader, part, "result", reader->experiment->schema.results);
}

/* Whatever each world has one value of. */
static bool show_result_or_input(Reader *reader, int part) {
    ResultColumns results = reader->experiment->schema.results;
    const Node *node = map_get(reader->node, part_key(part));
    return !node ||
           show_column(reader, part, "result or parameter",
                       is_arithmetic(node) ? results
                                           : with_parameters(reader->experiment, results, true));
}

/* A flag has no mean. */
static bool show_mean(Reader *reader, int part) {
    if (!show_result(reader, part))
        return false;
    reader->pooled = reader->parts[part].choices ? 0 : experiment_repeats(reader->experiment);
    return true;
}

/* Whether the figure holds the axis at one value, or has a curve or a panel for each. */
static bool is_placed_elsewhere(const Reader *reader, const Axis *axis, bool has_curves) {
    const Node *splits[] = {map_get(reader->node, "color"), map_get(reader->node, "panel")};
    for (int i = 0; i < COUNT_OF(splits) && has_curves; i++)
        if (splits[i] && splits[i]->kind == NODE_SCALAR &&
            strcasecmp(splits[i]->text, axis->parameter->name) == 0)
            return true;
    return map_get(map_get(reader->node, "at"), axis->parameter->name);
}

/* An axis, or arithmetic that runs along one. */
static bool show_side(Reader *reader, int part, bool has_curves) {
    const Experiment *experiment = reader->experiment;
    const Node *node = map_get(reader->node, part_key(part));
    if (!is_arithmetic(node)) {
        const char **name = name_of_part(reader->figure, part);
        if (!read_axis_name(reader, part_key(part), MOST_WORLDS, name))
            return false;
        reader->parts[part] = shown_parameter(reader, *name);
        return true;
    }
    FigureFormula *formula = show_formula(reader, part, (ResultColumns){0});
    if (!formula || experiment_is_sampled(experiment))
        return formula;
    AxisSet axes = figure_formula_axes(experiment, formula);
    int count = 0;
    FOR_EACH_AXIS(axis, experiment) {
        if (axes & axis_bit(axis) && axis->count > 1 &&
            !is_placed_elsewhere(reader, axis, has_curves)) {
            formula->axis = axis;
            count++;
        }
    }
    if (count != 1 || reader->shown & axis_bit(formula->axis))
        return refuse(reader->error, node->place,
                      "%s: '%.80s' must change along one axis of its own, but %s", part_key(part),
                      node->text,
                      count > 1 ? "has several; hold the others with 'at'" : "has none");
    reader->shown |= axis_bit(formula->axis);
    return true;
}

/* The colours of a sample are a scale, and no curves that data could be shared among. */
static bool show_curves(Reader *reader) {
    if (!read_axis_name(reader, "color", MOST_CURVES, &reader->figure->color))
        return false;
    reader->takes_data = true;
    if (!experiment_is_sampled(reader->experiment))
        reader->parts[DATA_COLOR] = shown_parameter(reader, reader->figure->color);
    return true;
}

static bool require(const Reader *reader, const char *key) {
    return expect_key(reader->node, "this kind of figure", key, reader->error);
}

static bool need(const Reader *reader, bool has_it, const char *what) {
    return has_it || refuse(reader->error, reader->node->place, "a %s figure needs %s",
                            reader->figure->kind, what);
}

static bool forbid(const Reader *reader, NameAt *keys, const char *where) {
    for (int i = 0; keys(i); i++)
        if (map_get(reader->node, keys(i)))
            return refuse(reader->error, reader->node->place, "'%s' has no meaning %s", keys(i),
                          where);
    return true;
}

static bool read_line(Reader *reader) {
    if (!experiment_is_sampled(reader->experiment))
        reader->named_in_theory = reader->experiment->schema.results;
    return require(reader, "x") && require(reader, "y") && show_side(reader, DATA_X, true) &&
           show_mean(reader, DATA_Y) && show_curves(reader);
}

static bool read_contours(Reader *reader) {
    const Node *node = map_get(reader->node, "contour");
    Figure *figure = reader->figure;
    if (!node)
        return true;
    const Shown *column = &reader->parts[DATA_COLOR];
    if (column->choices)
        return refuse(reader->error, node->place, "contour: %s is a flag, and has no levels",
                      column->name);
    for (const Shown *side = reader->parts; side <= reader->parts + DATA_Y; side++)
        if (experiment_is_sampled(reader->experiment) || side->choices ||
            (side->axis && side->axis->count < 2))
            return refuse(reader->error, node->place,
                          "contour: %s must be a grid's axis of two or more numbers", side->name);
    bool is_list = node->kind == NODE_LIST;
    figure->contour_count = is_list ? node->count : 1;
    if (figure->contour_count > MOST_CONTOURS)
        return refuse(reader->error, node->place, "too many contours: the limit is %d",
                      MOST_CONTOURS);
    figure->contours = ARENA_NEW(&reader->experiment->arena, double, MOST_CONTOURS);
    for (int i = 0; i < figure->contour_count; i++)
        if (!read_quantity(is_list ? node->items[i] : node, "contour", column->dimension,
                           &figure->contours[i], reader->error))
            return false;
    return true;
}

static bool read_heatmap(Reader *reader) {
    Figure *figure = reader->figure;
    const char *usual = grains_main_result(reader->experiment);
    figure->color = usual ? usual : experiment_result_name(reader->experiment, 0);
    reader->takes_data = true;
    return require(reader, "x") && require(reader, "y") && show_side(reader, DATA_X, false) &&
           show_side(reader, DATA_Y, false) && show_mean(reader, DATA_COLOR) &&
           read_contours(reader);
}

/* A histogram has one colour for each value of a short axis, a flag or a condition. */
static bool show_groups(Reader *reader) {
    const Experiment *experiment = reader->experiment;
    const Schema *schema = &experiment->schema;
    const Node *node = map_get(reader->node, "color");
    Figure *figure = reader->figure;
    if (!node || !show_result_or_input(reader, DATA_COLOR))
        return !node;
    const FigureFormula *formula = figure->formulas[DATA_COLOR];
    ParameterId id = schema_parameter(schema, figure->color);
    int result = schema_result(schema, figure->color);
    const Axis *varied = experiment_varied(experiment, id);
    reader->shown |= axis_bit(experiment_axis(experiment, id));
    return reader->parts[DATA_COLOR].choices || (formula && formula->is_truth) ||
           (result >= 0 && schema->results.items[result].is_truth) ||
           (varied && varied->count > 0 && varied->count <= MOST_CURVES) ||
           refuse(
               reader->error, node->place,
               "color: a histogram takes an axis of up to %d values, a flag or a condition, such "
               "as 'speed > 2 m/s'",
               MOST_CURVES);
}

static bool read_histogram(Reader *reader) {
    const Node *bins = map_get(reader->node, "bins");
    reader->pooled = experiment_repeats(reader->experiment);
    reader->parts[DATA_Y] = (Shown){.name = "worlds"};
    return need(reader, reader->pooled || experiment_is_sampled(reader->experiment),
                "a sample, or several seeds") &&
           require(reader, "x") && forbid(reader, histogram_lacks, "in a histogram") &&
           show_result_or_input(reader, DATA_X) && show_groups(reader) &&
           read_whole(bins, "bins", 1, MOST_BINS, &reader->figure->bins, reader->error) &&
           (!bins || !reader->parts[DATA_X].choices ||
            refuse(reader->error, bins->place, "bins: %s has a bar for each of its names",
                   reader->figure->x));
}

/* Each world is a point, so no axis is hidden. */
static bool read_scatter(Reader *reader) {
    reader->pooled = ALL_AXES;
    return require(reader, "x") && require(reader, "y") && show_result_or_input(reader, DATA_X) &&
           show_result_or_input(reader, DATA_Y) && show_result_or_input(reader, DATA_COLOR);
}

static bool read_bodies(Reader *reader) {
    const Node *list = map_get(reader->node, "bodies");
    Figure *figure = reader->figure;
    Arena *arena = &reader->experiment->arena;
    const Layout *layout = &reader->experiment->layout;
    const char **names = NULL;
    int count = 0;
    for (int i = 0; list && i < layout->body_count; i++)
        if (layout->bodies[i].name)
            (void)ARENA_PUSH(arena, names, count, layout->bodies[i].name);
    if (list && (list->kind != NODE_LIST || count == 0))
        return refuse(reader->error, list->place, "bodies must be a list of the names of bodies");
    for (int i = 0; list && i < list->count; i++) {
        int index = 0;
        if (!read_choice(list->items[i], "body", NAMES_OF(names, count), &index, reader->error))
            return false;
        (void)ARENA_PUSH(arena, figure->bodies, figure->body_count, names[index]);
    }
    return true;
}

static bool read_trajectory(Reader *reader) {
    Figure *figure = reader->figure;
    Arena *arena = &reader->experiment->arena;
    const Recording *recording = schema_recording(&reader->experiment->schema, RECORD_TRAJECTORY);
    if (!need(reader, recording, "a sweep with 'record: {every: 0.05 s}'") || !read_bodies(reader))
        return false;
    /* With `bodies`, x and y are those of each in turn, so only the plain fields are offered. */
    ResultColumns fields =
        figure->body_count ? recording_fields(RECORD_TRAJECTORY, NULL, arena) : recording->fields;
    ResultColumns offered = {0};
    columns_add(arena, &offered, &(ResultColumn){.name = "time", TIME}, 1, NULL);
    columns_add(arena, &offered, fields.items, fields.count, NULL);
    figure->x = "time";
    figure->y = "linear_speed";
    return show_column(reader, DATA_X, "trajectory variable", offered) &&
           show_column(reader, DATA_Y, "trajectory variable", offered) && show_curves(reader);
}

static bool read_layers(Reader *reader) {
    const Recording *recording = schema_recording(&reader->experiment->schema, RECORD_LAYERS);
    reader->figure->x = "depth";
    reader->figure->y = "downhill_speed";
    return need(reader, recording, "a drum with 'record: {layers: true}'") &&
           show_column(reader, DATA_X, "field of the layers", recording->fields) &&
           show_column(reader, DATA_Y, "field of the layers", recording->fields) &&
           show_curves(reader);
}

static bool read_pressure(Reader *reader) {
    const Recording *recording = schema_recording(&reader->experiment->schema, RECORD_PRESSURE);
    if (!need(reader, recording, "a sweep with 'record: {pressure: NAME}'") ||
        !need(reader, !experiment_is_sampled(reader->experiment), "a grid, and not a sample"))
        return false;
    show_stresses(reader->figure);
    if (map_get(reader->node, "y"))
        reader->figure->second_y = NULL;
    reader->named_in_theory = with_results(reader, recording->fields);
    reader->pooled = experiment_repeats(reader->experiment);
    return show_column(reader, DATA_X, "field of the patches", recording->fields) &&
           show_column(reader, DATA_Y, "field of the patches", recording->fields) &&
           show_curves(reader);
}

static bool read_grains(Reader *reader) {
    return need(reader, schema_recording(&reader->experiment->schema, RECORD_GRAINS),
                "a scene of grains with 'record: {grains: true}'") &&
           need(reader, !experiment_is_sampled(reader->experiment), "a grid, and not a sample") &&
           forbid(reader, plot_key, "in this kind of figure");
}

static bool read_exponents(Reader *reader) {
    const Node *map = map_get(reader->node, "exponents");
    Experiment *experiment = reader->experiment;
    Figure *figure = reader->figure;
    const char *factors[MOST_AXES];
    for (int i = 0; i < experiment->statistics.power_law.factor_count; i++)
        factors[i] = experiment->statistics.power_law.factors[i]->parameter->name;
    Names names = NAMES_OF(factors, experiment->statistics.power_law.factor_count);
    if (map && !expect_map(map, "exponents", names, reader->error))
        return false;
    for (int i = 0; map && i < map->count; i += 2) {
        const Node *range = map->items[i + 1];
        ExpectedExponent each = {factors[names_find(names, map->items[i]->text)], NAN, NAN};
        if (range->kind == NODE_LIST && range->count == 2 &&
            (!read_quantity(range->items[0], each.factor, DIMENSIONLESS, &each.least,
                            reader->error) ||
             !read_quantity(range->items[1], each.factor, DIMENSIONLESS, &each.most,
                            reader->error)))
            return false;
        if (!(each.least <= each.most))
            return refuse(reader->error, range->place, "the exponent of %s must be [least, most]",
                          each.factor);
        (void)ARENA_PUSH(&experiment->arena, figure->exponents, figure->exponent_count, each);
    }
    return true;
}

static bool read_power_law(Reader *reader) {
    reader->shown = ALL_AXES;
    return need(reader, reader->experiment->statistics.power_law.factor_count > 0,
                "an axis of positive numbers") &&
           forbid(reader, selection_key, "in this kind of figure") && read_exponents(reader);
}

static bool read_sobol(Reader *reader) {
    reader->parts[DATA_X] = (Shown){.name = "share"};
    reader->parts[DATA_Y] = (Shown){.name = "input", .choices = parameter_name};
    return need(reader, reader->experiment->statistics.sobol.is_wanted,
                "'statistics: {sobol: {}}'") &&
           forbid(reader, selection_key, "in this kind of figure");
}

static bool read_convergence(Reader *reader) {
    const Axis *timesteps = reader->experiment->statistics.convergence.timesteps;
    reader->shown = axis_bit(timesteps);
    reader->pooled = axis_bit(reader->experiment->statistics.convergence.seeds);
    reader->parts[DATA_X] = (Shown){.name = "timestep", .dimension = TIME};
    const Experiment *experiment = reader->experiment;
    const ResultColumn *result =
        &experiment->schema.results.items[experiment->statistics.convergence.result];
    bool is_absolute = experiment->statistics.convergence.absolute_tolerance > 0;
    reader->parts[DATA_Y] =
        (Shown){.name = "error", .dimension = is_absolute ? result->dimension : DIMENSIONLESS};
    return need(reader, timesteps, "a grid with three or more timesteps") &&
           forbid(reader, variable_key, "in this kind of figure") &&
           read_axis_name(reader, "color", MOST_CURVES, &reader->figure->color);
}

static const struct {
    const char *name;
    bool (*read)(Reader *reader);
    const char *own_key; /* that no other kind takes */
} KINDS[] = {
    {"line", read_line, NULL},
    {"heatmap", read_heatmap, "contour"},
    {"histogram", read_histogram, "bins"},
    {"scatter", read_scatter, NULL},
    {"trajectory", read_trajectory, "bodies"},
    {"power_law", read_power_law, "exponents"},
    {"sobol", read_sobol, NULL},
    {"convergence", read_convergence, NULL},
    {"grains", read_grains, NULL},
    {"layers", read_layers, NULL},
    {"pressure", read_pressure, NULL},
};

/* Averaging over an axis, or taking its first value, would hide a choice from the reader. Seeds
 * and draws are no choice: one is as good as another, and their mean is better. */
static bool check_every_axis_is_placed(const Reader *reader, int kind) {
    AxisSet repeats = experiment_repeats(reader->experiment);
    FOR_EACH_AXIS(axis, reader->experiment) {
        if ((reader->shown | reader->figure->at.held) & axis_bit(axis))
            continue;
        if (reader->pooled & axis_bit(axis)) {
            reader->figure->repeats |= axis_bit(axis);
            continue;
        }
        if (axis->count > 1 && !(repeats & axis_bit(axis) && KINDS[kind].read == read_grains))
            return refuse(reader->error, reader->node->place,
                          "figure '%s' needs one value of %s in 'at'; it is %s",
                          reader->figure->name, axis->parameter->name, axis_text(axis, 8).text);
        reader->figure->at.held |= axis_bit(axis);
    }
    return true;
}

static bool is_file_name(const char *name) {
    for (const char *letter = name; *letter; letter++)
        if (iscntrl((unsigned char)*letter) || *letter == '/' || *letter == '\\')
            return false;
    return name[0] != '.' && strlen(name) <= 100;
}

static bool read_within(Reader *reader) {
    const Node *node = map_get(reader->node, "within");
    Figure *figure = reader->figure;
    if (!node)
        return true;
    if (!map_get(reader->node, "data") || strcmp(figure->kind, "heatmap") == 0)
        return refuse(reader->error, node->place, "'within' is for curves that have 'data'");
    figure->is_within_share = node->kind == NODE_SCALAR && strchr(node->text, '%');
    return read_positive(node, "within",
                         figure->is_within_share ? DIMENSIONLESS : reader->parts[DATA_Y].dimension,
                         &figure->within, reader->error);
}

static bool read_theory(Reader *reader) {
    const Node *node = map_get(reader->node, "theory");
    const Node *map = node && node->kind == NODE_MAP ? node : NULL;
    Figure *figure = reader->figure;
    const char *text = NULL;
    if (!node)
        return true;
    if (reader->named_in_theory.count == 0 || reader->parts[DATA_Y].choices)
        return refuse(reader->error, node->place,
                      "'theory' is for a grid's line or pressure figure, of numbers");
    figure->theory_label = "theory";
    node = map ? map_get(map, "formula") : node;
    if ((map && (!expect_map(map, "theory", NAMES(theory_key), reader->error) ||
                 !expect_key(map, "theory", "formula", reader->error))) ||
        !read_text(map_get(map, "label"), "label", &figure->theory_label, reader->error) ||
        !read_text(node, "theory", &text, reader->error))
        return false;
    figure->theory = read_figure_formula(node, "theory", reader->experiment,
                                         reader->named_in_theory, reader->error);
    if (!figure->theory)
        return false;
    const FigureFormula *y = figure->formulas[DATA_Y];
    Powers wanted = y ? y->powers : dimension_powers(reader->parts[DATA_Y].dimension);
    return powers_dimension(powers_product(figure->theory->powers, wanted, -1)) == DIMENSIONLESS ||
           refuse(reader->error, node->place, "theory is in %s, but %.80s is in %s",
                  powers_unit(figure->theory->powers).text, figure->y, powers_unit(wanted).text);
}

/* Last, so that a figure that does not fit its sweep attaches no file. */
static bool read_data(Reader *reader) {
    Node *node = map_get(reader->node, "data");
    if (node && !reader->takes_data)
        return refuse(reader->error, node->place, "'data' has no meaning in this kind of figure");
    reader->parts[DATA_PANEL] = shown_parameter(reader, reader->figure->panel);
    return read_figure_data(node, reader->parts, reader->experiment, reader->figure, reader->error);
}

static bool read_figure(const Node *node, Experiment *experiment, Figure *figure, Error *error) {
    *figure = (Figure){.name = ""};
    Reader reader = {.node = node, .experiment = experiment, .figure = figure, .error = error};
    int kind = 0;
    if (!expect_map(node, "a figure", NAMES(figure_key), error) ||
        !expect_key(node, "a figure", "name", error) ||
        !read_text(map_get(node, "name"), "name", &figure->name, error) ||
        !read_text(map_get(node, "title"), "title", &figure->title, error) ||
        !read_choice(map_get(node, "kind"), "figure kind", NAMES_OF(KINDS, COUNT_OF(KINDS)), &kind,
                     error))
        return false;
    if (!is_file_name(figure->name))
        return refuse(
            error, node->place,
            "a figure's name is a file name: up to 100 letters, no slash, no leading dot");
    figure->kind = KINDS[kind].name;
    for (int i = 0; i < COUNT_OF(KINDS); i++)
        if (i != kind && KINDS[i].own_key && map_get(node, KINDS[i].own_key))
            return refuse(error, node->place, "'%s' has no meaning in this kind of figure",
                          KINDS[i].own_key);
    bool is_sampled = experiment_is_sampled(experiment);
    return (!is_sampled || forbid(&reader, grid_key, "in a sampled sweep")) &&
           KINDS[kind].read(&reader) &&
           read_axis_name(&reader, "panel", MOST_PANELS, &figure->panel) &&
           read_name(&reader, "xscale", "scale", NAMES(scale_name), &figure->x_scale) &&
           read_name(&reader, "yscale", "scale", NAMES(scale_name), &figure->y_scale) &&
           read_name(&reader, "colorscale", "scale", NAMES(scale_name), &figure->color_scale) &&
           selection_read(map_get(node, "at"), experiment, reader.shown, &figure->at, error) &&
           (is_sampled || check_every_axis_is_placed(&reader, kind)) &&
           read_figure_frame(node, reader.parts, figure, error) && read_within(&reader) &&
           read_theory(&reader) && read_data(&reader);
}

bool read_figures(Experiment *experiment, Node *list, bool may_drop, Error *error) {
    experiment->figure_count = 0;
    if (node_is_blank(list)) {
        add_default_figures(experiment);
        return true;
    }
    if (list->kind != NODE_LIST)
        return refuse(error, list->place, "figures must be a list, each entry starting with '- '");
    if (list->count > MOST_FIGURES)
        return refuse(error, list->place, "too many figures: the limit is %d", MOST_FIGURES);
    experiment->figures = ARENA_NEW(&experiment->arena, Figure, (size_t)list->count);
    while (experiment->figure_count < list->count) {
        const Node *node = list->items[experiment->figure_count];
        Figure *figure = &experiment->figures[experiment->figure_count];
        if (read_figure(node, experiment, figure, error)) {
            if (names_find(NAMES_OF(experiment->figures, experiment->figure_count), figure->name) >=
                0)
                return refuse(error, node->place, "repeated figure name '%s'", figure->name);
            experiment->figure_count++;
        } else if (may_drop) {
            error_append(error, " (after --set, so this figure is left out)");
            experiment_add_note(experiment, arena_format(&experiment->arena, "%s", error->message));
            node_remove(list, experiment->figure_count, 1);
        } else {
            return false;
        }
    }
    return true;
}
