#include "world/geometry/closed_mesh.h"

#include <stdint.h>
#include <stdlib.h>

/* Corners are one if they agree to so many bits of the mesh's size: files keep about as many. */
enum { CORNER_BITS = 20 };

typedef struct {
    uint64_t ends[2]; /* the lesser first */
    int corner;       /* that it starts from, counted through all the triangles */
    int way;          /* 1 if that is its first end, and otherwise -1 */
} Edge;

Bounds triangles_bounds(const Triangle *triangles, int count) {
    Bounds all = NO_BOUNDS;
    for (int i = 0; i < 3 * count; i++) {
        Vec3 corner = triangles[i / 3].corners[i % 3];
        all = bounds_joined(all, (Bounds){corner, corner});
    }
    return all;
}

static uint64_t key_of(Vec3 corner, Vec3 low, double scale) {
    const double parts[] = {VEC3_XYZ(vec_scale(vec_sub(corner, low), scale))};
    uint64_t key = 0;
    for (int i = 0; i < 3; i++)
        key = key << CORNER_BITS | (uint64_t)llround(parts[i]);
    return key;
}

static int compare_edges(const void *first, const void *second) {
    const uint64_t *a = ((const Edge *)first)->ends, *b = ((const Edge *)second)->ends;
    int end = a[0] == b[0];
    return (a[end] > b[end]) - (a[end] < b[end]);
}

static int sorted_edges(const Triangle *triangles, int count, Edge *edges) {
    Bounds bounds = triangles_bounds(triangles, count);
    /* No power of two, so that round coordinates do not fall just between two keys. */
    double side = bounds_longest_side(bounds);
    double scale = side > 0 ? M_PI / 4 * (1 << CORNER_BITS) / side : 0;
    int edge_count = 0;
    for (int i = 0; i < 3 * count; i++) {
        uint64_t from = key_of(triangles[i / 3].corners[i % 3], bounds.low, scale);
        uint64_t to = key_of(triangles[i / 3].corners[(i + 1) % 3], bounds.low, scale);
        if (from != to)
            edges[edge_count++] = from < to ? (Edge){{from, to}, i, 1} : (Edge){{to, from}, i, -1};
    }
    qsort(edges, (size_t)edge_count, sizeof *edges, compare_edges);
    return edge_count;
}

static int root_of(int *parents, int triangle) {
    while (parents[triangle] != triangle)
        triangle = parents[triangle] = parents[parents[triangle]];
    return triangle;
}

/* Signed, of the tetrahedron between it and the origin. */
static double volume_under(const Triangle *triangle) {
    const Vec3 *corners = triangle->corners;
    return vec_dot(corners[0], vec_cross(corners[1], corners[2])) / 6;
}

static int count_pieces(const Triangle *triangles, int count, int *parents, Arena *arena) {
    static const double LEAST_SHARE = 1e-6; /* of the volume; less is a scanner's speck */
    double *volumes = ARENA_NEW(arena, double, (size_t)count), total = 0;
    for (int i = 0; i < count; i++) {
        volumes[root_of(parents, i)] += volume_under(&triangles[i]);
        total += volume_under(&triangles[i]);
    }
    int pieces = 0;
    for (int i = 0; i < count; i++)
        pieces += volumes[i] * total > LEAST_SHARE * total * total;
    return pieces;
}

Closure triangles_closure(const Triangle *triangles, int count) {
    Arena arena = {0};
    Edge *edges = ARENA_NEW(&arena, Edge, 3 * (size_t)count);
    const Edge *end = edges + sorted_edges(triangles, count, edges);
    int *parents = ARENA_NEW(&arena, int, (size_t)count);
    for (int i = 0; i < count; i++)
        parents[i] = i;
    Closure closure = {0};
    for (const Edge *first = edges, *next = edges; first < end; first = next) {
        int ways = 0;
        for (; next < end && compare_edges(first, next) == 0; next++) {
            int root = root_of(parents, first->corner / 3);
            parents[root_of(parents, next->corner / 3)] = root;
            ways += next->way;
        }
        bool is_open = ways % 2 != 0;
        if (ways != 0 && closure.open_edges == 0)
            closure.example = triangles[first->corner / 3].corners[first->corner % 3];
        closure.open_edges += is_open;
        closure.flipped_edges += ways != 0 && !is_open;
    }
    closure.pieces = count_pieces(triangles, count, parents, &arena);
    arena_free(&arena);
    return closure;
}

MassMoments triangles_moments(const Triangle *triangles, int count) {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += volume_under(&triangles[i]);
    MassMoments moments = {.volume = fabs(total)};
    for (const Triangle *each = triangles; each < triangles + count; each++) {
        double volume = copysign(1, total) * volume_under(each);
        const double a[] = {VEC3_XYZ(each->corners[0])}, b[] = {VEC3_XYZ(each->corners[1])},
                     c[] = {VEC3_XYZ(each->corners[2])};
        for (int i = 0; i < 3; i++) {
            moments.first[i] += volume * (a[i] + b[i] + c[i]) / 4;
            for (int j = 0; j < 3; j++)
                moments.second[i][j] += volume / 20 *
                                        (a[i] * a[j] + b[i] * b[j] + c[i] * c[j] +
                                         (a[i] + b[i] + c[i]) * (a[j] + b[j] + c[j]));
        }
    }
    return moments;
}
