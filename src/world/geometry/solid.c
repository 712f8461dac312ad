#include "world/geometry/solid.h"

DEFINE_NAMES(outline_name, "ball", "cylinder", "capsule", "frame", "clump")

static Solid ball(double radius, double k) {
    return (Solid){
        OUTLINE_BALL, radius, VEC3_ZERO, {k, k, k}, .volume = 4 * M_PI / 3 * pow(radius, 3)};
}

static Solid cylinder(double radius, double length, double k) {
    double tumbling = k / 2 + pow(length / radius, 2) / 12;
    return (Solid){OUTLINE_CYLINDER,
                   radius,
                   {0, 0, length},
                   {tumbling, tumbling, k},
                   .volume = M_PI * (length / radius) * pow(radius, 3)};
}

/* A cylinder and two half balls, whose centres of mass lie 3/8 of a radius beyond its ends. */
static Solid capsule(double radius, double length) {
    Solid solid = cylinder(radius, length, 1.0 / 2), ends = ball(radius, 2.0 / 5);
    double ratio = length / radius, shift = ratio * ratio / 4 + 3 * ratio / 8;
    solid.outline = OUTLINE_CAPSULE;
    solid.volume += ends.volume;
    solid.k = vec_add_scaled(solid.k, vec_sub(vec_add(ends.k, (Vec3){shift, shift, 0}), solid.k),
                             ends.volume / solid.volume);
    return solid;
}

Solid solid_of(const Setup *setup) {
    double radius = setup->radius, length = isnan(setup->length) ? 2 * radius : setup->length;
    switch ((ShapeId)setup->shape) {
    case SHAPE_SHELL:
        return ball(radius, 2.0 / 3);
    case SHAPE_CYLINDER:
        return cylinder(radius, length, 1.0 / 2);
    case SHAPE_HOOP:
        return cylinder(radius, length, 1);
    case SHAPE_CAPSULE:
        return capsule(radius, length);
    default:
        return ball(radius, 2.0 / 5);
    }
}

Solid solid_of_clump(const Clump *clump, double radius) {
    return (Solid){OUTLINE_CLUMP, radius, VEC3_ZERO, clump->k, ball(radius, 0).volume, clump};
}

Solid solid_of_part(const Solid *whole, int sphere) {
    return ball(whole->radius * whole->clump->spheres[sphere].radius, 2.0 / 5);
}

double solid_reach(const Solid *solid) {
    return solid->clump ? solid->radius * solid->clump->reach
                        : solid->radius + vec_length(solid->size) / 2;
}
