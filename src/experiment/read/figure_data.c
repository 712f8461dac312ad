#include "experiment/read/figure_data.h"

#include "base/files.h"
#include "experiment/read/figure_table.h"

#include <string.h>

static DEFINE_NAMES(data_key, "file", "label", "x", "y", "at")

/* A figure cannot know which of the other sweep's axes it will need, so any parameter will do. */
static bool read_other_at(const Node *map, Experiment *experiment, FigureData *data, Error *error) {
    const Schema *schema = &experiment->schema;
    if (node_is_blank(map))
        return true;
    if (!expect_map(map, "at", schema_parameter_names(schema), error))
        return false;
    for (int i = 0; i < map->count; i += 2) {
        struct HeldValue held = {&schema->parameters[schema_parameter(schema, map->items[i]->text)],
                                 0};
        if (!read_parameter_value(map->items[i + 1], held.parameter, &held.value, error))
            return false;
        (void)ARENA_PUSH(&experiment->arena, data->at, data->at_count, held);
    }
    return true;
}

static bool read_entry(Node *node, const Shown *shown, Experiment *experiment, const Figure *figure,
                       FigureData *data, Error *error) {
    const Node *map = node->kind == NODE_MAP ? node : NULL;
    if (map && (!expect_map(map, "data", NAMES(data_key), error) ||
                !expect_key(map, "data", "file", error)))
        return false;
    Attachment file;
    if (!attachments_get(&experiment->attachments, &experiment->arena,
                         map ? map_get(map, "file") : node, &file, error))
        return false;
    *data = (FigureData){.label = path_stem(&experiment->arena, file.name),
                         .place = node->place,
                         .file = file,
                         .is_results = strncmp(file.bytes, "\x89HDF", 4) == 0};
    const char *titles[2] = {NULL, NULL};
    if (!read_text(map_get(map, "label"), "label", &data->label, error) ||
        !read_text(map_get(map, "x"), "x", &titles[0], error) ||
        !read_text(map_get(map, "y"), "y", &titles[1], error))
        return false;
    if (data->is_results && (titles[0] || titles[1]))
        return refuse(error, node->place, "'x' and 'y' name columns, but %.200s is a results file",
                      file.name);
    if (!data->is_results && map_get(map, "at"))
        return refuse(error, node->place, "'at' is for a results file, but %.200s is a table",
                      file.name);
    return data->is_results ? read_other_at(map_get(map, "at"), experiment, data, error)
                            : read_figure_table(shown, titles, experiment, figure, data, error);
}

bool read_figure_data(Node *node, const Shown shown[DATA_SHOWN], Experiment *experiment,
                      Figure *figure, Error *error) {
    if (!node)
        return true;
    bool is_list = node->kind == NODE_LIST;
    figure->data_count = is_list ? node->count : 1;
    if (figure->data_count > MOST_DATA_FILES)
        return refuse(error, node->place, "too many files of data: the limit is %d in a figure",
                      MOST_DATA_FILES);
    figure->data = ARENA_NEW(&experiment->arena, FigureData, MOST_DATA_FILES);
    for (int i = 0; i < figure->data_count; i++)
        if (!read_entry(is_list ? node->items[i] : node, shown, experiment, figure,
                        &figure->data[i], error))
            return false;
    return true;
}
