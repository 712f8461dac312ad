/* A mesh with fewer triangles, for drawing: the corners in each cell of a grid become one. */
#include "world/geometry/mesh.h"

enum { FINEST_GRID = 128 }; /* cells along the longest side */

typedef struct {
    Vec3 low;
    double cell;
    int side;
} Lattice;

typedef struct {
    Vec3 sum;
    int count;
} Cluster;

static int cell_of(const Lattice *lattice, Vec3 point) {
    Vec3 place = vec_scale(vec_sub(point, lattice->low), 1 / lattice->cell);
    return ((int)place.z * lattice->side + (int)place.y) * lattice->side + (int)place.x;
}

static bool survives(const Lattice *lattice, const Triangle *triangle) {
    int a = cell_of(lattice, triangle->corners[0]), b = cell_of(lattice, triangle->corners[1]);
    int c = cell_of(lattice, triangle->corners[2]);
    return a != b && b != c && c != a;
}

static Lattice finest_lattice(const Mesh *mesh, int most) {
    for (int side = FINEST_GRID;; side = side * 3 / 4) {
        Lattice lattice = {mesh->bounds.low, 1.001 * bounds_longest_side(mesh->bounds) / side,
                           side};
        int count = 0;
        for (int i = 0; i < mesh->count && count <= most; i++)
            count += survives(&lattice, &mesh->triangles[i]);
        if (count <= most)
            return lattice;
    }
}

static int simplify(const Mesh *mesh, int most, Vec3 *corners) {
    Arena arena = {0};
    Lattice lattice = finest_lattice(mesh, most);
    size_t side = (size_t)lattice.side;
    Cluster *clusters = ARENA_NEW(&arena, Cluster, side * side * side);
    const Triangle *end = mesh->triangles + mesh->count;
    for (const Triangle *each = mesh->triangles; each < end; each++) {
        for (int i = 0; i < 3; i++) {
            Cluster *cluster = &clusters[cell_of(&lattice, each->corners[i])];
            *cluster = (Cluster){vec_add(cluster->sum, each->corners[i]), cluster->count + 1};
        }
    }
    int count = 0;
    for (const Triangle *each = mesh->triangles; each < end; each++) {
        if (!survives(&lattice, each))
            continue;
        for (int i = 0; i < 3; i++) {
            const Cluster *cluster = &clusters[cell_of(&lattice, each->corners[i])];
            *corners++ = vec_scale(cluster->sum, 1.0 / cluster->count);
        }
        count++;
    }
    arena_free(&arena);
    return count;
}

Vec3 *mesh_sketch(const Mesh *mesh, int most, int *count, Arena *arena) {
    Vec3 *corners = ARENA_NEW(arena, Vec3, 3 * (size_t)most);
    *count = mesh->count > most ? simplify(mesh, most, corners) : mesh->count;
    for (int i = 0; mesh->count <= most && i < 3 * mesh->count; i++)
        corners[i] = mesh->triangles[i / 3].corners[i % 3];
    return corners;
}
