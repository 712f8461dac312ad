#include "world/geometry/clump.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sort.h>

/* Lines through all the spheres, in eights, and the least and the most through one. The errors of
 * many spheres average out, so mass and inertia are good to about 1e-3 at any count. */
enum { ALL_EIGHTS = 1 << 15, FEWEST_EIGHTS = 96, MOST_EIGHTS = 2048 };

/* Spheres touch within this share of their radii, since a table may have only three digits. */
static const double TOUCHING = 0.01;

/* Of the moments: products of inertia below this share are only the error of the lines. */
static const double NEGLIGIBLE_PRODUCT = 1e-3;

static void add_segment(MassMoments *moments, double x, double y, double low, double high,
                        double area) {
    double volume = area * (high - low), centre[] = {x, y, (low + high) / 2};
    moments->volume += volume;
    for (int i = 0; i < 3; i++) {
        moments->first[i] += volume * centre[i];
        for (int j = 0; j < 3; j++)
            moments->second[i][j] += volume * centre[i] * centre[j];
    }
    moments->second[2][2] += volume * pow(high - low, 2) / 12;
}

/* The part of a line along z, from `from` to `to`, that lies in none of these spheres. */
static void add_line(MassMoments *moments, const Sphere *spheres, int count, Vec3 from, double to,
                     double area) {
    double lows[MOST_CLUMP_SPHERES], highs[MOST_CLUMP_SPHERES];
    size_t met = 0;
    for (const Sphere *each = spheres; each < spheres + count && from.z < to; each++) {
        double x = from.x - each->centre.x, y = from.y - each->centre.y;
        double square = each->radius * each->radius - x * x - y * y;
        if (square <= 0)
            continue;
        double low = each->centre.z - sqrt(square), high = each->centre.z + sqrt(square);
        if (low <= from.z) {
            from.z = high > from.z ? high : from.z;
        } else if (high >= to) {
            to = low < to ? low : to;
        } else {
            lows[met] = low;
            highs[met++] = high;
        }
    }
    gsl_sort2(lows, 1, highs, 1, met);
    for (size_t i = 0; i < met && from.z < to; i++) {
        if (lows[i] > from.z)
            add_segment(moments, from.x, from.y, from.z, fmin(to, lows[i]), area);
        from.z = fmax(from.z, highs[i]);
    }
    if (from.z < to)
        add_segment(moments, from.x, from.y, from.z, to, area);
}

/* Each sphere adds what the larger ones do not hold, so a small one is seen as well as a large. Its
 * lines lie on a spiral, at even steps of their length, with their seven mirror images. */
MassMoments spheres_moments(const Sphere *spheres, int count) {
    MassMoments moments = {0};
    Sphere near[MOST_CLUMP_SPHERES];
    int eights = (int)clamped((double)ALL_EIGHTS / count, FEWEST_EIGHTS, MOST_EIGHTS);
    double angle = 0, golden_step = M_PI / 4 * (sqrt(5) - 1) / 2;
    for (const Sphere *own = spheres; own < spheres + count; own++) {
        int near_count = 0;
        for (const Sphere *each = spheres; each < spheres + count; each++)
            if ((each->radius > own->radius || (each->radius == own->radius && each < own)) &&
                vec_length(vec_sub(each->centre, own->centre)) < each->radius + own->radius)
                near[near_count++] = *each;
        for (int i = 0; i < eights; i++) {
            double half = own->radius * (i + 0.5) / eights;
            double out = sqrt(own->radius * own->radius - half * half);
            angle = fmod(angle + golden_step, M_PI / 4);
            double arms[] = {out * cos(angle), out * sin(angle)};
            for (int image = 0; image < 8; image++) {
                Vec3 arm = {(image & 2 ? -1 : 1) * arms[image & 1],
                            (image & 4 ? -1 : 1) * arms[!(image & 1)], -half};
                add_line(&moments, near, near_count, vec_add(own->centre, arm),
                         own->centre.z + half, M_PI / 4 * half * own->radius / eights);
            }
        }
    }
    return moments;
}

int spheres_first_loose(const Sphere *spheres, int count) {
    bool is_held[MOST_CLUMP_SPHERES] = {true};
    int held[MOST_CLUMP_SPHERES] = {0}, held_count = 1;
    for (int next = 0; next < held_count; next++) {
        const Sphere *own = &spheres[held[next]];
        for (int i = 0; i < count; i++)
            if (!is_held[i] && vec_length(vec_sub(spheres[i].centre, own->centre)) <=
                                   (1 + TOUCHING) * (spheres[i].radius + own->radius)) {
                is_held[i] = true;
                held[held_count++] = i;
            }
    }
    for (int i = 0; i < count; i++)
        if (!is_held[i])
            return i;
    return -1;
}

/* A shape that was given along its principal axes keeps them, in their order. */
static Rotation principal_axes(double spread[3][3], Vec3 *along) {
    double least = NEGLIGIBLE_PRODUCT * (spread[0][0] + spread[1][1] + spread[2][2]);
    *along = (Vec3){spread[0][0], spread[1][1], spread[2][2]};
    if (fmax(fabs(spread[0][1]), fmax(fabs(spread[0][2]), fabs(spread[1][2]))) < least)
        return NO_ROTATION;
    double values[3], vectors[3][3];
    gsl_matrix_view matrix = gsl_matrix_view_array(spread[0], 3, 3);
    gsl_matrix_view found = gsl_matrix_view_array(vectors[0], 3, 3);
    gsl_vector_view sizes = gsl_vector_view_array(values, 3);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(3);
    gsl_eigen_symmv(&matrix.matrix, &sizes.vector, &found.matrix, workspace);
    gsl_eigen_symmv_free(workspace);
    *along = VEC3_FROM(values);
    Vec3 x = {vectors[0][0], vectors[1][0], vectors[2][0]};
    Vec3 y = {vectors[0][1], vectors[1][1], vectors[2][1]};
    return (Rotation){x, y, vec_cross(x, y)};
}

/* It is tried at so many points, a little outside it, so that no cap between them goes unseen. */
enum { BURIAL_POINTS = 400 };
static const double BURIAL_DEPTH = 0.02, GOLDEN_ANGLE = 2.399963229728653;

static bool is_buried(const Sphere *spheres, int count, const Sphere *own) {
    for (int i = 0, cover = 0; i < BURIAL_POINTS; i++) {
        double z = (2 * i + 1.0) / BURIAL_POINTS - 1, out = sqrt(1 - z * z);
        Vec3 way = {out * cos(GOLDEN_ANGLE * i), out * sin(GOLDEN_ANGLE * i), z};
        Vec3 point = vec_add_scaled(own->centre, way, (1 + BURIAL_DEPTH) * own->radius);
        for (int tried = 0;
             vec_length(vec_sub(point, spheres[cover].centre)) >= spheres[cover].radius;
             cover = (cover + 1) % count)
            if (++tried == count)
                return false;
    }
    return true;
}

Clump *clump_of(Arena *arena, const Sphere *spheres, int count, MassMoments moments) {
    double radius = cbrt(moments.volume * 3 / (4 * M_PI)), middle[3], spread[3][3];
    for (int i = 0; i < 3; i++)
        middle[i] = moments.first[i] / moments.volume;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            spread[i][j] =
                (moments.second[i][j] / moments.volume - middle[i] * middle[j]) / (radius * radius);
    Vec3 along;
    Sphere *placed = ARENA_NEW(arena, Sphere, (size_t)count);
    Clump *clump = ARENA_NEW(arena, Clump, 1);
    *clump = (Clump){count, placed, .axes = principal_axes(spread, &along), .radius = radius,
                     .thinnest = INFINITY};
    clump->k = (Vec3){along.y + along.z, along.x + along.z, along.x + along.y};
    bool *buried = ARENA_NEW(arena, bool, (size_t)count);
    clump->is_buried = buried;
    for (int i = 0; i < count; i++) {
        buried[i] = is_buried(spheres, count, &spheres[i]);
        Vec3 arm = vec_scale(vec_sub(spheres[i].centre, VEC3_FROM(middle)), 1 / radius);
        placed[i] = (Sphere){
            {vec_dot(arm, clump->axes.x), vec_dot(arm, clump->axes.y), vec_dot(arm, clump->axes.z)},
            spheres[i].radius / radius};
        clump->reach = fmax(clump->reach, vec_length(arm) + placed[i].radius);
        clump->thinnest = fmin(clump->thinnest, buried[i] ? INFINITY : placed[i].radius);
    }
    return clump;
}

int row_sphere_count(double aspect_ratio) {
    return 1 + (int)ceil(fmax(0, 2 * (aspect_ratio - 1) - 1e-9));
}

const Clump *clump_of_row(Arena *arena, double aspect_ratio) {
    double span = 2 * (aspect_ratio - 1);
    int count = row_sphere_count(aspect_ratio);
    if (count == 1)
        return NULL;
    Sphere *spheres = ARENA_NEW(arena, Sphere, (size_t)count);
    for (int i = 0; i < count; i++)
        spheres[i] = (Sphere){{span * ((double)i / (count - 1) - 0.5), 0, 0}, 1};
    return clump_of(arena, spheres, count, spheres_moments(spheres, count));
}
