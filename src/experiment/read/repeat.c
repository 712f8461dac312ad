#include "experiment/read/repeat.h"

#include "experiment/read/amounts.h"

static DEFINE_NAMES(row_key, "count", "step")

static bool read_row(Experiment *experiment, const Node *node, RowLayout *row, Error *error) {
    const Parameter count = {.name = "the count of a repeat",
                             .dimension = DIMENSIONLESS,
                             .least = 1,
                             .most = MOST_PLACED_OBSTACLES,
                             .is_whole = true};
    row->place = node->place;
    return expect_map(node, "a repeat", NAMES(row_key), error) &&
           expect_key(node, "a repeat", "count", error) &&
           expect_key(node, "a repeat", "step", error) &&
           read_amount(experiment, map_get(node, "count"), &count, &row->count, error) &&
           read_vector(experiment, map_get(node, "step"),
                       amount_role("step", LENGTH, -FARTHEST_PLACE), 2, row->step, error);
}

bool read_repeat(Experiment *experiment, const Node *node, ObstacleLayout *obstacle, Error *error) {
    if (!node)
        return true;
    if (obstacle->kind->is_endless || layout_is_ground(obstacle))
        return refuse(error, node->place, "a %s cannot be repeated; use a box or a mesh",
                      obstacle->kind->name);
    bool is_list = node->kind == NODE_LIST;
    if (is_list && !check_list(node, "repeats", MOST_REPEAT_ROWS, error))
        return false;
    obstacle->row_count = is_list ? node->count : 1;
    obstacle->rows = ARENA_NEW(&experiment->arena, RowLayout, (size_t)obstacle->row_count);
    for (int i = 0; i < obstacle->row_count; i++)
        if (!read_row(experiment, is_list ? node->items[i] : node, &obstacle->rows[i], error))
            return false;
    return true;
}
