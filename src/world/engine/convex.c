#include "world/engine/convex.h"

#include "world/engine/constants.h"
#include "world/geometry/space.h"

/* ---- Touching. ODE's colliders serve, except for the side of a cylinder or capsule against a box
 * or another such rod: there they give points that come and go, so that a roll stumbles. Nor do
 * they serve for the end of a cylinder on a flat face, where their depths are wrong. */

/* A cylinder, a capsule, or with no radius the edge of a box. */
typedef struct {
    Vec3 centre, axis;
    double radius, half_length;
} Rod;

typedef struct {
    Vec3 centre, axes[3];
    double half_sizes[3];
} Box;

typedef struct {
    dGeomID first, second;
    dContact *points;
    int count;
    double radius; /* of the first */
} Found;

static Vec3 axis_of(dGeomID geom, int column) {
    const dReal *turn = dGeomGetRotation(geom);
    return (Vec3){turn[column], turn[4 + column], turn[8 + column]};
}

static bool is_rod(dGeomID geom) {
    return dGeomGetClass(geom) == dCylinderClass || dGeomGetClass(geom) == dCapsuleClass;
}

static Rod rod_of(dGeomID geom) {
    Rod rod = {.centre = VEC3_FROM(dGeomGetPosition(geom)), .axis = axis_of(geom, 2)};
    if (dGeomGetClass(geom) == dCylinderClass)
        dGeomCylinderGetParams(geom, &rod.radius, &rod.half_length);
    else
        dGeomCapsuleGetParams(geom, &rod.radius, &rod.half_length);
    rod.half_length /= 2;
    return rod;
}

static Box box_of(dGeomID geom) {
    dVector3 size;
    dGeomBoxGetLengths(geom, size);
    return (Box){VEC3_FROM(dGeomGetPosition(geom)),
                 {axis_of(geom, 0), axis_of(geom, 1), axis_of(geom, 2)},
                 {size[0] / 2, size[1] / 2, size[2] / 2}};
}

static void add_point(Found *found, Vec3 position, Vec3 normal, double depth) {
    if (depth >= -HAIR * found->radius && found->count < MOST_POINTS)
        found->points[found->count++].geom = (dContactGeom){.pos = {VEC3_XYZ(position)},
                                                            .normal = {VEC3_XYZ(normal)},
                                                            .depth = fmax(depth, 0),
                                                            .g1 = found->first,
                                                            .g2 = found->second};
}

/* `faces`, unless NULL, are the normals of the two faces that meet at the edge `other`. */
static void meet_side_on(Found *found, const Rod *rod, const Rod *other, const Vec3 *faces) {
    Vec3 offset = vec_sub(rod->centre, other->centre);
    double low = -rod->half_length, high = rod->half_length;
    clip_to_slab(vec_dot(offset, other->axis), vec_dot(rod->axis, other->axis), other->half_length,
                 &low, &high);
    Vec3 gap = vec_across(offset, other->axis), drift = vec_across(rod->axis, other->axis);
    double sine = vec_length(drift), places[3];
    int count = 0;
    if (sine < NEARLY_PARALLEL_RODS && low < high) {
        places[count++] = low;
        places[count++] = high;
    }
    double closest = sine > PARALLEL_RODS ? -vec_dot(gap, drift) / (sine * sine) : INFINITY;
    if (closest > low && closest < high)
        places[count++] = closest;

    for (int i = 0; i < count; i++) {
        Vec3 apart = vec_add_scaled(gap, drift, places[i]), normal = vec_unit_or(apart, VEC3_UP);
        if (faces && fmin(vec_dot(normal, faces[0]), vec_dot(normal, faces[1])) < 1e-9)
            continue;
        Vec3 on_axis = vec_add_scaled(rod->centre, rod->axis, places[i]);
        add_point(found, vec_add_scaled(on_axis, normal, -rod->radius), normal,
                  rod->radius + other->radius - vec_length(apart));
    }
}

/* Takes the ends of the rod's lowest line, as far as that is over the face. */
static void meet_face(Found *found, const Rod *rod, const Box *box, int face) {
    double side = vec_dot(vec_sub(rod->centre, box->centre), box->axes[face]);
    Vec3 normal = vec_scale(box->axes[face], copysign(1, side));
    Vec3 up = dGeomGetClass(found->first) == dCapsuleClass ? normal : vec_across(normal, rod->axis);
    if (fabs(side) <= box->half_sizes[face] || vec_length(up) < NEARLY_PARALLEL_RODS)
        return;
    Vec3 lowest = vec_add_scaled(rod->centre, up, -rod->radius / vec_length(up));
    double ends[2] = {-rod->half_length, rod->half_length};
    for (int i = 0; i < 3; i++)
        if (i != face)
            clip_to_slab(vec_dot(vec_sub(lowest, box->centre), box->axes[i]),
                         vec_dot(rod->axis, box->axes[i]), box->half_sizes[i], &ends[0], &ends[1]);
    for (int i = 0; i < 2 && ends[0] < ends[1]; i++) {
        Vec3 point = vec_add_scaled(lowest, rod->axis, ends[i]);
        double depth = box->half_sizes[face] - vec_dot(vec_sub(point, box->centre), normal);
        if (depth < ends[1] - ends[0]) /* or else it has come in endwise, through another face */
            add_point(found, point, normal, depth);
    }
}

static bool stands_on_end(const Found *found, const Rod *rod, Vec3 normal) {
    return dGeomGetClass(found->first) == dCylinderClass &&
           vec_length(vec_across(normal, rod->axis)) < NEARLY_PARALLEL_RODS;
}

/* The lowest point of the rim, and three more round it. The surface is `level` along its normal. */
static void meet_end_on(Found *found, const Rod *rod, Vec3 normal, double level) {
    Vec3 end = vec_add_scaled(rod->centre, rod->axis,
                              -copysign(rod->half_length, vec_dot(normal, rod->axis)));
    Vec3 up = vec_across(normal, rod->axis);
    Vec3 out =
        vec_length(up) > HAIR ? vec_scale(up, -1 / vec_length(up)) : axis_of(found->first, 0);
    for (int i = 0; i < 4; i++, out = vec_cross(rod->axis, out)) {
        Vec3 point = vec_add_scaled(end, out, rod->radius);
        add_point(found, point, normal, level - vec_dot(point, normal));
    }
}

/* False unless the whole end of the rod is over that face, and turned to it. */
static bool meet_face_end_on(Found *found, const Rod *rod, const Box *box, int face) {
    Vec3 offset = vec_sub(rod->centre, box->centre);
    Vec3 normal = vec_scale(box->axes[face], copysign(1, vec_dot(offset, box->axes[face])));
    bool is_over =
        stands_on_end(found, rod, normal) && vec_dot(offset, normal) > box->half_sizes[face];
    for (int i = 0; i < 3; i++)
        is_over &=
            i == face || fabs(vec_dot(offset, box->axes[i])) + rod->radius <= box->half_sizes[i];
    if (is_over)
        meet_end_on(found, rod, normal, vec_dot(box->centre, normal) + box->half_sizes[face]);
    return is_over;
}

static void meet_box(Found *found, const Rod *rod, const Box *box) {
    for (int face = 0; face < 3; face++)
        meet_face(found, rod, box, face);
    for (int number = 0; number < 12; number++) {
        int along = number / 4;
        Rod edge = {box->centre, box->axes[along], 0, box->half_sizes[along]};
        Vec3 faces[2];
        for (int i = 0; i < 2; i++) {
            int across = (along + 1 + i) % 3;
            faces[i] = vec_scale(box->axes[across], number >> i & 1 ? 1 : -1);
            edge.centre = vec_add_scaled(edge.centre, faces[i], box->half_sizes[across]);
        }
        meet_side_on(found, rod, &edge, faces);
    }
}

static int collide_in_ode(dGeomID first, dGeomID second, dContact *points) {
    return dCollide(first, second, 4, &points[0].geom, sizeof points[0]);
}

/* Of ODE's points, those on the end of a rod, whose normal leans along its axis. */
static int collide_end_on(dGeomID first, dGeomID second, dContact *points) {
    int count = collide_in_ode(first, second, points), kept = 0;
    for (int i = 0; i < count; i++) {
        Vec3 normal = VEC3_FROM(points[i].geom.normal);
        if (fabs(vec_dot(normal, axis_of(first, 2))) > PARALLEL_RODS ||
            (is_rod(second) && fabs(vec_dot(normal, axis_of(second, 2))) > PARALLEL_RODS))
            points[kept++].geom = points[i].geom;
    }
    return kept;
}

int collide(dGeomID first, dGeomID second, dContact points[MOST_POINTS]) {
    if (!is_rod(first) || dGeomGetClass(second) == dSphereClass)
        return collide_in_ode(first, second, points);
    Rod rod = rod_of(first);
    Found found = {first, second, points, 0, rod.radius};
    if (dGeomGetClass(second) == dPlaneClass) {
        dVector4 plane;
        dGeomPlaneGetParams(second, plane);
        if (!stands_on_end(&found, &rod, VEC3_FROM(plane)))
            return collide_in_ode(first, second, points);
        meet_end_on(&found, &rod, VEC3_FROM(plane), plane[3]);
        return found.count;
    }
    if (is_rod(second)) {
        Rod other = rod_of(second);
        meet_side_on(&found, &rod, &other, NULL);
    } else {
        Box box = box_of(second);
        for (int face = 0; face < 3; face++)
            if (meet_face_end_on(&found, &rod, &box, face))
                return found.count;
        meet_box(&found, &rod, &box);
    }
    return found.count > 0 ? found.count : collide_end_on(first, second, points);
}

/* ---- The gap, which ODE's colliders do not give */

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
    for (int round = 0; round < (moving.half_sizes[2] > 0 ? GAP_ROUNDS : 1); round++) {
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
