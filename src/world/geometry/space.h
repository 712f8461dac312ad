/* Rotations, bounding boxes and closest points. */
#pragma once

#include "rolling/vec3.h"

#include <stdbool.h>
#include <string.h>

/* Where the three axes end up. */
typedef struct {
    Vec3 x, y, z;
} Rotation;

#define NO_ROTATION ((Rotation){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

static inline Rotation rotation_about(Vec3 axis, double angle) {
    Rotation none = NO_ROTATION;
    axis = vec_unit_or(axis, VEC3_UP);
    return (Rotation){vec_turned(none.x, axis, angle), vec_turned(none.y, axis, angle),
                      vec_turned(none.z, axis, angle)};
}

static inline Vec3 rotate(const Rotation *by, Vec3 a) {
    return vec_add_scaled(vec_add_scaled(vec_scale(by->x, a.x), by->y, a.y), by->z, a.z);
}

static inline Vec3 rotate_back(const Rotation *by, Vec3 a) {
    return (Vec3){vec_dot(by->x, a), vec_dot(by->y, a), vec_dot(by->z, a)};
}

static inline Rotation rotation_after(const Rotation *second, const Rotation *first) {
    return (Rotation){rotate(second, first->x), rotate(second, first->y), rotate(second, first->z)};
}

/* Three even shares give every rotation the same chance. */
static inline Rotation rotation_of_shares(double of_roll, double of_tilt, double of_heading) {
    Rotation roll = rotation_about(VEC3_UP, 2 * M_PI * of_roll);
    Rotation tilt = rotation_about((Vec3){1, 0, 0}, acos(2 * of_tilt - 1));
    Rotation heading = rotation_about(VEC3_UP, 2 * M_PI * of_heading);
    Rotation tilted = rotation_after(&tilt, &roll);
    return rotation_after(&heading, &tilted);
}

static inline Rotation rotation_undone(const Rotation *by) {
    Rotation none = NO_ROTATION;
    return (Rotation){rotate_back(by, none.x), rotate_back(by, none.y), rotate_back(by, none.z)};
}

/* A box along the axes. Any side may be at infinity. */
typedef struct {
    Vec3 low, high;
} Bounds;

#define NO_BOUNDS ((Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
#define ALL_SPACE ((Bounds){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

static inline Bounds bounds_around(Vec3 centre, Vec3 half) {
    return (Bounds){vec_sub(centre, half), vec_add(centre, half)};
}

static inline Bounds bounds_joined(Bounds a, Bounds b) {
    return (Bounds){{fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y), fmin(a.low.z, b.low.z)},
                    {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y), fmax(a.high.z, b.high.z)}};
}

static inline Bounds bounds_grown(Bounds bounds, double by) {
    return (Bounds){vec_sub(bounds.low, (Vec3){by, by, by}),
                    vec_add(bounds.high, (Vec3){by, by, by})};
}

static inline double bounds_longest_side(Bounds bounds) {
    Vec3 size = vec_sub(bounds.high, bounds.low);
    return fmax(size.x, fmax(size.y, size.z));
}

static inline Vec3 bounds_centre(Bounds bounds) {
    return vec_scale(vec_add(bounds.low, bounds.high), 0.5);
}

static inline bool bounds_are_near(const Bounds *bounds, Vec3 point, double reach) {
    return point.z - reach <= bounds->high.z && point.z + reach >= bounds->low.z &&
           point.x - reach <= bounds->high.x && point.x + reach >= bounds->low.x &&
           point.y - reach <= bounds->high.y && point.y + reach >= bounds->low.y;
}

/* How far finite bounds go along a unit vector. */
static inline double bounds_farthest(const Bounds *bounds, Vec3 along) {
    return fmax(bounds->low.x * along.x, bounds->high.x * along.x) +
           fmax(bounds->low.y * along.y, bounds->high.y * along.y) +
           fmax(bounds->low.z * along.z, bounds->high.z * along.z);
}

/* Of a box with these half edges, once it is rotated. */
static inline Bounds bounds_of_box(Vec3 centre, const Rotation *by, Vec3 half) {
    Rotation spread = {{fabs(by->x.x), fabs(by->x.y), fabs(by->x.z)},
                       {fabs(by->y.x), fabs(by->y.y), fabs(by->y.z)},
                       {fabs(by->z.x), fabs(by->z.y), fabs(by->z.z)}};
    return bounds_around(centre, rotate(&spread, half));
}

/* `axis` is a unit vector. */
static inline Bounds bounds_of_cylinder(Vec3 centre, Vec3 axis, double radius, double half_length) {
    return bounds_around(centre,
                         (Vec3){fabs(axis.x) * half_length + radius * hypot(axis.y, axis.z),
                                fabs(axis.y) * half_length + radius * hypot(axis.z, axis.x),
                                fabs(axis.z) * half_length + radius * hypot(axis.x, axis.y)});
}

/* Plain comparisons, since fmin and fmax are calls and this is on the path of every step. */
static inline double clamped(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

/* Narrows [low, high] to where `start + along * rate` is within `limit` of zero. */
static inline void clip_to_slab(double start, double rate, double limit, double *low,
                                double *high) {
    if (fabs(rate) < 1e-12) {
        *high = fabs(start) <= limit ? *high : -INFINITY;
        return;
    }
    *low = fmax(*low, -start / rate - limit / fabs(rate));
    *high = fmin(*high, -start / rate + limit / fabs(rate));
}

/* ---- The closest points of a surface, which are where a ball touches it */

/* A point of a surface that is nearer to some centre than the points around it are. */
typedef struct {
    Vec3 normal;     /* from it to the centre */
    double distance; /* negative if the centre is inside */
    double parting;  /* the second derivative of the distance, if the centre moves straight on */
    double bend;     /* in 1/m, of the surface there in any direction; 0 where it is flat */
} ClosestPoint;

enum { MOST_CLOSEST = 4 };

/* In radians: two points whose normals are this close are the same. */
#define SAME_CLOSEST 1e-3

/* Keeps the nearest few, in order, and returns how many there are now. */
static inline int closest_add(ClosestPoint points[MOST_CLOSEST], int count, ClosestPoint added) {
    int place = 0;
    for (int i = 0; i < count; i++) {
        if (vec_square(vec_sub(points[i].normal, added.normal)) < SAME_CLOSEST * SAME_CLOSEST)
            return count;
        place += points[i].distance <= added.distance;
    }
    if (place == MOST_CLOSEST)
        return count;
    count += count < MOST_CLOSEST;
    memmove(&points[place + 1], &points[place], (size_t)(count - 1 - place) * sizeof added);
    points[place] = added;
    return count;
}
