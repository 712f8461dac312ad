/* An obstacle's `motion`: shifts and turns that follow formulas or tables. Time counts from its
 * start here. pose.h makes a pose of it. */
#pragma once

#include "world/geometry/space.h"
#include "world/geometry/timetable.h"

enum { MOST_MOVES = 8 };

/* The parts of a move: its shifts along x, y and z, and its turn in degrees. */
enum { MOVE_TURN = 3, MOVE_PARTS };

/* It turns about the place that the file gives the obstacle, and then shifts. */
typedef struct {
    Place place;
    Amount formulas[MOVE_PARTS];
    const Timetable *tables[MOVE_PARTS]; /* each takes the place of its formula; or NULL */
    Amount about[3];
    const char *checksum; /* of its table; or NULL */
} Move;

/* A rigid displacement about that place, and how fast it changes. */
typedef struct {
    Vec3 shift;
    Rotation rotation;
    Vec3 velocity, turning;
} Carriage;

/* Upper bounds, in metres or radians. */
typedef struct {
    double farthest, range, speed, acceleration;
} CourseExtent;

typedef struct {
    int count;
    Move *moves; /* each carries the ones before it */
    Vec3 axes[MOST_MOVES];
    double length;    /* of the time that the world has for it */
    double ends;      /* it is still from then on; INFINITY if it moves to the last */
    double frequency; /* the highest, in rad/s */
    CourseExtent shift, turn;
    Carriage first; /* at its start */
} Course;

/* Of one world, whose parameters have these values. */
const Course *course_create(const Move *moves, int count, const double *values, double length,
                            Arena *arena);

/* Refuses one that jumps, or is not finite. */
bool course_check(const Course *course, Error *error);

/* All the parts of all the moves, at one time. */
typedef struct {
    Rates parts[MOST_MOVES * MOVE_PARTS];
} Stance;

void course_at(const Course *course, double time, Stance *stance);

/* Adds the moves to what they carry. */
Carriage course_carry(const Course *course, const Stance *stance, Carriage carried);

/* The last time up to `to` that it goes on smoothly from `from`. Its velocity may jump there. */
double course_smooth_until(const Course *course, double from, double to);

/* In rad/s, of its quickest swing or turn at that time. */
double course_frequency_at(const Course *course, double time);

static inline bool course_starts_turned(const Course *course) {
    const Rotation *first = &course->first.rotation;
    return hypot(hypot(first->x.y, first->x.z), first->y.z) > 1e-12 || first->x.x < 0 ||
           first->y.y < 0;
}

static inline bool move_has(const Move *move, int part) {
    return move->tables[part] || !amount_is_zero(move->formulas[part]);
}
