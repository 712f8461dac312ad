#include "base/files.h"
#include "cli/python.h"
#include "cli/reading.h"
#include "experiment/load.h"
#include "study/scenery.h"

static bool read_formats(Arguments *arguments, unsigned *chosen, Error *error) {
    int count;
    const char *const *names = option_list(arguments, "format", ",", &count);
    *chosen = count ? 0 : ~0U;
    for (int i = 0; i < count; i++) {
        int index = name_index(figure_format_name, names[i]);
        if (index < 0)
            return refuse_file(error, "--format", "unknown format '%.60s'; choose from %s",
                               names[i], names_text(NAMES(figure_format_name)).text);
        *chosen |= 1U << index;
    }
    return true;
}

enum { USUAL_DPI = 300, LEAST_DPI = 30, MOST_DPI = 1200 };

static bool keep_only_named(Arguments *arguments, Experiment *experiment, Error *error) {
    int count;
    const char *const *names = option_list(arguments, "only", ",", &count);
    if (count == 0)
        return true;
    Names known = NAMES_OF(experiment->figures, experiment->figure_count);
    Figure *kept = ARENA_NEW(&experiment->arena, Figure, (size_t)count);
    for (int i = 0; i < count; i++) {
        int index = names_find(known, names[i]);
        if (index < 0)
            return refuse_file(error, "--only", "there is no figure '%.100s'; %s", names[i],
                               name_hint(known, names[i]).text);
        kept[i] = experiment->figures[index];
    }
    experiment->figures = kept;
    experiment->figure_count = count;
    return true;
}

static bool check_figure_paths(Arguments *arguments, const Experiment *experiment,
                               const char *folder, unsigned formats, Error *error) {
    for (int figure = 0; figure < experiment->figure_count; figure++) {
        for (int i = 0; figure_format_name(i); i++) {
            const char *path =
                arena_format(&arguments->arena, "%s/%s.%s", folder,
                             experiment->figures[figure].name, figure_format_name(i));
            folders_create(path); /* or a path through "new/.." would seem to be free */
            if (formats & 1U << i &&
                !output_check(path, &OUTPUT_FIGURE, option_text(arguments, "force"), error))
                return false;
        }
    }
    return true;
}

static bool plot(Arguments *arguments, Stored *stored, Error *error) {
    Arena *arena = &arguments->arena;
    Experiment *experiment = &stored->experiment;
    const char *config = option_text(arguments, "config"),
               *folder = option_text(arguments, "output");
    unsigned chosen;
    int64_t dpi = USUAL_DPI;
    int stored_notes = experiment->note_count; /* which were told when it ran */
    if (!expect_whole_sweep(stored, error) || !read_formats(arguments, &chosen, error) ||
        !option_whole(arguments, "dpi", LEAST_DPI, MOST_DPI, &dpi, error) ||
        (config && !experiment_borrow_figures(experiment, config, error)))
        return false;
    if (experiment->figure_count == 0)
        return refuse_file(
            error, config ? config : stored->path,
            "has no figures; list some under 'figures:' in a file given as --config");
    if (!keep_only_named(arguments, experiment, error))
        return false;
    for (int i = stored_notes; i < experiment->note_count; i++)
        fprintf(stderr, "note: %s\n", experiment->notes[i].text);
    if (!folder)
        folder = arena_format(arena, "%s-figures", path_without_extension(arena, stored->path));
    bool only_describes = option_text(arguments, "json");
    if (!only_describes &&
        !check_figure_paths(arguments, experiment, *folder ? folder : ".", chosen, error))
        return false;

    json_t *figures = figures_with_scenery(stored, error);
    if (!figures)
        return false;
    for (size_t i = 0; i < json_array_size(figures) && stored->finished; i++)
        json_object_set_new(json_array_get(figures, i), "progress",
                            json_string(progress_text(stored)));
    json_t *formats = json_array();
    for (int i = 0; figure_format_name(i); i++)
        if (chosen & 1U << i)
            json_array_append_new(formats, json_string(figure_format_name(i)));
    json_t *job = json_pack("{s:o, s:o, s:I}", "figures", figures, "formats", formats, "dpi",
                            (json_int_t)dpi);
    if (only_describes)
        return puts(json_text(arena, job)) >= 0;
    return python_run(arena, "plot", stored->file, folder, json_text(arena, job), error);
}

static bool run(Arguments *arguments, Error *error) {
    /* Descriptions are for a program that then opens the results file itself. */
    return (option_text(arguments, "json") ? with_results : with_results_so_far)(arguments, plot,
                                                                                 error);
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
            {"config", 0, "FILE.yaml",
             "draw the figures of this experiment file instead, with its outcomes"},
            {"format", 0, "LIST", "some of png,svg,pdf; by default all three; repeatable"},
            {"json", 0, NULL, "print the figures' descriptions, and draw nothing"},
            {"only", 0, "LIST", "the names of the figures to draw; by default all; repeatable"},
            {"dpi", 0, "N", "dots per inch; by default 300"},
            FORCE_OPTION,
        },
    .run = run,
};
