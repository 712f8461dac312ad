#include "study/statistics.h"

#include "stats/convergence.h"

struct StatisticsGatherer {
    const Experiment *experiment;
    const Journal *journal;
    Regression *regression;
    double *sobol_outputs;
    const int64_t *rising; /* the positions on the timestep axis, finest first */
    Record *record;
    Statistics found;
};

static bool read_series(StatisticsGatherer *gatherer, int64_t series, int64_t rank, double *value,
                        Error *error) {
    const Experiment *experiment = gatherer->experiment;
    int64_t world = world_of_series(experiment, series, gatherer->rising[rank]);
    if (!journal_read(gatherer->journal, world, 1, gatherer->record, error))
        return false;
    *value = gatherer->record->results[experiment->statistics.convergence.result];
    return true;
}

static bool find_convergence(void *context, int64_t series, double fields[CONVERGENCE_FIELDS],
                             Error *error) {
    StatisticsGatherer *gatherer = context;
    const Axis *axis = gatherer->experiment->statistics.convergence.timesteps;
    double steps[3], values[3], tolerance = gatherer->experiment->statistics.convergence.tolerance;
    for (int i = 0; i < 3; i++) {
        steps[i] = axis->values[gatherer->rising[i]];
        if (!read_series(gatherer, series, i, &values[i], error))
            return false;
    }
    Convergence convergence = convergence_of(steps, values, tolerance);
    fields[CONVERGENCE_ORDER] = convergence.order;
    fields[EXTRAPOLATED] = convergence.limit;
    fields[NEEDED_TIMESTEP] = convergence.needed_step;
    fields[LARGEST_TIMESTEP] = NAN;
    for (int64_t i = 0; i < axis->count; i++) {
        double value = i < 3 ? values[i] : NAN;
        if (i >= 3 && !read_series(gatherer, series, i, &value, error))
            return false;
        if (!(fabs(value - convergence.limit) <= tolerance * fabs(convergence.limit)))
            break;
        fields[LARGEST_TIMESTEP] = axis->values[gatherer->rising[i]];
    }
    return true;
}

StatisticsGatherer *statistics_begin(const Experiment *experiment, const Journal *journal,
                                     Arena *arena) {
    const StatisticsRequest *wanted = &experiment->statistics;
    StatisticsGatherer *gatherer = ARENA_NEW(arena, StatisticsGatherer, 1);
    gatherer->experiment = experiment;
    gatherer->journal = journal;
    gatherer->record = journal_new_records(journal, arena, 1);
    gatherer->found.find_convergence = find_convergence;
    gatherer->found.context = gatherer;
    if (wanted->power_law.factor_count > 0)
        gatherer->regression = regression_begin((size_t)wanted->power_law.factor_count);
    if (wanted->sobol.is_wanted)
        gatherer->sobol_outputs = ARENA_NEW(arena, double, (size_t)experiment->world_count);
    if (wanted->convergence.timesteps)
        gatherer->rising = axis_rising_order(arena, wanted->convergence.timesteps);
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
