#include "fit/survey.h"

#include "base/numbers.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_machine.h>
#include <gsl/gsl_statistics_double.h>

/* Worlds of each case: for each unknown all over the bounds, and then in each round where the data
 * are matched; and at the answer, unless `seed` is an axis. */
enum { WIDE_WORLDS = 12, ROUNDS = 2, NEAR_WORLDS = 7, CONFIRMING_WORLDS = 4 };

/* Results may scatter more at the answer than about the whole surface, which a few worlds cannot
 * show. So where those disagree with it, this many decide. */
enum { DECIDING_WORLDS = 16 };

/* Rounds look this far beyond the region, since its edge is what has to be found. */
static const double BEYOND_REGION = 4;

/* The misfit of a place where every world lacks a result. It starts where half of them do. */
static const double OF_BLANKS = 100;

/* Fewer rows say too little of their own scatter. */
enum { FEWEST_ROWS_FOR_SCATTER = 3 };

/* As a share of a value: the surface of an exact result is no better than this. */
static const double LEAST_ERROR = 1e-6;

double band_miss(const Band *band, const double *place) {
    Expectation model = sample_expect(band->sample, band->surface, place);
    double of_data = fmax(band->seen, band->given + pow(model.scatter, 2) / band->row_count);
    return (model.value - band->mean) / (sqrt(of_data + pow(model.error, 2)) +
                                         LEAST_ERROR * fabs(band->mean) + GSL_SQRT_DBL_MIN);
}

double survey_misfit(const Survey *survey, const double *place) {
    double misfit = 0;
    for (const Band *band = survey->bands; band < survey->bands + survey->band_count; band++) {
        misfit += fmin(pow(band_miss(band, place), 2), GSL_SQRT_DBL_MAX);
        if (band->blanks)
            misfit +=
                OF_BLANKS * fmax(0, 2 * sample_expect(band->sample, band->blanks, place).value - 1);
    }
    return misfit;
}

const char *band_name(const Band *band) {
    const Data *data = band->sample->data;
    const Case *own = band->sample->conditions;
    Text name = text_begin(data->arena);
    text_append(&name, "%s", data_quantity_name(data, band->quantity));
    for (int c = 0; c < own->test->condition_count; c++) {
        ParameterId id = own->test->conditions[c];
        const Parameter *parameter = &own->test->experiment->schema.parameters[id];
        text_append(&name, "%s%s=%s", c ? ", " : " at ", parameter->name,
                    parameter_text(parameter, round_to_15_digits(own->setup.values[id])).text);
    }
    return name.text;
}

static Band band_of(const Sample *sample, int quantity) {
    const Data *data = sample->data;
    const Case *own = sample->conditions;
    Band band = {.sample = sample, .quantity = quantity, .confirmed = NAN};
    double *values = ARENA_NEW(data->arena, double, 2 * (size_t)own->count);
    double *weights = values + own->count, weight = 0;
    for (const int *i = own->data; i < own->data + own->count; i++) {
        const Datum *datum = &data->items[*i];
        if (datum->quantity != quantity)
            continue;
        values[band.row_count] = datum->value;
        weight += weights[band.row_count++] = data->has_errors ? pow(datum->error, -2) : 1;
    }
    size_t count = (size_t)band.row_count;
    band.mean = gsl_stats_wmean(weights, 1, values, 1, count);
    band.given = data->has_errors && count > 0 ? 1 / weight : 0;
    if (count >= FEWEST_ROWS_FOR_SCATTER)
        band.seen = gsl_stats_wvariance(weights, 1, values, 1, count) / (double)count;
    return band;
}

static bool begin(Survey *survey, const Data *data, Error *error) {
    survey->sample_count = data->case_count;
    survey->samples = ARENA_NEW(data->arena, Sample, (size_t)data->case_count);
    for (int c = 0; c < data->case_count; c++) {
        Sample *sample = &survey->samples[c];
        *sample = sample_begin(data, &data->cases[c]);
        if (data->cases[c].test->sweep && !sample_read(sample, error))
            return false;
        for (int q = 0; q < data->quantity_count; q++) {
            Band band = band_of(sample, q);
            if (band.row_count > 0)
                (void)ARENA_PUSH(data->arena, survey->bands, survey->band_count, band);
        }
    }
    int freedom = (int)smaller_of(data->unknowns.count, survey->band_count);
    survey->rise = gsl_cdf_chisq_Pinv(0.95, freedom);
    return true;
}

static int unknowns_of(const Sample *sample) {
    const Test *test = sample->conditions->test;
    int count = 0;
    for (int j = 0; j < sample->data->unknowns.count && !test->sweep; j++)
        count += test->ids[j] != NO_PARAMETER;
    return count;
}

static int confirming_count(const Sample *sample, int where_they_scatter) {
    const Test *test = sample->conditions->test;
    if (test->sweep)
        return 0;
    bool scatters = test_is_chaotic(test) && !sample_has_one_seed(sample) &&
                    !test_has_condition(test, PARAMETER_seed);
    return test->seeds ? (int)test->seeds->count : scatters ? where_they_scatter : 1;
}

static bool check_size(Fit *fit, const Survey *survey, Error *error) {
    double worlds = data_predicted_world_count(fit->data);
    for (const Sample *each = survey->samples; each < survey->samples + survey->sample_count;
         each++)
        worlds += unknowns_of(each) * (WIDE_WORLDS + ROUNDS * NEAR_WORLDS) +
                  confirming_count(each, CONFIRMING_WORLDS);
    fit->model.expected_worlds = worlds;
    return worlds <= MOST_FIT_WORLDS ||
           refuse(error, fit->data->items[0].place,
                  "too many sets of conditions for grains: they would take %.0f worlds, and the "
                  "limit is %d; run a sweep, and fit that",
                  worlds, MOST_FIT_WORLDS);
}

static bool fit_surfaces(Survey *survey, Error *error) {
    for (Band *band = survey->bands; band < survey->bands + survey->band_count; band++) {
        const Sample *sample = band->sample;
        const Data *data = sample->data;
        const Quantity *quantity = &data->quantities[band->quantity];
        band->surface = sample_surface(sample, quantity->result);
        band->blanks = sample_blanks(sample, quantity->result);
        if (!band->surface)
            return refuse(error, data->items[sample->conditions->data[0]].place,
                          "under %d of %d worlds within the bounds have a %s: %s%s",
                          FEWEST_FOR_RESPONSE, sample->count, quantity->name,
                          sample->failure ? "the world " : "run the experiment to see why",
                          sample->failure ? sample->failure : "");
    }
    return true;
}

static double misfit_at(const void *survey, const double *place) {
    return survey_misfit(survey, place);
}

static Basin basin_of(const Survey *survey, double rise) {
    const Data *data = survey->samples->data;
    return basin_find(data->arena, (Misfit){data->unknowns.count, misfit_at, survey}, rise);
}

static void plan_widely(Sample *sample) {
    int count = WIDE_WORLDS * unknowns_of(sample), dimensions = sample->data->unknowns.count;
    Sampling sampling = {.method = SAMPLE_SOBOL, .count = count};
    sampling_prepare(&sampling, dimensions);
    for (int i = 0; i < count; i++) {
        double place[MOST_UNKNOWNS];
        /* Half way to Chebyshev's points, since a surface is least sure of its edges. */
        for (int j = 0; j < dimensions; j++) {
            double even = sampling_coordinate(&sampling, i, j);
            place[j] = (even + (1 - cos(M_PI * even)) / 2) / 2;
        }
        sample_plan(sample, place);
    }
}

static bool explore(Fit *fit, Survey *survey, Error *error) {
    Sample *end = survey->samples + survey->sample_count;
    bool runs_worlds = false;
    for (Sample *sample = survey->samples; sample < end; sample++) {
        plan_widely(sample);
        runs_worlds |= sample->done < sample->count;
    }
    for (int round = 0;; round++) {
        if (!samples_run(&fit->model, survey->samples, survey->sample_count) ||
            !fit_surfaces(survey, error))
            return false;
        if (round == ROUNDS || !runs_worlds)
            return true;
        Basin near = basin_of(survey, survey->rise + BEYOND_REGION);
        for (Sample *sample = survey->samples; sample < end; sample++)
            sample_plan_over(sample, &near, NEAR_WORLDS * unknowns_of(sample));
    }
}

static void plan_fresh(Sample *fresh, const double *answer, int where_they_scatter) {
    const Axis *seeds = fresh->conditions->test->seeds;
    int count = confirming_count(fresh, where_they_scatter);
    for (int i = fresh->count; i < count; i++) {
        Visit *visit = sample_plan(fresh, answer);
        visit->seed = seeds ? seeds->values[i] : count > 1 ? i + 1 : visit->seed;
    }
}

static void compare_with_fresh(Band *band, const Sample *fresh, const double *answer) {
    const Data *data = fresh->data;
    double *values = ARENA_NEW(data->arena, double, (size_t)fresh->count);
    size_t count = 0;
    for (int i = 0; i < fresh->count; i++) {
        values[count] = fresh->visits[i].results[data->quantities[band->quantity].result];
        count += isfinite(values[count]) != 0;
    }
    band->confirmed_count = (int)count;
    if (count == 0)
        return;
    band->confirmed = gsl_stats_mean(values, 1, count);
    Expectation model = sample_expect(band->sample, band->surface, answer);
    double scatter = fmax(model.scatter, count > 1 ? gsl_stats_sd(values, 1, count) : 0);
    double error = hypot(model.error, scatter / sqrt((double)count));
    double gap = fabs(band->confirmed - model.value);
    band->is_contradicted =
        gap > gsl_cdf_ugaussian_Qinv(SURVEY_SIGNIFICANCE / 2) * error && gap * gap > band->given;
}

static bool run_fresh(Fit *fit, Survey *survey, Sample *fresh) {
    if (!samples_run(&fit->model, fresh, survey->sample_count))
        return false;
    for (Band *band = survey->bands; band < survey->bands + survey->band_count; band++)
        compare_with_fresh(band, &fresh[band->sample - survey->samples],
                           survey->intervals.middle.place);
    return true;
}

static bool confirm(Fit *fit, Survey *survey) {
    const Data *data = fit->data;
    const double *answer = survey->intervals.middle.place;
    Sample *fresh = ARENA_NEW(data->arena, Sample, (size_t)survey->sample_count);
    for (int c = 0; c < survey->sample_count; c++) {
        fresh[c] = sample_begin(data, &data->cases[c]);
        plan_fresh(&fresh[c], answer, CONFIRMING_WORLDS);
    }
    if (!run_fresh(fit, survey, fresh))
        return false;
    for (const Band *band = survey->bands; band < survey->bands + survey->band_count; band++)
        if (band->is_contradicted)
            plan_fresh(&fresh[band->sample - survey->samples], answer, DECIDING_WORLDS);
    for (int c = 0; c < survey->sample_count; c++)
        fit->model.expected_worlds += fresh[c].count - fresh[c].done;
    return run_fresh(fit, survey, fresh);
}

static void give_values(Fit *fit, const Survey *survey) {
    const Data *data = fit->data;
    const double *place = survey->intervals.middle.place;
    fit->solution =
        solution_from(data->arena, &fit->problem, candidate_create(data->arena, &fit->problem));
    for (int j = 0; j < data->unknowns.count; j++)
        fit->solution.unknowns[j] = unknown_at(&data->unknowns, j, place[j]);
    for (const Band *band = survey->bands; band < survey->bands + survey->band_count; band++) {
        const Case *own = band->sample->conditions;
        double value = band->confirmed_count > 0
                           ? band->confirmed
                           : sample_expect(band->sample, band->surface, place).value;
        for (const int *i = own->data; i < own->data + own->count; i++)
            if (data->items[*i].quantity == band->quantity)
                fit->solution.values[*i] = value;
    }
}

static void give_intervals(Fit *fit, const Basin *basin) {
    enum { STRIDE = sizeof(Spot) / sizeof(double) };
    const Unknowns *unknowns = &fit->data->unknowns;
    const double *places = (const double *)basin->spots;
    for (int j = 0; j < unknowns->count; j++) {
        Answer *answer = &fit->answers[j];
        *answer = (Answer){.low = unknown_at(unknowns, j, basin->lows[j]),
                           .high = unknown_at(unknowns, j, basin->highs[j]),
                           .other = NAN,
                           .is_answer = true};
        answer->reach = (answer->high - answer->low) / 2;
        answer->standard_error = answer->reach / sqrt(RISE_OF_INTERVAL);
        for (int k = 0; k < unknowns->count; k++)
            fit->correlations[j][k] =
                gsl_stats_correlation(places + j, STRIDE, places + k, STRIDE, (size_t)basin->count);
    }
}

bool survey_fit(Fit *fit, Error *error) {
    Survey *survey = ARENA_NEW(fit->data->arena, Survey, 1);
    if (!begin(survey, fit->data, error) || !check_size(fit, survey, error) ||
        !explore(fit, survey, error))
        return false;
    survey->intervals = basin_of(survey, RISE_OF_INTERVAL);
    survey->region = basin_of(survey, survey->rise);
    if (!confirm(fit, survey))
        return false;
    fit->survey = survey;
    fit->misfit = survey->intervals.least;
    give_values(fit, survey);
    give_intervals(fit, &survey->intervals);
    return true;
}
