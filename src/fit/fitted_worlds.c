#include "fit/fitted_worlds.h"

#include "experiment/load.h"

#include <ctype.h>
#include <string.h>

/* One value if all worlds share it, and otherwise a list. Returns whether it is a list. */
static bool override_parameter(Text *overrides, const Fit *fit, ParameterId id) {
    const Data *data = fit->data;
    const Parameter *parameter = &data->experiment->schema.parameters[id];
    Text list = text_begin(data->arena);
    double first = model_setup(data, fit->solution.unknowns, 0, 0).values[id];
    bool varies = false;
    for (int c = 0; c < data->case_count; c++) {
        for (int r = 0; r < data_repeats(data); r++) {
            double value = model_setup(data, fit->solution.unknowns, c, r).values[id];
            text_join(&list, ", ", parameter_text(parameter, value).text);
            varies |= value != first;
        }
    }
    text_append(overrides, varies ? "%s=[%s]\n" : "%s=%s\n", parameter->name,
                varies ? list.text : parameter_text(parameter, first).text);
    return varies;
}

/* Its name is made safe to stand in an override, and unlike any that the experiment gives. */
static const char *attach(Arena *arena, Attachments *files, Attachment file) {
    const char *slash = strrchr(file.name, '/');
    char *name = arena_format(arena, "fit-%d-%s", files->count, slash ? slash + 1 : file.name);
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr(".-", *letter))
            *letter = '_';
    file.name = name;
    (void)ARENA_PUSH(arena, files->items, files->count, file);
    return name;
}

bool fitted_worlds(const Fit *fit, const char *outcome, Experiment *worlds, Error *error) {
    const Data *data = fit->data;
    const Experiment *experiment = data->experiment;
    Arena *arena = data->arena;
    Text overrides = text_begin(arena), names = text_begin(arena);
    text_append(&overrides, "%s%sfigures=[]\nstatistics=\n", experiment->overrides,
                *experiment->overrides ? "\n" : "");
    for (int j = 0; j < data->unknowns.count; j++)
        override_parameter(&overrides, fit, data->unknowns.ids[j]);
    bool is_list = data->seeds && override_parameter(&overrides, fit, PARAMETER_seed);
    for (int c = 0; c < data->condition_count; c++)
        is_list |= override_parameter(&overrides, fit, data->conditions[c]);
    text_append(&overrides, is_list ? "sample={method: listed, count: %d}\n" : "sample=\n",
                data->case_count * data_repeats(data));

    Attachments files = {.folder = experiment->attachments.folder};
    for (int i = 0; i < data->files.count; i++)
        text_join(&names, ", ", attach(arena, &files, data->files.items[i]));
    Attachment json = {
        .name = "outcome.json", .path = "outcome.json", .bytes = outcome, .size = strlen(outcome)};
    text_append(&overrides, "fit.data=[%s]\nfit.outcome=%s", names.text,
                attach(arena, &files, json));
    return experiment_vary(worlds, experiment, overrides.text, &files, error);
}
