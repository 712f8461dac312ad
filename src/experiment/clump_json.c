#include "experiment/clump_json.h"

#define CLUMP_FORMAT "{s:o, s:f, s:[fff], s:[[fff][fff][fff]], s:b, s:f, s:f}"

json_t *clump_json(const ClumpSource *source) {
    json_t *list = json_array();
    for (const Sphere *each = source->spheres; each < source->spheres + source->count; each++)
        json_array_append_new(list, json_pack("[ffff]", VEC3_XYZ(each->centre), each->radius));
    const double *first = source->moments.first, (*second)[3] = source->moments.second;
    return json_pack(CLUMP_FORMAT, "spheres", list, "volume", source->moments.volume,
                     "first_moments", first[0], first[1], first[2], "second_moments", second[0][0],
                     second[0][1], second[0][2], second[1][0], second[1][1], second[1][2],
                     second[2][0], second[2][1], second[2][2], "true_size", source->is_true_size,
                     "filled", source->filled, "gap", source->gap);
}

bool clump_from_json(json_t *json, Arena *arena, ClumpSource *source) {
    json_t *list = NULL;
    int is_true_size = 0;
    double *first = source->moments.first, (*second)[3] = source->moments.second;
    if (json_unpack(json, CLUMP_FORMAT, "spheres", &list, "volume", &source->moments.volume,
                    "first_moments", &first[0], &first[1], &first[2], "second_moments",
                    &second[0][0], &second[0][1], &second[0][2], &second[1][0], &second[1][1],
                    &second[1][2], &second[2][0], &second[2][1], &second[2][2], "true_size",
                    &is_true_size, "filled", &source->filled, "gap", &source->gap) != 0)
        return false;
    size_t count = json_array_size(list);
    if (count == 0 || count > MOST_CLUMP_SPHERES || !(source->moments.volume > 0))
        return false;
    Sphere *spheres = ARENA_NEW(arena, Sphere, count);
    for (size_t i = 0; i < count; i++) {
        Sphere *each = &spheres[i];
        if (json_unpack(json_array_get(list, i), "[ffff]", &each->centre.x, &each->centre.y,
                        &each->centre.z, &each->radius) != 0 ||
            !(each->radius > 0))
            return false;
    }
    source->spheres = spheres;
    source->count = (int)count;
    source->is_true_size = is_true_size;
    return true;
}
