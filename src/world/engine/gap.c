#include "world/engine/gap.h"

/* Rounds of going to the nearest point of each geom in turn. Stopping early only narrows a gap. */
enum { ROUNDS = 6 };

/* A box or a cylinder, grown all round by `rounding`: a ball and a capsule are grown cylinders. */
typedef struct {
    Vec3 centre, axes[3];
    double half_sizes[3], radius, rounding;
} Convex;

static Convex convex_of(Placed placed) {
    dGeomID geom = placed.geom;
    double angle = vec_length(placed.turn);
    const dReal *turn = dGeomGetRotation(geom);
    Convex convex = {.centre = vec_add(VEC3_FROM(dGeomGetPosition(geom)), placed.shift)};
    dVector3 size = {0};
    if (dGeomGetClass(geom) == dBoxClass)
        dGeomBoxGetLengths(geom, size);
    else if (dGeomGetClass(geom) == dCylinderClass)
        dGeomCylinderGetParams(geom, &convex.radius, &size[2]);
    else if (dGeomGetClass(geom) == dCapsuleClass)
        dGeomCapsuleGetParams(geom, &convex.rounding, &size[2]);
    else
        convex.rounding = dGeomSphereGetRadius(geom);
    for (int i = 0; i < 3; i++) {
        convex.axes[i] = (Vec3){turn[i], turn[4 + i], turn[8 + i]};
        if (angle > 0)
            convex.axes[i] = vec_turned(convex.axes[i], vec_scale(placed.turn, 1 / angle), angle);
        convex.half_sizes[i] = size[i] / 2;
    }
    return convex;
}

/* Without the rounding. */
static Vec3 nearest_point(const Convex *convex, Vec3 point) {
    Vec3 offset = vec_sub(point, convex->centre), out = vec_across(offset, convex->axes[2]);
    double distance = vec_length(out);
    Vec3 nearest = vec_add_scaled(convex->centre, out,
                                  distance > convex->radius ? convex->radius / distance : 1);
    for (int i = 0; i < 3; i++) {
        double half = convex->half_sizes[i], along = vec_dot(offset, convex->axes[i]);
        nearest = vec_add_scaled(nearest, convex->axes[i], fmax(-half, fmin(along, half)));
    }
    return nearest;
}

static Gap gap_from_plane(const Convex *body, Vec3 normal, double level) {
    double extent = body->half_sizes[2] * fabs(vec_dot(normal, body->axes[2])) +
                    body->radius * vec_length(vec_across(normal, body->axes[2])) + body->rounding;
    return (Gap){normal, vec_dot(body->centre, normal) - extent - level};
}

Gap gap_between(Placed body, Placed other) {
    Convex moving = convex_of(body);
    if (dGeomGetClass(other.geom) == dPlaneClass) {
        dVector4 plane;
        dGeomPlaneGetParams(other.geom, plane);
        return gap_from_plane(&moving, VEC3_FROM(plane), plane[3]);
    }
    Convex fixed = convex_of(other);
    Gap widest = {VEC3_ZERO, -INFINITY};
    Vec3 point = moving.centre;
    for (int round = 0; round < (moving.half_sizes[2] > 0 ? ROUNDS : 1); round++) {
        Vec3 nearest = nearest_point(&fixed, point), apart = vec_sub(point, nearest);
        double distance = vec_length(apart);
        if (distance < 1e-6 * (moving.radius + moving.rounding))
            break; /* the point is inside, and the direction is rounding error */
        Vec3 normal = vec_scale(apart, 1 / distance);
        Gap gap = gap_from_plane(&moving, normal, vec_dot(nearest, normal) + fixed.rounding);
        if (gap.width > widest.width)
            widest = gap;
        point = nearest_point(&moving, nearest);
    }
    return widest;
}
