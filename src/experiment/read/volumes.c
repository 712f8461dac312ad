#include "experiment/read/volumes.h"

#include "experiment/read/namesakes.h"

/* A volume has the last of these. */
static const LayoutKey REGION_KEYS[] = {
    {"name", "Needed: a plain word. It gives the region its results, as NAME_count."},
    {"removes", "true if a body whose centre enters leaves the world. By default false."},
    {"size", "[x, y, z] of a box's edges. Or give radius and height."},
    {"radius", "Of a cylinder."},
    {"height", "Of a cylinder."},
    {"position",
     "[x, y] or [x, y, z] of a box's centre or a cylinder's foot. By default the origin."},
    {"normal", "[x, y, z] from a cylinder's foot toward its top. By default it is upright."},
};

enum { FIRST_VOLUME_KEY = 2 };

const LayoutKey *region_key_at(int index) {
    return index < COUNT_OF(REGION_KEYS) ? &REGION_KEYS[index] : NULL;
}

static bool read_volume(Experiment *experiment, const Node *node, VolumeLayout *volume,
                        Error *error) {
    const Node *size = map_get(node, "size"), *normal = map_get(node, "normal");
    const Node *radius = map_get(node, "radius"), *height = map_get(node, "height");
    if (size ? radius || height || normal : !radius || !height)
        return refuse(error, node->place,
                      "give a box its 'size', or else a cylinder its 'radius' and 'height'");
    volume->is_round = !size;
    volume->normal[2] = amount_of(1);
    return read_vector(experiment, map_get(node, "position"),
                       amount_role("position", LENGTH, -FARTHEST_PLACE), 2, volume->position,
                       error) &&
           read_vector(experiment, size, amount_role("size", LENGTH, SHORTEST_LENGTH), 3,
                       volume->size, error) &&
           read_size(experiment, radius, "radius", &volume->radius, error) &&
           read_size(experiment, height, "height", &volume->height, error) &&
           read_direction(experiment, normal, "normal", volume->normal, error);
}

bool read_fill(Experiment *experiment, const Node *fill, VolumeLayout *volume, Error *error) {
    Names keys = NAMES_OF(REGION_KEYS + FIRST_VOLUME_KEY, COUNT_OF(REGION_KEYS) - FIRST_VOLUME_KEY);
    return expect_map(fill, "fill", keys, error) && read_volume(experiment, fill, volume, error);
}

static bool read_region(Experiment *experiment, const Node *node, RegionLayout *region,
                        ResultColumns *taken, Error *error) {
    region->place = node->place;
    Layout alone = {.region_count = 1,
                    .regions = region,
                    .group_count = experiment->layout.group_count,
                    .groups = experiment->layout.groups};
    return expect_map(node, "a region", NAMES_OF(REGION_KEYS, COUNT_OF(REGION_KEYS)), error) &&
           expect_key(node, "a region", "name", error) &&
           read_text(map_get(node, "name"), "name", &region->name, error) &&
           check_subject_name(experiment, &alone, taken, error) &&
           read_truth(map_get(node, "removes"), "removes", &region->removes, error) &&
           read_volume(experiment, node, &region->volume, error);
}

bool read_regions(Experiment *experiment, Error *error) {
    const Node *list = map_get(experiment->root, "regions");
    Layout *layout = &experiment->layout;
    if (!list)
        return true;
    if (!check_list(list, "regions", MOST_REGIONS, error))
        return false;
    layout->region_count = list->count;
    layout->regions = ARENA_NEW(&experiment->arena, RegionLayout, (size_t)list->count);
    ResultColumns taken = {0};
    for (int i = 0; i < list->count; i++)
        if (!read_region(experiment, list->items[i], &layout->regions[i], &taken, error))
            return false;
    return true;
}

bool read_measure(Experiment *experiment, Error *error) {
    const Node *node = map_get(experiment->root, "measure");
    Layout *layout = &experiment->layout;
    if (!node)
        return true;
    bool is_list = node->kind == NODE_LIST;
    for (int i = 0; i < (is_list ? node->count : 1); i++) {
        int which = 0;
        if (!read_choice(is_list ? node->items[i] : node, "measure", NAMES(measure_name), &which,
                         error))
            return false;
        if (which == MEASURE_MIXING && layout->group_count < 2)
            return refuse(
                error, node->place,
                "mixing is measured between groups of grains; give two or more under 'grains'");
        if (which == MEASURE_SHEAR && !layout_has_slider(layout))
            return refuse(error, node->place,
                          "shear is measured on a lid; give an obstacle that slides");
        bool is_of_grains = which != MEASURE_RAMP && which != MEASURE_COLLISION;
        if (is_of_grains && layout->group_count == 0)
            return refuse(error, node->place, "a %s is measured on grains, and the scene has none",
                          measure_name(which));
        if (!is_of_grains && layout->group_count > 0)
            return refuse(error, node->place, "a %s cannot be measured among grains",
                          measure_name(which));
        if (which == MEASURE_COLLISION && layout->body_count != 2)
            return refuse(error, node->place, "a collision is measured on two bodies");
        layout->measures[which] = true;
    }
    bool has_drum = false;
    for (int i = 0; i < layout->obstacle_count; i++)
        has_drum = has_drum || layout->obstacles[i].kind->is_thin ||
                   !vector_is_zero(layout->obstacles[i].angular_velocity);
    return !layout->measures[MEASURE_DRUM] || has_drum ||
           refuse(error, node->place,
                  "a drum's angle is measured about the obstacle that turns, and none has an "
                  "angular_velocity");
}
