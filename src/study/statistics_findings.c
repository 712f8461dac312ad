#include "study/statistics_findings.h"

#include <inttypes.h>

SeriesBasis series_tally_add(SeriesTally *tally, int64_t series,
                             const double fields[CONVERGENCE_FIELDS]) {
    const Experiment *experiment = tally->experiment;
    const Axis *seeds = experiment->statistics.convergence.seeds;
    if (seeds &&
        experiment_setup(experiment, world_of_series(experiment, series, 0)).values[seeds->id] !=
            seeds->values[0])
        return SERIES_REPEATED;
    tally->total++;
    tally->met += !isnan(fields[LARGEST_TIMESTEP]);
    if (!isnan(fields[EXTRAPOLATED]))
        return SERIES_EXTRAPOLATED;
    if (isnan(fields[FINEST_VALUE])) {
        tally->blank++;
        return SERIES_BLANK;
    }
    tally->by_finest++;
    if (fields[LARGEST_TIMESTEP] != experiment->statistics.convergence.timesteps->least)
        return SERIES_BY_FINEST;
    tally->unconfirmed++;
    return SERIES_UNCONFIRMED;
}

bool statistic_is_asked_for(const Experiment *experiment, const char *statistic) {
    return map_get(map_get(experiment->root, "statistics"), statistic);
}

Phrase power_law_left_out(const Experiment *experiment) {
    const StatisticsRequest *wanted = &experiment->statistics;
    Phrase names = {""};
    if (wanted->power_law.at.held)
        return names;
    int factor = 0;
    FOR_EACH_AXIS(axis, experiment) {
        if (factor < wanted->power_law.factor_count && wanted->power_law.factors[factor] == axis)
            factor++;
        else if (axis->count != 1 && axis->id != PARAMETER_seed && axis != experiment->draws)
            phrase_append(&names, "%s%s", *names.text ? ", " : "", axis->parameter->name);
    }
    return names;
}

/* Under air drag, deceleration against speed comes to 0.99997, and is no power law. */
static const double LEAST_UNASKED_R2 = 1 - 1e-8;

bool power_law_is_shown(const Experiment *experiment, const Plane *law) {
    if (statistic_is_asked_for(experiment, "power_law"))
        return true;
    const StatisticsRequest *wanted = &experiment->statistics;
    bool could_bend = false; /* any two values lie on a power law */
    for (int i = 0; i < wanted->power_law.factor_count; i++)
        could_bend = could_bend || wanted->power_law.factors[i]->count != 2;
    return could_bend && law->r2 >= LEAST_UNASKED_R2 && !isnan(law->intercept.low) &&
           experiment->solve.unknowns.count == 0 && !*power_law_left_out(experiment).text;
}

static void judge_power_law(Findings *findings, const Experiment *experiment, const Plane *law) {
    const char *result =
        experiment_result_name(experiment, experiment->statistics.power_law.result);
    Phrase left_out = power_law_left_out(experiment);
    if (isnan(law->intercept.low))
        findings_add(findings, "no_power_law", experiment->world_count,
                     "There is no power law of %s: it is positive in %.0f of the worlds, which is "
                     "too few to fit",
                     result, law->rows);
    else if (*left_out.text)
        findings_add(findings, "power_law_biased", (int64_t)law->rows,
                     "The power law of %s leaves out %s, which may bias it", result, left_out.text);
}

static void judge_sobol(Findings *findings, const Experiment *experiment,
                        const SobolIndices *indices) {
    const char *result = experiment_result_name(experiment, experiment->statistics.sobol.result);
    int64_t rows = experiment->sampling.count;
    if (isnan(indices->total[0].low))
        findings_add(findings, "no_sobol_indices", experiment->world_count,
                     "There are no Sobol indices of %s: too few worlds have it, or it does not "
                     "vary",
                     result);
    else if (indices->rows < (double)rows)
        findings_add(findings, "sobol_biased",
                     (rows - (int64_t)indices->rows) * (experiment->world_count / rows),
                     "Only %.0f of %" PRId64
                     " rows have %s in every world, which biases its Sobol indices",
                     indices->rows, rows, result);
}

static void find_series(Findings *findings, const SeriesTally *tally, const char *kind,
                        int64_t count, const char *words) {
    const Experiment *experiment = tally->experiment;
    if (count > 0)
        findings_add(findings, kind, count * (experiment->world_count / tally->total),
                     "In %" PRId64 " of %" PRId64 " series of %s against the timestep, %s", count,
                     tally->total,
                     experiment_result_name(experiment, experiment->statistics.convergence.result),
                     words);
}

static void judge_convergence(Findings *findings, const SeriesTally *tally) {
    const Experiment *experiment = tally->experiment;
    find_series(findings, tally, "convergence_unconfirmed", tally->unconfirmed,
                "no other timestep agrees with the finest, so it may be too long itself; sweep "
                "finer ones, or widen the tolerance");
    find_series(findings, tally, "convergence_not_reached",
                tally->total - tally->met - tally->blank,
                "no swept timestep is short enough; take the needed one");
    find_series(findings, tally, "convergence_unknown", tally->blank,
                experiment->statistics.convergence.only_extrapolates
                    ? "no order could be fitted; a new run would compare with the finest timestep"
                    : "a world with the finest timestep lacks the result");
    if (!experiment->statistics.convergence.seeds && scene_has_grains(experiment->scene))
        findings_add(findings, "convergence_one_seed", experiment->world_count,
                     "Grains are chaotic, so give `seed` several values to tell their scatter "
                     "from the timestep's error");
}

void findings_of_statistics(Findings *findings, const Statistics *statistics,
                            const SeriesTally *series) {
    const Experiment *experiment = series->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    if (wanted->power_law.factor_count > 0 && statistic_is_asked_for(experiment, "power_law"))
        judge_power_law(findings, experiment, &statistics->power_law);
    if (wanted->sobol.is_wanted)
        judge_sobol(findings, experiment, &statistics->sobol);
    if (wanted->convergence.timesteps && statistic_is_asked_for(experiment, "convergence"))
        judge_convergence(findings, series);
}
