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

/* An item of a list goes by its name, or by its number from 1. */
static bool find_item(const Node *list, const char *list_name, const char *key, Place place,
                      int *position, Error *error) {
    double number = 0;
    bool is_number = number_parse(key, &number);
    for (*position = 0; *position < list->count; ++*position) {
        const Node *name = map_get(list->items[*position], "name");
        if (is_number ? number == *position + 1 : name && strcasecmp(name->text, key) == 0)
            return true;
    }
    return refuse(error, place,
                  "'%.60s' has no item '%.60s'; give a name, or a number from 1 to %d", list_name,
                  key, list->count);
}

/* Gives `*node`, which is called `name`, the value at a path such as "until.final_x". It becomes a
 * copy, since an alias may share it. */
static bool put_at_path(Arena *arena, Node **node, const char *name, char *path, Node *value,
                        Place place, Error *error) {
    if (!path) {
        *node = value;
        return true;
    }
    *node =
        node_is_blank(*node) ? node_create(arena, NODE_MAP, NULL, place) : node_copy(arena, *node);
    Node *parent = *node;
    const char *key = strsep(&path, ".");
    if (parent->kind == NODE_SCALAR)
        return refuse(error, place, "'%.60s' has no keys to set", name);
    if (parent->kind == NODE_LIST) {
        int position;
        return find_item(parent, name, key, place, &position, error) &&
               put_at_path(arena, &parent->items[position], key, path, value, place, error);
    }
    replace_rival(arena, parent, key, place);
    Node *child = map_get(parent, key);
    if (!put_at_path(arena, &child, key, path, value, place, error))
        return false;
    map_put(arena, parent, key, child);
    return true;
}

static int path_depth(const char *path) {
    int depth = 1;
    for (; *path; path++)
        depth += *path == '.';
    return depth;
}

/* A name that stands alone is a variable, a section or else a parameter. */
static char *whole_path(Arena *arena, const Node *root, char *key) {
    if (map_get(map_get(root, "variables"), key))
        return arena_format(arena, "variables.%s", key);
    bool is_whole = path_depth(key) > 1 || name_index(section_name, key) >= 0;
    return is_whole ? key : arena_format(arena, "parameters.%s", key);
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
    if (path_depth(key) > DOCUMENT_MOST_DEPTH)
        return refuse(error, place, "the key is nested too deeply: the limit is %d",
                      DOCUMENT_MOST_DEPTH);
    char *path = whole_path(arena, experiment->root, key);
    const char *section = arena_format(arena, "%.*s", (int)strcspn(path, "."), path);
    if (name_index(section_name, section) < 0)
        return refuse(error, place, "unknown section '%.60s'; %s", section,
                      name_hint(NAMES(section_name), section).text);
    return put_at_path(arena, &experiment->root, "the experiment", path, value, place, error);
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
