/* Worlds are spread over the values that fit, and each result gets a surface through them. Its
 * interval is a profile likelihood: a value that fits worse leaves less of the 95 % for the error
 * of that surface and the scatter of the seeds. */
#include "fit/forecast.h"

#include "fit/survey.h"
#include "world/observers/observer.h"

#include <string.h>

bool foreseen_is_notable(const Foreseen *foreseen) {
    static const char *const of_method[] = {"_theory",    "_stderr", "_error",      "flank_",
                                            "timestep",   "steps",   "energy_gain", "fit_",
                                            "iterative_", "overlap", "heap_base",   "_grains"};
    for (int i = 0; i < COUNT_OF(of_method); i++)
        if (strstr(foreseen->column->name, of_method[i]))
            return false;
    return true;
}

/* The misfit of an exact fit, as the parabola that gives its intervals. */
typedef struct {
    const Fit *fit;
    double normal[MOST_UNKNOWNS][MOST_UNKNOWNS];
} Bowl;

static double bowl_at(const void *context, const double *place) {
    const Bowl *bowl = context;
    const Unknowns *unknowns = &bowl->fit->data->unknowns;
    double steps[MOST_UNKNOWNS], misfit = 0;
    for (int j = 0; j < unknowns->count; j++)
        steps[j] = unknown_at(unknowns, j, place[j]) - bowl->fit->solution.unknowns[j];
    for (int j = 0; j < unknowns->count; j++)
        for (int k = 0; k < unknowns->count; k++)
            misfit += steps[j] * bowl->normal[j][k] * steps[k];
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
    Bowl bowl = {.fit = fit};
    for (int i = 0; i < design.rows && isfinite(scale); i++)
        for (int j = 0; j < design.columns; j++)
            for (int k = 0; k < design.columns; k++)
                bowl.normal[j][k] += scale * design_row(&design, i)[j] * design_row(&design, i)[k];
    if (isfinite(scale))
        basin = basin_find(data->arena, (Misfit){design.columns, bowl_at, &bowl}, RISE_OF_INTERVAL);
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

static Foreseen foresee(const Fit *fit, const Sample *sample, const Basin *basin, int result) {
    const Test *test = fit->data->predicted;
    Foreseen foreseen = {&test->experiment->schema.results.items[result], NAN, NAN, NAN, 0};
    double least = INFINITY;
    for (int i = 0; i < sample->count; i++) {
        foreseen.blanks += !isfinite(sample->visits[i].results[result]);
        least = fmin(least, sample->visits[i].results[result]);
    }
    const Response *surface =
        2 * foreseen.blanks > sample->count ? NULL : sample_surface(sample, result);
    if (!surface)
        return foreseen;
    foreseen.value = test_is_chaotic(test)
                         ? sample_expect(sample, surface, basin->middle.place).value
                         : sample->visits[0].results[result];
    if (isnan(fit->answers[0].reach))
        return foreseen;
    foreseen.low = foreseen.high = foreseen.value;
    double by_step = error_of_step(test, sample) * fabs(foreseen.value);
    for (const Spot *spot = basin->spots; spot < basin->spots + basin->count; spot++) {
        Expectation there = sample_expect(sample, surface, spot->place);
        double left =
            fmin(RISE_OF_INTERVAL, fmax(0, basin->least + RISE_OF_INTERVAL - spot->misfit));
        double reach = sqrt(left) * hypot(hypot(there.error, there.scatter), by_step / 2);
        foreseen.low = fmin(foreseen.low, there.value - reach);
        foreseen.high = fmax(foreseen.high, there.value + reach);
    }
    if (least >= 0) { /* such as a count, or a mass */
        foreseen.low = fmax(0, foreseen.low);
        foreseen.value = isnan(foreseen.value) ? NAN : fmax(0, foreseen.value);
    }
    return foreseen;
}

static void judge_blanks(Fit *fit, const Forecast *forecast, const Sample *sample) {
    Text names = text_begin(fit->data->arena);
    for (const Foreseen *each = forecast->items; each < forecast->items + forecast->count; each++) {
        bool is_missed = each->blanks < sample->count || each->column->dimension == MASS_FLOW;
        if (each->blanks > 0 && is_missed && foreseen_is_notable(each))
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

bool forecast_make(Fit *fit) {
    const Data *data = fit->data;
    const Experiment *experiment = data->predicted->experiment;
    Forecast *forecast = ARENA_NEW(data->arena, Forecast, 1);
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
        if (experiment->schema.results.items[i].type != COLUMN_FLAG)
            (void)ARENA_PUSH(data->arena, forecast->items, forecast->count,
                             foresee(fit, &sample, &basin, i));
    forecast->world_count = sample.count;
    judge_blanks(fit, forecast, &sample);
    fit->forecast = forecast;
    return true;
}
