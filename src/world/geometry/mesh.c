/* Builds the tree of a mesh. */
#include "world/geometry/mesh.h"

#include <float.h>

/* Below the deepest level a leaf takes all that is left, which bounds the stack of a search. */
enum { MOST_IN_LEAF = 4, DEEPEST_LEVEL = 96 };

/* Of a triangle's height to its length. */
static const double THINNEST = 1e-12;

typedef struct {
    Triangle *triangles;
    MeshNode *nodes;
    int node_count;
} Builder;

/* Twice its area, along its normal. */
static Vec3 area_of(const Triangle *triangle) {
    const Vec3 *corners = triangle->corners;
    return vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
}

static Vec3 longest_edge(const Triangle *triangle) {
    Vec3 longest = VEC3_ZERO;
    for (int i = 0; i < 3; i++) {
        Vec3 edge = vec_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        longest = vec_square(edge) > vec_square(longest) ? edge : longest;
    }
    return longest;
}

/* Three times its centre. */
static Vec3 corner_sum(const Triangle *triangle) {
    return vec_add(vec_add(triangle->corners[0], triangle->corners[1]), triangle->corners[2]);
}

/* Plain comparisons, since fmin and fmax are calls. */
static void take_in(Bounds *bounds, Vec3 point) {
    Vec3 low = bounds->low, high = bounds->high;
    bounds->low = (Vec3){point.x < low.x ? point.x : low.x, point.y < low.y ? point.y : low.y,
                         point.z < low.z ? point.z : low.z};
    bounds->high = (Vec3){point.x > high.x ? point.x : high.x, point.y > high.y ? point.y : high.y,
                          point.z > high.z ? point.z : high.z};
}

static Rotation axes_of_largest(const Triangle *triangles, int count) {
    const Triangle *largest = triangles;
    double most = 0;
    for (const Triangle *each = triangles; each < triangles + count; each++) {
        double area = vec_square(area_of(each));
        if (area > most) {
            most = area;
            largest = each;
        }
    }
    Vec3 along = vec_unit_or(vec_across(longest_edge(largest), largest->normal), VEC3_UP);
    return (Rotation){along, vec_cross(largest->normal, along), largest->normal};
}

/* Puts first those whose corner sum is below `cut` along `axis`, and counts them. */
static int partition(Triangle *triangles, int count, Vec3 axis, double cut) {
    int below = 0;
    for (int above = count; below < above;) {
        if (vec_dot(corner_sum(&triangles[below]), axis) < cut) {
            below++;
        } else if (vec_dot(corner_sum(&triangles[--above]), axis) < cut) {
            Triangle swapped = triangles[below];
            triangles[below++] = triangles[above];
            triangles[above] = swapped;
        }
    }
    return below;
}

static void build(Builder *builder, MeshNode *node, int first, int count, int level) {
    Triangle *triangles = builder->triangles + first;
    Rotation axes = axes_of_largest(triangles, count);
    Bounds box = NO_BOUNDS, sums = NO_BOUNDS;
    for (const Triangle *each = triangles; each < triangles + count; each++) {
        Vec3 sum = VEC3_ZERO;
        for (int i = 0; i < 3; i++) {
            Vec3 corner = rotate_back(&axes, each->corners[i]);
            take_in(&box, corner);
            sum = vec_add(sum, corner);
        }
        take_in(&sums, sum);
    }
    *node = (MeshNode){axes, bounds_centre(box), vec_scale(vec_sub(box.high, box.low), 0.5), first,
                       count};
    if (count <= MOST_IN_LEAF || level == DEEPEST_LEVEL)
        return;

    Vec3 spread = vec_sub(sums.high, sums.low);
    double widest = bounds_longest_side(sums);
    Vec3 axis = spread.x == widest ? axes.x : spread.y == widest ? axes.y : axes.z;
    int below =
        partition(triangles, count, axis, vec_dot(rotate(&axes, bounds_centre(sums)), axis));
    if (below == 0 || below == count) /* they all have one centre */
        below = count / 2;
    node->first = builder->node_count;
    node->count = 0;
    builder->node_count += 2;
    build(builder, &builder->nodes[node->first], first, below, level + 1);
    build(builder, &builder->nodes[node->first + 1], first + below, count - below, level + 1);
}

const Mesh *mesh_create(Triangle *triangles, int count, Arena *arena) {
    Mesh *mesh = ARENA_NEW(arena, Mesh, 1);
    *mesh = (Mesh){.triangles = triangles, .bounds = NO_BOUNDS};
    for (Triangle *each = triangles; each < triangles + count; each++) {
        Vec3 area = area_of(each);
        each->normal = vec_unit_or(area, VEC3_ZERO);
        if (vec_dot(area, each->normal) <= THINNEST * vec_square(longest_edge(each)))
            continue;
        for (int i = 0; i < 3; i++)
            take_in(&mesh->bounds, each->corners[i]);
        triangles[mesh->count++] = *each;
    }
    if (mesh->count == 0)
        return NULL;
    mesh->rounding =
        2 * FLT_EPSILON * fmax(vec_length(mesh->bounds.low), vec_length(mesh->bounds.high));

    /* The pages of nodes that stay unused cost nothing. */
    Builder builder = {triangles, ARENA_NEW(arena, MeshNode, 2 * (size_t)mesh->count), 1};
    build(&builder, builder.nodes, 0, mesh->count, 0);
    mesh->nodes = builder.nodes;
    return mesh;
}
