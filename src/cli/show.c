#include "base/files.h"
#include "cli/describe.h"
#include "cli/reading.h"
#include "cli/show_json.h"
#include "cli/show_statistics.h"
#include "experiment/load.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_ranges(const Summary *summary) {
    printf("\n%-24s %13s %13s\n", "result", "least", "most");
    for (int i = 0; i < summary->schema->results.count; i++) {
        const ResultColumn *result = &summary->schema->results.items[i];
        bool has_unit = result->dimension != DIMENSIONLESS;
        if (result->type != COLUMN_FLAG && !isnan(summary->least[i]))
            printf("%-24s %13.6g %13.6g%s%s\n", result->name, summary->least[i], summary->most[i],
                   has_unit ? " " : "", has_unit ? dimension_unit(result->dimension) : "");
    }
}

static void print_provenance(Stored *stored) {
    putchar('\n');
    for (int i = 0; i < PROVENANCE_COUNT; i++)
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
                {"json", 0, NULL, "print the summary as JSON, with null for NaN"},
                {"unpack", 0, "FOLDER",
                 "write the experiment and the files that it names into FOLDER"}},
    .run = run,
};
