#include "experiment/read/mixed_units.h"

#include <stdlib.h>
#include <string.h>

static DEFINE_NAMES(quantity_key, "from", "to", "step", "mean", "sd")

/* Whether its unit differs from that of a bare number, as cm does and m does not. */
static bool has_other_unit(const char *text, Dimension dimension) {
    char *unit;
    double value;
    Error ignored;
    Place nowhere = {"", 0};
    if (!quantity_parse(text, dimension, "", nowhere, &value, &ignored))
        return false; /* the name of a variable */
    (void)strtod(text + strcspn(text, "0123456789."), &unit);
    Phrase one = {"1"};
    phrase_append(&one, "%s", unit);
    return quantity_parse(one.text, dimension, "", nowhere, &value, &ignored) && value != 1;
}

static const char *bare_meaning(Dimension dimension) {
    if (dimension == DIMENSIONLESS)
        return "not a percentage";
    return dimension == LENGTH ? "in metres" : dimension == ANGLE ? "in degrees" : "in SI units";
}

/* `share` is one of the values that is not of their dimension; or NULL. */
static void note_values(Experiment *experiment, const char *name, const Node *values,
                        Dimension dimension, const Node *share) {
    const Node *bare = NULL, *other = NULL;
    double bare_value = 0;
    bool is_map = values->kind == NODE_MAP;
    for (int i = is_map; i < values->count; i += 1 + is_map) {
        const Node *item = values->items[i];
        double value;
        if (item->kind != NODE_SCALAR || item == share ||
            (is_map && name_index(quantity_key, values->items[i - 1]->text) < 0))
            continue;
        if (number_parse(item->text, &value)) {
            if (!bare && value != 0) { /* zero is the same in any unit */
                bare = item;
                bare_value = value;
            }
        } else if (!other && has_other_unit(item->text, dimension)) {
            other = item;
        }
    }
    if (!bare || !other)
        return;
    experiment_note_at(
        experiment, bare->place,
        arena_format(&experiment->arena,
                     "%s: a bare number is %s, so '%.60s' beside '%.60s' is read as %s", name,
                     bare_meaning(dimension), bare->text, other->text,
                     quantity_text(bare_value, dimension).text));
}

static void note_range_of_slopes(Experiment *experiment, const char *name, const Node *range) {
    const Node *step = map_get(range, "step");
    if (step && step->kind == NODE_SCALAR && strchr(step->text, '%'))
        experiment_note_at(experiment, step->place,
                           arena_format(&experiment->arena,
                                        "%s: a step in per cent is taken as an angle, so the "
                                        "values are not round slopes, and the "
                                        "last may be missed. List the slopes instead.",
                                        name));
}

static void note_axes(Experiment *experiment, const Node *map) {
    for (int i = 0; map && i < map->count; i += 2) {
        const Parameter *parameter =
            &experiment->schema
                 .parameters[schema_parameter(&experiment->schema, map->items[i]->text)];
        const Axis *axis =
            experiment_varied(experiment, (ParameterId)(parameter - experiment->schema.parameters));
        if (!parameter->choices)
            note_values(experiment, parameter->name, map->items[i + 1], parameter->dimension,
                        axis && axis->is_sd_relative ? map_get(map->items[i + 1], "sd") : NULL);
        if (parameter->dimension == ANGLE)
            note_range_of_slopes(experiment, parameter->name, map->items[i + 1]);
    }
}

static void note_lengths(Experiment *experiment, const Node *map, const char *key) {
    if (map_get(map, key))
        note_values(experiment, key, map_get(map, key), LENGTH, NULL);
}

static void note_sieve(Experiment *experiment, const Node *map) {
    const Node *points = map_get(map, "sieve");
    if (!points || points->kind != NODE_LIST)
        return;
    Node firsts = {.kind = NODE_LIST};
    for (int i = 0; i < points->count; i++)
        node_append(&experiment->arena, &firsts, points->items[i]->items[0]);
    note_values(experiment, "sieve", &firsts, LENGTH, NULL);
}

static void note_things(Experiment *experiment, const Node *list) {
    for (int i = 0; list && i < list->count; i++) {
        note_lengths(experiment, list->items[i], "position");
        note_lengths(experiment, list->items[i], "size");
        note_sieve(experiment, list->items[i]);
        note_lengths(experiment, map_get(list->items[i], "fill"), "position");
        note_lengths(experiment, map_get(list->items[i], "fill"), "size");
    }
}

void note_mixed_units(Experiment *experiment) {
    const Node *root = experiment->root;
    note_axes(experiment, map_get(root, "variables"));
    note_axes(experiment, map_get(root, "parameters"));
    note_things(experiment, map_get(root, "obstacles"));
    note_things(experiment, map_get(root, "bodies"));
    note_things(experiment, map_get(root, "grains"));
    note_things(experiment, map_get(root, "regions"));
    note_lengths(experiment, root, "start");
}
