#include "world/grains/clearance.h"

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
