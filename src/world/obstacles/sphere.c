#include "world/geometry/obstacle.h"

#include <ode/ode.h>

static int closest(const Obstacle *sphere, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    (void)velocity;
    Vec3 own = obstacle_to_own(sphere, centre);
    return obstacle_one_closest(sphere, vec_unit_or(own, VEC3_UP), vec_length(own) - sphere->radius,
                                reach, points);
}

static Bounds bounds(const Obstacle *sphere) {
    return bounds_around(sphere->position, (Vec3){sphere->radius, sphere->radius, sphere->radius});
}

static Seat seat(const Obstacle *sphere, double x, double y, double radius) {
    Vec3 offset = vec_sub((Vec3){x, y, 0}, sphere->position);
    double aside = hypot(offset.x, offset.y), apart = sphere->radius + radius;
    if (aside >= sphere->radius)
        return NO_SEAT;
    offset.z = sqrt(apart * apart - aside * aside);
    return (Seat){sphere->position.z + offset.z, vec_scale(offset, 1 / apart)};
}

static void draw(const Obstacle *sphere, Facets *facets) {
    int count = 1 + facets_round(facets, sphere->radius) / (facets->tolerance > 0 ? 2 : 3);
    Corner *corners = ARENA_NEW(facets->arena, Corner, (size_t)count);
    for (int i = 0; i < count; i++) {
        double angle = M_PI * i / (count - 1);
        corners[i] = (Corner){sphere->radius * sin(angle), -sphere->radius * cos(angle)};
    }
    facets_add_revolved(facets, sphere, corners, count);
}

static dGeomID create_geom(const Obstacle *sphere) {
    return obstacle_place_geom(sphere, dCreateSphere(NULL, sphere->radius), 0);
}

const ObstacleKind OBSTACLE_SPHERE = {
    .name = "sphere",
    .needs = "radius",
    .takes = "",
    .closest = closest,
    .bounds = bounds,
    .seat = seat,
    .draw = draw,
    .create_geom = create_geom,
};
