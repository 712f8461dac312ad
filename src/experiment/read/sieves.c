#include "experiment/read/sieves.h"

#include "experiment/read/sieve_file.h"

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

bool read_sieve(Experiment *experiment, const Node *map, GroupLayout *group, Error *error) {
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
