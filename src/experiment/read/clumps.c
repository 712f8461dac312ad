#include "experiment/read/clumps.h"

static bool read_sphere(const Node *node, Sphere *sphere, Error *error) {
    double parts[4] = {0};
    if (node->kind != NODE_LIST || node->count != COUNT_OF(parts))
        return refuse(error, node->place, "each sphere of a clump must be [x, y, z, radius]");
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (!(i < 3 ? read_quantity : read_positive)(node->items[i], "a sphere", LENGTH, &parts[i],
                                                     error))
            return false;
    *sphere = (Sphere){VEC3_FROM(parts), parts[3]};
    return true;
}

bool read_clump(Experiment *experiment, const Node *map, const Clump **clump, LocalValues *values,
                Error *error) {
    (void)values;
    const Node *list = map_get(map, "clump");
    if (!list)
        return true;
    if (!check_list(list, "spheres of a clump", MOST_CLUMP_SPHERES, error))
        return false;
    Sphere *spheres = ARENA_NEW(&experiment->arena, Sphere, (size_t)list->count);
    for (int i = 0; i < list->count; i++)
        if (!read_sphere(list->items[i], &spheres[i], error))
            return false;
    *clump =
        clump_of(&experiment->arena, spheres, list->count, spheres_moments(spheres, list->count));
    return true;
}
