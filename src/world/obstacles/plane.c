/* Endless, and solid behind. */
#include "world/geometry/obstacle.h"

#include <ode/ode.h>

/* What rounding leaves of the other parts of a normal that lies along an axis. */
static const double ALONG_AXIS = 1e-14;

static int closest(const Obstacle *plane, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    (void)velocity;
    return obstacle_one_closest(plane, VEC3_UP, obstacle_to_own(plane, centre).z, reach, points);
}

static Bounds bounds(const Obstacle *plane) {
    Bounds all = ALL_SPACE;
    Vec3 normal = plane->rotation.z;
    if (hypot(normal.x, normal.y) < ALONG_AXIS)
        *(normal.z > 0 ? &all.high.z : &all.low.z) = plane->position.z;
    if (hypot(normal.y, normal.z) < ALONG_AXIS)
        *(normal.x > 0 ? &all.high.x : &all.low.x) = plane->position.x;
    if (hypot(normal.z, normal.x) < ALONG_AXIS)
        *(normal.y > 0 ? &all.high.y : &all.low.y) = plane->position.y;
    return all;
}

static Seat seat(const Obstacle *plane, double x, double y, double radius) {
    Vec3 met;
    return obstacle_seat_on_face(plane, VEC3_UP, 0, x, y, radius, &met);
}

static void draw(const Obstacle *plane, Facets *facets) {
    Vec3 middle = obstacle_to_own(plane, bounds_centre(facets->window)), corners[4];
    Vec3 half = vec_scale(vec_sub(facets->window.high, facets->window.low), 0.5);
    double reach = vec_length(half);
    for (int i = 0; i < 4; i++)
        corners[i] = obstacle_from_own(plane, (Vec3){middle.x + (i % 3 ? reach : -reach),
                                                     middle.y + (i < 2 ? -reach : reach), 0});
    facets_add_quad(facets, corners);
}

static dGeomID create_geom(const Obstacle *plane) {
    dMatrix3 turn;
    dRFromAxisAndAngle(turn, VEC3_XYZ(plane->axis), radians(plane->angle));
    Vec3 up = {turn[2], turn[6], turn[10]};
    return dCreatePlane(NULL, VEC3_XYZ(up), vec_dot(up, plane->position));
}

static double bottom(const Obstacle *plane, Vec3 down) {
    return vec_dot(plane->rotation.z, down) < -1e-9 ? INFINITY : -INFINITY;
}

const ObstacleKind OBSTACLE_PLANE = {
    .name = "plane",
    .needs = "",
    .takes = "",
    .is_endless = true,
    .closest = closest,
    .bounds = bounds,
    .seat = seat,
    .draw = draw,
    .create_geom = create_geom,
    .bottom = bottom,
};
