/* LIGGGHTS stops at a mesh with slivers, repeated triangles or crowded edges. What can be left out
 * without changing the surface is left out, and the rest is refused. */
#include "deck/parts.h"

#include <stdlib.h>
#include <string.h>

/* LIGGGHTS's limits: the sharpest corner in radians, and the gap in metres within which two
 * coordinates are the same. */
static const double SHARPEST = 1.01e-3, SAME_COORDINATE = 1e-8;
enum { MOST_NEIGHBOURS = 5 };

/* As a share of the squared tolerance: an area that is only rounding. */
static const double NO_AREA = 1e-12;

/* Sorted by its key, it comes to lie beside those that are the same. */
typedef struct {
    double key[3];
    int owner;
} Entry;

static int compare_keys(const Entry *a, const Entry *b) {
    for (int i = 0; i < 3; i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return 0;
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    int order = compare_keys(a, b);
    return order ? order : a->owner - b->owner;
}

static void sort_entries(Entry *entries, int count) {
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
}

/* A number for each corner, which those at one place share. */
static int *number_corners(Arena *arena, const Facets *facets) {
    int count = 3 * facets->count;
    Entry *places = ARENA_NEW(arena, Entry, (size_t)count);
    Entry *line = ARENA_NEW(arena, Entry, (size_t)count);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++)
            line[i] = (Entry){{vec_part(facets->vertices[i], axis)}, places[i].owner = i};
        sort_entries(line, count);
        for (int i = 1, rank = 0; i < count; i++) {
            rank += line[i].key[0] - line[i - 1].key[0] >= SAME_COORDINATE;
            places[line[i].owner].key[axis] = rank;
        }
    }
    sort_entries(places, count);
    int *numbers = ARENA_NEW(arena, int, (size_t)count);
    for (int i = 1; i < count; i++)
        numbers[places[i].owner] =
            numbers[places[i - 1].owner] + (compare_keys(&places[i], &places[i - 1]) != 0);
    return numbers;
}

static void keep_only(Facets *facets, const bool *is_kept) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)facets->count; i++)
        if (is_kept[i])
            memmove(&facets->vertices[3 * count++], &facets->vertices[3 * i], 3 * sizeof(Vec3));
    facets->count = (int)count;
}

/* Returns a corner of one that would leave a crack wider than the tolerance; or NULL. */
static const Vec3 *drop_slivers(Arena *arena, Facets *facets) {
    bool *is_kept = ARENA_NEW(arena, bool, (size_t)facets->count);
    for (int k = 0; k < facets->count; k++) {
        const Vec3 *corners = facet_corners(facets, k);
        double area = vec_length(facet_area(corners)), sides[3], longest = 0, shortest = INFINITY;
        for (int i = 0; i < 3; i++) {
            sides[i] = vec_length(vec_sub(corners[i], corners[(i + 1) % 3]));
            longest = fmax(longest, sides[i]);
            shortest = fmin(shortest, sides[i]);
        }
        is_kept[k] = area * shortest > SHARPEST * sides[0] * sides[1] * sides[2] &&
                     area >= NO_AREA * facets->tolerance * facets->tolerance;
        if (!is_kept[k] && area > facets->tolerance * longest)
            return corners;
    }
    keep_only(facets, is_kept);
    return NULL;
}

/* Whichever way they face, since a body touches either side. */
static void drop_repeats(Arena *arena, Facets *facets) {
    const int *numbers = number_corners(arena, facets);
    Entry *triangles = ARENA_NEW(arena, Entry, (size_t)facets->count);
    for (int i = 0; i < facets->count; i++, numbers += 3) {
        double a = numbers[0], b = numbers[1], c = numbers[2];
        triangles[i] = (Entry){{fmin(a, fmin(b, c)), fmax(a, fmax(b, c)), a + b + c}, i};
    }
    sort_entries(triangles, facets->count);
    bool *is_kept = ARENA_NEW(arena, bool, (size_t)facets->count);
    for (int i = 0; i < facets->count; i++)
        is_kept[triangles[i].owner] = i == 0 || compare_keys(&triangles[i], &triangles[i - 1]) != 0;
    keep_only(facets, is_kept);
}

/* The corners of a triangle that shares its edges with too many others; or NULL. */
static const Vec3 *find_crowded(Arena *arena, const Facets *facets) {
    const int *numbers = number_corners(arena, facets);
    int count = 3 * facets->count, *neighbours = ARENA_NEW(arena, int, (size_t)facets->count);
    Entry *edges = ARENA_NEW(arena, Entry, (size_t)count);
    for (int i = 0; i < count; i++) {
        double from = numbers[i], to = numbers[i - i % 3 + (i + 1) % 3];
        edges[i] = (Entry){{fmin(from, to), fmax(from, to)}, i / 3};
    }
    sort_entries(edges, count);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_keys(&edges[first], &edges[end]) == 0)
            end++;
        for (int i = first; i < end; i++)
            if ((neighbours[edges[i].owner] += end - first - 1) > MOST_NEIGHBOURS)
                return facet_corners(facets, edges[i].owner);
    }
    return NULL;
}

static bool clean(Arena *scratch, Deck *deck, int obstacle, Error *error) {
    Facets *facets = &deck->walls[obstacle].facets;
    const char *kind = deck->stage.obstacles[obstacle].kind->name;
    Place place = place_of_obstacle(deck, obstacle);
    if (facets->count >= MOST_FACETS)
        return refuse(error, place,
                      "this %s would take %d triangles or more in LIGGGHTS, and the limit is %d",
                      kind, facets->count, MOST_FACETS);
    const Vec3 *sliver = drop_slivers(scratch, facets);
    if (sliver)
        return refuse(error, place,
                      "this %s has a triangle at [%.4g, %.4g, %.4g] with a corner under 0.06 "
                      "degrees, which LIGGGHTS does not take",
                      kind, VEC3_XYZ(*sliver));
    drop_repeats(scratch, facets);
    const Vec3 *crowded = find_crowded(scratch, facets);
    return !crowded ||
           refuse(error, place,
                  "this %s has a triangle at [%.4g, %.4g, %.4g] that shares its edges with over %d "
                  "others, which LIGGGHTS does not take; make the walls that meet there separate "
                  "obstacles",
                  kind, VEC3_XYZ(*crowded), MOST_NEIGHBOURS);
}

bool triangles_clean(Deck *deck, int obstacle, Error *error) {
    Arena scratch = {0};
    bool is_clean = clean(&scratch, deck, obstacle, error);
    arena_free(&scratch);
    return is_clean;
}
