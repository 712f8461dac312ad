#include "world/geometry/obstacle.h"

#include <ode/ode.h>

static const Vec3 FACES[] = {{0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}};

static double face_offset(const Obstacle *box, Vec3 face) {
    return fabs(vec_dot(box->size, face)) / 2;
}

static int closest(const Obstacle *box, Vec3 centre, Vec3 velocity, double reach,
                   ClosestPoint points[MOST_CLOSEST]) {
    (void)velocity;
    Vec3 own = obstacle_to_own(box, centre), outside = VEC3_ZERO, nearest = VEC3_UP;
    double farthest = -INFINITY;
    for (int i = 0; i < COUNT_OF(FACES); i++) {
        double beyond = vec_dot(own, FACES[i]) - face_offset(box, FACES[i]);
        if (beyond > 0)
            outside = vec_add_scaled(outside, FACES[i], beyond);
        if (beyond > farthest) {
            farthest = beyond;
            nearest = FACES[i];
        }
    }
    return obstacle_one_closest(box, vec_unit_or(outside, nearest),
                                farthest > 0 ? vec_length(outside) : farthest, reach, points);
}

static Bounds bounds(const Obstacle *box) {
    return bounds_of_box(box->position, &box->rotation, vec_scale(box->size, 0.5));
}

static Seat seat(const Obstacle *box, double x, double y, double radius) {
    Vec3 edge = vec_scale(box->size, 0.5 * (1 + 1e-9)), met;
    for (int i = 0; i < COUNT_OF(FACES); i++) {
        Seat found =
            obstacle_seat_on_face(box, FACES[i], face_offset(box, FACES[i]), x, y, radius, &met);
        if (isfinite(found.centre_height) && fabs(met.x) <= edge.x && fabs(met.y) <= edge.y &&
            fabs(met.z) <= edge.z)
            return found;
    }
    return NO_SEAT;
}

static void draw(const Obstacle *box, Facets *facets) {
    for (int i = 0; i < COUNT_OF(FACES); i++) {
        Vec3 face = FACES[i], across = {face.y, face.z, face.x}, corners[4];
        for (int k = 0; k < 4; k++) {
            Vec3 signs = vec_add_scaled(vec_add_scaled(face, across, k % 3 ? 0.5 : -0.5),
                                        vec_cross(face, across), k < 2 ? -0.5 : 0.5);
            signs = vec_add_scaled(signs, face, -0.5);
            corners[k] = obstacle_from_own(
                box, (Vec3){signs.x * box->size.x, signs.y * box->size.y, signs.z * box->size.z});
        }
        facets_add_quad(facets, corners);
    }
}

static dGeomID create_geom(const Obstacle *box) {
    return obstacle_place_geom(box, dCreateBox(NULL, VEC3_XYZ(box->size)), 0);
}

const ObstacleKind OBSTACLE_BOX = {
    .name = "box",
    .needs = "size",
    .takes = "",
    .closest = closest,
    .bounds = bounds,
    .seat = seat,
    .draw = draw,
    .create_geom = create_geom,
};
