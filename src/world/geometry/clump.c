#include "world/geometry/clump.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sort.h>

/* Lines through each sphere, along each of two sides. They give a volume to about 1e-4. */
enum { LINES = 96 };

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

/* The part of a line along z that lies in the last sphere, and in none of the others. */
static void add_line(MassMoments *moments, const Sphere *spheres, int last, double x, double y,
                     double area) {
    double lows[MOST_CLUMP_SPHERES], highs[MOST_CLUMP_SPHERES];
    size_t count = 0;
    for (const Sphere *each = spheres; each <= spheres + last; each++) {
        double square =
            pow(each->radius, 2) - pow(x - each->centre.x, 2) - pow(y - each->centre.y, 2);
        if (square > 0) {
            lows[count] = each->centre.z - sqrt(square);
            highs[count++] = each->centre.z + sqrt(square);
        } else if (each == spheres + last) {
            return;
        }
    }
    count--;
    double from = lows[count], to = highs[count];
    gsl_sort2(lows, 1, highs, 1, count);
    for (size_t i = 0; i < count && from < to; i++) {
        if (lows[i] > from)
            add_segment(moments, x, y, from, fmin(to, lows[i]), area);
        from = fmax(from, highs[i]);
    }
    if (from < to)
        add_segment(moments, x, y, from, to, area);
}

/* Each sphere adds what the earlier ones do not hold, so a small one is seen as well as a large. */
MassMoments spheres_moments(const Sphere *spheres, int count) {
    MassMoments moments = {0};
    Sphere near[MOST_CLUMP_SPHERES];
    int lines = count > 100 ? LINES / 4 : LINES; /* many errors average out */
    for (const Sphere *own = spheres; own < spheres + count; own++) {
        int last = 0;
        for (const Sphere *each = spheres; each < own; each++)
            if (vec_length(vec_sub(each->centre, own->centre)) < each->radius + own->radius)
                near[last++] = *each;
        near[last] = *own;
        double side = 2 * own->radius / lines, edge = side / 2 - own->radius;
        for (int i = 0; i < lines; i++)
            for (int j = 0; j < lines; j++)
                add_line(&moments, near, last, own->centre.x + edge + i * side,
                         own->centre.y + edge + j * side, side * side);
    }
    return moments;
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

const Clump *clump_of(Arena *arena, const Sphere *spheres, int count, MassMoments moments) {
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
    for (int i = 0; i < count; i++) {
        Vec3 arm = vec_scale(vec_sub(spheres[i].centre, VEC3_FROM(middle)), 1 / radius);
        placed[i] = (Sphere){
            {vec_dot(arm, clump->axes.x), vec_dot(arm, clump->axes.y), vec_dot(arm, clump->axes.z)},
            spheres[i].radius / radius};
        clump->reach = fmax(clump->reach, vec_length(arm) + placed[i].radius);
        clump->thinnest = fmin(clump->thinnest, placed[i].radius);
    }
    return clump;
}

const Clump *clump_of_row(Arena *arena, double aspect_ratio) {
    double span = 2 * (aspect_ratio - 1);
    if (!(span > 1e-9))
        return NULL;
    int count = 1 + (int)ceil(span - 1e-9);
    Sphere *spheres = ARENA_NEW(arena, Sphere, (size_t)count);
    for (int i = 0; i < count; i++)
        spheres[i] = (Sphere){{span * ((double)i / (count - 1) - 0.5), 0, 0}, 1};
    return clump_of(arena, spheres, count, spheres_moments(spheres, count));
}
