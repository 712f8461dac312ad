#include "experiment/read/materials.h"

#include "experiment/read/variables.h"

static const LayoutKey MATERIAL_KEYS[] = {
    {"density", "Of a body or a grain that is made of it, and has no mass or density of its own."},
    {"friction", "Its sliding friction on its own kind."},
    {"crr", "Its rolling coefficient f/r on its own kind."},
    {"restitution", "Its rebound from its own kind."},
    {"cohesion", "The force that it takes to pull two of its kind apart. Or give bond_number."},
    {"bond_number", "That force over the weight of a mean grain."},
};

static const LayoutKey PAIR_KEYS[] = {
    {"between", "Needed: the names of two materials, as [pellet, steel]."},
    {"friction", "The sliding friction of the one on the other."},
    {"crr", "The rolling coefficient f/r of the one on the other."},
    {"restitution", "The rebound of the one from the other."},
    {"cohesion", "The force that it takes to pull the two apart. Or give bond_number."},
    {"bond_number", "That force over the weight of a mean grain."},
};

/* A pair has all but the first. */
static const ParameterId *const OF_MATERIAL =
    PARAMETER_LIST(PARAMETER_density, PARAMETER_friction, PARAMETER_crr, PARAMETER_restitution,
                   PARAMETER_cohesion, PARAMETER_bond_number);

const LayoutKey *material_key_at(int index) {
    return index < COUNT_OF(MATERIAL_KEYS) ? &MATERIAL_KEYS[index] : NULL;
}

const LayoutKey *pair_key_at(int index) {
    return index < COUNT_OF(PAIR_KEYS) ? &PAIR_KEYS[index] : NULL;
}

static bool read_name(const Layout *layout, const Node *node, int *substance, Error *error) {
    if (layout->substance_count == 0)
        return refuse(error, node->place, "there are no materials; define them under 'materials'");
    bool is_known = read_choice(
        node, "material", NAMES_OF(layout->substances, layout->substance_count), substance, error);
    ++*substance;
    return is_known;
}

bool read_substance(const Layout *layout, const Node *map, int *substance, Error *error) {
    const Node *node = map_get(map, "material");
    return !node || read_name(layout, node, substance, error);
}

bool read_substance_of_body(Experiment *experiment, const Node *map, int *substance,
                            LocalValues *values, Error *error) {
    const Layout *layout = &experiment->layout;
    if (!read_substance(layout, map, substance, error))
        return false;
    const Amount *density =
        *substance ? local_value(&layout->substances[*substance - 1].values, PARAMETER_density)
                   : NULL;
    if (density && !local_value(values, PARAMETER_mass) && !local_value(values, PARAMETER_density))
        (void)ARENA_PUSH(&experiment->arena, values->items, values->count,
                         ((struct LocalValue){PARAMETER_density, *density}));
    return true;
}

static bool read_substances(Experiment *experiment, const Node *map, Error *error) {
    Layout *layout = &experiment->layout;
    if (map->kind != NODE_MAP)
        return refuse(error, map->place,
                      "materials must be 'name: values' entries, as steel: {friction: 0.2}");
    if (map->count > 2 * MOST_SUBSTANCES)
        return refuse(error, map->place, "too many materials: the limit is %d", MOST_SUBSTANCES);
    for (int i = 0; i < map->count; i += 2) {
        const Node *key = map->items[i], *node = map->items[i + 1];
        SubstanceLayout substance = {.name = key->text};
        if (!check_word(key->text, "a material", key->place, error) ||
            (!node_is_blank(node) &&
             !expect_map(node, "a material", NAMES_OF(MATERIAL_KEYS, COUNT_OF(MATERIAL_KEYS)),
                         error)) ||
            !read_local_values(experiment, node, OF_MATERIAL, &substance.values, error))
            return false;
        (void)ARENA_PUSH(&experiment->arena, layout->substances, layout->substance_count,
                         substance);
    }
    return true;
}

static bool read_pair(Experiment *experiment, const Node *node, PairLayout *pair, Error *error) {
    const Layout *layout = &experiment->layout;
    if (!expect_map(node, "a pair", NAMES_OF(PAIR_KEYS, COUNT_OF(PAIR_KEYS)), error) ||
        !expect_key(node, "a pair", "between", error))
        return false;
    const Node *names = map_get(node, "between");
    int first = 0, second = 0;
    if (names->kind != NODE_LIST || names->count != 2)
        return refuse(error, names->place, "between takes two materials, as [pellet, steel]");
    if (!read_name(layout, names->items[0], &first, error) ||
        !read_name(layout, names->items[1], &second, error))
        return false;
    *pair = (PairLayout){
        names->place, .between = {(int)smaller_of(first, second), (int)larger_of(first, second)}};
    for (const PairLayout *each = layout->pairs; each < pair; each++)
        if (each->between[0] == pair->between[0] && each->between[1] == pair->between[1])
            return refuse(error, names->place,
                          "the pair of %s and %s is listed twice: it is on line %d too",
                          names->items[0]->text, names->items[1]->text, each->place.line);
    return read_local_values(experiment, node, OF_MATERIAL + 1, &pair->values, error);
}

bool read_materials(Experiment *experiment, Error *error) {
    const Node *map = map_get(experiment->root, "materials"),
               *list = map_get(experiment->root, "pairs");
    Layout *layout = &experiment->layout;
    if (!node_is_blank(map) && !read_substances(experiment, map, error))
        return false;
    if (node_is_blank(list) || (list->kind == NODE_LIST && list->count == 0))
        return true;
    if (!check_list(list, "pairs", MOST_PAIRS, error))
        return false;
    layout->pair_count = list->count;
    layout->pairs = ARENA_NEW(&experiment->arena, PairLayout, (size_t)list->count);
    for (int i = 0; i < list->count; i++)
        if (!read_pair(experiment, list->items[i], &layout->pairs[i], error))
            return false;
    return true;
}
