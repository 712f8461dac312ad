#include "cli/describe.h"
#include "cli/reading.h"
#include "cli/show_statistics.h"
#include "experiment/load.h"

#include <inttypes.h>
#include <stdio.h>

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

static bool show(Arguments *arguments, Stored *stored, Error *error) {
    if (option_text(arguments, "experiment")) {
        fputs(experiment_yaml(&stored->experiment), stdout);
        return true;
    }
    Summary summary;
    if (!summary_of_file(stored, &summary, error))
        return false;
    print_experiment(&stored->experiment);
    if (stored->shard.count > 1)
        printf("%-10s %" PRId64 "/%" PRId64 "\n", "shard", stored->shard.index,
               stored->shard.count);
    print_summary(&stored->experiment, &summary);
    print_ranges(&summary);
    if (!print_statistics(stored, error))
        return false;
    print_provenance(stored);
    return true;
}

static bool run(Arguments *arguments, Error *error) {
    return with_results(arguments, show, error);
}

const Command COMMAND_SHOW = {
    .name = "show",
    .operands = "RESULTS.h5",
    .summary = "Summarise a results file.",
    .example = "rollsweep show results/quickstart.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options = {{"experiment", 0, NULL, "print the experiment, overrides included, ready to run"}},
    .run = run,
};
