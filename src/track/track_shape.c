#include "track/track_shape.h"

#include "stats/curve_fit.h"
#include "stats/redundancy.h"
#include "track/residuals.h"

#include <gsl/gsl_fit.h>

/* Billiard balls on a real table drift by up to 8 degrees. */
static const double MOST_BEND_DEGREES = 12;

/* Perspective changes the deceleration by tens of percent along a roll; a valley, many times. */
static const double MOST_GROWTH = 2;

/* On a climb, a radian of bend adds this much to the deceleration, in m/s^2: from a hoop's half of
 * g to a ball's five sevenths, with room for a wrong scale. Drift on a table adds nothing. */
static const double LEAST_PULL = 2, MOST_PULL = 20;

/* The deceleration on a climb over the sine of its slope, in m/s^2: a hoop has 4.9, and a ball 7
 * and its resistance. Below the least slope, a level roll would match too often by chance. */
static const double LEAST_CLIMB_PULL = 4, MOST_CLIMB_PULL = 10, LEAST_CLIMB_DEGREES = 2;

/* Down a steeper slope than this, hardly any body slows. */
static const double MOST_DESCENT_DEGREES = 3;

/* A coordinate rises if it does so by this many standard errors. A bend looks like drifting noise,
 * which is therefore taken to leave at least so many independent samples. */
static const double CLEAR_RISE = 2.5, FEWEST_INDEPENDENT = 4;

/* A path is not straight if its RMS from a line is so many times the jitter, and this share of it.
 */
static const double WAVE_IN_JITTER = 2, LEAST_WAVE = 1e-4;

/* The waves of a path explain the motion if noise would do so this rarely. */
static const double WAVE_SIGNIFICANCE = 1e-6;

/* A turning point counts if the body then goes back this far, in units of the noise and as a share
 * of the roll. */
static const double TURN_IN_NOISE = 20, TURN_IN_ROLL = 0.05;

/* With fewer samples than this near a turning point, a bounce looks like a parabola. */
static const double LEAST_SAMPLES_IN_TURN = 3;

/* On level ground, the way back slows as the way out did, to within this share. */
static const double LEVEL_TOLERANCE = 0.25;

/* Twice the 95 % margin, since honest rolls are to be refused all but never. */
static double wide_margin(Fitted fitted) {
    return 2 * (fitted.high - fitted.value);
}

typedef struct {
    size_t dimensions, first, last; /* the roll's first and last sample */
    double *coordinates[MOST_MOTION_COLUMNS];
    Series along; /* every sample, along the chord of the roll */
    double length, least_turn;
} Path;

static Path path_of(Arena *arena, const Roll *roll) {
    const Measurement *measurement = &roll->measurement;
    const Samples *all = &measurement->all;
    Path path = {.dimensions = all->dimensions,
                 .first = measurement->first_sample + roll->first,
                 .last = measurement->first_sample + roll->end - 1};
    double *along = ARENA_NEW(arena, double, all->count), chord[MOST_MOTION_COLUMNS] = {0};
    for (size_t i = 0; i < path.dimensions; i++) {
        path.coordinates[i] = measurement_positions(arena, measurement, i);
        chord[i] = path.coordinates[i][path.last] - path.coordinates[i][path.first];
        path.length = hypot(path.length, chord[i]);
    }
    for (size_t i = 0; i < path.dimensions && path.length > 0; i++)
        for (size_t row = 0; row < all->count; row++)
            along[row] += (path.coordinates[i][row] - path.coordinates[i][path.first]) * chord[i] /
                          path.length;
    path.along = (Series){false, all->count, all->time, along};
    path.least_turn = fmax(TURN_IN_ROLL * path.length,
                           roll->rolling.is_speed ? 0 : TURN_IN_NOISE * roll->dry.noise);
    return path;
}

/* A parabola of each coordinate against the distance along the chord gives the curvature. Returns
 * the bend in radians, and sets `least` to what it surely is; 0 if noise could explain it. */
static double bend_of(const Path *path, double *least) {
    double curvature = 0, margin = 0;
    size_t count = path->last + 1 - path->first;
    for (size_t i = 0;
         path->dimensions > 1 && count >= series_fewest(false) && i < path->dimensions; i++) {
        Series shape = {false, count, path->along.value + path->first,
                        path->coordinates[i] + path->first};
        Fitted component = fit_dry_law(shape).deceleration;
        curvature = hypot(curvature, component.value);
        margin = hypot(margin, wide_margin(component));
    }
    *least = curvature > margin ? (curvature - margin / 2) * path->length : 0;
    return 2 * atan(curvature * path->length / 2);
}

/* The next sample from `from`, in steps of `step`, after which the body goes back. `sign` is 1 for
 * a greatest position and -1 for a least. Returns the count if there is none. */
static size_t next_turn(const Path *path, size_t from, ptrdiff_t step, double sign) {
    const double *along = path->along.value;
    size_t turn = from;
    for (size_t i = from; i < path->along.count; i += (size_t)step) {
        turn = sign * along[i] > sign * along[turn] ? i : turn;
        if (sign * (along[turn] - along[i]) > path->least_turn)
            return turn;
    }
    return path->along.count;
}

/* How long before or after a turning point the body is `depth` from it; NaN if it never is. */
static double time_to(const Path *path, size_t turn, ptrdiff_t step, double depth) {
    const double *along = path->along.value, *time = path->along.time;
    for (size_t near = turn, far = turn + (size_t)step; far < path->along.count;
         near = far, far += (size_t)step) {
        double before = fabs(along[near] - along[turn]), after = fabs(along[far] - along[turn]);
        if (after >= depth)
            return fabs(time[near] - time[turn] +
                        (time[far] - time[near]) * (depth - before) / (after - before));
    }
    return NAN;
}

static double reach(const Path *path, size_t turn, ptrdiff_t step, double sign) {
    const double *along = path->along.value;
    double farthest = 0;
    for (size_t i = turn; i < path->along.count; i += (size_t)step) {
        double depth = sign * (along[turn] - along[i]);
        if (depth < farthest - path->least_turn)
            break;
        farthest = fmax(farthest, depth);
    }
    return farthest;
}

/* Gravity turns a body on a parabola, which spends half as long within a quarter of the depth, and
 * sends it back no faster than it came. A bounce is sharper, a rest is flatter, a hand is faster.
 */
static bool is_free_turn(const Path *path, size_t turn, double sign) {
    if (turn == 0 || turn + 1 >= path->along.count)
        return false;
    double depth = fmin(reach(path, turn, -1, sign), reach(path, turn, 1, sign)) / 2;
    double in = time_to(path, turn, -1, depth), out = time_to(path, turn, 1, depth);
    double near_in = time_to(path, turn, -1, depth / 4),
           near_out = time_to(path, turn, 1, depth / 4);
    double share = (near_in + near_out) / (in + out);
    double interval = (path->along.time[turn + 1] - path->along.time[turn - 1]) / 2;
    return near_in + near_out > LEAST_SAMPLES_IN_TURN * interval && fabs(share - 0.5) < 0.1 &&
           fabs(near_out / out - 0.5) < 0.15 && out > 0.85 * in;
}

/* Whether the body slows alike when it passes the same stretch the other way, beyond `turn`. */
static bool is_level(const Path *path, const Roll *roll, size_t turn, ptrdiff_t step) {
    const double *along = path->along.value;
    size_t enter = turn, count = path->along.count;
    while (enter < count && (step > 0 ? along[enter] > path->length : along[enter] < 0))
        enter += (size_t)step;
    size_t next = next_turn(path, turn, step, (double)-step), passed = 0;
    for (size_t i = enter; i < count && i != next && along[i] >= 0 && along[i] <= path->length;
         i += (size_t)step)
        passed++;
    if (passed < series_fewest(false))
        return false;
    size_t first = step > 0 ? enter : enter + 1 - passed;
    Fitted back = fit_dry_law(series_part(path->along, first, first + passed)).deceleration;
    Fitted out = roll->dry.deceleration;
    return fabs(back.value + out.value) + (back.high - back.value) < LEVEL_TOLERANCE * out.value;
}

static bool check_turns(const Path *path, const Roll *roll, double incline, Error *error) {
    size_t middle = (path->first + path->last) / 2;
    size_t ahead = next_turn(path, middle, 1, 1), behind = next_turn(path, middle, -1, -1);
    bool turns_ahead = is_free_turn(path, ahead, 1), turned_behind = is_free_turn(path, behind, -1);
    if ((!turns_ahead && !turned_behind) ||
        is_level(path, roll, turns_ahead ? ahead : behind, turns_ahead ? 1 : -1))
        return true;
    const Measurement *measurement = &roll->measurement;
    size_t turn = turns_ahead ? ahead : behind;
    Place place = {measurement->place.source, measurement->all.lines[turn]};
    bool swings = turns_ahead
                      ? turned_behind || is_free_turn(path, next_turn(path, ahead, 1, -1), -1)
                      : is_free_turn(path, next_turn(path, behind, -1, 1), 1);
    if (swings)
        return refuse(error, place,
                      "the path is curved: the body swings to and fro, turning at %.10g s, so "
                      "gravity would pass for resistance; for a side view, give --up with the "
                      "column of heights",
                      path->along.time[turn]);
    return !turns_ahead || incline < 0 ||
           refuse(
               error, place,
               "the body rolls back by itself at %.10g s, so the path is curved or slopes; if it "
               "is a straight slope, give --incline (negative: uphill), and for a side view of a "
               "curved one, --up",
               path->along.time[turn]);
}

/* Whether the body slows as gravity would make it, if one of the coordinates were its height. */
static bool slows_as_on_a_climb(const Path *path, const Roll *roll) {
    for (size_t i = 0; i < path->dimensions; i++) {
        double rise = path->coordinates[i][path->last] - path->coordinates[i][path->first];
        double sine = fabs(rise) / path->length, pull = roll->dry.deceleration.value / sine;
        if (sine > sin(radians(LEAST_CLIMB_DEGREES)) && pull > LEAST_CLIMB_PULL &&
            pull < MOST_CLIMB_PULL)
            return true;
    }
    return false;
}

/* One coordinate against the distance along the chord. */
typedef struct {
    double sine, sine_error;
    bool is_straight;
} Line;

static Line line_of(const Path *path, size_t dimension) {
    size_t count = path->last + 1 - path->first;
    const double *along = path->along.value + path->first,
                 *values = path->coordinates[dimension] + path->first;
    double start, sine, variance, misfit, unused[2];
    gsl_fit_linear(along, 1, values, 1, count, &start, &sine, &unused[0], &unused[1], &variance,
                   &misfit);
    Arena scratch = {0};
    double *gaps = ARENA_NEW(&scratch, double, count);
    for (size_t i = 0; i < count; i++)
        gaps[i] = values[i] - start - sine * along[i];
    double repeats = redundancy_of(gaps, count, 2, HIDDEN_DRIFT_IN_FEW_SWINGS).repeats;
    double jitter = residuals_jitter((Series){false, count, path->along.time + path->first, gaps});
    arena_free(&scratch);
    return (Line){fmin(fabs(sine), 1),
                  sqrt(variance * fmax(1, fmin(repeats, (double)count / FEWEST_INDEPENDENT))),
                  sqrt(misfit / (double)count) <=
                      fmax(WAVE_IN_JITTER * jitter, LEAST_WAVE * path->length)};
}

/* Of the deceleration along the roll, as a logarithm. */
static double sure_growth_of(const Roll *roll) {
    const double *time = roll->rolling.time;
    return -(roll->drag.a1.value + wide_margin(roll->drag.a1)) *
           (time[roll->rolling.count - 1] - time[0]);
}

/* Whether the roll follows a curve, and surely slows more evenly than it would if that curve were
 * a dip or a hump. */
static bool curves_on_the_level(const Roll *roll) {
    size_t count = roll->rolling.count, half = count / 2;
    if (roll->measurement.bend == 0 || half < series_fewest(roll->rolling.is_speed))
        return false;
    Fitted early = fit_dry_law(series_part(roll->rolling, 0, half)).deceleration;
    Fitted late = fit_dry_law(series_part(roll->rolling, half, count)).deceleration;
    double change =
        fabs(late.value - early.value) + hypot(early.high - early.value, late.high - late.value);
    return change < LEAST_PULL * roll->measurement.bend / 2; /* the halves are half a bend apart */
}

static bool check_growth(const Roll *roll, Place place, Error *error) {
    double from = roll->rolling.time[0], to = roll->rolling.time[roll->rolling.count - 1];
    return !(sure_growth_of(roll) > log(MOST_GROWTH)) ||
           refuse(error, place,
                  "the path is curved, or the body was touched: its acceleration grows more "
                  "than %g times from %.10g to %.10g s; cut off a push or a catch with --from "
                  "or --to, or for a side view, give --up",
                  MOST_GROWTH, from, to);
}

static bool check_path(const Path *path, const Roll *roll, double incline, Error *error) {
    const Measurement *measurement = &roll->measurement;
    Place place = {measurement->place.source, measurement->all.lines[path->first]};
    double from = path->along.time[path->first], to = path->along.time[path->last];
    if (curves_on_the_level(roll))
        return check_growth(roll, place, error);
    if (!check_turns(path, roll, incline, error))
        return false;
    Fitted a1 = roll->drag.a1;
    double sure_growth = sure_growth_of(roll);
    double sure_bend, bend = bend_of(path, &sure_bend);
    double pull = -a1.value * (to - from) * fabs(roll->dry.deceleration.value) / bend;
    if (sure_bend > radians(MOST_BEND_DEGREES) ||
        (sure_bend > 0 && sure_growth > 0 && pull > LEAST_PULL && pull < MOST_PULL) ||
        (sure_bend > 0 && incline == 0 && slows_as_on_a_climb(path, roll)))
        return refuse(
            error, place,
            "the path is curved: it bends by %.0f degrees from %.10g to %.10g s; for a side view, "
            "give --up with the column of heights, for a level floor seen from above, --incline 0, "
            "or cut off a bounce with --from or --to",
            bend / radians(1), from, to);
    for (size_t i = 1; i < path->dimensions && incline == 0 && roll->dry.deceleration.value < 0;
         i++)
        if (!line_of(path, i).is_straight)
            return refuse(
                error, place,
                "the path is curved: the body gains speed on a path that is not straight; "
                "for a side view, give --up with the column of heights");
    return check_growth(roll, place, error);
}

/* The first coordinate is taken as a level one. A height may point up or down. */
Slope track_shape_slope(const Roll *roll) {
    Arena scratch = {0};
    Path path = path_of(&scratch, roll);
    Slope slope = {0};
    double steepest =
        fmax(sin(radians(MOST_DESCENT_DEGREES)), roll->dry.deceleration.value / LEAST_CLIMB_PULL);
    for (size_t i = 1; i < path.dimensions; i++) {
        Line line = line_of(&path, i);
        if (line.sine > fmax(slope.sine, CLEAR_RISE * line.sine_error) && line.sine < steepest)
            slope = (Slope){line.sine, roll->measurement.columns.columns[1 + i].title};
    }
    arena_free(&scratch);
    return slope;
}

/* If `heights` are the heights, the distance s along the track obeys s'' = -a - pull sin(slope). So
 * what the constant law misses in s is the pull times the double integral of that sine. */
static bool follows_heights(Arena *arena, Series level, const double *heights) {
    CurveFit *track = ARENA_NEW(arena, CurveFit, 1);
    if (level.count < FEWEST_CURVE_POINTS ||
        !curve_fit(level.value, heights, level.count, 0, track))
        return false;
    double *arcs = ARENA_NEW(arena, double, level.count),
           *falls = ARENA_NEW(arena, double, level.count);
    double rate = 0, before = curve_at(&track->curve, level.value[0]).slope;
    for (size_t i = 1; i < level.count; i++) {
        double slope = curve_at(&track->curve, level.value[i]).slope;
        double step = level.time[i] - level.time[i - 1];
        double early = before / hypot(1, before), late = slope / hypot(1, slope);
        arcs[i] =
            arcs[i - 1] + (level.value[i] - level.value[i - 1]) * hypot(1, (before + slope) / 2);
        falls[i] = falls[i - 1] + step * (rate + step * (2 * early + late) / 6);
        rate += step * (early + late) / 2;
        before = slope;
    }
    Series along = {false, level.count, level.time, arcs};
    DryLaw law = fit_dry_law(along);
    double pull;
    Pattern waves = residuals_along(dry_law_residuals(arena, along, 0, &law), falls, &pull);
    return waves.chance < WAVE_SIGNIFICANCE && waves.rms > 2 * waves.left &&
           fabs(pull) > LEAST_PULL && fabs(pull) < MOST_PULL;
}

bool track_shape_check_waves(const Roll *roll, Error *error) {
    Arena scratch = {0};
    Path path = path_of(&scratch, roll);
    const Measurement *measurement = &roll->measurement;
    const char *height = NULL;
    for (size_t up = 0; up < path.dimensions && path.dimensions > 1 && !curves_on_the_level(roll);
         up++) {
        size_t count = roll->rolling.count, others = 0;
        double *level[MOST_MOTION_COLUMNS] = {0};
        for (size_t i = 0; i < path.dimensions; i++)
            if (i != up)
                level[others++] = measurement_positions(&scratch, measurement, i) + path.first;
        project_on_main_axis(level, others, count, true);
        if (follows_heights(&scratch, (Series){false, count, roll->rolling.time, level[0]},
                            path.coordinates[up] + path.first))
            height = measurement->columns.columns[1 + up].title;
    }
    arena_free(&scratch);
    return !height ||
           refuse(error, ((Place){measurement->place.source, measurement->all.lines[path.first]}),
                  "the path is curved: the body's speed follows the dips and humps in '%s', so "
                  "gravity would pass for resistance; for a side view, give --up with the column "
                  "of heights",
                  height);
}

bool track_shape_check(const Roll *roll, double incline, Error *error) {
    Arena scratch = {0};
    Path path = path_of(&scratch, roll);
    bool is_even = !(path.length > 0) || check_path(&path, roll, incline, error);
    arena_free(&scratch);
    return is_even;
}
