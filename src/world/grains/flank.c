/* Where a heap is h deep, its grains are on average h/2 above the floor. So a line through twice
 * the height of every grain, against its run downhill, is the mean surface. That needs no
 * bins and no choice of surface grains, which both make the angle of a low heap jump. */
#include "world/grains/flank.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_statistics_double.h>

enum { PARTS = 8 }; /* the standard error comes from leaving out each in turn */

/* A free cone's fitted range, as fractions of the radius at which it thins to one layer. */
static const double PEAK_ENDS = 0.2, TOE_BEGINS = 0.9;
/* Any other form is fitted from this fraction of the way from its top to its last raised grain. */
static const double CREST_ENDS = 0.07;
/* A cone is lopsided, as against a wall, if its axis is so far from the middle of its grains: as
 * a share of its radius, and in their radii. */
static const double LOPSIDED_SHARE = 0.15, LOPSIDED_RADII = 3;
/* A grain this many radii above the surface is in flight, and no part of the heap. */
static const double AIRBORNE = 4;
/* A level bed falls by less over the fitted range: as a share of its depth, or else in radii. */
static const double LEAST_DROP_SHARE = 0.1, LEAST_DROP_RADII = 1.5;

/* Runs, as `shape_run` gives them. */
typedef struct {
    HeapShape shape;
    double top, first, last; /* where the heap begins, and the range to fit */
    double radius;           /* the mean of the grains */
    double sides[2];         /* how far its raised grains reach along the spine */
    bool is_plain_cone;
} Range;

typedef struct {
    size_t count;
    double *run, *depth, *weight, *radius;
    int *part;
} Points;

static Flank no_flank(Form form) {
    return (Flank){form, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

static double along_spine(const HeapShape *shape, const Grain *grain) {
    return (grain->y - shape->y) * cos(shape->heading) -
           (grain->x - shape->x) * sin(shape->heading);
}

/* Medians place a free cone more steadily than its surface does, above all a low one. */
static Range range_of_cone(const Grain *raised, size_t count, Arena *arena) {
    double *x = ARENA_NEW(arena, double, count), *y = ARENA_NEW(arena, double, count);
    Range range = {.is_plain_cone = true};
    for (size_t i = 0; i < count; i++) {
        x[i] = raised[i].x;
        y[i] = raised[i].y;
        range.radius += raised[i].radius / (double)count;
    }
    range.shape = (HeapShape){FORM_CONE, .x = gsl_stats_median(x, 1, count),
                              .y = gsl_stats_median(y, 1, count)};

    /* Half of a cone's volume lies within half of its radius. */
    for (size_t i = 0; i < count; i++)
        x[i] = shape_run(&range.shape, raised[i].x, raised[i].y);
    double extent = 2 * gsl_stats_median(x, 1, count);
    range.first = PEAK_ENDS * extent;
    range.last = TOE_BEGINS * extent;
    return range;
}

static Range range_of_shape(HeapShape shape, const Grain *raised, size_t count, Range cone) {
    Range range = {shape, INFINITY, .radius = cone.radius, .sides = {INFINITY, -INFINITY}};
    double toe = -INFINITY;
    for (const Grain *grain = raised; grain < raised + count; grain++) {
        double run = shape_run(&shape, grain->x, grain->y);
        if (grain->z >
            fmin(shape.height - shape.fall * run, shape.plateau) + AIRBORNE * cone.radius)
            continue;
        range.top = fmin(range.top, run);
        toe = fmax(toe, run);
        range.sides[0] = fmin(range.sides[0], along_spine(&shape, grain) - cone.radius);
        range.sides[1] = fmax(range.sides[1], along_spine(&shape, grain) + cone.radius);
    }
    double way = fmin(toe, (shape.height - cone.radius) / shape.fall) - range.top;
    double level = (shape.height - shape.plateau) / shape.fall - range.top;
    range.first = range.top + fmax(CREST_ENDS * way, level);
    range.last = range.top + way;
    double off_centre = hypot(shape.x - cone.shape.x, shape.y - cone.shape.y);
    bool is_plain = shape.form == FORM_CONE && level < PEAK_ENDS * way &&
                    off_centre < fmax(LOPSIDED_SHARE * way, LOPSIDED_RADII * cone.radius);
    return is_plain ? cone : range;
}

/* A single grain on the floor, beside the heap and not under its surface. */
static bool is_stray(const Grain *grain, const Range *range) {
    double along = along_spine(&range->shape, grain);
    return !range->is_plain_cone && (along < range->sides[0] || along > range->sides[1]);
}

/* Sectors of a round form. A long one may be too narrow for strips, so it is cut across. */
static int part_of(const Grain *grain, const HeapShape *shape, double share) {
    double turns = atan2(grain->y - shape->y, grain->x - shape->x) / (2 * M_PI);
    return (int)((shape->half_length > 0 ? 2 * share : turns + 1) * PARTS) % PARTS;
}

/* Weights fade toward both ends of the range, so a grain that crosses an end changes little. */
static Points points_in_range(const Grain *grains, int count, const Range *range, Arena *arena) {
    size_t most = (size_t)count;
    Points points = {.run = ARENA_NEW(arena, double, most),
                     .depth = ARENA_NEW(arena, double, most),
                     .weight = ARENA_NEW(arena, double, most),
                     .radius = ARENA_NEW(arena, double, most),
                     .part = ARENA_NEW(arena, int, most)};
    for (const Grain *grain = grains; grain < grains + count; grain++) {
        double run = shape_run(&range->shape, grain->x, grain->y);
        double share = (run - range->first) / (range->last - range->first);
        if (!(share > 0 && share < 1 && isfinite(grain->z)) || is_stray(grain, range))
            continue;
        size_t i = points.count++;
        points.run[i] = run;
        points.depth[i] = 2 * grain->z - grain->ground;
        points.weight[i] = gsl_pow_3(grain->radius) * sqrt(share * (1 - share));
        if (!range->is_plain_cone) /* so that a deep part counts no more than a shallow one */
            points.weight[i] /= range->shape.height - range->shape.fall * run + range->radius;
        points.radius[i] = grain->radius;
        points.part[i] = part_of(grain, &range->shape, share);
    }
    return points;
}

/* Gives the fall of the surface per unit of run. */
static double fit_line(const Points *points, const double *weight, double *apex) {
    double slope, cov00, cov01, cov11, misfit;
    gsl_fit_wlinear(points->run, 1, weight, 1, points->depth, 1, points->count, apex, &slope,
                    &cov00, &cov01, &cov11, &misfit);
    return -slope;
}

static void drop_airborne(Points *points) {
    double apex, fall = fit_line(points, points->weight, &apex);
    for (size_t i = 0; i < points->count; i++) {
        double surface = fmax(apex - fall * points->run[i], 0);
        if (points->depth[i] / 2 > surface + AIRBORNE * points->radius[i])
            points->weight[i] = 0;
    }
}

static double degrees_of(double fall) {
    return atan(fall) * 180 / M_PI;
}

/* The residuals measure the heap's depth and not its roughness, so this is a jackknife. */
static double angle_stderr(const Points *points, Arena *arena) {
    double *weight = ARENA_NEW(arena, double, points->count), angles[PARTS], apex;
    for (int part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < points->count; i++)
            weight[i] = points->part[i] == part ? 0 : points->weight[i];
        angles[part] = degrees_of(fit_line(points, weight, &apex));
    }
    return sqrt(gsl_stats_tss(angles, 1, PARTS) * (PARTS - 1) / PARTS);
}

/* The centre of a long form is put amid its grains, and that of a ledge at its upper end. */
static Flank flank_of(const Range *range, double apex, double fall) {
    const HeapShape *shape = &range->shape;
    bool is_long = shape->half_length > 0, rises = shape->form == FORM_CRATER;
    double across = shape->form == FORM_LEDGE ? range->top : 0;
    double along = is_long ? (range->sides[0] + range->sides[1]) / 2 : 0;
    double cosine = cos(shape->heading), sine = sin(shape->heading);
    double period = shape->form == FORM_LEDGE ? 2 * M_PI : M_PI;
    return (Flank){shape->form,
                   degrees_of(fall),
                   .centre_x = shape->x + across * cosine - along * sine,
                   .centre_y = shape->y + across * sine + along * cosine,
                   .heading = is_long ? remainder(shape->heading, period) * 180 / M_PI : NAN,
                   .apex_height = apex - fall * across,
                   .inner = rises ? -range->last : range->first - across,
                   .outer = rises ? -range->first : range->last - across};
}

/* Only raised grains place the flank, so those that rolled away over the floor have no say. */
Flank flank_fit(const Grain *grains, int count, Arena *arena) {
    Grain *raised = ARENA_NEW(arena, Grain, (size_t)count);
    size_t raised_count = 0;
    for (int i = 0; i < count; i++)
        if (grain_is_raised(&grains[i]))
            raised[raised_count++] = grains[i];
    if (raised_count < FEWEST_RAISED)
        return no_flank(FORM_NONE);
    HeapShape shape = heap_shape(grains, count, arena);
    if (shape.form == FORM_IRREGULAR)
        return no_flank(FORM_IRREGULAR);
    Range range = range_of_cone(raised, raised_count, arena);
    if (shape.form != FORM_NONE)
        range = range_of_shape(shape, raised, raised_count, range);
    Points points = points_in_range(grains, count, &range, arena);
    if (points.count < FEWEST_RAISED)
        return no_flank(FORM_NONE);
    drop_airborne(&points);
    double apex, fall = fit_line(&points, points.weight, &apex);
    Flank flank = flank_of(&range, apex, fall);
    flank.angle_stderr = angle_stderr(&points, arena);
    double least_drop =
        fmin(LEAST_DROP_SHARE * (apex - fall * range.first), LEAST_DROP_RADII * range.radius);
    bool slopes =
        flank.angle > flank.angle_stderr && fall * (range.last - range.first) > least_drop;
    return slopes ? flank : no_flank(FORM_NONE);
}
