#include "fit/outcome.h"

#include "document/json.h"
#include "fit/fit.h"
#include "fit/prediction.h"
#include "fit/survey.h"

#include <string.h>

/* ---- The map of a region */

/* The region of a survey, and each measurement's band, as JSON to draw or to sample from. */

enum { POINTS = 256, LINES = 33, MOST_BANDS = 8 };

static json_t *points_json(const Fit *fit) {
    const Data *data = fit->data;
    const Basin *region = &fit->survey->region;
    json_t *json = json_object();
    for (int j = 0; j < data->unknowns.count; j++) {
        json_t *values = json_array();
        for (int i = 0; i < region->count; i += region->count / POINTS)
            json_array_append_new(
                values, json_number(unknown_at(&data->unknowns, j, region->spots[i].place[j])));
        json_object_set_new(json, data_unknown(data, j)->name, values);
    }
    return json;
}

/* Over the first two unknowns, with the others at the answer. Without a band, it is what the
 * squares of the listed bands leave of the rise of the misfit; the whole is too sharp for so coarse
 * a grid. */
static json_t *grid_json(const Fit *fit, const Band *band) {
    const Survey *survey = fit->survey;
    Spot spot = survey->region.middle;
    json_t *rows = json_array();
    for (int y = 0; y < (fit->data->unknowns.count > 1 ? LINES : 1); y++) {
        json_t *row = json_array();
        for (int x = 0; x < LINES; x++) {
            spot.place[0] = x / (LINES - 1.0);
            spot.place[1] = y / (LINES - 1.0);
            double misfit = survey_misfit(survey, spot.place) - survey->region.least;
            for (int b = 0; b < survey->band_count && b < MOST_BANDS && !band; b++)
                misfit -= pow(band_miss(&survey->bands[b], spot.place), 2);
            double value = band ? band_miss(band, spot.place) : misfit;
            json_array_append_new(row,
                                  json_number(round(100 * fmin(1e6, fmax(-1e6, value))) / 100));
        }
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *region_json(Arena *arena, const Fit *fit) {
    const Survey *survey = fit->survey;
    const Data *data = fit->data;
    json_t *bands = json_array(), *axes = json_array();
    for (int b = 0; b < survey->band_count && b < MOST_BANDS; b++)
        json_array_append_new(bands, json_pack("{s:o, s:o}", "name",
                                               json_any_string(arena, band_name(&survey->bands[b])),
                                               "misses", grid_json(fit, &survey->bands[b])));
    for (int j = 0; j < data->unknowns.count && j < 2; j++)
        json_array_append_new(
            axes, json_string(unknown_is_by_ratio(&data->unknowns, j) ? "log" : "linear"));
    return json_pack("{s:o, s:f, s:f, s:o, s:o, s:o}", "points", points_json(fit), "misfit",
                     survey->region.least, "rise", survey->rise, "scales", axes, "bands", bands,
                     "rest", grid_json(fit, NULL));
}

/* ---- The whole fit */

const char *outcome_noise(const Fit *fit, int quantity) {
    return fit->data->has_errors            ? "given"
           : fit->survey                    ? "simulated"
           : fit->is_proportional[quantity] ? "proportional"
                                            : "constant";
}

static void add_unknowns(Arena *arena, json_t *json, const Fit *fit) {
    json_t *unknowns = json_array(), *correlations = json_object();
    for (int j = 0; j < fit->data->unknowns.count; j++) {
        const Parameter *parameter = data_unknown(fit->data, j);
        const Answer *answer = &fit->answers[j];
        const char *endings[] = {"", "_low", "_high", "_stderr"};
        double values[] = {fit->solution.unknowns[j], answer->low, answer->high,
                           answer->standard_error};
        for (int i = 0; i < COUNT_OF(values); i++)
            json_object_set_new(json, arena_format(arena, "%s%s", parameter->name, endings[i]),
                                json_number(answer->is_answer || (fit->survey && (i == 1 || i == 2))
                                                ? values[i]
                                                : NAN));
        json_array_append_new(
            unknowns, json_pack("{s:s, s:s, s:f, s:[f, f], s:o}", "name", parameter->name, "unit",
                                dimension_unit(parameter->dimension), "simulated", values[0],
                                "bounds", fit->problem.lows[j], fit->problem.highs[j], "other",
                                json_number(answer->other)));
        json_t *row = json_object();
        for (int k = 0; k < fit->data->unknowns.count; k++)
            json_object_set_new(row, data_unknown(fit->data, k)->name,
                                json_number(fit->correlations[j][k]));
        json_object_set_new(correlations, parameter->name, row);
    }
    json_object_set_new(json, "unknowns", unknowns);
    json_object_set_new(json, "correlations", correlations);
}

static json_t *findings_json(Arena *arena, const Fit *fit) {
    json_t *list = json_array();
    for (const FitFinding *each = fit->findings; each < fit->findings + fit->finding_count;
         each++) {
        json_t *names = json_array();
        for (int j = 0; j < fit->data->unknowns.count; j++)
            if (each->unknowns >> j & 1)
                json_array_append_new(names, json_string(data_unknown(fit->data, j)->name));
        json_array_append_new(list,
                              json_pack("{s:s, s:o, s:o}", "kind", each->kind, "unknowns", names,
                                        "message", json_any_string(arena, each->message)));
    }
    return list;
}

static const Parameter *condition_of(const Test *test, int number) {
    return &test->experiment->schema.parameters[test->conditions[number]];
}

static json_t *residual_json(Arena *arena, const Fit *fit, int index) {
    const Data *data = fit->data;
    const Datum *datum = &data->items[index];
    const Case *own = &data->cases[datum->case_index];
    json_t *at = data->has_paths ? json_pack("{s:f}", "time", datum->time) : json_object();
    for (int c = 0; c < own->test->condition_count && !data->has_paths; c++) {
        const Parameter *parameter = condition_of(own->test, c);
        double value = own->setup.values[own->test->conditions[c]];
        json_object_set_new(at, parameter->name,
                            parameter->choices ? json_string(parameter->choices((int)value))
                                               : json_number(value));
    }
    return json_pack("{s:o, s:o, s:i, s:s, s:o, s:f, s:o, s:f, s:f}", "test",
                     json_any_string(arena, own->test->name), "file",
                     json_any_string(arena, own->name ? own->name : datum->place.source), "line",
                     datum->place.line, "result", data->quantities[datum->quantity].name, "at", at,
                     "measured", datum->value, "error", json_number(datum->error), "model",
                     fit->solution.values[index], "residual", fit_residual(fit, index));
}

static json_t *prediction_json(Arena *arena, const FitPrediction *prediction) {
    json_t *json = json_object();
    for (const PredictedResult *each = prediction->items;
         each < prediction->items + prediction->count; each++) {
        const char *name = each->column->name;
        json_object_set_new(json, name, json_number(each->value));
        json_object_set_new(json, arena_format(arena, "%s_low", name), json_number(each->low));
        json_object_set_new(json, arena_format(arena, "%s_high", name), json_number(each->high));
    }
    return json;
}

const char *outcome_json(Arena *arena, const Fit *fit) {
    const Data *data = fit->data;
    json_t *json = json_object(), *results = json_array(), *residuals = json_array(),
           *paths = json_array(), *conditions = json_object();
    json_object_set_new(json, "findings", findings_json(arena, fit));
    add_unknowns(arena, json, fit);
    for (int q = 0; q < data->quantity_count; q++)
        json_array_append_new(
            results, json_pack("{s:o, s:s, s:s, s:s, s:o, s:s}", "test",
                               json_any_string(arena, data->quantities[q].test->name), "name",
                               data->quantities[q].name, "long_name", data->quantities[q].long_name,
                               "unit", dimension_unit(data->quantities[q].dimension), "rms",
                               json_number(fit_rms(fit, q)), "noise", outcome_noise(fit, q)));
    for (const Test *test = data->tests; test < data->tests + data->test_count; test++)
        for (int c = 0; c < test->condition_count && !data->has_paths; c++)
            json_object_set_new(conditions, condition_of(test, c)->name,
                                json_string(dimension_unit(condition_of(test, c)->dimension)));
    for (int c = 0; c < data->case_count && data->has_paths; c++)
        json_array_append_new(paths, json_pack("{s:o, s:f}", "file",
                                               json_any_string(arena, data->cases[c].name), "speed",
                                               fit->solution.unknowns[data->unknowns.count + c]));
    for (int i = 0; i < data->count; i++)
        json_array_append_new(residuals, residual_json(arena, fit, i));
    json_object_update_new(
        json, json_pack("{s:o, s:I, s:o, s:o, s:o, s:o}", "rms", json_number(fit_rms(fit, 0)),
                        "worlds", (json_int_t)fit->model.world_count, "results", results,
                        "conditions", conditions, "paths", paths, "residuals", residuals));
    json_object_set_new(json, "runs", json_integer(fit->model.world_count));
    if (fit->prediction)
        json_object_set_new(json, "predicted", prediction_json(arena, fit->prediction));
    if (fit->survey)
        json_object_set_new(json, "region", region_json(arena, fit));
    return json_text(arena, json);
}
