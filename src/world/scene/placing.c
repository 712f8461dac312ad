#include "world/scene/placing.h"

#include "stats/sampling.h"

/* As a share: what typing a moment to two or three digits can add to it. */
static const double TYPED = 0.01;

/* As a share of the radius: spheres that reach this nearly as low all touch. */
static const double AS_LOW = 1e-6;

/* Of the search for a plane between a point and a clump. It finds one that is 1 % outside. */
enum { HULL_ROUNDS = 1000 };

static const Sphere WHOLE_BALL = {{0, 0, 0}, 1};

static Clump clump_or_ball(const Solid *solid) {
    return solid->clump
               ? *solid->clump
               : (Clump){1,          &WHOLE_BALL,  solid->k, NO_ROTATION, .radius = solid->radius,
                         .reach = 1, .thinnest = 1};
}

/* Along a unit vector, in its principal axes. */
static Vec3 farthest_point(const Clump *clump, Vec3 along) {
    Vec3 best = vec_add_scaled(clump->spheres->centre, along, clump->spheres->radius);
    for (const Sphere *each = clump->spheres; each < clump->spheres + clump->count; each++) {
        Vec3 point = vec_add_scaled(each->centre, along, each->radius);
        best = vec_dot(point, along) > vec_dot(best, along) ? point : best;
    }
    return best;
}

static double extent_of(const Clump *clump, Vec3 along) {
    return vec_dot(farthest_point(clump, along), along);
}

double body_extent(const Body *body, Vec3 along) {
    const Solid *solid = &body->solid;
    if (solid->clump)
        return solid->radius * extent_of(solid->clump, rotate_back(body->turn, along));
    if (!body->turn) /* a rod then lies on its side */
        return solid->radius;
    double rim = solid->outline == OUTLINE_CYLINDER ? vec_length(vec_across(along, body->axis)) : 1;
    return solid->radius * rim + solid->size.z / 2 * fabs(vec_dot(along, body->axis));
}

/* ---- The mass */

static Vec3 in_principal_axes(const Clump *clump, Vec3 offset, double radius) {
    return rotate_back(&clump->axes, vec_scale(offset, 1 / radius));
}

/* Of the hull round it, by Gilbert's method. */
static bool lies_outside(const Clump *clump, Vec3 point) {
    Vec3 nearest = VEC3_ZERO;
    for (int round = 0; round < HULL_ROUNDS; round++) {
        Vec3 gap = vec_sub(point, nearest), way = vec_unit_or(gap, VEC3_UP);
        Vec3 far = farthest_point(clump, way), step = vec_sub(far, nearest);
        if (vec_dot(far, way) <= vec_dot(point, way))
            return true;
        nearest =
            vec_add_scaled(nearest, step, clamped(vec_dot(gap, step) / vec_square(step), 0, 1));
    }
    return false;
}

/* A mass with this mean is spread the most if it all lies at the two ends. */
static bool is_too_spread_along(const Clump *clump, Vec3 centre, Vec3 axis, double variance) {
    double mean = vec_dot(centre, axis);
    return variance > (1 + TYPED) * (extent_of(clump, axis) - mean) *
                          (extent_of(clump, vec_scale(axis, -1)) + mean);
}

const char *mass_fault(const Solid *solid, Vec3 offset, const Vec3 *k) {
    Clump clump = clump_or_ball(solid);
    Vec3 centre = in_principal_axes(&clump, offset, solid->radius), moments = k ? *k : clump.k;
    if (lies_outside(&clump, centre))
        return "its centre_of_mass lies outside it; a bare length is in metres";
    double half = (moments.x + moments.y + moments.z) / 2;
    if (fmax(moments.x, fmax(moments.y, moments.z)) > (1 + TYPED / 2) * half)
        return "no moment of its inertia can be more than the other two together";
    Rotation axes = k ? rotation_undone(&clump.axes) : NO_ROTATION;
    if (half + vec_square(centre) <= (1 + TYPED) * clump.reach * clump.reach &&
        !is_too_spread_along(&clump, centre, axes.x, half - moments.x) &&
        !is_too_spread_along(&clump, centre, axes.y, half - moments.y) &&
        !is_too_spread_along(&clump, centre, axes.z, half - moments.z))
        return NULL;
    return k ? "its inertia would need mass outside it; each moment is over mass times radius "
               "squared, which gives 0.4 for a solid ball"
             : "with that centre_of_mass, the inertia of its shape would need mass outside it; "
               "give "
               "a smaller inertia too";
}

void body_spread_mass(Body *body, Vec3 offset, const Vec3 *k, Arena *arena) {
    if (!body->solid.clump && vec_square(offset) == 0 && (!k || (k->x == k->y && k->y == k->z))) {
        body->solid.k = k ? *k : body->solid.k;
        return;
    }
    Clump *clump = ARENA_NEW(arena, Clump, 1);
    *clump = clump_or_ball(&body->solid);
    Vec3 centre = in_principal_axes(clump, offset, body->solid.radius);
    Sphere *spheres = ARENA_NEW(arena, Sphere, (size_t)clump->count);
    clump->reach = 0;
    for (int i = 0; i < clump->count; i++) {
        Vec3 arm = vec_sub(clump->spheres[i].centre, centre);
        spheres[i] = (Sphere){k ? rotate(&clump->axes, arm) : arm, clump->spheres[i].radius};
        clump->reach = fmax(clump->reach, vec_length(arm) + spheres[i].radius);
    }
    clump->spheres = spheres;
    if (k) {
        clump->k = *k;
        clump->axes = NO_ROTATION;
    }
    body->solid = solid_of_clump(clump, body->solid.radius);
    body->turn = &clump->axes;
}

/* ---- The pose */

Rotation rotation_by_seed(double seed, int body) {
    /* A sample of the same seed must not draw the same numbers. */
    Sampling draws = {SAMPLE_RANDOM, body + 1, .seed = ~(uint64_t)seed};
    return rotation_of_shares(sampling_coordinate(&draws, body, 0),
                              sampling_coordinate(&draws, body, 1),
                              sampling_coordinate(&draws, body, 2));
}

void body_turn(Body *body, Rotation by, Arena *arena) {
    Rotation *turn = ARENA_NEW(arena, Rotation, 1);
    *turn = body->turn ? *body->turn
                       : rotation_about(vec_cross(VEC3_UP, body->axis), acos(body->axis.z));
    *turn = rotation_after(&by, turn);
    body->turn = turn;
    body->axis = turn->z;
}

Seat stage_highest_seat(const Stage *stage, Vec3 position, double radius) {
    Seat highest = NO_SEAT;
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *obstacle = &stage->obstacles[i];
        Seat seat = obstacle->kind->seat(obstacle, position.x, position.y, radius);
        if (seat.centre_height > highest.centre_height)
            highest = seat;
    }
    return highest;
}

static Vec3 arm_of(const Body *body, const Sphere *sphere) {
    return rotate(body->turn, vec_scale(sphere->centre, body->solid.radius));
}

Seat body_seat(const Body *body, const Stage *stage) {
    const Solid *solid = &body->solid;
    if (!solid->clump) {
        Seat seat = stage_highest_seat(stage, body->position, solid->radius);
        if (body->turn)
            seat.centre_height += (body_extent(body, seat.normal) - solid->radius) / seat.normal.z;
        return seat;
    }
    Seat highest = NO_SEAT;
    const Sphere *spheres = solid->clump->spheres;
    for (const Sphere *each = spheres; each < spheres + solid->clump->count; each++) {
        Vec3 arm = arm_of(body, each);
        Seat seat =
            stage_highest_seat(stage, vec_add(body->position, arm), each->radius * solid->radius);
        seat.centre_height -= arm.z;
        highest = seat.centre_height > highest.centre_height ? seat : highest;
    }
    return highest;
}

void body_follow_surface(Body *body, Vec3 up) {
    const Clump *clump = body->solid.clump;
    double radius = body->solid.radius, height = body_extent(body, vec_scale(up, -1));
    double sinking = -INFINITY;
    for (const Sphere *each = clump->spheres; each < clump->spheres + clump->count; each++) {
        Vec3 arm = arm_of(body, each);
        if (each->radius * radius - vec_dot(arm, up) > height - AS_LOW * radius)
            sinking = fmax(sinking, -vec_dot(vec_cross(body->angular_velocity, arm), up));
    }
    body->velocity = vec_add_scaled(body->velocity, up, sinking);
}
