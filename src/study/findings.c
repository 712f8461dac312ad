#include "study/findings.h"

#include "experiment/pitfalls.h"
#include "store/read.h"
#include "study/solve_findings.h"

#include <inttypes.h>
#include <string.h>

static const char INPUT_IN_DOUBT[] = "input_in_doubt";

static void find_in_fit(Findings *findings, const char *outcome, int64_t worlds) {
    json_t *json = json_loads(outcome, 0, NULL), *list = json_object_get(json, "findings");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *kind, *message;
        if (json_unpack(json_array_get(list, i), "{s:s, s:s}", "kind", &kind, "message",
                        &message) == 0)
            findings_add(findings, kind, worlds, "In the fit, %s", message);
    }
    json_decref(json);
}

void findings_of_input(Findings *findings, const Experiment *experiment, const Findings *earlier,
                       int64_t worlds) {
    for (int i = 0; earlier && i < earlier->count; i++)
        if (strcmp(earlier->items[i].kind, INPUT_IN_DOUBT) == 0)
            findings_add(findings, INPUT_IN_DOUBT, worlds, "%s", earlier->items[i].message);
    for (int i = 0; !earlier && i < experiment->note_count; i++)
        if (experiment->notes[i].doubt)
            findings_add(findings, INPUT_IN_DOUBT, worlds, "%s", experiment->notes[i].doubt);
}

static void find_pitfalls(Findings *findings, const Experiment *experiment, int64_t worlds) {
    Pitfalls pitfalls = pitfalls_of(experiment, findings->arena);
    for (int i = 0; i < pitfalls.count; i++)
        findings_add(findings, pitfalls.items[i].kind, worlds, "%s", pitfalls.items[i].words);
}

static void find_missing(Findings *findings, const Summary *summary) {
    const StatisticsRequest *wanted = &summary->experiment->statistics;
    int64_t failed = summary->by_status[STATUS_DIVERGED] + summary->by_status[STATUS_UNRESOLVED] +
                     summary->by_status[STATUS_NOT_RUN];
    for (int i = 0; i < wanted->summary.count; i++) {
        const ResultColumn *result = &summary->schema->results.items[wanted->summary.results[i]];
        int64_t missing = result->type == COLUMN_REAL
                              ? summary->world_count - summary->counts[wanted->summary.results[i]]
                              : failed;
        if (missing > 0)
            findings_add(findings, "summary_incomplete", missing,
                         "The summary of %s leaves out %" PRId64 " of the %" PRId64
                         " worlds, which lack it. The others may be no fair sample",
                         result->name, missing, summary->world_count);
    }
}

Findings findings_of_sweep(const Evidence *evidence, Arena *arena) {
    const Summary *summary = evidence->summary;
    const Experiment *experiment = summary->experiment;
    Findings findings = {.arena = arena};
    if (experiment->fit_outcome)
        find_in_fit(&findings, experiment->fit_outcome, summary->world_count);
    findings_of_input(&findings, experiment, evidence->earlier, summary->world_count);
    find_pitfalls(&findings, experiment, summary->world_count);
    if (experiment->solve.unknowns.count > 0)
        findings_of_solve(&findings, experiment, &summary->solve);
    if (evidence->messages)
        findings_of_engine(&findings, experiment, evidence->messages);
    findings_of_worlds(&findings, experiment, &summary->tallies, summary->world_count);
    find_missing(&findings, summary);
    if (evidence->statistics)
        findings_of_statistics(&findings, evidence->statistics, evidence->series);
    return findings;
}

static void see_series(void *tally, int64_t series, const double fields[CONVERGENCE_FIELDS]) {
    series_tally_add(tally, series, fields);
}

static bool read_statistics_of(Stored *stored, Statistics *statistics, SeriesTally *series,
                               Error *error) {
    const StatisticsRequest *wanted = &stored->experiment.statistics;
    return (wanted->power_law.factor_count == 0 ||
            stored_read_power_law(stored, &statistics->power_law, error)) &&
           (!wanted->sobol.is_wanted || stored_read_sobol(stored, &statistics->sobol, error)) &&
           (!wanted->convergence.timesteps ||
            stored_read_convergence(stored, see_series, series, error));
}

bool findings_of_file(Stored *stored, const Summary *summary, Findings *findings, Error *error) {
    if (stored->findings) {
        *findings = *stored->findings;
        return true;
    }
    Statistics statistics = {0};
    SeriesTally series = {.experiment = &stored->experiment};
    bool is_whole = stored->shard.count == 1;
    if (is_whole && !read_statistics_of(stored, &statistics, &series, error))
        return false;
    Evidence evidence = {
        .summary = summary, .statistics = is_whole ? &statistics : NULL, .series = &series};
    *findings = findings_of_sweep(&evidence, &stored->arena);
    return true;
}
