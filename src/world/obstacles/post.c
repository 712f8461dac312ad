/* A solid cylinder, from its foot up, or else without ends. */
#include "world/geometry/obstacle.h"

#include <ode/ode.h>

/* In metres. It stands for a length without ends. */
static const double ENDLESS = 2e6;

static double length_of(const Obstacle *post) {
    return fmin(post->height, ENDLESS);
}

/* From its foot to its centre. */
static double rise_of(const Obstacle *post) {
    return isfinite(post->height) ? post->height / 2 : 0;
}

static int closest(const Obstacle *post, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    (void)velocity;
    Vec3 own = obstacle_to_own(post, centre), level = {own.x, own.y, 0};
    Vec3 outward = vec_unit_or(level, (Vec3){1, 0, 0});
    Vec3 endward = {0, 0, copysign(1, own.z - rise_of(post))};
    double side = vec_length(level) - post->radius;
    double end = fabs(own.z - rise_of(post)) - post->height / 2;
    if (side <= 0 || end <= 0)
        return obstacle_one_closest(post, side > end ? outward : endward, fmax(side, end), reach,
                                    points);
    Vec3 apart = vec_add_scaled(vec_scale(outward, side), endward, end);
    return obstacle_one_closest(post, vec_unit_or(apart, outward), vec_length(apart), reach,
                                points);
}

static Bounds bounds(const Obstacle *post) {
    return bounds_of_cylinder(obstacle_from_own(post, (Vec3){0, 0, rise_of(post)}),
                              post->rotation.z, post->radius, length_of(post) / 2);
}

static Seat seat(const Obstacle *post, double x, double y, double radius) {
    if (isinf(post->height))
        return NO_SEAT;
    Vec3 met;
    Seat found = obstacle_seat_on_face(post, VEC3_UP, post->height, x, y, radius, &met);
    return hypot(met.x, met.y) > post->radius ? NO_SEAT : found;
}

static void draw(const Obstacle *post, Facets *facets) {
    double low = 0, high = post->height;
    if (isinf(high)) {
        double reach = vec_length(vec_sub(facets->window.high, facets->window.low)) / 2;
        low = obstacle_to_own(post, bounds_centre(facets->window)).z - reach;
        high = low + 2 * reach;
    }
    Corner corners[] = {{0, low}, {post->radius, low}, {post->radius, high}, {0, high}};
    facets_add_revolved(facets, post, corners, COUNT_OF(corners));
}

static dGeomID create_geom(const Obstacle *post) {
    return obstacle_place_geom(post, dCreateCylinder(NULL, post->radius, length_of(post)),
                               rise_of(post));
}

static double bottom(const Obstacle *post, Vec3 down) {
    if (isinf(post->height))
        return -INFINITY;
    return vec_dot(post->position, down) + post->radius +
           fmax(0, vec_dot(post->rotation.z, down) * post->height);
}

const ObstacleKind OBSTACLE_POST = {
    .name = "post",
    .needs = "radius",
    .takes = "height",
    .closest = closest,
    .bounds = bounds,
    .seat = seat,
    .draw = draw,
    .create_geom = create_geom,
    .bottom = bottom,
};
