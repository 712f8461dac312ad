#include "world/obstacle.h"

DEFINE_NAMES(obstacle_kind_name, "plane", "box", "sphere", "post", "profile", "heightmap")

/* A face steeper than this cosine, about 84 degrees, is a wall and no ground. */
static const double STEEPEST_GROUND = 0.1;

static const Seat NO_SEAT = {-INFINITY, {0, 0, 1}};

Material material_of(const Setup *setup) {
    return (Material){setup->coefficient, setup->crr,         setup->spin_coefficient,
                      setup->friction,    setup->restitution, setup->erp};
}

bool materials_roll_alike(const Material *a, const Material *b, double radius) {
    return material_lever(a, radius) == material_lever(b, radius) &&
           a->spin_coefficient == b->spin_coefficient;
}

void obstacle_face(Obstacle *obstacle, Vec3 normal) {
    obstacle->axis = vec_unit_or((Vec3){-normal.y, normal.x, 0}, (Vec3){1, 0, 0});
    obstacle->angle = atan2(hypot(normal.x, normal.y), normal.z) * (180 / M_PI);
}

double obstacle_reach(const Obstacle *obstacle) {
    if (obstacle->kind == OBSTACLE_PLANE || obstacle->ground.surface)
        return INFINITY;
    return vec_length(obstacle->size) / 2 + obstacle->radius + obstacle->height;
}

static Vec3 turned(const Obstacle *obstacle, Vec3 vector, double sense) {
    return vec_turned(vector, vec_unit_or(obstacle->axis, VEC3_UP),
                      sense * radians(obstacle->angle));
}

double obstacle_bottom(const Obstacle *obstacle, Vec3 down) {
    Vec3 own = turned(obstacle, down, -1), size = obstacle->size;
    if (obstacle->kind == OBSTACLE_PLANE)
        return own.z < -1e-9 ? INFINITY : -INFINITY;
    const Ground *ground = &obstacle->ground;
    if (ground->surface) /* gravity never has a part in y */
        return fmax(ground->low.x * down.x, ground->high.x * down.x) +
               fmax(ground->low.z * down.z, ground->high.z * down.z);
    if (isinf(obstacle->height))
        return -INFINITY;
    return vec_dot(obstacle->position, down) + obstacle->radius +
           fmax(0, own.z * obstacle->height) +
           (fabs(own.x) * size.x + fabs(own.y) * size.y + fabs(own.z) * size.z) / 2;
}

/* The face is `offset` from the obstacle's position along its own `direction`. `met` is where
 * the vertical through (x, y) meets the plane of the face, in the obstacle's own axes. */
static Seat seat_on_face(const Obstacle *obstacle, Vec3 direction, double offset, Vec3 centre,
                         double radius, Vec3 *met) {
    Vec3 normal = turned(obstacle, direction, 1), below = vec_sub(centre, obstacle->position);
    *met = VEC3_ZERO;
    if (normal.z < STEEPEST_GROUND)
        return NO_SEAT;
    below.z = (offset - normal.x * below.x - normal.y * below.y) / normal.z;
    *met = turned(obstacle, below, -1);
    return (Seat){obstacle->position.z + below.z + radius / normal.z, normal};
}

static Seat seat_on_box(const Obstacle *box, Vec3 centre, double radius) {
    static const Vec3 faces[] = {{0, 0, 1},  {0, 0, -1}, {0, 1, 0},
                                 {0, -1, 0}, {1, 0, 0},  {-1, 0, 0}};
    Vec3 half = vec_scale(box->size, 0.5), edge = vec_scale(half, 1 + 1e-9), met;
    for (int i = 0; i < COUNT_OF(faces); i++) {
        Seat seat =
            seat_on_face(box, faces[i], fabs(vec_dot(half, faces[i])), centre, radius, &met);
        if (isfinite(seat.centre_height) && fabs(met.x) <= edge.x && fabs(met.y) <= edge.y &&
            fabs(met.z) <= edge.z)
            return seat;
    }
    return NO_SEAT;
}

static Seat seat_on_sphere(const Obstacle *sphere, Vec3 centre, double radius) {
    Vec3 offset = vec_sub(centre, sphere->position);
    double aside = hypot(offset.x, offset.y), apart = sphere->radius + radius;
    if (aside >= sphere->radius)
        return NO_SEAT;
    offset.z = sqrt(apart * apart - aside * aside);
    return (Seat){sphere->position.z + offset.z, vec_scale(offset, 1 / apart)};
}

Seat obstacle_seat(const Obstacle *obstacle, double x, double y, double radius) {
    Vec3 centre = {x, y, 0}, met;
    if (obstacle->ground.surface) {
        Seat seat = NO_SEAT;
        if (ground_covers(&obstacle->ground, x, y))
            seat.centre_height = ground_seat(&obstacle->ground, x, y, radius, &seat.normal);
        return seat;
    }
    if (obstacle->kind == OBSTACLE_BOX)
        return seat_on_box(obstacle, centre, radius);
    if (obstacle->kind == OBSTACLE_SPHERE)
        return seat_on_sphere(obstacle, centre, radius);
    if (isinf(obstacle->height))
        return NO_SEAT;
    Seat seat = seat_on_face(obstacle, VEC3_UP, obstacle->height, centre, radius, &met);
    bool is_beside = obstacle->kind == OBSTACLE_POST && hypot(met.x, met.y) > obstacle->radius;
    return is_beside ? NO_SEAT : seat;
}
