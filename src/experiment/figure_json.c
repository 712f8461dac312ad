#include "experiment/figure_json.h"

#include "experiment/ground_samples.h"
#include "experiment/repeats.h"
#include "experiment/resolved_values.h"
#include "stats/student.h"

#include <string.h>

json_t *axis_names_json(const Experiment *experiment, AxisSet axes) {
    json_t *names = json_array();
    FOR_EACH_AXIS(axis, experiment)
        if (axes & axis_bit(axis))
            json_array_append_new(names, json_string(axis->parameter->name));
    return names;
}

static json_t *with_frame(json_t *json, const Figure *figure) {
    static const char *const LABELS[] = {"xlabel", "ylabel"}, *const LIMITS[] = {"xlim", "ylim"};
    for (int i = 0; i < 2; i++) {
        if (figure->labels[i])
            json_object_set_new(json, LABELS[i], json_string(figure->labels[i]));
        if (figure->has_limits[i])
            json_object_set_new(json, LIMITS[i],
                                json_pack("[o,o]", json_number(figure->limits[i][0]),
                                          json_number(figure->limits[i][1])));
    }
    if (figure->size[0] > 0)
        json_object_set_new(
            json, "size",
            json_pack("[f,o]", figure->size[0],
                      figure->size[1] > 0 ? json_real(figure->size[1]) : json_null()));
    json_t *files = figure->data_count ? json_array() : NULL;
    for (int i = 0; i < figure->data_count; i++)
        json_array_append_new(files, json_pack("{s:s, s:s}", "file", figure->data[i].file.name,
                                               "label", figure->data[i].label));
    if (files)
        json_object_set_new(json, "data", files);
    return json;
}

static json_t *figure_json(const Experiment *experiment, const Figure *figure) {
    json_t *bodies = figure->body_count ? json_array() : NULL;
    for (int i = 0; i < figure->body_count; i++)
        json_array_append_new(bodies, json_string(figure->bodies[i]));
    json_t *contours = figure->contour_count ? json_array() : NULL;
    for (int i = 0; i < figure->contour_count; i++)
        json_array_append_new(contours, json_real(figure->contours[i]));
    return json_pack(
        "{s:s, s:s, s:s*, s:s*, s:s*, s:s*, s:s*, s:s*, s:s*, s:s*, s:o, s:o*, s:o*, s:o*, s:s*, "
        "s:o*}",
        "name", figure->name, "kind", figure->kind, "title", figure->title, "x", figure->x, "y",
        figure->y, "color", figure->color, "panel", figure->panel, "xscale", figure->x_scale,
        "yscale", figure->y_scale, "colorscale", figure->color_scale, "at",
        resolved_selection(experiment, &figure->at), "bodies", bodies, "contour", contours,
        "repeats", figure->repeats ? axis_names_json(experiment, figure->repeats) : NULL,
        "second_y", figure->second_y, "bins", figure->bins ? json_integer(figure->bins) : NULL);
}

json_t *figures_as_stored(const Experiment *experiment) {
    json_t *figures = json_array();
    for (int i = 0; i < experiment->figure_count; i++)
        json_array_append_new(figures, with_frame(figure_json(experiment, &experiment->figures[i]),
                                                  &experiment->figures[i]));
    return figures;
}

/* Whether a figure's x is a place, such as x, final_y or ball_x. */
static bool is_over_ground(const Figure *figure) {
    const char *x = figure->x ? figure->x : "", *last = strrchr(x, '_');
    last = last ? last + 1 : x;
    return strcmp(last, "x") == 0 || strcmp(last, "y") == 0;
}

static json_t *points_json(const FigureData *data) {
    static const char *const PARTS[DATA_PARTS] = {"x", "y", "color", "panel", "x_error", "y_error"};
    json_t *points = json_object();
    for (int part = 0; part < DATA_PARTS; part++) {
        if (!data->columns[part])
            continue;
        json_t *column = json_array();
        for (int row = 0; row < data->count; row++) {
            double value = data->columns[part][row];
            json_array_append_new(column, data->choices[part] && !isnan(value)
                                              ? json_string(data->choices[part]((int)value))
                                              : json_number(value));
        }
        json_object_set_new(points, PARTS[part], column);
    }
    return json_pack("{s:o}", "points", points);
}

/* Where to find it, what to take of it, and whom to blame if that fails. */
static json_t *other_results_json(const FigureData *data) {
    json_t *at = json_object();
    for (int i = 0; i < data->at_count; i++)
        json_object_set_new(at, data->at[i].parameter->name,
                            resolved_value(data->at[i].parameter, data->at[i].value));
    const Attachment *file = &data->file;
    const char *source = json_can_hold(data->place.source) ? data->place.source : "figures";
    return json_pack("{s:o, s:o, s:s, s:o*}", "at", at, "place",
                     data->place.line ? json_sprintf("%s:%d", source, data->place.line)
                                      : json_string(source),
                     "path", json_can_hold(file->path) ? file->path : file->name, "attachment",
                     file->stored_number ? json_integer(file->stored_number - 1) : NULL);
}

static void set_unit(json_t *units, const char *name, ShownUnit unit) {
    if (unit.symbol)
        json_object_set_new(units, name,
                            json_pack("{s:s, s:f, s:b}", "symbol", unit.symbol, "size", unit.size,
                                      "is_slope", unit.is_slope));
}

static ShownUnit typed_unit(const Experiment *experiment, const char *name, Dimension dimension) {
    for (int i = 0; i < experiment->outcome_count; i++) {
        const Outcome *outcome = &experiment->outcomes[i];
        if (strcmp(outcome->name, name) == 0 && powers_dimension(outcome->powers) == dimension)
            return outcome->unit;
    }
    return experiment_typed_unit(experiment, name, dimension);
}

/* Arithmetic takes the unit of the first name in it that has its dimension. A plain number
 * does not, since a ratio has nothing to do with a share that was typed in per cent. */
static ShownUnit unit_of_formula(const Experiment *experiment, const FigureFormula *formula) {
    Dimension dimension = powers_dimension(formula->powers);
    ShownUnit unit = {0};
    for (int i = 0; i < formula->name_count && !unit.symbol && dimension != DIMENSIONLESS; i++)
        unit = typed_unit(experiment, formula->names[i], dimension);
    return unit.is_slope ? (ShownUnit){0} : unit;
}

static const char *name_of_part(const Figure *figure, int part) {
    return part == DATA_X ? figure->x : part == DATA_Y ? figure->y : figure->color;
}

static bool is_truth(const Experiment *experiment, const Figure *figure, int part) {
    const char *name = name_of_part(figure, part);
    if (figure->formulas[part])
        return figure->formulas[part]->is_truth;
    int result = name ? schema_result(&experiment->schema, name) : -1;
    return result >= 0 && experiment->schema.results.items[result].is_truth;
}

/* Elsewhere, each world is shown as true or as false. */
static bool is_probability(const Experiment *experiment, const Figure *figure, int part) {
    return is_truth(experiment, figure, part) && !experiment_is_sampled(experiment) &&
           (strcmp(figure->kind, "line") == 0 ||
            (strcmp(figure->kind, "heatmap") == 0 && figure->repeats)) &&
           !(figure->formulas[part] && figure->formulas[part]->axis);
}

static json_t *truths_json(const Experiment *experiment, const Figure *figure) {
    json_t *names = json_array();
    for (int part = DATA_X; part <= DATA_COLOR; part++)
        if (is_truth(experiment, figure, part))
            json_array_append_new(names, json_string(name_of_part(figure, part)));
    return names;
}

/* The bands of a figure of the pressure are made as it is drawn, so it gets Student's factor. */
static json_t *band_reach_json(const Experiment *experiment, const Figure *figure) {
    Repeats repeats = repeats_over(experiment, figure->repeats);
    return json_pack(
        "{s:s, s:o}", "axis", repeats.across->parameter->name, "reach",
        json_number(repeats.group_count > 1 ? student_reach(repeats.group_count) : NAN));
}

static json_t *units_json(const Experiment *experiment, const Figure *figure) {
    json_t *units = json_object();
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        const Parameter *each = &experiment->schema.parameters[id];
        set_unit(units, each->name, experiment_typed_unit(experiment, each->name, each->dimension));
    }
    for (int i = 0; i < experiment->outcome_count; i++)
        set_unit(units, experiment->outcomes[i].name, experiment->outcomes[i].unit);
    bool is_convergence = strcmp(figure->kind, "convergence") == 0;
    const char *names[] = {is_convergence ? "timestep" : figure->x,
                           is_convergence ? "error" : figure->y, figure->color};
    for (int i = 0; i < COUNT_OF(names); i++) {
        if (figure->formulas[i])
            set_unit(units, names[i], unit_of_formula(experiment, figure->formulas[i]));
        if (is_probability(experiment, figure, i))
            set_unit(units, names[i], shown_unit("%", DIMENSIONLESS));
        if (names[i])
            set_unit(units, names[i], figure->units[i]);
    }
    return units;
}

/* A number, a name, or a list of an operation and its operands. */
static json_t *term_json(const Term *term, const char *const *names) {
    if (term->operation == OP_NUMBER)
        return json_number(term->number);
    if (term->operation == OP_NAME)
        return json_string(names[term->name]);
    json_t *list = json_pack("[s]", operation_name(term->operation));
    for (int i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        json_array_append_new(list, term_json(term->operands[i], names));
    return list;
}

static json_t *formulas_json(const Figure *figure) {
    json_t *formulas = json_object();
    for (int i = 0; i < COUNT_OF(figure->formulas); i++) {
        const FigureFormula *each = figure->formulas[i];
        if (!each)
            continue;
        Dimension dimension = powers_dimension(each->powers);
        json_object_set_new(formulas, amount_formula(each->amount)->text,
                            json_pack("{s:o, s:s, s:s?}", "tree",
                                      term_json(amount_tree(each->amount), each->names), "units",
                                      dimension < DIMENSION_COUNT ? dimension_unit(dimension)
                                                                  : powers_unit(each->powers).text,
                                      "axis", each->axis ? each->axis->parameter->name : NULL));
    }
    return formulas;
}

static json_t *theory_json(const Figure *figure) {
    const FigureFormula *theory = figure->theory;
    return json_pack("{s:o, s:s}", "tree", term_json(amount_tree(theory->amount), theory->names),
                     "label", figure->theory_label);
}

static json_t *expectations_json(const Figure *figure) {
    json_t *exponents = json_object();
    for (const ExpectedExponent *each = figure->exponents;
         each && each < figure->exponents + figure->exponent_count; each++)
        json_object_set_new(exponents, each->factor, json_pack("[f,f]", each->least, each->most));
    return json_pack("{s:o, s:o*}", "exponents", exponents, "within",
                     figure->within > 0 ? json_pack("{s:f, s:b}", "limit", figure->within,
                                                    "is_share", figure->is_within_share)
                                        : NULL);
}

json_t *figures_to_draw(const Experiment *experiment) {
    json_t *figures = figures_as_stored(experiment);
    for (int i = 0; i < experiment->figure_count; i++) {
        const Figure *figure = &experiment->figures[i];
        json_t *job = json_array_get(figures, (size_t)i);
        json_object_set_new(job, "units", units_json(experiment, figure));
        json_object_set_new(job, "formulas", formulas_json(figure));
        json_object_update_new(job, expectations_json(figure));
        if (figure->theory)
            json_object_set_new(job, "theory", theory_json(figure));
        json_t *ground = is_over_ground(figure) ? ground_samples_at(experiment, &figure->at) : NULL;
        if (ground)
            json_object_set_new(job, "ground", ground);
        json_object_set_new(job, "truths", truths_json(experiment, figure));
        if (figure->repeats && strcmp(figure->kind, "pressure") == 0)
            json_object_set_new(job, "student", band_reach_json(experiment, figure));
        json_t *files = json_object_get(job, "data");
        for (int k = 0; k < figure->data_count; k++) {
            const FigureData *data = &figure->data[k];
            json_object_update_new(json_array_get(files, (size_t)k),
                                   data->is_results ? other_results_json(data) : points_json(data));
        }
    }
    return figures;
}
