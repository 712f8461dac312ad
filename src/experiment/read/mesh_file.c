#include "experiment/read/mesh_file.h"

#include "base/files.h"
#include "experiment/read/amounts.h"
#include "experiment/read/ground.h"
#include "experiment/read/mesh_formats.h"
#include "experiment/read/polygon.h"

#include <strings.h>

enum { MOST_TRIANGLES = 4000000 };

typedef bool ReadPolygons(const Attachment *file, Arena *arena, Polygons *polygons, Error *error);

static ReadPolygons *reader_for(const char *name) {
    const char *extension = path_extension(name);
    return strcasecmp(extension, "stl") == 0   ? polygons_of_stl
           : strcasecmp(extension, "obj") == 0 ? polygons_of_obj
                                               : NULL;
}

static bool cut_faces(const Polygons *polygons, double unit, Triangle *triangles, const char *path,
                      Error *error) {
    Vec3 corners[MOST_POLYGON_CORNERS];
    const int *next = polygons->corners;
    for (int face = 0; face < polygons->face_count; face++) {
        int sides = polygons->face_sizes[face];
        for (int i = 0; i < sides; i++, next++)
            corners[i] = vec_scale((Vec3){VEC3_XYZ(polygons->vertices[*next])}, unit);
        if (!polygon_cut(corners, sides, triangles))
            return refuse_file(error, path,
                               "face %d cannot be cut into triangles, as when it crosses itself; "
                               "export the mesh as triangles",
                               face + 1);
        triangles += sides - 2;
    }
    return true;
}

static bool check_corners(const Triangle *triangles, long count, const char *path, Error *error) {
    for (long i = 0; i < 3 * count; i++) {
        double distance = vec_length(triangles[i / 3].corners[i % 3]);
        if (!isfinite(distance))
            return refuse_file(error, path, "triangle %ld has a vertex that is NaN or infinite",
                               i / 3 + 1);
        if (distance > FARTHEST_PLACE)
            return refuse_file(
                error, path,
                "triangle %ld has a vertex %.3g m from the origin, and the limit is %g m",
                i / 3 + 1, distance, FARTHEST_PLACE);
    }
    return true;
}

static bool check_count(long count, const char *path, Error *error) {
    if (count > MOST_TRIANGLES)
        return refuse_file(error, path, "too many triangles: it has %ld, and the limit is %d",
                           count, MOST_TRIANGLES);
    return count > 0 || refuse_file(error, path, "the mesh has no triangles");
}

bool is_mesh_name(const char *name) {
    return reader_for(name);
}

bool read_triangles(const Attachment *file, double unit, Arena *arena, Triangle **triangles,
                    int *count, Error *error) {
    Arena scratch = {0};
    Polygons polygons = {0};
    bool succeeded = reader_for(file->name)(file, &scratch, &polygons, error);
    *count = polygons.corner_count - 2 * polygons.face_count;
    succeeded = succeeded && check_count(*count, file->path, error);
    if (succeeded) {
        *triangles = ARENA_NEW(arena, Triangle, (size_t)*count);
        succeeded = cut_faces(&polygons, unit, *triangles, file->path, error) &&
                    check_corners(*triangles, *count, file->path, error);
    }
    arena_free(&scratch);
    return succeeded;
}

static DEFINE_NAMES(up_name, "z", "y")

/* `unit` is for bare numbers, as in the file. */
static bool read_pivot(Experiment *experiment, const Node *node, double unit,
                       ObstacleLayout *obstacle, Error *error) {
    Amount *pivot = obstacle->pivot;
    if (!node)
        return true;
    if (node->kind == NODE_SCALAR &&
        (strcasecmp(node->text, "centre") == 0 || strcasecmp(node->text, "center") == 0)) {
        Vec3 middle = bounds_centre(obstacle->mesh->bounds);
        pivot[0] = amount_of(middle.x);
        pivot[1] = amount_of(obstacle->is_y_up ? middle.z : middle.y);
        pivot[2] = amount_of(obstacle->is_y_up ? -middle.y : middle.z);
    } else if (node->kind != NODE_LIST || node->count != 3) {
        return refuse(error, node->place,
                      "pivot must be three values, as [x, y, z], or the word centre");
    }
    Parameter role = amount_role("pivot", LENGTH, -FARTHEST_PLACE);
    for (int i = 0; i < node->count; i++)
        if (!read_scaled_amount(experiment, node->items[i], &role, unit, &pivot[i], error))
            return false;
    Vec3 point = {amount_number(pivot[0]), amount_number(pivot[1]), amount_number(pivot[2])};
    if (!layout_pivot_varies(obstacle))
        obstacle->mesh =
            mesh_about(obstacle->mesh, layout_upright(obstacle, point), &experiment->arena);
    return true;
}

bool read_mesh(Experiment *experiment, const Node *node, ObstacleLayout *obstacle, Error *error) {
    Node *name = map_get(node, "file");
    Arena *arena = &experiment->arena;
    Attachment file;
    Triangle *triangles = NULL;
    double unit;
    int up = 0, count = 0;
    if (!read_length_unit(node, &unit, error) ||
        !read_choice(map_get(node, "up"), "up", NAMES(up_name), &up, error) ||
        !attachments_get_mesh(&experiment->attachments, arena, name, &file, error))
        return false;
    if (!is_mesh_name(name->text))
        return refuse(error, name->place,
                      "a mesh must be an STL or OBJ file, named .stl or .obj, and '%.200s' is not; "
                      "export it as one of those",
                      name->text);
    if (!read_triangles(&file, isnan(unit) ? 1 : unit, arena, &triangles, &count, error))
        return false;
    obstacle->checksum = checksum_text(arena, triangles, (size_t)count * sizeof *triangles);
    obstacle->is_y_up = up;
    for (int i = 0; i < 3 * count; i++)
        triangles[i / 3].corners[i % 3] = layout_upright(obstacle, triangles[i / 3].corners[i % 3]);
    obstacle->mesh = mesh_create(triangles, count, arena);
    if (!obstacle->mesh)
        return refuse_file(error, file.path, "the mesh has no triangles with any area");
    return read_pivot(experiment, map_get(node, "pivot"), isnan(unit) ? 1 : unit, obstacle, error);
}
