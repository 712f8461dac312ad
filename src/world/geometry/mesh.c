/* A mesh of triangles: its tree, the points where a ball touches it, and its sketch. */
#include "world/geometry/mesh.h"

#include <float.h>

/* ---- Building the tree */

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

/* ---- Closest points */

/* Where a ball touches a mesh: at the points that are nearer to its centre than those around them.
 * How the surface is cut into triangles plays no part in that, so inner edges are not felt. */

/* Each time that there are too many points, those within this many times the angle become one. */
static const double WIDENING = 1.3;

typedef struct {
    Vec3 point;
    double square; /* of its distance */
    bool is_on_face;
} Foot;

typedef struct {
    Vec3 normal;
    double level;
} Plane;

/* It looks for the nearest point that is in front of the tangent planes of those found so far. */
typedef struct {
    const Mesh *mesh;
    Vec3 centre;
    int plane_count;
    Plane planes[MOST_CLOSEST];
    Foot best;
    const Triangle *triangle; /* of the best, or NULL */
} Search;

/* The way back to the root. */
typedef struct Path {
    const MeshNode *node, *sibling;
    const struct Path *parent;
} Path;

static Foot foot_on(const Triangle *triangle, Vec3 centre) {
    Foot foot = {.square = INFINITY, .is_on_face = true};
    for (int i = 0; i < 3; i++) {
        Vec3 from = triangle->corners[i],
             edge = vec_sub(triangle->corners[i == 2 ? 0 : i + 1], from);
        Vec3 arm = vec_sub(centre, from);
        if (vec_dot(vec_cross(edge, arm), triangle->normal) >= 0)
            continue;
        Vec3 point =
            vec_add_scaled(from, edge, clamped(vec_dot(arm, edge) / vec_square(edge), 0, 1));
        double square = vec_square(vec_sub(centre, point));
        if (square < foot.square)
            foot = (Foot){point, square, false};
    }
    if (!foot.is_on_face)
        return foot;
    double height = vec_dot(vec_sub(centre, triangle->corners[0]), triangle->normal);
    return (Foot){vec_add_scaled(centre, triangle->normal, -height), height * height, true};
}

static Vec3 unsigned_parts(Vec3 a) {
    return (Vec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}

static double square_to_box(const MeshNode *node, Vec3 point) {
    Vec3 beyond =
        vec_sub(unsigned_parts(vec_sub(rotate_back(&node->axes, point), node->middle)), node->half);
    return vec_square(vec_add(beyond, unsigned_parts(beyond))) / 4;
}

static bool hides_box(const Search *search, const MeshNode *node) {
    for (const Plane *plane = search->planes; plane < search->planes + search->plane_count;
         plane++) {
        Vec3 normal = rotate_back(&node->axes, plane->normal);
        if (vec_dot(normal, node->middle) + vec_dot(unsigned_parts(normal), node->half) <=
            plane->level)
            return true;
    }
    return false;
}

static bool hides_point(const Search *search, Vec3 point) {
    for (int i = 0; i < search->plane_count; i++)
        if (vec_dot(search->planes[i].normal, point) <= search->planes[i].level)
            return true;
    return false;
}

/* Whether a triangle in this node holds the foot, and comes nearer to the centre than it. */
static bool leads_nearer(const Search *search, const MeshNode *node, const Foot *foot) {
    const Mesh *mesh = search->mesh;
    double touching = mesh->rounding * mesh->rounding;
    if (square_to_box(node, foot->point) > touching)
        return false;
    if (node->count == 0)
        return leads_nearer(search, &mesh->nodes[node->first], foot) ||
               leads_nearer(search, &mesh->nodes[node->first + 1], foot);
    for (int i = node->first; i < node->first + node->count; i++) {
        const Triangle *each = &mesh->triangles[i];
        if (fabs(vec_dot(vec_sub(foot->point, each->corners[0]), each->normal)) <= mesh->rounding &&
            foot_on(each, search->centre).square < foot->square &&
            foot_on(each, foot->point).square <= touching)
            return true;
    }
    return false;
}

/* From the foot's own leaf outward, since a neighbour is mostly close by in the tree too. */
static bool is_local_minimum(const Search *search, const Path *path, const Foot *foot) {
    if (foot->is_on_face || search->plane_count == 0)
        return true;
    if (leads_nearer(search, path->node, foot))
        return false;
    for (; path->parent; path = path->parent)
        if (leads_nearer(search, path->sibling, foot))
            return false;
    return true;
}

static void search_leaf(Search *search, const Path *path) {
    const Triangle *first = &search->mesh->triangles[path->node->first];
    for (const Triangle *each = first; each < first + path->node->count; each++) {
        double height = vec_dot(vec_sub(search->centre, each->corners[0]), each->normal);
        if (height * height >= search->best.square)
            continue;
        Foot foot = foot_on(each, search->centre);
        if (foot.square < search->best.square && !hides_point(search, foot.point) &&
            is_local_minimum(search, path, &foot)) {
            search->best = foot;
            search->triangle = each;
        }
    }
}

static void search_node(Search *search, const Path *path) {
    if (hides_box(search, path->node))
        return;
    if (path->node->count > 0) {
        search_leaf(search, path);
        return;
    }
    const MeshNode *halves = &search->mesh->nodes[path->node->first];
    double squares[2] = {square_to_box(&halves[0], search->centre),
                         square_to_box(&halves[1], search->centre)};
    for (int turn = 0, half = squares[1] < squares[0]; turn < 2; turn++, half = !half)
        if (squares[half] < search->best.square)
            search_node(search, &(Path){&halves[half], &halves[!half], path});
}

static bool find_next(Search *search, double reach) {
    search->best.square = reach * reach;
    search->triangle = NULL;
    search_node(search, &(Path){.node = search->mesh->nodes});
    return search->triangle;
}

/* A centre that is straight over an edge is over the face as well, and gets its exact normal. */
static ClosestPoint point_found(const Search *search, double reach) {
    Vec3 apart = vec_sub(search->centre, search->best.point), face = search->triangle->normal;
    double rounding = search->mesh->rounding, height = vec_dot(apart, face);
    if (search->best.is_on_face || vec_square(vec_across(apart, face)) <= rounding * rounding)
        return (ClosestPoint){.normal = vec_scale(face, height < 0 ? -1 : 1),
                              .distance = fabs(height)};
    return (ClosestPoint){.normal = vec_unit_or(apart, face),
                          .distance = sqrt(search->best.square),
                          .bend = 1 / reach};
}

static int node_count(const MeshNode *nodes) {
    int count = 1;
    for (int i = 0; i < count; i++)
        if (nodes[i].count == 0 && nodes[i].first + 2 > count)
            count = nodes[i].first + 2;
    return count;
}

const Mesh *mesh_about(const Mesh *mesh, Vec3 pivot, Arena *arena) {
    int count = node_count(mesh->nodes);
    Triangle *triangles = ARENA_NEW(arena, Triangle, (size_t)mesh->count);
    MeshNode *nodes = ARENA_NEW(arena, MeshNode, (size_t)count);
    for (int i = 0; i < mesh->count; i++) {
        triangles[i] = mesh->triangles[i];
        for (int k = 0; k < 3; k++)
            triangles[i].corners[k] = vec_sub(triangles[i].corners[k], pivot);
    }
    for (int i = 0; i < count; i++) {
        nodes[i] = mesh->nodes[i];
        nodes[i].middle = vec_sub(nodes[i].middle, rotate_back(&nodes[i].axes, pivot));
    }
    Mesh *moved = ARENA_NEW(arena, Mesh, 1);
    *moved = (Mesh){mesh->count,
                    triangles,
                    nodes,
                    {vec_sub(mesh->bounds.low, pivot), vec_sub(mesh->bounds.high, pivot)},
                    mesh->rounding};
    return moved;
}

double mesh_distance(const Mesh *mesh, Vec3 centre, double reach) {
    Search search = {.mesh = mesh, .centre = centre};
    return find_next(&search, reach) ? sqrt(search.best.square) : reach;
}

const Triangle *mesh_nearest(const Mesh *mesh, Vec3 centre, Vec3 *foot) {
    Search search = {.mesh = mesh, .centre = centre};
    bool is_found = find_next(&search, INFINITY); /* unless the centre is not finite */
    *foot = search.best.point;
    return is_found ? search.triangle : mesh->triangles;
}

/* Points less than `angle` apart count as one. It returns one more than fits, if there are more. */
static int find_apart(const Mesh *mesh, Vec3 centre, double reach, double angle,
                      ClosestPoint points[MOST_CLOSEST]) {
    Search search = {.mesh = mesh, .centre = centre};
    while (find_next(&search, reach)) {
        if (search.plane_count == MOST_CLOSEST)
            return MOST_CLOSEST + 1;
        ClosestPoint point = points[search.plane_count] = point_found(&search, reach);
        double lift = point.distance * angle * angle / 2 + 1e-6 * mesh->rounding;
        search.planes[search.plane_count++] =
            (Plane){point.normal, vec_dot(point.normal, search.best.point) + lift};
    }
    return search.plane_count;
}

/* In a hole or at the tip of a cone, a ball touches all round. The nearest few points could all be
 * on one side, so they are thinned out until those that are left stand for the whole ring. */
int mesh_closest(const Mesh *mesh, Vec3 centre, double reach, ClosestPoint points[MOST_CLOSEST]) {
    double angle = SAME_CLOSEST;
    int count = find_apart(mesh, centre, reach, angle, points);
    while (count > MOST_CLOSEST) {
        double least = INFINITY;
        for (int i = 1; i < MOST_CLOSEST; i++)
            for (int k = 0; k < i; k++)
                least = fmin(least, vec_length(vec_sub(points[i].normal, points[k].normal)));
        if (angle > 1)
            return MOST_CLOSEST;
        angle = WIDENING * fmax(angle, fmin(least, 1));
        count = find_apart(mesh, centre, reach, angle, points);
    }
    return count;
}

/* ---- Sketches */

/* A mesh with fewer triangles, for drawing: the corners in each cell of a grid become one. */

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
