#include "world/grains/clearance.h"

#include <stdlib.h>

static int sphere_count(const Solid *solid) {
    return solid->clump ? solid->clump->count : 1;
}

void posture_turn(Posture *posture, const Solid *solid, Rotation turn) {
    posture->turn = turn;
    posture->count = 0;
    for (int i = 0; i < sphere_count(solid); i++) {
        if (clump_buries(solid->clump, i))
            continue;
        Sphere own = solid->clump ? solid->clump->spheres[i] : (Sphere){VEC3_ZERO, 1};
        posture->spheres[posture->count++] = (Sphere){
            rotate(&turn, vec_scale(own.centre, solid->radius)), own.radius * solid->radius};
    }
}

Posture posture_of(const Body *grain, Arena *arena) {
    Posture posture = {.spheres = ARENA_NEW(arena, Sphere, (size_t)sphere_count(&grain->solid))};
    posture_turn(&posture, &grain->solid, grain->turn ? *grain->turn : NO_ROTATION);
    return posture;
}

void posture_turn_at_random(Posture *posture, const Solid *solid, unsigned short seed[3]) {
    if (!solid->clump)
        return;
    double roll = erand48(seed), tilt = erand48(seed), heading = erand48(seed);
    posture_turn(posture, solid, rotation_of_shares(roll, tilt, heading));
}

void posture_give(const Posture *posture, Body *grain, Arena *arena) {
    if (grain->solid.clump)
        grain->turn = memcpy(ARENA_NEW(arena, Rotation, 1), &posture->turn, sizeof(Rotation));
}

double clearance_rise_from(ClosestPoint point, double radius) {
    double depth = radius - point.distance;
    if (depth <= 1e-9 * radius)
        return 0;
    return point.normal.z > 0.3 ? depth / point.normal.z + 1e-3 * radius : radius / 2;
}

double clearance_rise(const Stage *stage, const Pose *poses, Vec3 place, double radius) {
    double rise = 0;
    for (int i = 0; i < stage->obstacle_count && rise == 0; i++) {
        ClosestPoint points[MOST_CLOSEST];
        if (bounds_are_near(&poses[i].bounds, place, radius) &&
            pose_closest(&stage->obstacles[i], &poses[i], place, VEC3_ZERO, radius, points))
            rise = clearance_rise_from(points[0], radius);
    }
    return rise;
}

bool clearance_is_walled_off(const Stage *stage, const Pose *poses, Vec3 place, Vec3 centre,
                             double radius) {
    Vec3 way = vec_sub(centre, place), normal;
    Cast cast = {place, vec_unit_or(way, VEC3_UP), radius / 4, vec_length(way) - radius};
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *wall = &stage->obstacles[i];
        if (wall->kind->is_thin && isfinite(pose_cast(wall, &poses[i], cast, &normal)))
            return true;
    }
    return false;
}
