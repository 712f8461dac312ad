/* The steps between samples cannot just be added up, for noise would lengthen each. So a smooth
 * curve gives the direction, and only the part of each step along that is counted. */
#include "track/bend.h"

#include "stats/curve_fit.h"
#include "stats/regression.h"
#include "world/geometry/space.h"

/* Along the chord, a smaller bend costs under half a per cent. */
static const double LEAST_BEND_DEGREES = 10;

/* A path curves if it is so many times farther from a line than from the curve. */
static const double CLEARLY_CURVED = 2;

/* The first guess of the path has corners this share of its extent apart. */
static const double STRIDE = 1.0 / 8;

/* The plane of the path is found from its direction in so many pieces. */
enum { PIECES = 12 };

/* As a share of the greatest speed. Nearer to rest, any speck turns the body. */
static const double SLOWEST = 0.15;

typedef struct {
    size_t count, dimensions;
    double *coordinates[MOST_MOTION_COLUMNS];
    double *rough; /* each sample's distance along a coarse polygon */
    Curve curves[MOST_MOTION_COLUMNS];
    double rms; /* of the samples from those */
} Trace;

static Vec3 vector_at(double *const *columns, size_t dimensions, size_t i) {
    return (Vec3){columns[0][i], columns[1][i], dimensions > 2 ? columns[2][i] : 0};
}

static Vec3 point_at(const Trace *trace, size_t i) {
    return vector_at(trace->coordinates, trace->dimensions, i);
}

static Vec3 direction_at(const Trace *trace, double rough) {
    double slopes[3] = {0};
    for (size_t i = 0; i < trace->dimensions; i++)
        slopes[i] = curve_at(&trace->curves[i], rough).slope;
    return vec_unit_or((Vec3){slopes[0], slopes[1], slopes[2]}, VEC3_ZERO);
}

/* False if the body does not move, or turns back. */
static bool measure_roughly(Trace *trace) {
    double extent = 0;
    for (size_t i = 0; i < trace->count; i++)
        extent = fmax(extent, vec_length(vec_sub(point_at(trace, i), point_at(trace, 0))));
    Vec3 direction = VEC3_ZERO;
    for (size_t first = 0, last = 0; first + 1 < trace->count; first = last) {
        Vec3 start = point_at(trace, first), side = VEC3_ZERO;
        while (last + 1 < trace->count && vec_length(side) <= STRIDE * extent)
            side = vec_sub(point_at(trace, ++last), start);
        if (vec_length(side) > STRIDE * extent / 2) {
            if (vec_dot(side, direction) < 0)
                return false;
            direction = vec_unit_or(side, VEC3_ZERO);
        }
        for (size_t i = first + 1; i <= last; i++)
            trace->rough[i] =
                trace->rough[first] + vec_dot(vec_sub(point_at(trace, i), start), direction);
    }
    return extent > 0;
}

static bool fit_curves(Arena *arena, Trace *trace) {
    CurveFit *fit = ARENA_NEW(arena, CurveFit, 1);
    for (size_t i = 0; i < trace->dimensions; i++) {
        if (!curve_fit(trace->rough, trace->coordinates[i], trace->count, 0, fit))
            return false;
        trace->curves[i] = fit->curve;
        trace->rms = hypot(trace->rms, fit->rms);
    }
    return true;
}

static Vec3 direction_of_piece(const Trace *trace, int piece) {
    const Curve *any = trace->curves;
    return direction_at(trace, any->left + (any->right - any->left) * (piece + 0.5) / PIECES);
}

/* Of the plane in which the path turns. */
static Vec3 normal_of(const Trace *trace) {
    Vec3 normal = VEC3_ZERO;
    for (int piece = 1; piece < PIECES; piece++) {
        Vec3 across = vec_cross(direction_of_piece(trace, 0), direction_of_piece(trace, piece));
        normal = vec_square(across) > vec_square(normal) ? across : normal;
    }
    return vec_unit_or(normal, VEC3_UP);
}

/* Gives each sample its distance along the path and its `sideways`, and returns the bend. */
static double unroll(const Trace *trace, double *along, double *sideways) {
    Vec3 normal = normal_of(trace), before = direction_at(trace, 0);
    double heading = 0, least = 0, most = 0;
    for (size_t i = 1; i < trace->count; i++) {
        Vec3 direction = direction_at(trace, (trace->rough[i - 1] + trace->rough[i]) / 2);
        Vec3 step = vec_sub(point_at(trace, i), point_at(trace, i - 1));
        heading += atan2(vec_dot(vec_cross(before, direction), normal), vec_dot(before, direction));
        along[i] = along[i - 1] + vec_dot(step, direction);
        sideways[i] = sideways[i - 1] + heading * vec_dot(step, direction) +
                      vec_dot(vec_cross(direction, step), normal);
        least = fmin(least, heading);
        most = fmax(most, heading);
        before = direction;
    }
    return most - least;
}

void bend_follow(Arena *arena, Measurement *measurement) {
    Series *series = &measurement->series;
    size_t first = measurement->first_sample;
    Trace trace = {.count = series->count, .dimensions = measurement->all.dimensions};
    if (trace.dimensions < 2)
        return;
    trace.rough = ARENA_NEW(arena, double, trace.count);
    for (size_t i = 0; i < trace.dimensions; i++)
        trace.coordinates[i] = measurement_positions(arena, measurement, i) + first;
    if (!measure_roughly(&trace) || !fit_curves(arena, &trace) ||
        measurement->off_line < CLEARLY_CURVED * trace.rms)
        return;
    double *along = ARENA_NEW(arena, double, trace.count);
    double *sideways = ARENA_NEW(arena, double, trace.count);
    double bend = unroll(&trace, along, sideways);
    if (bend < radians(LEAST_BEND_DEGREES))
        return;
    for (size_t i = 0; i < trace.count && series->is_speed; i++)
        along[i] = vec_dot(vector_at(measurement->all.motion, trace.dimensions, first + i),
                           direction_at(&trace, trace.rough[i]));
    series->value = along;
    measurement->bend = bend;
    measurement->sideways = sideways;
}

/* A pull p turns the heading at the rate p / v, and an even curve in step with the distance. */
Fitted bend_steady_pull(const Roll *roll) {
    const double *time = roll->rolling.time;
    size_t count = roll->rolling.count;
    double fastest =
        fmax(dry_law_speed(&roll->dry, time[0]), dry_law_speed(&roll->dry, time[count - 1]));
    double distance = 0, heading = 0, drift = 0; /* the last two under a pull of 1 */
    Regression *regression = regression_begin(3);
    for (size_t i = 1; i < count; i++) {
        double step = time[i] - time[i - 1], speed = dry_law_speed(&roll->dry, time[i] - step / 2);
        if (speed < SLOWEST * fastest)
            continue;
        distance += speed * step;
        drift += (heading + step / speed / 2) * speed * step;
        heading += step / speed;
        regression_add(regression, (double[]){drift, distance, distance * distance},
                       roll->measurement.sideways[roll->first + i]);
    }
    return regression_finish(regression).slopes[0];
}
