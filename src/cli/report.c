#include "base/files.h"
#include "cli/python.h"
#include "cli/reading.h"
#include "experiment/load.h"
#include "store/read.h"
#include "study/findings.h"
#include "study/scenery.h"

/* Below this share of the theory, and this speed in m/s, no world is worse than another. */
static const double LEAST_ERROR = 1e-4, LEAST_RESIDUAL_SPEED = 1e-6;

static json_t *ranking_json(Stored *stored, const Ranking *ranking, double least) {
    json_t *rows = json_array();
    for (int i = 0; i < ranking->count && fabs(ranking->values[i]) >= least; i++)
        json_array_append_new(
            rows, json_pack("[s, o]",
                            experiment_world_text(&stored->experiment, ranking->worlds[i], ALL_AXES,
                                                  &stored->arena),
                            json_number(ranking->values[i])));
    return json_pack("{s:s, s:o}", "result",
                     experiment_result_name(&stored->experiment, ranking->result), "rows", rows);
}

static json_t *job_json(Stored *stored, const Summary *summary, json_t *figures) {
    Experiment *experiment = &stored->experiment;
    const ResultColumns *results = &experiment->schema.results;
    const Ranking *rankings[] = {&summary->diverged, &summary->by_error,
                                 &summary->by_residual_speed};
    const double least[] = {0, LEAST_ERROR, LEAST_RESIDUAL_SPEED};
    json_t *statuses = json_object(), *ranges = json_object(), *worst = json_array(),
           *provenance = json_array();
    for (int status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(statuses, status_name(status),
                            json_integer(summary->by_status[status]));
    for (int i = 0; i < results->count; i++)
        if (results->items[i].type != COLUMN_FLAG && !isnan(summary->least[i]))
            json_object_set_new(
                ranges, results->items[i].name,
                json_pack("[o, o]", json_number(summary->least[i]), json_number(summary->most[i])));
    for (size_t i = 0; i < sizeof rankings / sizeof(Ranking *); i++)
        if (rankings[i]->count > 0 && fabs(rankings[i]->values[0]) >= least[i])
            json_array_append_new(worst, ranking_json(stored, rankings[i], least[i]));
    for (int i = 0; i < PROVENANCE_COUNT; i++)
        json_array_append_new(provenance, json_string(provenance_name(i)));
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "experiment", experiment_yaml(experiment),
                     "figures", figures, "statuses", statuses, "ranges", ranges, "worst", worst,
                     "provenance", provenance);
}

static json_t *with_fit(json_t *job, const Experiment *experiment) {
    if (experiment->fit_outcome)
        json_object_set_new(job, "fit", json_loads(experiment->fit_outcome, 0, NULL));
    return job;
}

static bool report(Arguments *arguments, Stored *stored, Error *error) {
    Arena *arena = &arguments->arena;
    const char *path = option_text(arguments, "output");
    if (!path)
        path = arena_format(arena, "%s.html", path_without_extension(arena, stored->path));
    Summary summary;
    Findings findings;
    Plane law = {.r2 = NAN};
    if (!expect_whole_sweep(stored, error) ||
        !claim_output_beside(arguments, stored, path, &OUTPUT_REPORT, error) ||
        !summary_of_file(stored, &summary, error) ||
        !findings_of_file(stored, &summary, &findings, error) ||
        (stored->experiment.statistics.power_law.factor_count > 0 &&
         !stored_read_power_law(stored, &law, error)))
        return false;
    json_t *figures = figures_with_scenery(stored, error);
    if (!figures)
        return false;
    json_t *job = with_fit(job_json(stored, &summary, figures), &stored->experiment);
    json_object_set_new(job, "findings", findings_to_json(&findings));
    json_object_set_new(job, "shows_power_law",
                        json_boolean(power_law_is_shown(&stored->experiment, &law)));
    return python_run(arena, "report", stored->path, path, json_text(arena, job), error);
}

static bool run(Arguments *arguments, Error *error) {
    return with_results(arguments, report, error);
}

const Command COMMAND_REPORT = {
    .name = "report",
    .operands = "RESULTS.h5",
    .summary = "Write one self-contained page about a results file.",
    .example = "rollsweep report results/quickstart.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"output", 'o', "OUT.html", "the page; by default RESULTS.html, beside the file"},
                FORCE_OPTION},
    .run = run,
};
