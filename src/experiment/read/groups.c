#include "experiment/read/groups.h"

#include "experiment/read/clumps.h"
#include "experiment/read/materials.h"
#include "experiment/read/sieve_file.h"
#include "experiment/read/variables.h"
#include "experiment/read/volumes.h"

#include <string.h>

/* ---- Sieves */

/* The sieve curve of a group of grains. Its shape is checked world by world, in
 * world/scene/check.c. */

static bool check_points(const Node *list, Error *error) {
    if (!check_list(list, "points of a sieve", MOST_SIEVES, error))
        return false;
    for (int i = 0; i < list->count; i++)
        if (list->items[i]->kind != NODE_LIST || list->items[i]->count != 2)
            return refuse(error, list->items[i]->place,
                          "each point of a sieve must be [diameter, share of the mass that "
                          "passes], as in [2 mm, 40 %%]");
    return list->count > 1 || refuse(error, list->place,
                                     "a sieve needs two points or more; for one size, give radius");
}

static bool read_bare(const Node *node, double *number) {
    return node->kind == NODE_SCALAR && number_parse(node->text, number);
}

/* A laboratory's table has the sign in its heading only. */
static bool is_in_per_cent(const Node *list) {
    double number = 0;
    for (int i = 0; i < list->count; i++)
        if (read_bare(list->items[i]->items[1], &number) && number > 1)
            return true;
    return false;
}

static bool read_share(Experiment *experiment, const Node *node, bool in_per_cent, Amount *share,
                       Error *error) {
    Parameter role = {.name = "a share of a sieve", .dimension = DIMENSIONLESS, .most = 1};
    double number = 0;
    if (in_per_cent && read_bare(node, &number)) {
        *share = amount_of(number / 100);
        return (number >= 0 && number <= 100) ||
               refuse(error, node->place,
                      "%g %% cannot pass a sieve; each point is [diameter, share of the mass that "
                      "passes]",
                      number);
    }
    if (in_per_cent && node->kind == NODE_SCALAR && !text_is_quantity(node->text))
        return refuse(error, node->place,
                      "a formula does not show whether it is in per cent, as the bare shares of "
                      "this sieve are; write those with their sign, as 100 %%");
    return read_amount(experiment, node, &role, share, error);
}

static bool read_filed_points(Experiment *experiment, Node *node, GroupLayout *group,
                              Error *error) {
    Sieve sieve;
    group->sieve_places = ARENA_NEW(&experiment->arena, Place, MOST_SIEVES);
    if (!read_sieve_file(experiment, node, &sieve, group->sieve_places, error))
        return false;
    group->sieve_count = sieve.count;
    group->sieves = ARENA_NEW(&experiment->arena, Amount, 2 * (size_t)sieve.count);
    for (size_t i = 0; i < (size_t)sieve.count; i++) {
        group->sieves[2 * i] = amount_of(sieve.diameters[i]);
        group->sieves[2 * i + 1] = amount_of(round_to_15_digits(sieve.shares[i]));
    }
    return true;
}

static DEFINE_NAMES(size_key, "radius", "size_spread")

/* Does nothing if the group's `map` has none. */
static bool read_sieve(Experiment *experiment, const Node *map, GroupLayout *group, Error *error) {
    Node *list = map_get(map, "sieve");
    if (!list)
        return true;
    for (int i = 0; size_key(i); i++)
        if (map_get(map, size_key(i)))
            return refuse(error, map_get(map, size_key(i))->place, "give sieve or %s, not both",
                          size_key(i));
    if (list->kind != NODE_LIST)
        return read_filed_points(experiment, list, group, error);
    if (!check_points(list, error))
        return false;
    size_t count = (size_t)list->count;
    group->sieve_count = list->count;
    group->sieves = ARENA_NEW(&experiment->arena, Amount, 2 * count);
    group->sieve_places = ARENA_NEW(&experiment->arena, Place, count);
    bool in_per_cent = is_in_per_cent(list);
    for (size_t i = 0; i < count; i++) {
        const Node *point = list->items[i];
        group->sieve_places[i] = point->place;
        if (!read_size(experiment, point->items[0], "a diameter of a sieve", &group->sieves[2 * i],
                       error) ||
            !read_share(experiment, point->items[1], in_per_cent, &group->sieves[2 * i + 1], error))
            return false;
    }
    return true;
}

/* ---- Groups */

static const LayoutKey GROUP_KEYS[] = {
    {"name", "A plain word. It labels the group in pictures, and gives each region the results "
             "REGION_NAME_count and REGION_NAME_mass."},
    {"fill",
     "Needed: the volume that they start in, loosely stacked from its bottom up. It has the "
     "keys of a region from size on."},
    {"count", "How many there are. By default the parameter."},
    {"radius", "Their mean radius. By default the parameter."},
    {"size_spread", "Their radii are uniform within this share of it. By default the parameter."},
    {"sieve", "[[diameter, share of the mass that passes], ...], in place of radius and "
              "size_spread. The shares reach 1, 100 % or 100. Or a table, as {file: lab.csv}, "
              "which also takes unit, shares, size_column and share_column."},
    {"clump", "Their shape, as for a body."},
    {"aspect_ratio", "In place of a clump: they are rows of equal spheres, so many times as long "
                     "as wide. By default the parameter."},
    {"material", "The name of one of the materials."},
    {"density", "By default that of the material, or else the parameter."},
    {"rate", "The mass that is poured into the fill in each second, until all of the count is in. "
             "By default all are there from the start."},
    {"velocity", "[x, y, z] of the grains as they start or enter. By default they are at rest."},
};

/* In kg/s. A rate of 0 would not say whether none of the grains enter, or all at once. */
static const double SLOWEST_POUR = 1e-12;

static const ParameterId *const OF_GROUP =
    PARAMETER_LIST(PARAMETER_count, PARAMETER_radius, PARAMETER_size_spread, PARAMETER_density,
                   PARAMETER_aspect_ratio);

const LayoutKey *group_key_at(int index) {
    return index < COUNT_OF(GROUP_KEYS) ? &GROUP_KEYS[index] : NULL;
}

static bool read_name(const Layout *layout, const Node *node, GroupLayout *group, Error *error) {
    if (!node)
        return true;
    if (!read_text(node, "name", &group->name, error) ||
        !check_word(group->name, "a group of grains", node->place, error))
        return false;
    for (const GroupLayout *other = layout->groups; other < group; other++)
        if (other->name && strcmp(other->name, group->name) == 0)
            return refuse(error, node->place, "two groups of grains are named '%s'", group->name);
    return true;
}

static bool read_group(Experiment *experiment, const Node *node, GroupLayout *group, Error *error) {
    if (!expect_map(node, "a group of grains", NAMES_OF(GROUP_KEYS, COUNT_OF(GROUP_KEYS)), error) ||
        !expect_key(node, "a group of grains", "fill", error))
        return false;
    const Node *fill = map_get(node, "fill");
    if (map_get(node, "clump") && map_get(node, "aspect_ratio"))
        return refuse(error, map_get(node, "aspect_ratio")->place,
                      "give clump or aspect_ratio, not both");
    group->place = fill->place;
    Parameter rate = amount_role("rate", MASS_FLOW, SLOWEST_POUR);
    return read_name(&experiment->layout, map_get(node, "name"), group, error) &&
           read_fill(experiment, fill, &group->fill, error) &&
           read_sieve(experiment, node, group, error) &&
           read_amount(experiment, map_get(node, "rate"), &rate, &group->rate, error) &&
           read_vector(experiment, map_get(node, "velocity"),
                       amount_role("velocity", SPEED, -FARTHEST_PLACE), 3, group->velocity,
                       error) &&
           read_local_values(experiment, node, OF_GROUP, &group->values, error) &&
           read_clump(experiment, node, &group->clump, &group->values, error) &&
           read_substance_of_body(experiment, node, &group->substance, &group->values, error);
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
