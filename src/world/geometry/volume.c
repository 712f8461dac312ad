#include "world/geometry/volume.h"

/* As a share of the radius: a ball that fits but for rounding fits. */
static const double HAIR = 1e-10;

Vec3 volume_centre(const Volume *volume) {
    return vec_add_scaled(volume->position, volume->axis, volume->height / 2);
}

Bounds volume_bounds(const Volume *volume) {
    if (volume->radius == 0)
        return bounds_around(volume->position, vec_scale(volume->size, 0.5));
    return bounds_of_cylinder(volume_centre(volume), volume->axis, volume->radius,
                              volume->height / 2);
}

double volume_capacity(const Volume *volume) {
    return volume->radius == 0 ? volume->size.x * volume->size.y * volume->size.z
                               : M_PI * volume->radius * volume->radius * volume->height;
}

bool volume_shrink(const Volume *volume, double radius, Volume *inner) {
    *inner = *volume;
    radius *= 1 - HAIR;
    if (volume->radius == 0) {
        inner->size = vec_add_scaled(volume->size, (Vec3){2, 2, 2}, -radius);
        return inner->size.x > 0 && inner->size.y > 0 && inner->size.z > 0;
    }
    inner->position = vec_add_scaled(volume->position, volume->axis, radius);
    inner->radius -= radius;
    inner->height -= 2 * radius;
    return inner->radius > 0 && inner->height > 0;
}

Vec3 volume_point(const Volume *volume, const double shares[3]) {
    if (volume->radius == 0)
        return vec_add(volume->position, (Vec3){(shares[0] - 0.5) * volume->size.x,
                                                (shares[1] - 0.5) * volume->size.y,
                                                (shares[2] - 0.5) * volume->size.z});
    Vec3 aside = fabs(volume->axis.x) < 0.5 ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0};
    Vec3 first = vec_unit_or(vec_across(aside, volume->axis), aside);
    double out = volume->radius * sqrt(shares[0]), angle = 2 * M_PI * shares[1];
    Vec3 point = vec_add_scaled(volume->position, volume->axis, shares[2] * volume->height);
    point = vec_add_scaled(point, first, out * cos(angle));
    return vec_add_scaled(point, vec_cross(volume->axis, first), out * sin(angle));
}

bool volume_clip(const Volume *volume, Vec3 from, Vec3 direction, double *low, double *high) {
    Vec3 offset = vec_sub(from, volume_centre(volume));
    if (volume->radius == 0) {
        clip_to_slab(offset.x, direction.x, volume->size.x / 2, low, high);
        clip_to_slab(offset.y, direction.y, volume->size.y / 2, low, high);
        clip_to_slab(offset.z, direction.z, volume->size.z / 2, low, high);
        return *low <= *high;
    }
    clip_to_slab(vec_dot(offset, volume->axis), vec_dot(direction, volume->axis),
                 volume->height / 2, low, high);
    /* Seen along the axis, the line crosses a circle in a chord. */
    Vec3 start = vec_across(offset, volume->axis), drift = vec_across(direction, volume->axis);
    Vec3 along = vec_unit_or(drift, VEC3_ZERO);
    double square = volume->radius * volume->radius - vec_square(vec_across(start, along));
    clip_to_slab(vec_dot(start, along), vec_length(drift), square >= 0 ? sqrt(square) : 0, low,
                 high);
    return square >= 0 && *low <= *high;
}

double volume_entry(const Volume *volume, Vec3 from, Vec3 to) {
    double low = 0, high = 1;
    return volume_clip(volume, from, vec_sub(to, from), &low, &high) ? low : NAN;
}
