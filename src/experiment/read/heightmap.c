/* The heights and the size of a `heightmap`, from a file in any of its formats. */
#include "document/fields.h"
#include "experiment/read/ground_reader.h"
#include "table/esri.h"

/* Results files store these names. */
typedef enum { FORMAT_UNKNOWN = -1, FORMAT_GRID, FORMAT_ESRI, FORMAT_XYZ } Format;
static DEFINE_NAMES(format_name, "grid", "esri", "xyz")

/* A typed size agrees within these shares of a cell and of the whole. */
static const double SAME_IN_CELLS = 0.1, SAME_SIZE = 0.005;

typedef struct {
    Format format;
    Grid grid;
    Place place;
    double height_unit, place_unit; /* of the grid's values, and of its steps */
    bool has_unit;                  /* the file or the experiment names one for its places */
    bool is_order_assumed;          /* of a list's columns, for want of a header */
} Map;

static bool read_format(const GroundReader *reader, Format *format) {
    int index = FORMAT_UNKNOWN;
    if (!read_choice(map_get(reader->node, "format"), "format", NAMES(format_name), &index,
                     reader->error))
        return false;
    *format = reader->stored ? name_index(format_name, reader->stored->format) : index;
    return true;
}

static bool read_file(GroundReader *reader, Map *map) {
    Table table;
    Format declared;
    if (!read_format(reader, &declared) || !ground_open_table(reader, &table) ||
        (declared == FORMAT_UNKNOWN && !plain_grid_check_format(&table, reader->error)))
        return false;
    PointTable points;
    bool is_read = true;
    *map = (Map){.height_unit = 1, .place_unit = 1, .has_unit = !isnan(reader->unit)};
    if (declared == FORMAT_ESRI || (declared == FORMAT_UNKNOWN && esri_is_grid(&table))) {
        map->format = FORMAT_ESRI;
        map->height_unit = map->place_unit = map->has_unit ? reader->unit : 1;
        is_read = esri_read(&reader->scratch, &table, &map->grid, reader->error);
        if (is_read)
            grid_blank_no_data(map->grid.values, map->grid.row_count * map->grid.column_count);
    } else if (declared != FORMAT_GRID &&
               point_table_find(reader, &table, declared == FORMAT_XYZ, &points, &is_read)) {
        map->format = FORMAT_XYZ;
        is_read = is_read && point_table_read(reader, &points, &map->grid);
        map->has_unit |= points.has_unit;
        map->is_order_assumed = !points.is_named;
        if (!is_read && !points.is_named && declared == FORMAT_UNKNOWN)
            error_append(reader->error,
                         ". If the file is a plain grid of heights, give 'format: grid'");
    } else {
        map->format = FORMAT_GRID;
        is_read =
            plain_grid_read(reader, &table, declared == FORMAT_GRID, &map->grid, &map->height_unit);
    }
    if (!is_read)
        return false;
    map->place = (Place){table.path,
                         map->grid.lines[map->format == FORMAT_ESRI ? map->grid.row_count - 1 : 0]};
    return (map->grid.row_count >= 2 && map->grid.column_count >= 2) ||
           refuse(reader->error, map->place,
                  "a height map needs at least two rows and two columns");
}

/* Brings them to metres, and gives their range. */
static bool scale_heights(const GroundReader *reader, Map *map, double *span) {
    Grid *grid = &map->grid;
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < grid->row_count * grid->column_count; i++) {
        grid->values[i] *= map->height_unit;
        least = fmin(least, grid->values[i]);
        most = fmax(most, grid->values[i]);
        if (fabs(grid->values[i]) > FARTHEST_GROUND)
            return refuse(reader->error,
                          ((Place){map->place.source, grid->lines[i / grid->column_count]}),
                          "the height in column %d is beyond the limit of %g m",
                          i % grid->column_count + 1, FARTHEST_GROUND);
    }
    *span = most - least;
    return true;
}

/* In the unit of the grid's steps. Heights stand at the centres of cells. */
static double width_of(const Grid *grid, int axis) {
    return grid->steps[axis] * ((axis ? grid->row_count : grid->column_count) - 1);
}

/* A tiny map that is higher than it is wide, or lies far from zero but on the globe. */
static bool looks_like_degrees(const Grid *grid, double span) {
    double width = fmax(width_of(grid, 0), width_of(grid, 1));
    double x = fabs(grid->origin[0]), y = fabs(grid->origin[1]), far = fmax(x, y);
    return fmax(grid->steps[0], grid->steps[1]) < 0.01 && far <= 360 && fmin(x, y) <= 90 &&
           far > 1 && (span > width || far > fmax(5, 20 * width));
}

static bool size_agrees(const Amount size[2], const Grid *grid, double unit) {
    for (int axis = 0; axis < 2; axis++) {
        double width = unit * width_of(grid, axis);
        if (fabs(amount_number(size[axis]) - width) >
            fmin(SAME_IN_CELLS * unit * grid->steps[axis], SAME_SIZE * width))
            return false;
    }
    return true;
}

static bool check_given_size(GroundReader *reader, Map *map, Place place) {
    const Amount *size = reader->obstacle->size;
    const Grid *grid = &map->grid;
    if (amount_varies(size[0]) || amount_varies(size[1]))
        return refuse(
            reader->error, place,
            "the file gives the size of this heightmap, so no variable can; leave 'size' out");
    if (size_agrees(size, grid, map->place_unit))
        return true;
    /* Heights in millimetres over places in metres are common, and then the size tells. */
    double in_metres = map->format == FORMAT_ESRI ? 1 : 1 / reader->unit;
    if (!isnan(reader->unit) && size_agrees(size, grid, in_metres)) {
        map->place_unit = in_metres;
        ground_note(reader, "the size shows that the file's x and y are in metres, so 'unit' is "
                            "taken for its heights alone.");
        return true;
    }
    return refuse(reader->error, place,
                  "the size is [%g, %g] m, but the file's %d by %d %s lie %g and %g m apart, which "
                  "is [%g, %g] m from the first to the last; leave 'size' out",
                  amount_number(size[0]), amount_number(size[1]), grid->column_count,
                  grid->row_count,
                  map->format == FORMAT_ESRI ? "heights, by its cellsize," : "x, y, z points",
                  map->place_unit * grid->steps[0], map->place_unit * grid->steps[1],
                  map->place_unit * width_of(grid, 0), map->place_unit * width_of(grid, 1));
}

static bool settle_size(GroundReader *reader, Map *map, double span) {
    const Node *given = map_get(reader->node, "size");
    if (map->format == FORMAT_GRID)
        return given ||
               refuse(reader->error, reader->node->place,
                      "a heightmap needs a 'size', since its file is a plain grid of heights");
    if (!map->has_unit && looks_like_degrees(&map->grid, span))
        return refuse(reader->error, map->place,
                      "the places look like degrees of longitude and latitude; project the map to "
                      "metres, or give its 'unit' if they are lengths");
    if (given && !check_given_size(reader, map, given->place))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        double width = round_to_15_digits(map->place_unit * width_of(&map->grid, axis));
        if (!(width >= CLOSEST_GROUND && width <= FARTHEST_GROUND))
            return refuse(reader->error, map->place,
                          "the map is %g m wide; it must be from %g to %g m", width, CLOSEST_GROUND,
                          FARTHEST_GROUND);
        reader->obstacle->size[axis] = amount_of(width);
    }
    return true;
}

/* The coordinates of UTM have six digits east and seven north. */
static void note_northing_first(GroundReader *reader, const Map *map) {
    double x = map->grid.origin[0], y = map->grid.origin[1];
    if (map->is_order_assumed && x >= 1e6 && y >= 1e5 && y < 1e6)
        ground_note(
            reader,
            "the list has no header, so its first coordinate is taken for x, but it looks like a "
            "northing. If it is, the map is mirrored: name the columns in a header.");
}

static void note_doubts(GroundReader *reader, const Map *map, double span) {
    note_northing_first(reader, map);
    const Amount *size = reader->obstacle->size;
    int count = map->grid.row_count * map->grid.column_count, missing = 0;
    for (int i = 0; i < count; i++)
        missing += isnan(map->grid.values[i]) != 0;
    if (missing > 0)
        ground_note(reader, arena_format(&reader->scratch,
                                         "the map has no data at %d of its %d places. A world ends "
                                         "if a body reaches such a gap.",
                                         missing, count));
    if (!map->has_unit && map->height_unit == 1 && !amount_varies(size[0]) &&
        !amount_varies(size[1]) && span > fmax(amount_number(size[0]), amount_number(size[1])))
        ground_note(reader,
                    arena_format(&reader->scratch,
                                 "the heights span %.3g m, more than the map is wide. If they "
                                 "are not in metres, give their 'unit'.",
                                 span));
}

bool read_heightmap(GroundReader *reader) {
    Map map;
    double span;
    if (!read_file(reader, &map))
        return false;
    const Grid *grid = &map.grid;
    int count = grid->row_count * grid->column_count;
    if (!ground_check_room(reader, count, map.place) || !scale_heights(reader, &map, &span) ||
        !settle_size(reader, &map, span))
        return false;
    Arena *arena = &reader->experiment->arena;
    ObstacleLayout *obstacle = reader->obstacle;
    obstacle->surface = surface_of_map(arena, grid->values, grid->column_count, grid->row_count);
    if (!obstacle->surface)
        return refuse(reader->error, map.place,
                      "the map is all gaps: no cell has a height at each of its four corners");
    obstacle->format = map.format == FORMAT_GRID ? NULL : format_name(map.format);
    obstacle->checksum = checksum_text(arena, grid->values, (size_t)count * sizeof(double));
    note_doubts(reader, &map, span);
    return true;
}
