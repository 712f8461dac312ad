#include "base/files.h"
#include "cli/python.h"
#include "cli/reading.h"
#include "experiment/load.h"
#include "store/read.h"
#include "study/findings.h"
#include "study/scenery.h"
#include "study/tables.h"

/* Below this share of the theory, and this speed in m/s, no world is worse than another. */
static const double LEAST_ERROR = 1e-4, LEAST_RESIDUAL_SPEED = 1e-6;

enum { MOST_TABLE_ROWS = 100 };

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

static json_t *tables_json(PaperTables tables) {
    json_t *list = json_array();
    for (const PaperTable *each = tables.items; each && each < tables.items + tables.count;
         each++) {
        json_t *rows = json_array();
        for (int i = 0; i < each->row_count * each->column_count; i++) {
            if (i % each->column_count == 0)
                json_array_append_new(rows, json_array());
            json_array_append_new(json_array_get(rows, (size_t)(i / each->column_count)),
                                  json_string(each->cells[i]));
        }
        json_array_append_new(list, json_pack("{s:s, s:o, s:s}", "caption", each->caption, "rows",
                                              rows, "remark", each->remark));
    }
    return list;
}

static json_t *job_json(Stored *stored, const Summary *summary, json_t *figures) {
    Experiment *experiment = &stored->experiment;
    const Ranking *rankings[] = {&summary->diverged, &summary->by_error,
                                 &summary->by_residual_speed};
    const double least[] = {0, LEAST_ERROR, LEAST_RESIDUAL_SPEED};
    json_t *statuses = json_object(), *worst = json_array(), *provenance = json_array();
    for (int status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(statuses, status_name(status),
                            json_integer(summary->by_status[status]));
    for (size_t i = 0; i < sizeof rankings / sizeof(Ranking *); i++)
        if (rankings[i]->count > 0 && fabs(rankings[i]->values[0]) >= least[i])
            json_array_append_new(worst, ranking_json(stored, rankings[i], least[i]));
    for (int i = 0; i < provenance_count(&stored->provenance); i++)
        json_array_append_new(provenance, json_string(provenance_name(i)));
    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "experiment", experiment_yaml(experiment),
                     "figures", figures, "statuses", statuses, "worst", worst, "provenance",
                     provenance);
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
    PaperTables tables;
    Plane law = {.r2 = NAN};
    const char *config = option_text(arguments, "config");
    if (!expect_whole_sweep(stored, error) ||
        (config && !experiment_borrow_figures(&stored->experiment, config, error)) ||
        !tables_of_file(stored, MOST_TABLE_ROWS, &tables, error) ||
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
    json_object_set_new(job, "tables", tables_json(tables));
    json_object_set_new(job, "findings", findings_to_json(&findings));
    json_object_set_new(job, "shows_power_law",
                        json_boolean(power_law_is_shown(&stored->experiment, &law)));
    return python_run(arena, "report", stored->file, path, json_text(arena, job), error);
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
                {"config", 0, "FILE.yaml",
                 "take the figures, outcomes and summary of this experiment file"},
                FORCE_OPTION},
    .run = run,
};
