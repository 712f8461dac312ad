/* Where a ball touches a mesh: at the points that are nearer to its centre than those around them.
 * How the surface is cut into triangles plays no part in that, so inner edges are not felt. */
#include "world/geometry/mesh.h"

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

double mesh_distance(const Mesh *mesh, Vec3 centre, double reach) {
    Search search = {.mesh = mesh, .centre = centre};
    return find_next(&search, reach) ? sqrt(search.best.square) : reach;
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
