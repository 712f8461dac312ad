#include "experiment/read/clump_files.h"

#include "experiment/read/mesh_file.h"
#include "table/records.h"
#include "world/geometry/closed_mesh.h"
#include "world/geometry/inscribed.h"

/* ---- Tables */

enum { PART_SIZE = 3, PART_COUNT };

static DEFINE_NAMES(x_name, "x", "cx", "xc", "posx", "xpos", "centrex", "centerx", "positionx")
static DEFINE_NAMES(y_name, "y", "cy", "yc", "posy", "ypos", "centrey", "centery", "positiony")
static DEFINE_NAMES(z_name, "z", "cz", "zc", "posz", "zpos", "centrez", "centerz", "positionz")
static DEFINE_NAMES(radius_name, "r", "radius", "radii", "rad", "physicalradius")
static DEFINE_NAMES(diameter_name, "d", "diameter", "diam", "dia")

/* Which of x, y, z and the size it is; or -1. */
static int part_of(const Heading *heading) {
    NameAt *const names[] = {x_name, y_name, z_name, radius_name, diameter_name};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (name_index(names[i], heading->name) >= 0)
            return i < PART_SIZE ? i : PART_SIZE;
    return -1;
}

static bool is_part(const Heading *heading) {
    return part_of(heading) >= 0;
}

/* Words that name none of the parts, and are not as many as they, are only a title. */
static bool find_columns(Records *records, int columns[PART_COUNT], Error *error) {
    Header *header = &records->header;
    int found = 0;
    for (int i = 0; i < PART_COUNT; i++)
        columns[i] = -1;
    for (int column = 0; column < header->width; column++) {
        int part = part_of(&header->headings[column]);
        if (part < 0)
            continue;
        if (columns[part] >= 0)
            return refuse(error, header->place, "columns '%s' and '%s' give the same thing",
                          header->headings[columns[part]].title, header->headings[column].title);
        columns[part] = column;
        found++;
    }
    if (found == PART_COUNT)
        return true;
    if (found > 0 || header->width == PART_COUNT)
        return refuse(error, header->place,
                      "the columns of a clump must be named x, y, z, and r or diameter");
    for (const Record *row = records->rows; row < records->rows + records->count; row++)
        if (row->count != PART_COUNT)
            return refuse(error, row->place,
                          "a sphere is x, y, z and a radius, but this row has %d cells; if there "
                          "are other columns, name them all in a header",
                          row->count);
    for (int i = 0; i < PART_COUNT; i++) {
        columns[i] = i;
        header->headings[i] = heading_read((const char *[]){"x", "y", "z", "r"}[i], "");
    }
    return true;
}

/* Gives bare columns the unit of the others. `unit` becomes 1 if the table has its own. */
static bool settle_unit(Records *records, const int *columns, double *unit, Error *error) {
    records_share_unit(records, columns, PART_COUNT, LENGTH);
    bool has_own = false;
    for (int i = 0; i < PART_COUNT; i++) {
        const char *own = records_unit(records, columns[i]);
        has_own |= *own != '\0';
        if (*own && !isnan(*unit) && unit_size(own, LENGTH) != *unit)
            return refuse(error, records->header.place,
                          "the file gives its unit as %s, and the experiment another", own);
    }
    *unit = has_own ? 1 : *unit;
    return true;
}

static bool read_row(const Records *records, int row, const int *columns, double unit,
                     Sphere *sphere, Error *error) {
    double parts[PART_COUNT];
    for (int i = 0; i < PART_COUNT; i++) {
        const Heading *heading = &records->header.headings[columns[i]];
        if (!records_quantity(records, row, columns[i], LENGTH, &parts[i], error))
            return false;
        if (isnan(parts[i]))
            return refuse(error, records->rows[row].place, "this sphere has no %s", heading->title);
        parts[i] *= name_index(diameter_name, heading->name) >= 0 ? unit / 2 : unit;
    }
    *sphere = (Sphere){VEC3_FROM(parts), parts[PART_SIZE]};
    return true;
}

static bool take_rows(Records *records, double unit, Arena *arena, ClumpSource *source,
                      Place *places, Error *error) {
    int columns[PART_COUNT];
    if (records->count > MOST_CLUMP_SPHERES)
        return refuse(error, records->rows[MOST_CLUMP_SPHERES].place,
                      "too many spheres of a clump: it has %d, and the limit is %d", records->count,
                      MOST_CLUMP_SPHERES);
    if (!find_columns(records, columns, error) || !settle_unit(records, columns, &unit, error))
        return false;
    Sphere *spheres = ARENA_NEW(arena, Sphere, (size_t)records->count);
    *source = (ClumpSource){records->count, spheres, .is_true_size = !isnan(unit)};
    for (int row = 0; row < records->count; row++) {
        places[row] = records->rows[row].place;
        if (!read_row(records, row, columns, isnan(unit) ? 1 : unit, &spheres[row], error))
            return false;
    }
    return true;
}

bool read_clump_table(const Attachment *file, double unit, Arena *arena, ClumpSource *source,
                      Place places[MOST_CLUMP_SPHERES], Error *error) {
    Arena scratch = {0};
    Table table;
    Records records;
    bool succeeded =
        table_from_bytes(&scratch, file->path, file->bytes, file->size, &table, error) &&
        records_read(&scratch, &table, is_part, &records, error) &&
        take_rows(&records, unit, arena, source, places, error);
    arena_free(&scratch);
    return succeeded;
}

/* ---- Meshes */

/* `middle` and `unit` lead back to the coordinates of the file. */
static bool check_closed(const Triangle *triangles, int count, Vec3 middle, double unit,
                         const char *path, Error *error) {
    Closure closure = triangles_closure(triangles, count);
    Vec3 at = vec_add_scaled(middle, closure.example, 1 / unit);
    if (closure.open_edges > 0)
        return refuse_file(error, path,
                           "the mesh is open, so it has no inside to fill: %d edges have a face on "
                           "one side only, as at (%.4g, %.4g, %.4g); close its holes",
                           closure.open_edges, VEC3_XYZ(at));
    if (closure.flipped_edges > 0)
        return refuse_file(error, path,
                           "the faces of the mesh disagree on which side is out, as at (%.4g, "
                           "%.4g, %.4g); recalculate its normals",
                           VEC3_XYZ(at));
    return closure.pieces <= 1 ||
           refuse_file(error, path,
                       "the mesh is %d pieces that do not hang together; unite them, or keep one",
                       closure.pieces);
}

static bool fill(Triangle *triangles, int count, double unit, int most, const char *path,
                 Arena *arena, ClumpSource *source, Error *error) {
    /* Of the cube on its longest side. Less is a sheet with faces on both sides. */
    static const double LEAST_VOLUME = 1e-9;
    Bounds bounds = triangles_bounds(triangles, count);
    Vec3 middle = bounds_centre(bounds);
    for (int i = 0; i < 3 * count; i++)
        triangles[i / 3].corners[i % 3] =
            vec_scale(vec_sub(triangles[i / 3].corners[i % 3], middle), unit);
    if (!check_closed(triangles, count, middle, unit, path, error))
        return false;
    Arena scratch = {0};
    Sphere *spheres = ARENA_NEW(arena, Sphere, (size_t)most);
    *source = (ClumpSource){.spheres = spheres, .moments = triangles_moments(triangles, count)};
    double volume = source->moments.volume;
    const Mesh *mesh = mesh_create(triangles, count, &scratch);
    if (mesh && volume > LEAST_VOLUME * pow(unit * bounds_longest_side(bounds), 3))
        source->count = inscribe_spheres(mesh, volume, most, spheres);
    if (source->count > 0) {
        source->filled = spheres_moments(spheres, source->count).volume / volume;
        source->gap = inscribed_gap(mesh, spheres, source->count);
    }
    arena_free(&scratch);
    return source->count > 0 || refuse_file(error, path, "the mesh is too thin to hold spheres");
}

bool read_clump_mesh(const Attachment *file, double unit, int most, Arena *arena,
                     ClumpSource *source, Error *error) {
    Arena scratch = {0};
    Triangle *triangles = NULL;
    int count = 0;
    bool succeeded =
        read_triangles(file, 1, &scratch, &triangles, &count, error) &&
        fill(triangles, count, isnan(unit) ? 1 : unit, most, file->path, arena, source, error);
    source->is_true_size = !isnan(unit);
    arena_free(&scratch);
    return succeeded;
}
