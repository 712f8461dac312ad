#include "experiment/read/overrides.h"

#include "document/json.h"

#include <string.h>
#include <strings.h>

DEFINE_NAMES(section_name, "title", "scene", "variables", "parameters", "obstacles", "start",
             "bodies", "sample", "solve", "fit", "record", "statistics", "figures", "grains",
             "regions", "measure", "outcomes", "ends_when", "materials", "pairs")

bool open_section(Arena *arena, Node *root, const char *name, Place place, Node **section,
                  Error *error) {
    *section = map_get(root, name);
    if (node_is_blank(*section)) {
        *section = node_create(arena, NODE_MAP, NULL, place);
        map_put(arena, root, name, *section);
    }
    return (*section)->kind == NODE_MAP || refuse(error, place, "'%s' has no keys to set", name);
}

/* Setting crr replaces the file's coefficient, and so on. */
static void replace_rival(Arena *arena, Node *parameters, const char *key, Place place) {
    int id = name_index(parameter_name, key);
    ParameterId rival = parameter_rival(id);
    int position = rival < 0 ? -1 : map_find(parameters, parameter_name(rival));
    if (position >= 0 && parameters->items[position + 1]->place.line > 0 &&
        !map_get(parameters, key))
        parameters->items[position] = node_create(arena, NODE_SCALAR, key, place);
}

static bool apply_override(Experiment *experiment, char *key, Error *error) {
    Arena *arena = &experiment->arena;
    Place place = {arena_format(arena, "--set %s", key), 0};
    char *text = strchr(key, '=');
    if (!text)
        return refuse(error, place, "expected KEY=VALUE");
    *text++ = '\0';
    key[strcspn(key, " ")] = '\0';

    Node *value;
    if (strcasecmp(key, "title") == 0)
        value = node_create(arena, NODE_SCALAR, text, place);
    else if (!document_parse(arena, text, strlen(text), place, &value, NULL, error))
        return false;
    bool is_variable = map_get(map_get(experiment->root, "variables"), key);
    if (!is_variable && name_index(section_name, key) >= 0) {
        map_put(arena, experiment->root, key, value);
        return true;
    }

    const char *section_key = is_variable ? "variables" : "parameters";
    char *dot = strchr(key, '.');
    if (dot) {
        *dot = '\0';
        section_key = key;
        key = dot + 1;
    }
    if (name_index(section_name, section_key) < 0)
        return refuse(error, place, "unknown section '%.60s'; %s", section_key,
                      name_hint(NAMES(section_name), section_key).text);
    Node *section;
    if (!open_section(arena, experiment->root, section_key, place, &section, error))
        return false;
    replace_rival(arena, section, key, place);
    map_put(arena, section, key, value);
    return true;
}

bool apply_overrides(Experiment *experiment, Error *error) {
    if (!json_can_hold(experiment->overrides))
        return refuse_file(error, "--set", "the text is not valid UTF-8");
    experiment->differs_from_text = *experiment->overrides;
    char *lines = arena_format(&experiment->arena, "%s", experiment->overrides), *rest = NULL;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (!apply_override(experiment, line, error))
            return false;
    return true;
}

/* On one line, as YAML that is read back the same. */
static const char *flow_text(Arena *arena, const Node *node) {
    if (!node || node->kind == NODE_SCALAR)
        return node ? json_text(arena, json_string(node->text)) : "";
    Text items = text_begin(arena);
    for (int i = 0; i < node->count; i++)
        text_join(&items, ", ", flow_text(arena, node->items[i]));
    return arena_format(arena, "[%s]", items.text);
}

/* The value keeps its place, so that a fault in it is told by its line. */
static bool borrow(Experiment *experiment, const char *section_key, const Node *key, Node *value,
                   Error *error) {
    Arena *arena = &experiment->arena;
    Node *section;
    if (!open_section(arena, experiment->root, section_key, key->place, &section, error))
        return false;
    const char *text = flow_text(arena, value);
    if (strcmp(text, flow_text(arena, map_get(section, key->text))) == 0)
        return true;
    map_put(arena, section, key->text, value);
    experiment->differs_from_text = true;
    const char *before = experiment->overrides;
    experiment->overrides = arena_format(arena, "%s%s%s.%s=%s", before, *before ? "\n" : "",
                                         section_key, key->text, text);
    return true;
}

bool borrow_outcomes(Experiment *experiment, const Node *lender, Error *error) {
    const Node *outcomes = map_get(lender, "outcomes"), *statistics = map_get(lender, "statistics");
    if (!node_is_blank(outcomes) && outcomes->kind != NODE_MAP)
        return refuse(error, outcomes->place, "outcomes must be 'name: formula' entries");
    for (int i = 0; outcomes && i < outcomes->count; i += 2)
        if (!borrow(experiment, "outcomes", outcomes->items[i], outcomes->items[i + 1], error))
            return false;
    Node *summary = map_get(statistics, "summary");
    return !summary || borrow(experiment, "statistics",
                              statistics->items[map_find(statistics, "summary")], summary, error);
}
