/* The STL files of an obstacle. Where only its surface moves, a face here has the part of the
 * velocity that lies along it. LIGGGHTS stretches that part back to the whole speed, so faces that
 * move at different speeds go into different meshes. */
#include "deck/parts.h"

/* As shares of the whole speed: how far that of a face may be off. A round surface that turns is
 * allowed more, as its flat faces stand for a curve. */
static const double SLIDING_TOLERANCE = 0.005, TURNING_TOLERANCE = 0.02;

enum { MOST_MESHES = 16 };

static double share_along(const Vec3 *corners, Vec3 velocity) {
    Vec3 normal = vec_unit_or(facet_area(corners), VEC3_ZERO);
    return vec_square(velocity) > 0
               ? vec_length(vec_across(velocity, normal)) / vec_length(velocity)
               : 1;
}

static bool check_turning(const Deck *deck, int number, Error *error) {
    const Obstacle *obstacle = &deck->stage.obstacles[number];
    const Facets *facets = &deck->walls[number].facets;
    for (int i = 0; i < 3 * facets->count; i++) {
        Vec3 arm = vec_sub(facets->vertices[i], obstacle->position);
        Vec3 velocity = vec_cross(obstacle->angular_velocity, arm);
        if (vec_length(velocity) > facets->tolerance * vec_length(obstacle->angular_velocity) &&
            share_along(facet_corners(facets, i / 3), velocity) < 1 - TURNING_TOLERANCE)
            return refuse(error, place_of_obstacle(deck, number),
                          "this %s stays and turns, but is not round about its axis, so LIGGGHTS "
                          "would move its surface too fast at [%.4g, %.4g, %.4g]; use a post or a "
                          "revolved obstacle",
                          obstacle->kind->name, VEC3_XYZ(facets->vertices[i]));
    }
    return true;
}

/* Whether the face and the velocity are exactly across each other in any rounding. LIGGGHTS then
 * has nothing to stretch, and the face rests in whichever mesh it is. */
static bool surely_rests(const Vec3 *corners, Vec3 velocity) {
    for (int axis = 0; axis < 3; axis++)
        if (vec_part(velocity, axis) != 0 && vec_part(velocity, (axis + 1) % 3) == 0 &&
            vec_part(velocity, (axis + 2) % 3) == 0)
            return vec_part(corners[0], axis) == vec_part(corners[1], axis) &&
                   vec_part(corners[0], axis) == vec_part(corners[2], axis);
    return false;
}

static int find_mesh(Deck *deck, int number, double share) {
    Wall *wall = &deck->walls[number];
    for (int i = 0; i < wall->mesh_count; i++)
        if (fabs(wall->meshes[i].speed_share - share) <= SLIDING_TOLERANCE)
            return i;
    const char *name = wall->mesh_count == 0
                           ? arena_format(deck->arena, "%d", number + 1)
                           : arena_format(deck->arena, "%d_%d", number + 1, wall->mesh_count + 1);
    (void)ARENA_PUSH(deck->arena, wall->meshes, wall->mesh_count, ((WallMesh){name, share}));
    return wall->mesh_count - 1;
}

static void write_file(Deck *deck, int number, int mesh, const int *mesh_of_facet) {
    const Wall *wall = &deck->walls[number];
    const char *kind = deck->stage.obstacles[number].kind->name;
    Text file = text_begin(deck->arena);
    text_append(&file, "solid %s\n", kind);
    for (int k = 0; k < wall->facets.count; k++) {
        if (mesh_of_facet[k] != mesh)
            continue;
        const Vec3 *corners = facet_corners(&wall->facets, k);
        Vec3 area = facet_area(corners);
        text_append(&file, "facet normal %.6g %.6g %.6g\nouter loop\n",
                    VEC3_XYZ(vec_scale(area, 1 / vec_length(area))));
        for (int i = 0; i < 3; i++)
            text_append(&file, "vertex %.15g %.15g %.15g\n", VEC3_XYZ(corners[i]));
        text_append(&file, "endloop\nendfacet\n");
    }
    text_append(&file, "endsolid %s\n", kind);
    deck_add_file(deck, arena_format(deck->arena, "obstacle_%s.stl", wall->meshes[mesh].name),
                  file);
}

bool meshes_write(Deck *deck, int number, bool slides_in_itself, Error *error) {
    const Obstacle *obstacle = &deck->stage.obstacles[number];
    const Wall *wall = &deck->walls[number];
    bool is_stretched = wall->keeps_shape && !slides_in_itself;
    if (!triangles_clean(deck, number, error) ||
        (is_stretched && !check_turning(deck, number, error)))
        return false;
    Vec3 velocity = is_stretched ? obstacle->velocity : VEC3_ZERO;
    int *mesh_of_facet = ARENA_NEW(deck->arena, int, (size_t)wall->facets.count);
    for (int k = 0; k < wall->facets.count; k++) {
        const Vec3 *corners = facet_corners(&wall->facets, k);
        if (!surely_rests(corners, velocity))
            mesh_of_facet[k] = find_mesh(deck, number, share_along(corners, velocity));
    }
    if (wall->mesh_count == 0)
        find_mesh(deck, number, 1);
    if (wall->mesh_count > MOST_MESHES)
        return refuse(
            error, place_of_obstacle(deck, number),
            "this %s stays, and its surface curves across its velocity; LIGGGHTS would "
            "need a mesh for each of its %d speeds, and the limit is %d; build it of flat "
            "belts and of posts that turn",
            obstacle->kind->name, wall->mesh_count, MOST_MESHES);
    for (int mesh = 0; mesh < wall->mesh_count; mesh++)
        write_file(deck, number, mesh, mesh_of_facet);
    return true;
}
