#include "study/statistics.h"

#include "stats/convergence.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

struct StatisticsGatherer {
    const Experiment *experiment;
    const Journal *journal;
    Regression *regression;
    double *sobol_outputs;
    const int64_t *rising;    /* the positions on the timestep axis, finest first */
    double *steps, *values;   /* in that order */
    double *repeats, *finest; /* at one timestep, and at the first */
    Record *record;
    SeriesTally *series;
    Statistics found;
};

/* Fills in the mean over the seeds at each timestep, finest first, and how far two such means may
 * differ by chance, 95 times in 100. Every timestep has the same draws, so there only the
 * scatter of their differences counts. */
static bool read_series(StatisticsGatherer *gatherer, int64_t series, double *margin,
                        Error *error) {
    const Experiment *experiment = gatherer->experiment;
    const Axis *axis = experiment->statistics.convergence.timesteps,
               *seeds = experiment->statistics.convergence.seeds;
    int64_t repeats = seeds ? seeds->count : 1,
            stride = seeds ? experiment_world_on(experiment, axis_bit(seeds), 1) : 0;
    bool is_paired = seeds && seeds == experiment->draws;
    double squares = 0, freedom = 0;
    for (int64_t rank = 0; rank < axis->count; rank++) {
        int64_t world = world_of_series(experiment, series, gatherer->rising[rank]);
        world -= stride > 0 ? world / stride % repeats * stride : 0;
        for (int64_t i = 0; i < repeats; i++) {
            if (!journal_read(gatherer->journal, world + i * stride, 1, gatherer->record, error))
                return false;
            gatherer->repeats[i] =
                gatherer->record->results[experiment->statistics.convergence.result];
        }
        gatherer->values[rank] = gsl_stats_mean(gatherer->repeats, 1, (size_t)repeats);
        for (int64_t i = 0; i < repeats && is_paired; i++) {
            if (rank == 0)
                gatherer->finest[i] = gatherer->repeats[i];
            gatherer->repeats[i] -= gatherer->finest[i];
        }
        if (isfinite(gatherer->values[rank]) && !(is_paired && rank == 0)) {
            squares += gsl_stats_tss(gatherer->repeats, 1, (size_t)repeats);
            freedom += (double)repeats - 1;
        }
    }
    *margin = freedom > 0 ? gsl_cdf_tdist_Pinv(0.975, freedom) *
                                sqrt(squares / freedom * (is_paired ? 1 : 2) / (double)repeats)
                          : NAN;
    return true;
}

static bool find_convergence(void *context, int64_t series, double fields[CONVERGENCE_FIELDS],
                             Error *error) {
    StatisticsGatherer *gatherer = context;
    const Experiment *experiment = gatherer->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    const double *steps = gatherer->steps, *values = gatherer->values;
    int count = (int)wanted->convergence.timesteps->count;
    double margin, tolerance = wanted->convergence.tolerance,
                   absolute = wanted->convergence.absolute_tolerance;
    if (!read_series(gatherer, series, &margin, error))
        return false;
    Convergence found = convergence_of(steps, values, tolerance, absolute);
    double reference = found.limit;
    bool is_by_chance =
        !isnan(found.order) && (margin > 0 || scene_has_grains(experiment->scene) ||
                                !convergence_is_credible(found.order, steps, values, count));
    if (!wanted->convergence.only_extrapolates && (is_by_chance || isnan(found.limit))) {
        found = (Convergence){NAN, NAN, NAN};
        reference = values[0];
    }
    fields[CONVERGENCE_ORDER] = found.order;
    fields[EXTRAPOLATED] = found.limit;
    fields[NEEDED_TIMESTEP] = found.needed_step;
    fields[FINEST_VALUE] = values[0];
    fields[SCATTER_MARGIN] = margin;
    fields[LARGEST_TIMESTEP] = NAN;
    double allowed = tolerance * fabs(reference) + absolute + fmax(0, margin);
    for (int i = 0; i < count && fabs(values[i] - reference) <= allowed; i++)
        fields[LARGEST_TIMESTEP] = steps[i];
    series_tally_add(gatherer->series, series, fields);
    return true;
}

/* One result at a time, so that memory does not grow with their number. */
static bool find_averages(void *context, int result, Average *averages, Error *error) {
    enum { RECORDS_PER_READ = 256 };
    const StatisticsGatherer *gatherer = context;
    const Journal *journal = gatherer->journal;
    Arena arena = {0};
    Record *records = journal_new_records(journal, &arena, RECORDS_PER_READ);
    double *values = ARENA_NEW(&arena, double, (size_t)journal->slot_count);
    bool is_read = true;
    for (int64_t first = 0; first < journal->slot_count && is_read; first += RECORDS_PER_READ) {
        int64_t count = smaller_of(RECORDS_PER_READ, journal->slot_count - first);
        is_read = journal_read(journal, first, count, records, error);
        for (int64_t i = 0; i < count; i++) {
            const double *results = record_at(journal, records, i)->results;
            values[first + i] = result_if_sound(results[journal->schema->status], results[result]);
        }
    }
    Repeats repeats = repeats_of(gatherer->experiment);
    repeats_average_all(&repeats, result, values, averages);
    arena_free(&arena);
    return is_read;
}

static void begin_convergence(StatisticsGatherer *gatherer, Arena *arena) {
    const Axis *axis = gatherer->experiment->statistics.convergence.timesteps;
    const Axis *seeds = gatherer->experiment->statistics.convergence.seeds;
    gatherer->rising = axis_rising_order(arena, axis);
    gatherer->steps = ARENA_NEW(arena, double, (size_t)axis->count);
    gatherer->values = ARENA_NEW(arena, double, (size_t)axis->count);
    gatherer->repeats = ARENA_NEW(arena, double, seeds ? (size_t)seeds->count : 1);
    gatherer->finest = ARENA_NEW(arena, double, seeds ? (size_t)seeds->count : 1);
    for (int64_t i = 0; i < axis->count; i++)
        gatherer->steps[i] = axis->values[gatherer->rising[i]];
}

StatisticsGatherer *statistics_begin(const Experiment *experiment, const Journal *journal,
                                     SeriesTally *series, Arena *arena) {
    const StatisticsRequest *wanted = &experiment->statistics;
    StatisticsGatherer *gatherer = ARENA_NEW(arena, StatisticsGatherer, 1);
    gatherer->experiment = experiment;
    gatherer->journal = journal;
    gatherer->series = series;
    gatherer->record = journal_new_records(journal, arena, 1);
    gatherer->found.find_convergence = find_convergence;
    gatherer->found.find_averages = find_averages;
    gatherer->found.context = gatherer;
    if (wanted->power_law.factor_count > 0)
        gatherer->regression = regression_begin((size_t)wanted->power_law.factor_count);
    if (wanted->sobol.is_wanted)
        gatherer->sobol_outputs = ARENA_NEW(arena, double, (size_t)experiment->world_count);
    if (wanted->convergence.timesteps)
        begin_convergence(gatherer, arena);
    return gatherer;
}

void statistics_add(StatisticsGatherer *gatherer, int64_t world, const double *results) {
    const Experiment *experiment = gatherer->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    if (gatherer->sobol_outputs)
        gatherer->sobol_outputs[world] = results[wanted->sobol.result];
    double response = results[wanted->power_law.result];
    if (!gatherer->regression || !(response > 0) || !isfinite(response))
        return;
    Setup setup = experiment_setup(experiment, world);
    if (!experiment_selects(experiment, &wanted->power_law.at, &setup))
        return;
    double logarithms[MOST_AXES];
    for (int i = 0; i < wanted->power_law.factor_count; i++)
        logarithms[i] = log(setup.values[wanted->power_law.factors[i]->id]);
    regression_add(gatherer->regression, logarithms, log(response));
}

const Statistics *statistics_finish(StatisticsGatherer *gatherer, bool has_every_world) {
    const Experiment *experiment = gatherer->experiment;
    if (gatherer->regression)
        gatherer->found.power_law = regression_finish(gatherer->regression);
    if (gatherer->sobol_outputs && has_every_world)
        gatherer->found.sobol =
            sobol_indices(gatherer->sobol_outputs, (size_t)experiment->sampling.count,
                          experiment->axis_count, (int)experiment->statistics.sobol.resamples);
    return &gatherer->found;
}
