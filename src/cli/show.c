#include "base/files.h"
#include "cli/describe.h"
#include "cli/reading.h"
#include "cli/show_statistics.h"
#include "document/json.h"
#include "experiment/load.h"
#include "experiment/resolved.h"
#include "store/read.h"
#include "study/statistics_findings.h"
#include "study/summary.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- The summary as JSON */

static json_t *counts_json(NameAt *names, const int64_t *counts) {
    json_t *json = json_object();
    for (int i = 0; names(i); i++)
        json_object_set_new(json, names(i), json_integer(counts[i]));
    return json;
}

static json_t *flag_counts_json(const Schema *schema, const char *name, const int64_t *counts) {
    int result = schema_result(schema, name);
    return result < 0 ? NULL : counts_json(schema->results.items[result].flags, counts);
}

static json_t *ranges_json(const Summary *summary) {
    json_t *json = json_object();
    for (int i = 0; i < summary->schema->results.count; i++) {
        const ResultColumn *result = &summary->schema->results.items[i];
        if (result->type != COLUMN_FLAG)
            json_object_set_new(
                json, result->name,
                json_pack("{s:o, s:o, s:s}", "least", json_number(summary->least[i]), "most",
                          json_number(summary->most[i]), "units", column_unit(result)));
    }
    return json;
}

static json_t *fitted_json(Fitted fitted) {
    return json_pack("{s:o, s:o, s:o}", "value", json_number(fitted.value), "low",
                     json_number(fitted.low), "high", json_number(fitted.high));
}

static bool add_power_law(json_t *json, Stored *stored, Error *error) {
    const StatisticsRequest *wanted = &stored->experiment.statistics;
    Plane law;
    if (!stored_read_power_law(stored, &law, error))
        return false;
    if (!power_law_is_shown(&stored->experiment, &law))
        return true;
    json_t *exponents = json_object();
    for (int i = 0; i < wanted->power_law.factor_count; i++)
        json_object_set_new(exponents, wanted->power_law.factors[i]->parameter->name,
                            fitted_json(law.slopes[i]));
    json_object_set_new(json, "power_law",
                        json_pack("{s:o, s:o, s:o}", "prefactor",
                                  json_number(exp(law.intercept.value)), "r2", json_number(law.r2),
                                  "exponents", exponents));
    return true;
}

static bool add_sobol(json_t *json, Stored *stored, Error *error) {
    SobolIndices indices;
    if (!stored_read_sobol(stored, &indices, error))
        return false;
    json_t *inputs = json_object();
    FOR_EACH_AXIS(axis, &stored->experiment)
        json_object_set_new(inputs, axis->parameter->name,
                            json_pack("{s:o, s:o}", "first",
                                      fitted_json(indices.first[axis->number]), "total",
                                      fitted_json(indices.total[axis->number])));
    json_object_set_new(json, "sobol", inputs);
    return true;
}

static void add_series(void *context, int64_t series, const double fields[CONVERGENCE_FIELDS]) {
    (void)series;
    json_t *json = json_object();
    for (int i = 0; i < CONVERGENCE_FIELDS; i++)
        json_object_set_new(json, convergence_field_name(i), json_number(fields[i]));
    json_array_append_new(context, json);
}

static bool add_summary(json_t *json, Stored *stored, Error *error) {
    const Experiment *experiment = &stored->experiment;
    int64_t count = repeats_of(experiment).point_count;
    Average *averages = ARENA_NEW(&stored->arena, Average, (size_t)count);
    json_t *summary = json_object();
    json_object_set_new(json, "summary", summary);
    for (int i = 0; i < experiment->statistics.summary.count; i++) {
        int result = experiment->statistics.summary.results[i];
        if (!stored_read_averages(stored, result, averages, error))
            return false;
        for (int part = 0; part < AVERAGE_PARTS; part++) {
            json_t *values = json_array();
            for (int64_t point = 0; point < count; point++)
                json_array_append_new(values, json_number(averages[point].parts[part]));
            json_object_set_new(
                summary,
                average_name(&stored->arena, experiment_result_name(experiment, result), part),
                values);
        }
    }
    return true;
}

static bool add_statistics(json_t *json, Stored *stored, Error *error) {
    const StatisticsRequest *wanted = &stored->experiment.statistics;
    if (stored->shard.count > 1)
        return true;
    if (wanted->convergence.timesteps)
        json_object_set_new(json, "convergence", json_array());
    return (wanted->power_law.factor_count == 0 || add_power_law(json, stored, error)) &&
           (wanted->summary.count == 0 || add_summary(json, stored, error)) &&
           (!wanted->sobol.is_wanted || add_sobol(json, stored, error)) &&
           (!wanted->convergence.timesteps ||
            stored_read_convergence(stored, add_series, json_object_get(json, "convergence"),
                                    error));
}

/* All that `show` prints, as one JSON object. */
static bool print_results_as_json(Stored *stored, const Summary *summary, const Findings *findings,
                                  Error *error) {
    const Experiment *experiment = &stored->experiment;
    const Schema *schema = &experiment->schema;
    json_t *resolved = json_loads(resolved_text(experiment, &stored->arena), 0, NULL);
    json_t *axes = json_object(), *build = json_object(), *statistics = json_object();
    FOR_EACH_AXIS(axis, experiment) {
        const json_t *section =
            json_object_get(resolved, axis->id < PARAMETER_COUNT ? "parameters" : "variables");
        json_object_set(axes, axis->parameter->name,
                        json_object_get(section, axis->parameter->name));
    }
    for (int i = 0; i < provenance_count(&stored->provenance); i++)
        json_object_set_new(build, provenance_name(i), json_string(stored->provenance.values[i]));
    bool is_whole = add_statistics(statistics, stored, error);
    json_t *json = json_pack(
        "{s:s, s:s, s:I, s:[I,I], s:o, s:o, s:o*, s:o*, s:o, s:o, s:o, s:o}", "title",
        experiment->title, "scene", experiment->scene->name, "worlds",
        (json_int_t)summary->world_count, "shard", (json_int_t)stored->shard.index,
        (json_int_t)stored->shard.count, "axes", axes, "status",
        counts_json(status_name, summary->by_status), "why_moving",
        flag_counts_json(schema, "why_moving", summary->by_unrest), "solve_status",
        flag_counts_json(schema, "solve_status", summary->solve.counts), "results",
        ranges_json(summary), "statistics", statistics, "experiment", resolved, "made_with", build);
    json_object_set_new(json, "findings", findings_to_json(findings));
    if (stored->finished)
        json_object_set_new(json, "unfinished",
                            json_integer(stored->slot_count - stored->finished_count));
    const char *text = json_text(&stored->arena, json);
    if (is_whole)
        puts(text);
    return is_whole;
}

/* ---- The command */

static void print_ranges(const Summary *summary) {
    printf("\n%-24s %13s %13s\n", "result", "least", "most");
    for (int i = 0; i < summary->schema->results.count; i++) {
        const ResultColumn *result = &summary->schema->results.items[i];
        bool has_unit = result->dimension != DIMENSIONLESS || result->unit;
        if (result->type != COLUMN_FLAG && !isnan(summary->least[i]))
            printf("%-24s %13.6g %13.6g%s%s\n", result->name, summary->least[i], summary->most[i],
                   has_unit ? " " : "", has_unit ? column_unit(result) : "");
    }
}

static void print_provenance(Stored *stored) {
    putchar('\n');
    for (int i = 0; i < provenance_count(&stored->provenance); i++)
        print_field(i ? "" : "made with", arena_format(&stored->arena, "%s %s", provenance_name(i),
                                                       stored->provenance.values[i]));
}

static bool write_bytes(void *context, FILE *stream, Error *error) {
    (void)error; /* the stream keeps a failure */
    const Attachment *file = context;
    fwrite(file->bytes, 1, file->size, stream);
    return true;
}

static bool unpack(Stored *stored, const char *folder, Error *error) {
    Experiment *experiment = &stored->experiment;
    Attachments *files = &experiment->attachments;
    Attachment text = {.name = "experiment.yaml"};
    experiment->differs_from_text |= attachments_flatten(files, &experiment->arena, text.name);
    text.bytes = experiment_yaml(experiment);
    text.size = strlen(text.bytes);
    (void)ARENA_PUSH(&experiment->arena, files->items, files->count, text);
    for (Attachment *file = files->items; file < files->items + files->count; file++) {
        file->path = arena_format(&stored->arena, "%s/%s", *folder ? folder : ".", file->name);
        if (!output_check(file->path, NULL, false, error))
            return refuse_file(error, file->path, "exists already; unpack into another folder");
    }
    for (Attachment *file = files->items; file < files->items + files->count; file++) {
        if (!output_prepare(file->path, error) ||
            !output_write_text(file->path, write_bytes, file, error))
            return false;
        char *shown = arena_format(&stored->arena, "%s", file->path);
        text_blank_controls(shown);
        printf("wrote %s\n", shown);
    }
    return true;
}

static bool show(Arguments *arguments, Stored *stored, Error *error) {
    if (option_text(arguments, "unpack"))
        return unpack(stored, option_text(arguments, "unpack"), error);
    if (option_text(arguments, "experiment")) {
        fputs(experiment_yaml(&stored->experiment), stdout);
        if (stored->experiment.attachments.count > 0)
            fputs("note: it needs the files that it names; --unpack FOLDER writes them too.\n",
                  stderr);
        return true;
    }
    Summary summary;
    Findings findings;
    if (!summary_of_file(stored, &summary, error) ||
        !findings_of_file(stored, &summary, &findings, error))
        return false;
    if (option_text(arguments, "json"))
        return print_results_as_json(stored, &summary, &findings, error);
    print_experiment(&stored->experiment);
    if (stored->shard.count > 1)
        printf("%-10s %" PRId64 "/%" PRId64 "\n", "shard", stored->shard.index,
               stored->shard.count);
    if (stored->finished)
        print_field("unfinished", progress_text(stored));
    print_summary(&summary, &findings);
    if (!print_tables(stored, error))
        return false;
    print_ranges(&summary);
    if (!print_statistics(stored, error))
        return false;
    print_provenance(stored);
    return true;
}

static bool run(Arguments *arguments, Error *error) {
    return with_results_so_far(arguments, show, error);
}

const Command COMMAND_SHOW = {
    .name = "show",
    .operands = "RESULTS.h5",
    .summary = "Summarise a results file, or what an unfinished sweep has so far.",
    .example = "rollsweep show results/quickstart.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"experiment", 0, NULL, "print the experiment, overrides included, ready to run"},
                CONFIG_OPTION,
                {"json", 0, NULL, "print the summary as JSON, with null for NaN"},
                {"unpack", 0, "FOLDER",
                 "write the experiment and the files that it names into FOLDER"}},
    .run = run,
};
