/* A thin wall of triangles, from a file. */
#include "world/geometry/pose.h"

enum { MOST_DRAWN = 20000 };

static int closest(const Obstacle *wall, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    (void)velocity;
    int count = mesh_closest(wall->mesh, obstacle_to_own(wall, centre), reach, points);
    for (int i = 0; i < count; i++)
        points[i].normal = rotate(&wall->rotation, points[i].normal);
    return count;
}

static double distance(const Obstacle *wall, Vec3 centre, double reach) {
    return mesh_distance(wall->mesh, obstacle_to_own(wall, centre), reach);
}

static Bounds bounds(const Obstacle *wall) {
    Bounds own = wall->mesh->bounds;
    return bounds_of_box(obstacle_from_own(wall, bounds_centre(own)), &wall->rotation,
                         vec_scale(vec_sub(own.high, own.low), 0.5));
}

static void draw(const Obstacle *wall, Facets *facets) {
    int most = facets->tolerance > 0 ? wall->mesh->count : MOST_DRAWN;
    facets->vertices = mesh_sketch(wall->mesh, most, &facets->count, facets->arena);
    for (int i = 0; i < 3 * facets->count; i++)
        facets->vertices[i] = obstacle_from_own(wall, facets->vertices[i]);
}

const ObstacleKind OBSTACLE_MESH = {
    .name = "mesh",
    .needs = "file",
    .takes = "unit pivot up",
    .is_thin = true,
    .takes_rods = RODS_NEVER,
    .closest = closest,
    .distance = distance,
    .bounds = bounds,
    .seat = pose_seat_by_cast,
    .draw = draw,
    .can_cradle = obstacle_always_cradles,
};
