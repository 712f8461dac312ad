#include "world/geometry/obstacle.h"

#include <ode/ode.h>
#include <string.h>

enum { FACETS_ROUND = 48, MOST_FACETS_ROUND = 1000, MOST_PARTS = 100 };

/* The length of a facet over its width. */
static const double SLENDEREST = 100;

const ObstacleKind *obstacle_kind_at(int index) {
    static const ObstacleKind *const kinds[] = {
        &OBSTACLE_PLANE,   &OBSTACLE_BOX,       &OBSTACLE_SPHERE,   &OBSTACLE_POST,
        &OBSTACLE_PROFILE, &OBSTACLE_HEIGHTMAP, &OBSTACLE_REVOLVED, &OBSTACLE_MESH};
    return index < COUNT_OF(kinds) ? kinds[index] : NULL;
}

const char *obstacle_kind_name(int index) {
    return obstacle_kind_at(index) ? obstacle_kind_at(index)->name : NULL;
}

bool obstacle_kind_takes(const ObstacleKind *kind, const char *key) {
    return strstr(kind->needs, key) || strstr(kind->takes, key);
}

Material material_of(const Setup *setup) {
    return (Material){setup->coefficient, setup->crr, setup->spin_coefficient, setup->friction,
                      setup->restitution, setup->erp, setup_lifts_out(setup),  .cohesion = 0};
}

bool materials_roll_alike(const Material *a, const Material *b, double radius) {
    return material_lever(a, radius) == material_lever(b, radius) &&
           a->spin_coefficient == b->spin_coefficient && a->cohesion == b->cohesion;
}

void obstacle_face(Obstacle *obstacle, Vec3 normal) {
    obstacle->axis = vec_unit_or((Vec3){-normal.y, normal.x, 0}, (Vec3){1, 0, 0});
    obstacle->angle = atan2(hypot(normal.x, normal.y), normal.z) * (180 / M_PI);
    obstacle->rotation = rotation_about(obstacle->axis, radians(obstacle->angle));
}

void obstacle_set_course(Obstacle *obstacle, const Course *course) {
    obstacle->course = course;
    if (obstacle->stays)
        return;
    obstacle->position = vec_add(obstacle->position, course->first.shift);
    if (!course_starts_turned(course))
        return;
    Rotation own = rotation_about(obstacle->axis, radians(obstacle->angle));
    Rotation all = rotation_after(&course->first.rotation, &own);
    dQuaternion turn;
    dQfromR(turn, (dMatrix3){all.x.x, all.y.x, all.z.x, 0, all.x.y, all.y.y, all.z.y, 0, all.x.z,
                             all.y.z, all.z.z, 0});
    Vec3 sine = {turn[1], turn[2], turn[3]};
    obstacle->axis = vec_unit_or(sine, VEC3_UP);
    obstacle->angle = 2 * atan2(vec_length(sine), turn[0]) / radians(1);
    obstacle->rotation = all;
}

double obstacle_arm(const Obstacle *obstacle, double limit) {
    Bounds bounds = obstacle->kind->bounds(obstacle);
    double arm = vec_length(vec_sub(bounds_centre(bounds), obstacle->position)) +
                 vec_length(vec_sub(bounds.high, bounds.low)) / 2;
    return fmin(arm, limit) + obstacle->course->shift.farthest;
}

double obstacle_range(const Obstacle *obstacle) {
    const Course *course = obstacle->course;
    if (!course || obstacle->stays)
        return 0;
    double turn = fmin(course->turn.range, 2);
    return course->shift.range + (turn > 0 ? turn * obstacle_arm(obstacle, INFINITY) : 0);
}

void obstacle_set_corners(Obstacle *obstacle, const Corner *corners, int count, Arena *arena) {
    Corner *kept = ARENA_NEW(arena, Corner, (size_t)count);
    obstacle->corners = kept;
    obstacle->corner_count = 0;
    for (int i = 0; i < count; i++)
        if (i == 0 ||
            hypot(corners[i].r - corners[i - 1].r, corners[i].z - corners[i - 1].z) > 1e-15)
            kept[obstacle->corner_count++] = corners[i];
}

int obstacle_one_closest(const Obstacle *obstacle, Vec3 normal, double distance, double reach,
                         ClosestPoint *point) {
    *point = (ClosestPoint){.normal = rotate(&obstacle->rotation, normal), .distance = distance};
    return distance <= reach;
}

Seat obstacle_seat_on_face(const Obstacle *obstacle, Vec3 direction, double offset, double x,
                           double y, double radius, Vec3 *met) {
    Vec3 normal = rotate(&obstacle->rotation, direction);
    Vec3 below = vec_sub((Vec3){x, y, 0}, obstacle->position);
    *met = VEC3_ZERO;
    if (normal.z < STEEPEST_GROUND)
        return NO_SEAT;
    below.z = (offset - normal.x * below.x - normal.y * below.y) / normal.z;
    *met = rotate_back(&obstacle->rotation, below);
    return (Seat){obstacle->position.z + below.z + radius / normal.z, normal};
}

bool obstacle_always_cradles(const Obstacle *obstacle, double radius) {
    (void)obstacle, (void)radius;
    return true;
}

dGeomID obstacle_place_geom(const Obstacle *obstacle, dGeomID geom, double rise) {
    dMatrix3 turn;
    dRFromAxisAndAngle(turn, VEC3_XYZ(obstacle->axis), radians(obstacle->angle));
    Vec3 centre = vec_add_scaled(obstacle->position, (Vec3){turn[2], turn[6], turn[10]}, rise);
    dGeomSetPosition(geom, VEC3_XYZ(centre));
    dGeomSetRotation(geom, turn);
    return geom;
}

void facets_add_quad(Facets *facets, const Vec3 corners[4]) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    int vertex_count = 3 * facets->count;
    for (int i = 0; i < COUNT_OF(order); i++)
        (void)ARENA_PUSH(facets->arena, facets->vertices, vertex_count, corners[order[i]]);
    facets->count += 2;
}

int facets_round(const Facets *facets, double radius) {
    if (facets->tolerance == 0)
        return FACETS_ROUND;
    return (int)clamped(ceil(M_PI * sqrt(radius / (2 * facets->tolerance))), FACETS_ROUND,
                        MOST_FACETS_ROUND);
}

int facets_along(const Facets *facets, double length, double width) {
    return facets->tolerance == 0
               ? 1
               : (int)clamped(ceil(length / (SLENDEREST * width)), 1, MOST_PARTS);
}

static Vec3 corner_at(const Obstacle *obstacle, Corner corner, int side, int sides) {
    double angle = 2 * M_PI * side / sides;
    return obstacle_from_own(obstacle,
                             (Vec3){corner.r * cos(angle), corner.r * sin(angle), corner.z});
}

static void add_ring(Facets *facets, const Obstacle *obstacle, Corner from, Corner to, int sides) {
    for (int side = 0; side < sides; side++)
        facets_add_quad(facets, (Vec3[]){corner_at(obstacle, from, side, sides),
                                         corner_at(obstacle, from, side + 1, sides),
                                         corner_at(obstacle, to, side + 1, sides),
                                         corner_at(obstacle, to, side, sides)});
}

void facets_add_revolved(Facets *facets, const Obstacle *obstacle, const Corner *corners,
                         int count) {
    double widest = 0;
    for (int i = 0; i < count; i++)
        widest = fmax(widest, corners[i].r);
    int sides = facets_round(facets, widest);
    for (int i = 0; i + 1 < count; i++) {
        Corner from = corners[i], end = corners[i + 1], line = {end.r - from.r, end.z - from.z};
        int parts =
            facets_along(facets, hypot(line.r, line.z), 2 * M_PI * fmax(from.r, end.r) / sides);
        for (int left = parts - 1; left >= 0; left--) {
            Corner to = {end.r - line.r * left / parts, end.z - line.z * left / parts};
            add_ring(facets, obstacle, from, to, sides);
            from = to;
        }
    }
}
