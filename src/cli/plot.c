#include "base/files.h"
#include "cli/python.h"
#include "cli/reading.h"
#include "experiment/load.h"
#include "experiment/resolved.h"

static bool read_formats(Arguments *arguments, unsigned *chosen, Error *error) {
    int count;
    const char *const *names = option_list(arguments, "format", ",", &count);
    *chosen = 0;
    for (int i = 0; i < count; i++) {
        int index = name_index(figure_format_name, names[i]);
        if (index < 0)
            return refuse_file(error, "--format", "unknown format '%.60s'; choose from %s",
                               names[i], names_text(NAMES(figure_format_name)).text);
        *chosen |= 1U << index;
    }
    return true;
}

static bool plot(Arguments *arguments, Stored *stored, Error *error) {
    Arena *arena = &arguments->arena;
    Experiment *experiment = &stored->experiment;
    const char *config = option_text(arguments, "config"),
               *folder = option_text(arguments, "output");
    unsigned chosen;
    if (!expect_whole_sweep(stored, error) || !read_formats(arguments, &chosen, error) ||
        (config && !experiment_borrow_figures(experiment, config, error)))
        return false;
    if (experiment->figure_count == 0)
        return refuse_file(
            error, config ? config : stored->path,
            "has no figures; list some under 'figures:' in a file given as --config");

    json_t *formats = json_array();
    for (int i = 0; figure_format_name(i); i++)
        if (!chosen || chosen & 1U << i)
            json_array_append_new(formats, json_string(figure_format_name(i)));
    json_t *job =
        json_pack("{s:o, s:o}", "figures", resolved_figures(experiment), "formats", formats);
    if (!folder)
        folder = arena_format(arena, "%s-figures", path_without_extension(arena, stored->path));
    return python_run(arena, "plot", stored->path, folder, json_text(arena, job), error);
}

static bool run(Arguments *arguments, Error *error) {
    return with_results(arguments, plot, error);
}

const Command COMMAND_PLOT = {
    .name = "plot",
    .operands = "RESULTS.h5",
    .summary = "Draw the figures of a results file.",
    .example = "rollsweep plot results/quickstart.h5 -o figures",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        {
            {"output", 'o', "DIR", "the folder; by default RESULTS-figures, beside the file"},
            {"config", 0, "FILE.yaml", "draw the figures of this experiment file instead"},
            {"format", 0, "LIST", "some of png,svg,pdf; by default all three"},
        },
    .run = run,
};
