/* Three-vectors passed by value, which reads better than ODE's out-parameters. */
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} Vec3;

#define VEC3_ZERO ((Vec3){0, 0, 0})
#define VEC3_UP ((Vec3){0, 0, 1})

/* Macros, so that they serve ODE's arrays in either precision. */
#define VEC3_FROM(array) ((Vec3){(array)[0], (array)[1], (array)[2]})
#define VEC3_XYZ(vector) (vector).x, (vector).y, (vector).z

static inline Vec3 vec_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec_scale(Vec3 a, double factor) {
    return (Vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline Vec3 vec_add_scaled(Vec3 a, Vec3 b, double factor) {
    return vec_add(a, vec_scale(b, factor));
}

static inline double vec_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec_square(Vec3 a) {
    return vec_dot(a, a);
}

static inline double vec_length(Vec3 a) {
    return sqrt(vec_square(a));
}

/* The part of `a` that is perpendicular to the unit vector `axis`. */
static inline Vec3 vec_across(Vec3 a, Vec3 axis) {
    return vec_add_scaled(a, axis, -vec_dot(a, axis));
}

/* `a` at unit length, or `fallback` if it is too short to have a direction. */
static inline Vec3 vec_unit_or(Vec3 a, Vec3 fallback) {
    double square = vec_square(a);
    return square > 1e-200 ? vec_scale(a, 1 / sqrt(square)) : fallback;
}

/* `a` turned right-handed about the unit vector `axis`. */
static inline Vec3 vec_turned(Vec3 a, Vec3 axis, double angle) {
    Vec3 across = vec_across(a, axis);
    return vec_add_scaled(vec_add_scaled(a, across, cos(angle) - 1), vec_cross(axis, a),
                          sin(angle));
}
