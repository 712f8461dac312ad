/* Worlds are spread over the values that fit, and each result gets a surface through them. Its
 * interval is a profile likelihood: a value that fits worse leaves less of the 95 % for the error
 * of that surface and the scatter of the seeds. */
#include "fit/prediction.h"

#include "fit/survey.h"
#include "world/observers/observer.h"

#include <string.h>

/* The misfit of an exact fit, as the parabola that gives its intervals. */
typedef struct {
    const Fit *fit;
    double normal[MOST_UNKNOWNS][MOST_UNKNOWNS];
} QuadraticMisfit;

static double quadratic_misfit_at(const void *context, const double *place) {
    const QuadraticMisfit *quadratic = context;
    const Unknowns *unknowns = &quadratic->fit->data->unknowns;
    double steps[MOST_UNKNOWNS], misfit = 0;
    for (int j = 0; j < unknowns->count; j++)
        steps[j] = unknown_at(unknowns, j, place[j]) - quadratic->fit->solution.unknowns[j];
    for (int j = 0; j < unknowns->count; j++)
        for (int k = 0; k < unknowns->count; k++)
            misfit += steps[j] * quadratic->normal[j][k] * steps[k];
    return misfit;
}

/* It is just the answer, where that has no interval. */
static Basin basin_of_exact_fit(const Fit *fit) {
    const Data *data = fit->data;
    Basin basin = {.dimensions = data->unknowns.count, .count = 1};
    Design design = fit_design(data->arena, fit, fit->solution.values, 0);
    Linearised line = linearise(data->arena, &design);
    double scale = INFINITY;
    Spot answer = {0};
    for (int j = 0; j < design.columns; j++) {
        answer.place[j] = unknown_share(&data->unknowns, j, fit->solution.unknowns[j]);
        basin.lows[j] = basin.highs[j] = answer.place[j];
        scale = fmin(scale, RISE_OF_INTERVAL * line.covariance[j * design.columns + j] /
                                pow(fit->answers[j].reach, 2));
    }
    QuadraticMisfit quadratic = {.fit = fit};
    for (int i = 0; i < design.rows && isfinite(scale); i++)
        for (int j = 0; j < design.columns; j++)
            for (int k = 0; k < design.columns; k++)
                quadratic.normal[j][k] +=
                    scale * design_row(&design, i)[j] * design_row(&design, i)[k];
    if (isfinite(scale))
        basin = basin_find(data->arena, (Misfit){design.columns, quadratic_misfit_at, &quadratic},
                           RISE_OF_INTERVAL);
    else
        *(basin.spots = ARENA_NEW(data->arena, Spot, 1)) = answer;
    basin.middle = answer;
    return basin;
}

/* As a share of a result: what `timestep: auto` leaves open, in the world of the answer. */
static double error_of_step(const Test *test, const Sample *sample) {
    if (!experiment_chooses_steps(test->experiment))
        return 0;
    const double *own =
        sample->visits[0].results + schema_result(&test->experiment->schema, "timestep");
    return own[STEP_RESULT_BASIS] == BASIS_STEADY ? 0 : fmax(0, own[STEP_RESULT_ERROR]);
}

static PredictedResult predict_result(const Fit *fit, const Sample *sample, const Basin *basin,
                                      int result) {
    const Test *test = fit->data->predicted;
    PredictedResult predicted = {&test->experiment->schema.results.items[result], NAN, NAN, NAN, 0};
    double least = INFINITY;
    for (int i = 0; i < sample->count; i++) {
        predicted.blanks += !isfinite(sample->visits[i].results[result]);
        least = fmin(least, sample->visits[i].results[result]);
    }
    const Response *surface =
        2 * predicted.blanks > sample->count ? NULL : sample_surface(sample, result);
    if (!surface)
        return predicted;
    predicted.value = test_is_chaotic(test)
                          ? sample_expect(sample, surface, basin->middle.place).value
                          : sample->visits[0].results[result];
    if (isnan(fit->answers[0].reach))
        return predicted;
    predicted.low = predicted.high = predicted.value;
    double by_step = error_of_step(test, sample) * fabs(predicted.value);
    for (const Spot *spot = basin->spots; spot < basin->spots + basin->count; spot++) {
        Expectation there = sample_expect(sample, surface, spot->place);
        double left =
            fmin(RISE_OF_INTERVAL, fmax(0, basin->least + RISE_OF_INTERVAL - spot->misfit));
        double reach = sqrt(left) * hypot(hypot(there.error, there.scatter), by_step / 2);
        predicted.low = fmin(predicted.low, there.value - reach);
        predicted.high = fmax(predicted.high, there.value + reach);
    }
    if (least >= 0) { /* such as a count, or a mass */
        predicted.low = fmax(0, predicted.low);
        predicted.value = isnan(predicted.value) ? NAN : fmax(0, predicted.value);
    }
    return predicted;
}

static void judge_blanks(Fit *fit, const FitPrediction *prediction, const Sample *sample) {
    Text names = text_begin(fit->data->arena);
    for (const PredictedResult *each = prediction->items;
         each < prediction->items + prediction->count; each++) {
        bool is_missed = each->blanks < sample->count || each->column->dimension == MASS_FLOW;
        if (each->blanks > 0 && is_missed && !each->column->is_of_method)
            text_join(
                &names, ", ",
                arena_format(fit->data->arena, "%d have no %s", each->blanks, each->column->name));
    }
    if (names.length > 0)
        SAY(fit, "partial_prediction", 0,
            "of the %d worlds of %s, %s, as happens in a jam or when the duration runs out; the "
            "prediction is of the others",
            sample->count, fit->data->predicted->name, names.text);
}

static bool has_answers(Fit *fit) {
    for (int j = 0; j < fit->data->unknowns.count && !fit->survey; j++) {
        if (!fit->answers[j].is_answer) {
            SAY(fit, "no_prediction", 1U << j, "nothing is predicted, since %s has no answer",
                data_unknown(fit->data, j)->name);
            return false;
        }
    }
    return true;
}

static bool has_run(const Sample *sample, Error *error) {
    const Test *test = sample->conditions->test;
    for (int i = 0; i < sample->count; i++)
        if (isfinite(sample->visits[i].results[test->experiment->schema.status]))
            return true;
    return refuse_file(error, test->path, "at the fitted values, the world %s",
                       sample->failure ? sample->failure : "fails");
}

bool prediction_make(Fit *fit) {
    const Data *data = fit->data;
    const Experiment *experiment = data->predicted->experiment;
    FitPrediction *prediction = ARENA_NEW(data->arena, FitPrediction, 1);
    Case world = {.test = data->predicted, .setup = experiment->fixed};
    Sample sample = sample_begin(data, &world);
    Basin basin = {0};
    if (has_answers(fit)) {
        basin = fit->survey ? fit->survey->intervals : basin_of_exact_fit(fit);
        memcpy(sample.lows, basin.lows, sizeof sample.lows);
        memcpy(sample.highs, basin.highs, sizeof sample.highs);
        sample_plan_over(&sample, &basin, data_predicted_world_count(data));
        fit->model.expected_worlds = (double)(fit->model.world_count + sample.count);
        if (!samples_run(&fit->model, &sample, 1) || !has_run(&sample, fit->model.error))
            return false;
    }
    for (int i = 0; i < experiment->schema.results.count; i++)
        if (experiment->schema.results.items[i].type != COLUMN_FLAG &&
            !experiment->schema.results.items[i].is_truth)
            (void)ARENA_PUSH(data->arena, prediction->items, prediction->count,
                             predict_result(fit, &sample, &basin, i));
    prediction->world_count = sample.count;
    judge_blanks(fit, prediction, &sample);
    fit->prediction = prediction;
    return true;
}
