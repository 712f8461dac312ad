/* How far an obstacle that slides has got. Unlike the rest of its pose, that comes from the solver.
 */
#pragma once

#include "world/geometry/pose.h"

typedef struct {
    double moment;        /* at which it has this travel and this speed */
    double travel, speed; /* along its direction */
    double acceleration;  /* in the last step */
    bool is_free;         /* it has started, and is still there */
    bool rests;           /* it has lately stayed in place, with its forces in balance */
} Slide;

static inline void pose_shift(Pose *pose, Vec3 shift) {
    pose->position = vec_add(pose->position, shift);
    pose->bounds = (Bounds){vec_add(pose->bounds.low, shift), vec_add(pose->bounds.high, shift)};
    pose->is_displaced |= vec_square(shift) > 0;
}

/* Adds the slide to the pose that the rest of its motion gives at `time`. */
static inline void pose_add_slide(Pose *pose, const Obstacle *obstacle, const Slide *slide,
                                  double time) {
    Vec3 direction = obstacle->slider.direction;
    pose_shift(pose, vec_scale(direction, slide->travel + slide->speed * (time - slide->moment)));
    pose->velocity = vec_add_scaled(pose->velocity, direction, slide->speed);
}

/* Its force and its weight, along its direction. */
static inline double slider_push(const Slider *slider, Vec3 gravity) {
    return vec_dot(vec_add_scaled(slider->force, gravity, slider->mass), slider->direction);
}
