/* Where an obstacle is, and how it moves. That is a pure function of the time, and of the time at
 * which the grains settled. */
#pragma once

#include "world/geometry/obstacle.h"

typedef struct {
    bool is_gone;
    bool is_displaced; /* from where it was placed */
    bool is_moving;
    bool is_waiting; /* it has yet to start, to go on after a pause, or to vanish */
    Vec3 position;
    Rotation rotation; /* since it was placed */
    Vec3 velocity, angular_velocity;
    /* What its course adds to those two within the step. The solver meets the sums. */
    Vec3 gain, turning_gain;
    double dt; /* of that step */
    Bounds bounds;
} Pose;

/* `otherwise` is for an obstacle that has no such cue. */
static inline double cue_time(Cue cue, double settled, double otherwise) {
    return cue.kind == CUE_NONE ? otherwise : cue.kind == CUE_TIME ? cue.time : settled;
}

/* For a step of `dt`. With their gains, the velocities are the means over it, or if the obstacle
 * `is_paced`, those at its end. `settled` is INFINITY until then. */
Pose pose_at(const Obstacle *obstacle, double time, double dt, double settled);

/* In the middle of that step, where its first velocity would take it, as it does a body. */
Pose pose_half_way(const Obstacle *obstacle, double time, double dt, double settled);

/* When its velocity next jumps, if that is within the step; or else INFINITY. Cues do not count. */
double pose_next_corner(const Obstacle *obstacle, double time, double dt, double settled);

/* In rad/s, of the quickest swing or turn of its course; 0 while that is not under way. */
double pose_frequency(const Obstacle *obstacle, double time, double settled);

static inline Pose pose_at_start(const Obstacle *obstacle) {
    return pose_at(obstacle, 0, 1, INFINITY);
}

/* Whether its pose can ever be another than at the start. */
static inline bool obstacle_changes(const Obstacle *obstacle) {
    return obstacle_can_move(obstacle) || obstacle->vanishes.kind != CUE_NONE;
}

/* Where a point that was placed with the obstacle is now. */
static inline Vec3 pose_carry(const Obstacle *obstacle, const Pose *pose, Vec3 point) {
    return vec_add(pose->position, rotate(&pose->rotation, vec_sub(point, obstacle->position)));
}

static inline Vec3 pose_velocity_at(const Pose *pose, Vec3 point) {
    return vec_add(pose->velocity,
                   vec_cross(pose->angular_velocity, vec_sub(point, pose->position)));
}

static inline Vec3 pose_gain_at(const Pose *pose, Vec3 point) {
    return vec_add(pose->gain, vec_cross(pose->turning_gain, vec_sub(point, pose->position)));
}

static inline Vec3 pose_solved_velocity_at(const Pose *pose, Vec3 point) {
    return vec_add(pose_velocity_at(pose, point), pose_gain_at(pose, point));
}

/* Of its outline there, which differs from that of its surface if it stays in place. */
static inline Vec3 pose_approach_at(const Obstacle *obstacle, const Pose *pose, Vec3 point) {
    return pose->is_moving && !obstacle->stays ? pose_velocity_at(pose, point) : VEC3_ZERO;
}

/* The `closest` of its kind, where it is now. One that has gone has none. */
int pose_closest(const Obstacle *obstacle, const Pose *pose, Vec3 centre, Vec3 velocity,
                 double reach, ClosestPoint points[MOST_CLOSEST]);

/* The `bottom` of its kind, where it is now. */
double pose_bottom(const Obstacle *obstacle, const Pose *pose, Vec3 down);

/* A ball that is moved along a straight line. */
typedef struct {
    Vec3 from, direction;
    double radius, most;
} Cast;

/* How far it goes before it runs into the obstacle, with the normal there; or INFINITY. */
double pose_cast(const Obstacle *obstacle, const Pose *pose, Cast cast, Vec3 *normal);

/* The `seat` of a kind that has no top of its own: where a ball from above first touches it. */
Seat pose_seat_by_cast(const Obstacle *obstacle, double x, double y, double radius);
