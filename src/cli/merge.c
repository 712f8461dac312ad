#include "study/merge.h"
#include "cli/control.h"
#include "cli/describe.h"
#include "cli/reading.h"
#include "cli/show_statistics.h"
#include "experiment/load.h"

static bool merge(Arguments *arguments, Stored *first, const Experiment *experiment, Error *error) {
    bool force = option_text(arguments, "force");
    Sweep sweep = {.path = option_text(arguments, "output"),
                   .experiment = experiment,
                   .replaces = force,
                   .discards = force,
                   .control = control_begin(batch_default_threads(), true),
                   .arena = &arguments->arena};
    if (!merge_shards(first, (const char *const *)arguments->operands, arguments->operand_count,
                      &sweep, error))
        return false;
    print_summary(&sweep.summary, &sweep.findings);
    print_field("file", sweep.path);
    return print_asked_statistics(experiment, sweep.path, error);
}

static bool run(Arguments *arguments, Error *error) {
    if (!option_text(arguments, "output"))
        return refuse_file(error, "rollsweep merge", "needs -o OUT.h5");
    const char *config = option_text(arguments, "config");
    Stored first;
    Experiment revised = {0};
    bool succeeded = stored_open(&first, arguments->operands[0], error) &&
                     (!config || revise_experiment(&revised, &first, config, error)) &&
                     merge(arguments, &first, config ? &revised : &first.experiment, error);
    experiment_free(&revised);
    stored_close(&first);
    return succeeded;
}

const Command COMMAND_MERGE = {
    .name = "merge",
    .operands = "SHARD.h5...",
    .summary = "Join the shards of a sweep into the file that one run would have written.",
    .example = "rollsweep merge results/big.*-of-8.h5 -o results/big.h5",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options =
        {
            {"output", 'o', "OUT.h5", "the results file"},
            CONFIG_OPTION,
            {"force", 0, NULL, "replace a finished file, and discard partial work"},
        },
    .run = run,
};
