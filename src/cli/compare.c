#include "cli/python.h"
#include "cli/reading.h"
#include "experiment/load.h"
#include "study/figure_means.h"

#include <string.h>

static bool has_measurements(const Experiment *experiment) {
    for (int i = 0; i < experiment->figure_count; i++) {
        const Figure *figure = &experiment->figures[i];
        if (figure->exponent_count > 0 ||
            (figure->data_count > 0 && strcmp(figure->kind, "heatmap") != 0))
            return true;
    }
    return false;
}

static bool compare(Arguments *arguments, Stored *stored, Error *error) {
    Experiment *experiment = &stored->experiment;
    const char *config = option_text(arguments, "config");
    int stored_notes = experiment->note_count; /* which were told when it ran */
    if (!expect_whole_sweep(stored, error) ||
        (config && !experiment_borrow_figures(experiment, config, error)))
        return false;
    if (!has_measurements(experiment))
        return refuse_file(error, config ? config : stored->path,
                           "has nothing to compare with; give a figure of curves some 'data', in a "
                           "file given as --config");
    for (int i = stored_notes; i < experiment->note_count; i++)
        fprintf(stderr, "note: %s\n", experiment->notes[i].text);
    json_t *figures = figures_with_means(stored, error);
    if (!figures)
        return false;
    json_t *job =
        json_pack("{s:o, s:b}", "figures", figures, "json", option_text(arguments, "json") != NULL);
    return python_run(&arguments->arena, "compare", stored->file, "-",
                      json_text(&arguments->arena, job), error);
}

static bool run(Arguments *arguments, Error *error) {
    return with_results_so_far(arguments, compare, error);
}

const Command COMMAND_COMPARE = {
    .name = "compare",
    .operands = "RESULTS.h5",
    .summary = "Print how far the curves of each figure are from its data.",
    .example = "rollsweep compare results/bounce.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        {
            {"config", 0, "FILE.yaml", "take the figures of this experiment file instead"},
            {"json", 0, NULL, "print JSON, in SI"},
        },
    .run = run,
};
