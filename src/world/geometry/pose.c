#include "world/geometry/pose.h"

/* A cosine: a ball that closes in more slowly than this only slides along. */
static const double GRAZING = 1e-3;

/* Rounds of Newton's method for the place of a touch. It needs a few. */
enum { MOST_REFINEMENTS = 50 };

static Bounds carried_bounds(const Obstacle *obstacle, const Pose *pose) {
    Bounds placed = obstacle->kind->bounds(obstacle);
    if (!obstacle_turns(obstacle) || !pose->is_displaced) {
        Vec3 shift = vec_sub(pose->position, obstacle->position);
        return (Bounds){vec_add(placed.low, shift), vec_add(placed.high, shift)};
    }
    Vec3 half = vec_scale(vec_sub(placed.high, placed.low), 0.5);
    if (!isfinite(vec_square(half)))
        return ALL_SPACE;
    return bounds_of_box(pose_carry(obstacle, pose, bounds_centre(placed)), &pose->rotation, half);
}

/* When it moves. */
static Range span_of(const Obstacle *obstacle, double settled) {
    double start = obstacle_can_move(obstacle) ? cue_time(obstacle->starts, settled, 0) : INFINITY;
    double stop = cue_time(obstacle->stops, settled, INFINITY);
    return stop > start ? (Range){start, stop} : (Range){INFINITY, INFINITY};
}

static bool is_within(Range span, double time) {
    return time >= span.least && time < span.most;
}

static double elapsed_in(Range span, double time) {
    return fmax(0, fmin(time, span.most) - span.least);
}

/* The share of the step in which it moves. A paced step ends where it stops. */
static double moving_share(const Obstacle *obstacle, Range span, double time, double dt) {
    double begun = time >= span.least ? 1 : clamped((time + dt - span.least) / dt, 0, 1);
    if (time >= span.most)
        return 0;
    return obstacle->is_paced || time + dt <= span.most ? begun
                                                        : begun - (time + dt - span.most) / dt;
}

static Carriage steady_carriage(const Obstacle *obstacle, double elapsed, double share) {
    return (Carriage){vec_scale(obstacle->velocity, elapsed),
                      rotation_about(obstacle->angular_velocity,
                                     vec_length(obstacle->angular_velocity) * elapsed),
                      vec_scale(obstacle->velocity, share),
                      vec_scale(obstacle->angular_velocity, share)};
}

/* ---- A course in one step */

/* In seconds. Over a shorter step, a difference would be mostly rounding. */
static const double SHORTEST_MEAN = 1e-7;

/* A formula may end just as the motion does. */
static const double NEARLY_ALL = 1 - 1e-12;

/* Where it is shown, and how it moves before and after the solver acts. */
typedef struct {
    Stance shown, before, after;
} Stances;

static void stance_at(const Course *course, Range span, double time, Stance *stance) {
    course_at(course, fmin(elapsed_in(span, time), (span.most - span.least) * NEARLY_ALL), stance);
    for (int i = 0; !is_within(span, time) && i < course->count * MOVE_PARTS; i++)
        stance->parts[i].rate = stance->parts[i].acceleration = 0;
}

/* A body goes on at its new velocity for a whole step, so the surface does. A jump of that is not
 * counted as a gain, since it strikes what it touches. */
static void even_stances(const Course *course, Range span, double time, double dt, Stances *all) {
    stance_at(course, span, time, &all->shown);
    stance_at(course, span, time + dt, &all->after);
    for (int i = 0; i < course->count * MOVE_PARTS; i++) {
        Rates now = all->shown.parts[i];
        double mean = dt > SHORTEST_MEAN ? (all->after.parts[i].value - now.value) / dt : now.rate;
        all->before.parts[i] =
            (Rates){now.value - mean * dt / 2, .rate = mean - now.acceleration * dt};
        all->after.parts[i] = (Rates){now.value + mean * dt / 2, .rate = mean};
    }
}

/* The step ends just after a jump of the velocity, which is left to the next. */
static void paced_stances(const Course *course, Range span, double time, double dt, double lead,
                          Stances *all) {
    stance_at(course, span, time, &all->before);
    double from = elapsed_in(span, time);
    double to = fmin(from + dt, (span.most - span.least) * NEARLY_ALL);
    if (is_within(span, time) && to > from)
        course_at(course, course_smooth_until(course, from, to), &all->after);
    else
        stance_at(course, span, time, &all->after);
    for (int i = 0; i < course->count * MOVE_PARTS; i++)
        all->shown.parts[i] =
            (Rates){.value = all->before.parts[i].value + all->before.parts[i].rate * lead};
}

/* The pose has the steady motion, which is `carried`. */
static void follow_course(const Obstacle *obstacle, Range span, double time, double lead,
                          Carriage carried, Pose *pose) {
    const Course *course = obstacle->course;
    Stances all;
    if (obstacle->is_paced)
        paced_stances(course, span, time, pose->dt, lead, &all);
    else
        even_stances(course, span, time, pose->dt, &all);
    Carriage before = course_carry(course, &all.before, carried);
    Carriage after = course_carry(course, &all.after, carried);
    pose->velocity = before.velocity;
    pose->angular_velocity = before.turning;
    pose->gain = vec_sub(after.velocity, before.velocity);
    pose->turning_gain = vec_sub(after.turning, before.turning);
    bool is_under_way = pose->is_moving;
    pose->is_moving = !pose->is_gone && vec_square(before.velocity) + vec_square(before.turning) +
                                                vec_square(after.velocity) +
                                                vec_square(after.turning) >
                                            0;
    pose->is_waiting |= is_under_way && !pose->is_moving && elapsed_in(span, time) < course->ends;
    if (obstacle->stays)
        return;
    Carriage shown = course_carry(course, &all.shown, carried);
    Rotation undone = rotation_undone(&course->first.rotation);
    pose->position = vec_add(obstacle->position, vec_sub(shown.shift, course->first.shift));
    pose->rotation = rotation_after(&shown.rotation, &undone);
}

/* It is shown `lead` into the step. */
static Pose pose_in_step(const Obstacle *obstacle, double start, double dt, double lead,
                         double settled) {
    Range span = span_of(obstacle, settled);
    double time = start + lead, share = moving_share(obstacle, span, time, dt - lead);
    double elapsed = obstacle->stays ? 0 : elapsed_in(span, time);
    Carriage steady = steady_carriage(obstacle, elapsed, share);
    Pose pose = {/* A time is a whole number of steps, which rounding may leave a hair short. */
                 .is_gone = time * (1 + 1e-12) >= cue_time(obstacle->vanishes, settled, INFINITY),
                 .is_displaced = elapsed > 0,
                 .position = vec_add(obstacle->position, steady.shift),
                 .rotation = steady.rotation,
                 .velocity = steady.velocity,
                 .angular_velocity = steady.turning,
                 .dt = dt};
    pose.is_moving = !pose.is_gone && share > 0;
    bool will_start = obstacle_can_move(obstacle) && share == 0 && time < span.least &&
                      time < cue_time(obstacle->stops, settled, INFINITY);
    pose.is_waiting = !pose.is_gone && (obstacle->vanishes.kind != CUE_NONE || will_start);
    if (obstacle->course)
        follow_course(obstacle, span, start, lead, steady, &pose);
    pose.bounds = carried_bounds(obstacle, &pose);
    return pose;
}

Pose pose_at(const Obstacle *obstacle, double time, double dt, double settled) {
    return pose_in_step(obstacle, time, dt, 0, settled);
}

Pose pose_half_way(const Obstacle *obstacle, double time, double dt, double settled) {
    return pose_in_step(obstacle, time, dt, dt / 2, settled);
}

double pose_next_corner(const Obstacle *obstacle, double time, double dt, double settled) {
    Range span = span_of(obstacle, settled);
    if (!obstacle->course || !is_within(span, time))
        return INFINITY;
    double to = elapsed_in(span, time + dt);
    double corner = course_smooth_until(obstacle->course, elapsed_in(span, time), to);
    return corner < to ? span.least + corner : INFINITY;
}

double pose_frequency(const Obstacle *obstacle, double time, double settled) {
    Range span = span_of(obstacle, settled);
    return obstacle->course && is_within(span, time)
               ? course_frequency_at(obstacle->course, elapsed_in(span, time))
               : 0;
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
