#include "experiment/read/groups.h"

#include "experiment/read/sieves.h"
#include "experiment/read/volumes.h"

static const LayoutKey GROUP_KEYS[] = {
    {"fill",
     "Needed: the volume that they start in, loosely stacked from its bottom up. It has the "
     "keys of a region from size on."},
    {"count", "How many there are. By default the parameter."},
    {"radius", "Their mean radius. By default the parameter."},
    {"size_spread", "Their radii are uniform within this share of it. By default the parameter."},
    {"sieve", "[[diameter, share of the mass that passes], ...], in place of radius and "
              "size_spread. The shares reach 1, 100 % or 100. Or a table, as {file: lab.csv}, "
              "which also takes unit, shares, size_column and share_column."},
    {"density", "By default the parameter."},
    {"rate", "The mass that is poured into the fill in each second, until all of the count is in. "
             "By default all are there from the start."},
    {"velocity", "[x, y, z] of the grains as they start or enter. By default they are at rest."},
};

/* In kg/s. A rate of 0 would not say whether none of the grains enter, or all at once. */
static const double SLOWEST_POUR = 1e-12;

static const ParameterId *const OF_GROUP =
    PARAMETER_LIST(PARAMETER_count, PARAMETER_radius, PARAMETER_size_spread, PARAMETER_density);

const LayoutKey *group_key_at(int index) {
    return index < COUNT_OF(GROUP_KEYS) ? &GROUP_KEYS[index] : NULL;
}

static bool read_group(Experiment *experiment, const Node *node, GroupLayout *group, Error *error) {
    if (!expect_map(node, "a group of grains", NAMES_OF(GROUP_KEYS, COUNT_OF(GROUP_KEYS)), error) ||
        !expect_key(node, "a group of grains", "fill", error))
        return false;
    const Node *fill = map_get(node, "fill");
    group->place = fill->place;
    Parameter rate = amount_role("rate", MASS_FLOW, SLOWEST_POUR);
    return read_fill(experiment, fill, &group->fill, error) &&
           read_sieve(experiment, node, group, error) &&
           read_amount(experiment, map_get(node, "rate"), &rate, &group->rate, error) &&
           read_vector(experiment, map_get(node, "velocity"),
                       amount_role("velocity", SPEED, -FARTHEST_PLACE), 3, group->velocity,
                       error) &&
           read_local_values(experiment, node, OF_GROUP, &group->values, error);
}

bool read_grains(Experiment *experiment, Error *error) {
    const Node *list = map_get(experiment->root, "grains");
    Layout *layout = &experiment->layout;
    if (!list)
        return true;
    if (!check_list(list, "grains", DOCUMENT_MOST_NODES, error) ||
        !check_list(list, "groups of grains", MOST_GROUPS, error))
        return false;
    layout->group_count = list->count;
    layout->groups = ARENA_NEW(&experiment->arena, GroupLayout, (size_t)list->count);
    for (int i = 0; i < list->count; i++)
        if (!read_group(experiment, list->items[i], &layout->groups[i], error))
            return false;
    return true;
}
