/* Each point of a lattice within the mesh offers the sphere about it that touches the surface. The
 * one that holds the most points that are still uncovered is taken, again and again. */
#include "world/geometry/inscribed.h"

/* A round solid is then 40 points across. Only a thin one reaches the limit on the whole box. */
enum { POINTS_WITHIN = 32000, MOST_POINTS = 4000000 };

/* So many triangles of a finer mesh show its gaps well enough. */
enum { TRIANGLES_TRIED = 10000 };

/* In cells. It keeps the lattice's lines off the edges of a mesh with round coordinates. */
static const Vec3 NUDGE = {1.234567e-6, 2.718281e-6, 0};

/* In cells: what a smaller sphere adds is lost in the lattice's own error. */
static const double LEAST_RADIUS = 0.9;

typedef struct {
    Vec3 low;
    double cell;
    int nx, ny, nz;
    int *uncovered; /* in each line along z: how many such points lie below each of nz + 1 levels */
} Lattice;

typedef struct {
    Sphere sphere; /* in cells, from the lattice's first point */
    int gain;      /* when it was last counted; it can only have fallen since */
} Offer;

static int *line_at(const Lattice *lattice, int x, int y) {
    return &lattice->uncovered[(size_t)(x * lattice->ny + y) * (size_t)(lattice->nz + 1)];
}

static Vec3 in_cells(const Lattice *lattice, Vec3 point) {
    return vec_scale(vec_sub(point, lattice->low), 1 / lattice->cell);
}

static Vec3 in_space(const Lattice *lattice, Vec3 place) {
    return vec_add_scaled(lattice->low, place, lattice->cell);
}

/* The first of `count` points that is not below `place`; `count` if there is none. */
static int point_from(double place, int count) {
    return (int)ceil(clamped(place, 0, count));
}

/* It has a point at the middle of the box, where a symmetric solid is deepest. */
static Lattice lattice_round(const Mesh *mesh, double volume, Arena *arena) {
    Vec3 size = vec_sub(mesh->bounds.high, mesh->bounds.low);
    double cell = cbrt(volume / POINTS_WITHIN);
    while ((size.x / cell + 1) * (size.y / cell + 1) * (size.z / cell + 2) > MOST_POINTS)
        cell *= 1.1;
    Vec3 half = {floor(size.x / cell / 2), floor(size.y / cell / 2), floor(size.z / cell / 2)};
    Lattice lattice = {vec_add_scaled(bounds_centre(mesh->bounds), vec_sub(NUDGE, half), cell),
                       cell, 2 * (int)half.x + 1, 2 * (int)half.y + 1, .nz = 2 * (int)half.z + 1};
    lattice.uncovered =
        ARENA_NEW(arena, int, (size_t)lattice.nx *(size_t)lattice.ny *(size_t)(lattice.nz + 1));
    return lattice;
}

/* Adds 1 or -1, by the way that it faces, to each line that it crosses, at the next point up. */
static void mark_crossings(const Lattice *lattice, const Triangle *triangle) {
    Vec3 a = in_cells(lattice, triangle->corners[0]), b = in_cells(lattice, triangle->corners[1]),
         c = in_cells(lattice, triangle->corners[2]);
    Bounds box = bounds_joined((Bounds){a, a}, bounds_joined((Bounds){b, b}, (Bounds){c, c}));
    for (int x = point_from(box.low.x, lattice->nx); x < point_from(box.high.x, lattice->nx); x++)
        for (int y = point_from(box.low.y, lattice->ny); y < point_from(box.high.y, lattice->ny);
             y++) {
            Vec3 at = {x, y, 0}, to_a = vec_sub(a, at), to_b = vec_sub(b, at),
                 to_c = vec_sub(c, at);
            double u = vec_cross(to_b, to_c).z, v = vec_cross(to_c, to_a).z,
                   w = vec_cross(to_a, to_b).z;
            if (u * v > 0 && v * w > 0)
                line_at(lattice, x,
                        y)[point_from((u * a.z + v * b.z + w * c.z) / (u + v + w), lattice->nz)] +=
                    u > 0 ? 1 : -1;
        }
}

/* Turns the crossings of a line into its counts, and adds what its inner points offer. */
static void offer_line(const Lattice *lattice, const Mesh *mesh, int x, int y, Offer **offers,
                       int *count, Arena *arena) {
    int *line = line_at(lattice, x, y), winding = 0, below = 0;
    double depth = INFINITY;
    for (int z = 0; z <= lattice->nz; z++) {
        winding += line[z];
        line[z] = below;
        depth += 1.001 * lattice->cell;
        if (winding == 0 || z == lattice->nz)
            continue;
        below++;
        Vec3 place = {x, y, z};
        depth = mesh_distance(mesh, in_space(lattice, place), depth);
        if (depth >= LEAST_RADIUS * lattice->cell)
            (void)ARENA_PUSH(arena, *offers, *count,
                             ((Offer){{place, depth / lattice->cell}, .gain = 0}));
    }
}

/* Counts the uncovered points in a sphere, and covers them if it is taken. */
static int cover(const Lattice *lattice, Sphere sphere, bool is_taken) {
    Vec3 at = sphere.centre;
    double radius = sphere.radius;
    int gain = 0, end_x = point_from(at.x + radius, lattice->nx),
        end_y = point_from(at.y + radius, lattice->ny);
    for (int x = point_from(at.x - radius, lattice->nx); x < end_x; x++)
        for (int y = point_from(at.y - radius, lattice->ny); y < end_y; y++) {
            double square = radius * radius - (x - at.x) * (x - at.x) - (y - at.y) * (y - at.y);
            if (square <= 0)
                continue;
            int *line = line_at(lattice, x, y);
            int low = point_from(at.z - sqrt(square), lattice->nz);
            int high = point_from(at.z + sqrt(square), lattice->nz), held = line[high] - line[low];
            gain += held;
            for (int z = low + 1; is_taken && z <= lattice->nz; z++)
                line[z] = z <= high ? line[low] : line[z] - held;
        }
    return gain;
}

/* Only those whose old gain could win are counted again. NULL if none covers anything new. */
static Offer *best_offer(const Lattice *lattice, Offer *offers, int count) {
    Offer *best = NULL;
    int most = 0;
    for (Offer *each = offers; each < offers + count; each++) {
        if (each->gain <= most)
            continue;
        each->gain = cover(lattice, each->sphere, false);
        if (each->gain > most) {
            best = each;
            most = each->gain;
        }
    }
    return best;
}

/* A sphere that moves straight away from where it touches can grow, and still holds all that it
 * did, until it touches a second time. */
static Sphere grown(const Mesh *mesh, Sphere sphere, double cell) {
    static const double SLACK = 0.9; /* of the growth, for the facets of a rounded surface */
    for (int halving = 0; halving < 8; halving++) {
        Vec3 foot;
        double step = ldexp(cell, -halving);
        mesh_nearest(mesh, sphere.centre, &foot);
        Vec3 centre =
            vec_add_scaled(sphere.centre, vec_sub(sphere.centre, foot), step / sphere.radius);
        double radius = mesh_distance(mesh, centre, sphere.radius + step);
        if (radius >= sphere.radius + SLACK * step)
            sphere = (Sphere){centre, radius};
    }
    return sphere;
}

int inscribe_spheres(const Mesh *mesh, double volume, int most, Sphere *spheres) {
    Arena arena = {0};
    Lattice lattice = lattice_round(mesh, volume, &arena);
    for (int i = 0; i < mesh->count; i++)
        mark_crossings(&lattice, &mesh->triangles[i]);
    Offer *offers = NULL;
    int offer_count = 0, count = 0;
    for (int x = 0; x < lattice.nx; x++)
        for (int y = 0; y < lattice.ny; y++)
            offer_line(&lattice, mesh, x, y, &offers, &offer_count, &arena);
    for (int i = 0; i < offer_count; i++)
        offers[i].gain = cover(&lattice, offers[i].sphere, false);
    for (Offer *best;
         offers && count < most && (best = best_offer(&lattice, offers, offer_count));) {
        Sphere taken = {in_space(&lattice, best->sphere.centre),
                        best->sphere.radius * lattice.cell};
        taken = spheres[count++] = grown(mesh, taken, lattice.cell);
        cover(&lattice, (Sphere){in_cells(&lattice, taken.centre), taken.radius / lattice.cell},
              true);
        best->gain = 0;
    }
    arena_free(&arena);
    return count;
}

double inscribed_gap(const Mesh *mesh, const Sphere *spheres, int count) {
    double widest = 0;
    for (int i = 0; i < 3 * mesh->count; i += 1 + mesh->count / TRIANGLES_TRIED) {
        Vec3 corner = mesh->triangles[i / 3].corners[i % 3];
        double gap = INFINITY;
        for (const Sphere *each = spheres; each < spheres + count && gap > widest; each++)
            gap = fmin(gap, vec_length(vec_sub(corner, each->centre)) - each->radius);
        widest = fmax(widest, gap);
    }
    return widest;
}
