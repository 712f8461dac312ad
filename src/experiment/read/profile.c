/* The points of a `profile`, from a list or a file. */
#include "document/fields.h"
#include "experiment/read/amounts.h"
#include "experiment/read/ground_reader.h"

static DEFINE_NAMES(along_name, "x", "distance", "position", "horizontal", "xposition")
static DEFINE_NAMES(height_name, "z", "height", "heights", "elevation", "elevations", "h",
                    "vertical", "y", "yposition")

static bool begin_points(GroundReader *reader, int count, Place place, ProfilePoints *points) {
    if (count < 2)
        return refuse(reader->error, place, "a profile needs at least two points");
    if (count > MOST_PROFILE_POINTS)
        return refuse(reader->error, place, "too many points: the limit for a profile is %d",
                      MOST_PROFILE_POINTS);
    *points = profile_points(&reader->experiment->arena, count,
                             ARENA_NEW(&reader->scratch, Place, (size_t)count));
    return ground_check_room(reader, count, place);
}

static bool read_length(const GroundReader *reader, const Node *node, Amount *length) {
    double unit = isnan(reader->unit) ? 1 : reader->unit;
    Parameter role = amount_role("a point's x or z", LENGTH, -FARTHEST_GROUND);
    return read_scaled_amount(reader->experiment, node, &role, unit, length, reader->error);
}

/* If any is a formula, the obstacle keeps them all, and each world makes its own surface. */
static bool read_listed_points(GroundReader *reader, const Node *list, ProfilePoints *points) {
    if (list->kind != NODE_LIST)
        return refuse(reader->error, list->place, "points must be a list, as [[x, z], [x, z]]");
    if (!begin_points(reader, list->count, list->place, points))
        return false;
    Arena *arena = &reader->experiment->arena;
    Amount *pairs = ARENA_NEW(arena, Amount, 2 * (size_t)list->count);
    points->places = ARENA_NEW(arena, Place, (size_t)list->count);
    for (size_t i = 0; i < (size_t)list->count; i++) {
        const Node *point = list->items[i];
        Amount *pair = &pairs[2 * i];
        points->places[i] = point->place;
        if (point->kind != NODE_LIST || point->count != 2)
            return refuse(reader->error, point->place, "a point must be two values, as [x, z]");
        if (!read_length(reader, point->items[0], &pair[0]) ||
            !read_length(reader, point->items[1], &pair[1]))
            return false;
        points->xs[i] = amount_number(pair[0]);
        points->heights[i] = amount_number(pair[1]);
        if (amount_varies(pair[0]) || amount_varies(pair[1])) {
            reader->obstacle->corners = pairs;
            reader->obstacle->corner_count = list->count;
            reader->obstacle->corner_places = points->places;
        }
    }
    return true;
}

static bool is_profile_heading(const Heading *heading) {
    return name_index(along_name, heading->name) >= 0 ||
           name_index(height_name, heading->name) >= 0;
}

static bool choose_columns(const GroundReader *reader, const Header *header, int columns[2]) {
    columns[0] = ground_find_column(header, along_name);
    columns[1] = ground_find_column(header, height_name);
    if (header->count == 2 && columns[0] == -1 && columns[1] != -2)
        columns[0] = columns[1] == 0;
    if (header->count == 2 && columns[1] == -1 && columns[0] >= 0)
        columns[1] = 1 - columns[0];
    return (columns[0] >= 0 && columns[1] >= 0) ||
           refuse(reader->error, header->place,
                  "a profile needs just two columns, or else one named x and one named z");
}

static bool read_filed_points(GroundReader *reader, ProfilePoints *points) {
    Table table;
    Records records;
    int columns[2];
    if (!ground_open_table(reader, &table) ||
        !records_read(&reader->scratch, &table, is_profile_heading, &records, reader->error) ||
        !choose_columns(reader, &records.header, columns))
        return false;
    bool is_long = records.count > MOST_PROFILE_POINTS;
    if (!begin_points(reader, records.count,
                      is_long ? records.rows[MOST_PROFILE_POINTS].place : records.header.place,
                      points))
        return false;
    for (int row = 0; row < records.count; row++)
        points->places[row] = records.rows[row].place;
    ground_share_unit(reader, &records, columns, 2);
    return ground_read_column(reader, &records, columns[0], false, points->xs) &&
           ground_read_column(reader, &records, columns[1], false, points->heights);
}

bool read_profile(GroundReader *reader) {
    const Node *list = map_get(reader->node, "points");
    if (!list == !map_get(reader->node, "file"))
        return refuse(reader->error, reader->node->place, "a profile needs 'points' or a 'file'%s",
                      list ? ", not both" : "");
    ProfilePoints points;
    if (!(list ? read_listed_points(reader, list, &points) : read_filed_points(reader, &points)))
        return false;
    if (reader->obstacle->corners)
        return true;
    if (!profile_check(points, reader->error))
        return false;
    Arena *arena = &reader->experiment->arena;
    reader->obstacle->surface = profile_surface(arena, points);
    reader->obstacle->checksum =
        checksum_text(arena, points.xs, 2 * (size_t)points.count * sizeof(double));
    return true;
}
