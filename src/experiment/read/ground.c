#include "experiment/read/ground.h"

#include "document/fields.h"
#include "experiment/read/ground_reader.h"

bool read_length_unit(const Node *map, double *size, Error *error) {
    const char *unit = NULL;
    if (!read_text(map_get(map, "unit"), "unit", &unit, error))
        return false;
    *size = unit ? unit_size(unit, LENGTH) : NAN;
    return !unit || *size > 0 ||
           refuse(error, map_get(map, "unit")->place,
                  "'%.60s' is no unit of length; choose from %s", unit,
                  dimension_unit_list(LENGTH).text);
}

bool read_ground(Experiment *experiment, const Node *node, ObstacleLayout *obstacle, Error *error) {
    if (!layout_is_ground(obstacle))
        return true;
    ptrdiff_t number = obstacle - experiment->layout.obstacles;
    const GroundReading *stored =
        number < experiment->ground_reading_count ? &experiment->ground_readings[number] : NULL;
    GroundReader reader = {experiment, node, obstacle, stored, {0}, NAN, error};
    if (!read_length_unit(node, &reader.unit, error))
        return false;
    bool succeeded =
        obstacle->kind == &OBSTACLE_PROFILE ? read_profile(&reader) : read_heightmap(&reader);
    if (succeeded && !stored && obstacle->surface)
        note_overshoot(&reader);
    arena_free(&reader.scratch);
    return succeeded;
}
