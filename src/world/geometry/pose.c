#include "world/geometry/pose.h"

/* A cosine: a ball that closes in more slowly than this only slides along. */
static const double GRAZING = 1e-3;

/* Rounds of Newton's method for the place of a touch. It needs a few. */
enum { MOST_REFINEMENTS = 50 };

static Bounds carried_bounds(const Obstacle *obstacle, const Pose *pose) {
    Bounds placed = obstacle->kind->bounds(obstacle);
    if (vec_square(obstacle->angular_velocity) == 0 || !pose->is_displaced) {
        Vec3 shift = vec_sub(pose->position, obstacle->position);
        return (Bounds){vec_add(placed.low, shift), vec_add(placed.high, shift)};
    }
    Vec3 half = vec_scale(vec_sub(placed.high, placed.low), 0.5);
    if (!isfinite(vec_square(half)))
        return ALL_SPACE;
    return bounds_of_box(pose_carry(obstacle, pose, bounds_centre(placed)), &pose->rotation, half);
}

Pose pose_at(const Obstacle *obstacle, double time, double dt, double settled) {
    double start = obstacle_can_move(obstacle) ? cue_time(obstacle->starts, settled, 0) : INFINITY;
    double elapsed = obstacle->stays ? 0 : fmax(0, time - start);
    double share = clamped((time + dt - start) / dt, 0, 1);
    Pose pose = {/* A time is a whole number of steps, which rounding may leave a hair short. */
                 .is_gone = time * (1 + 1e-12) >= cue_time(obstacle->vanishes, settled, INFINITY),
                 .is_displaced = elapsed > 0,
                 .position = vec_add_scaled(obstacle->position, obstacle->velocity, elapsed),
                 .rotation = rotation_about(obstacle->angular_velocity,
                                            vec_length(obstacle->angular_velocity) * elapsed),
                 .velocity = vec_scale(obstacle->velocity, time >= start ? 1 : share),
                 .angular_velocity =
                     vec_scale(obstacle->angular_velocity, time >= start ? 1 : share)};
    pose.is_moving = !pose.is_gone && share > 0;
    pose.is_waiting = !pose.is_gone && (obstacle->vanishes.kind != CUE_NONE ||
                                        (obstacle_can_move(obstacle) && share == 0));
    pose.bounds = carried_bounds(obstacle, &pose);
    return pose;
}

/* Where a point would be if it had been carried back with the obstacle to where that was placed. */
static Vec3 as_placed(const Obstacle *obstacle, const Pose *pose, Vec3 point) {
    return vec_add(obstacle->position,
                   rotate_back(&pose->rotation, vec_sub(point, pose->position)));
}

int pose_closest(const Obstacle *obstacle, const Pose *pose, Vec3 centre, Vec3 velocity,
                 double reach, ClosestPoint points[MOST_CLOSEST]) {
    if (pose->is_gone)
        return 0;
    if (!pose->is_displaced && (!pose->is_moving || obstacle->stays))
        return obstacle->kind->closest(obstacle, centre, velocity, reach, points);
    Vec3 arm = vec_sub(centre, pose->position), turning = pose->angular_velocity;
    Vec3 relative = vec_sub(velocity, pose_velocity_at(pose, centre));
    int count = obstacle->kind->closest(obstacle, as_placed(obstacle, pose, centre),
                                        rotate_back(&pose->rotation, relative), reach, points);
    /* Seen from what turns, a straight path has the Coriolis and centrifugal accelerations. */
    Vec3 swerve = vec_cross(vec_add_scaled(vec_cross(turning, arm), relative, 2), turning);
    for (int i = 0; i < count; i++) {
        points[i].normal = rotate(&pose->rotation, points[i].normal);
        points[i].parting += vec_dot(points[i].normal, swerve);
    }
    return count;
}

double pose_bottom(const Obstacle *obstacle, const Pose *pose, Vec3 down) {
    if (pose->is_gone)
        return -INFINITY;
    if (!obstacle->kind->bottom)
        return bounds_farthest(&pose->bounds, down);
    Vec3 own = rotate_back(&pose->rotation, down);
    return obstacle->kind->bottom(obstacle, own) - vec_dot(obstacle->position, own) +
           vec_dot(pose->position, down);
}

/* The closest points, or at least those within `pace` of a ball. `clear` is its gap, up to `sight`.
 */
static int look_around(const Obstacle *obstacle, const Pose *pose, Vec3 centre, double radius,
                       double pace, double sight, ClosestPoint points[MOST_CLOSEST],
                       double *clear) {
    if (obstacle->kind->distance) {
        *clear =
            obstacle->kind->distance(obstacle, as_placed(obstacle, pose, centre), radius + sight) -
            radius;
        return *clear > pace
                   ? 0
                   : pose_closest(obstacle, pose, centre, VEC3_ZERO, radius + pace, points);
    }
    int count = pose_closest(obstacle, pose, centre, VEC3_ZERO, radius + sight, points);
    *clear = count > 0 ? points[0].distance - radius : sight;
    return count;
}

/* It leaps over what is known to be clear, and beside a wall goes half a radius at a time. */
double pose_cast(const Obstacle *obstacle, const Pose *pose, Cast cast, Vec3 *normal) {
    double pace = cast.radius / 2, sight = fmin(cast.most, 16 * cast.radius) + pace, gone = 0;
    if (pose->is_gone || !bounds_are_near(&pose->bounds, cast.from, cast.radius + cast.most))
        return INFINITY;
    for (int refinements = 0; gone <= cast.most;) {
        ClosestPoint points[MOST_CLOSEST];
        Vec3 centre = vec_add_scaled(cast.from, cast.direction, gone);
        double clear, ahead = pace;
        int count = look_around(obstacle, pose, centre, cast.radius, pace, sight, points, &clear);
        for (int i = 0; i < count; i++) {
            double closing = -vec_dot(cast.direction, points[i].normal);
            if (closing > GRAZING && points[i].distance - cast.radius < ahead * closing) {
                ahead = (points[i].distance - cast.radius) / closing;
                *normal = points[i].normal;
            }
        }
        refinements += ahead < pace;
        if (fabs(ahead) < 1e-12 * pace || gone + ahead < 0 || refinements == MOST_REFINEMENTS)
            return gone;
        gone += fmax(clear, 0) > pace ? clear : ahead;
        sight = 2 * fmax(clear, pace);
    }
    return INFINITY;
}

Seat pose_seat_by_cast(const Obstacle *obstacle, double x, double y, double radius) {
    Pose pose = pose_at_start(obstacle);
    Cast cast = {.from = {x, y, pose.bounds.high.z + 2 * radius},
                 .direction = {0, 0, -1},
                 .radius = radius,
                 .most = pose.bounds.high.z - pose.bounds.low.z + 3 * radius};
    Vec3 normal = VEC3_UP;
    double fall = pose_cast(obstacle, &pose, cast, &normal);
    return isfinite(fall) ? (Seat){cast.from.z - fall, normal} : NO_SEAT;
}
