#include "cli/control.h"
#include "cli/describe.h"
#include "experiment/load.h"
#include "study/estimate.h"

#include <inttypes.h>
#include <stdio.h>

static void print_plan(const Experiment *experiment, int threads) {
    print_experiment(experiment);
    for (int i = 0; i < experiment->figure_count; i++)
        print_field(i ? "" : "figures", experiment->figures[i].name);
    printf("%-10s %" PRId64 "\n", "worlds", experiment->world_count);

    Estimate estimate = estimate_size(experiment, WHOLE_SWEEP);
    double busy_threads = fmin((double)threads, (double)experiment->world_count);
    double runs = estimate_runs_per_point(experiment);
    double seconds = runs * estimate_seconds(experiment, estimate) / busy_threads;
    printf("%-10s estimated %s on %d thread%s (%.2g steps)\n", "time", seconds_text(seconds).text,
           threads, threads == 1 ? "" : "s", runs * estimate.steps);
    printf("%-10s estimated %s, and %s more while it runs\n", "size",
           bytes_text(estimate.file_bytes).text, bytes_text(estimate.journal_bytes).text);
    double timestep = estimate_whole_timestep(experiment);
    if (isfinite(timestep))
        printf("%-10s bodies may be too fast for the timestep, and such steps will be split; about "
               "%s would need none\n",
               "impacts", timestep_text(timestep).text);
    print_notes(experiment);
}

static bool run(Arguments *arguments, Error *error) {
    int threads;
    if (!option_threads(arguments, &threads, error))
        return false;
    Experiment experiment;
    bool valid =
        experiment_load(&experiment, arguments->operands[0], option_lines(arguments, "set"), error);
    if (valid)
        print_plan(&experiment, threads);
    experiment_free(&experiment);
    return valid;
}

const Command COMMAND_CHECK = {
    .name = "check",
    .operands = "EXPERIMENT.yaml",
    .summary = "Validate an experiment, and estimate its time and size.",
    .example = "rollsweep check experiments/quickstart.yaml",
    .least_operands = 1,
    .most_operands = 1,
    .options = {THREADS_OPTION, SET_OPTION},
    .run = run,
};
