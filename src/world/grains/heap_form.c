/* Every form is fitted to the top grains of a grid of cells: first by a coarse search over its
 * place and heading, and then by least squares. Lengths here are in mean radii. */
#include "world/grains/heap_form.h"

#include "base/names.h"
#include "stats/marquardt.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

DEFINE_NAMES(form_name, "none", "cone", "ridge", "ledge", "crater", "irregular")

enum { FEWEST_CELLS = 12, MOST_CELLS = 400, HEADINGS = 12, PLACES = 7, MOST_STEPS = 15 };

static const double SMALLEST_CELL = 2.5;
/* A grain with so much room below it is in flight. */
static const double FLIGHT_GAP = 8;
/* A grain is not in the surface if another is so much higher, and no farther to the side. */
static const double BURIED = 3, OVERHEAD = 1.8;
/* An outline is elongated if it is so many times as long as wide. */
static const double ELONGATED = 2;
/* With a standard deviation under this across it, an elongated pile is too narrow to show its
 * heading, so it takes that of its walls. */
static const double NARROW = 3;
/* The least mean square, across their chief direction, of the ways in which a round form falls.
 * A whole cone has 0.5, and one in a corner 0.18. */
static const double LEAST_ROUNDNESS = 0.12;
/* The least share of a long form's surface that lies on each side of its spine. */
static const double LEAST_SIDE = 0.2;
/* The packing alone makes the top grains scatter by up to this. A form that misses them by more
 * must at least leave no more than this share of their variance. */
static const double ROUGHNESS = 1.1, MOST_UNEXPLAINED = 0.15;
/* As a ratio of misfits. */
static const double CLEARLY_WORSE = 1.3;
/* Added to the unknowns, since GSL's differences take a step in proportion to each. */
static const double OFFSET = 100;

bool grain_is_raised(const Grain *grain) {
    return grain->z - grain->ground > RAISED * grain->radius &&
           isfinite(grain->x + grain->y + grain->z);
}

typedef struct {
    double across, along;
} Offset;

/* From the nearest point of the spine. */
static Offset offset_from(const HeapShape *shape, double cosine, double sine, double x, double y) {
    double along = (y - shape->y) * cosine - (x - shape->x) * sine;
    double beyond = fabs(along) - fabs(shape->half_length);
    return (Offset){(x - shape->x) * cosine + (y - shape->y) * sine,
                    beyond > 0 ? copysign(beyond, along) : 0};
}

static double run_of(Form form, Offset offset) {
    double distance = sqrt(gsl_pow_2(offset.across) + gsl_pow_2(offset.along));
    return form == FORM_LEDGE ? offset.across : form == FORM_CRATER ? -distance : distance;
}

double shape_run(const HeapShape *shape, double x, double y) {
    return run_of(shape->form, offset_from(shape, cos(shape->heading), sin(shape->heading), x, y));
}

/* ---- The surface */

typedef struct {
    size_t count;
    double *x, *y, *z, *weight;
    double *run; /* scratch */
    double centre_x, centre_y;
    double axis, length, width; /* its chief direction, and its standard deviations */
} Tops;

typedef struct {
    double column, row;
    Grain grain;
} Binned;

static int by_cell_and_height(const void *first, const void *second) {
    const Binned *a = first, *b = second;
    const double gaps[] = {a->column - b->column, a->row - b->row, a->grain.z - b->grain.z,
                           a->grain.x - b->grain.x, a->grain.y - b->grain.y};
    for (int i = 0; i < COUNT_OF(gaps); i++)
        if (gaps[i] != 0)
            return gaps[i] > 0 ? 1 : -1;
    return 0;
}

/* The weight is for now the volume of the cell's grains over their height. */
static void take_tops(Tops *tops, Binned *binned, size_t count, double side) {
    for (size_t i = 0; i < count; i++) {
        binned[i].column = floor(binned[i].grain.x / side);
        binned[i].row = floor(binned[i].grain.y / side);
    }
    qsort(binned, count, sizeof *binned, by_cell_and_height);
    tops->count = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Grain *top = NULL;
        double volume = 0;
        for (; end < count && binned[end].column == binned[first].column &&
               binned[end].row == binned[first].row;
             end++) {
            const Grain *grain = &binned[end].grain;
            if (grain->z - (top ? top->z : grain->ground) < FLIGHT_GAP) {
                top = grain;
                volume += gsl_pow_3(grain->radius);
            }
        }
        if (!top || !grain_is_raised(top))
            continue;
        size_t i = tops->count++;
        tops->x[i] = top->x;
        tops->y[i] = top->y;
        tops->z[i] = top->z;
        tops->weight[i] = volume / (top->z - top->ground + top->radius);
    }
}

/* A cell that a wall cuts has few grains, and its top one may lie far below the surface. */
static void weigh_by_fullness(Tops *tops) {
    for (size_t i = 0; i < tops->count; i++)
        tops->run[i] = tops->weight[i];
    double usual = gsl_stats_median(tops->run, 1, tops->count);
    for (size_t i = 0; i < tops->count; i++)
        tops->weight[i] = gsl_pow_2(fmin(1, tops->weight[i] / usual));
}

/* One that is cut to a sliver can look full, if its few grains happen to lie low. */
static void leave_out_buried(Tops *tops, const Binned *binned, size_t count) {
    for (size_t i = 0; i < tops->count; i++)
        for (const Binned *each = binned; each < binned + count; each++)
            if (each->grain.z > tops->z[i] + BURIED &&
                gsl_pow_2(each->grain.x - tops->x[i]) + gsl_pow_2(each->grain.y - tops->y[i]) <
                    gsl_pow_2(OVERHEAD))
                tops->weight[i] = 0;
}

static void find_outline(Tops *tops) {
    size_t count = tops->count;
    double xx = gsl_stats_variance(tops->x, 1, count), yy = gsl_stats_variance(tops->y, 1, count);
    double xy = gsl_stats_covariance(tops->x, 1, tops->y, 1, count);
    double excess = hypot((xx - yy) / 2, xy);
    tops->centre_x = gsl_stats_mean(tops->x, 1, count);
    tops->centre_y = gsl_stats_mean(tops->y, 1, count);
    tops->axis = atan2(2 * xy, xx - yy) / 2;
    tops->length = sqrt((xx + yy) / 2 + excess);
    tops->width = sqrt(fmax((xx + yy) / 2 - excess, 0));
}

static bool is_narrow(const Tops *tops) {
    return tops->width < fmin(NARROW, tops->length / ELONGATED);
}

static Tops tops_of(Binned *binned, size_t count, Arena *arena) {
    Tops tops = {.x = ARENA_NEW(arena, double, count),
                 .y = ARENA_NEW(arena, double, count),
                 .z = ARENA_NEW(arena, double, count),
                 .weight = ARENA_NEW(arena, double, count),
                 .run = ARENA_NEW(arena, double, count)};
    double side = SMALLEST_CELL;
    do {
        take_tops(&tops, binned, count, side);
        side *= 1.1 * sqrt((double)tops.count / MOST_CELLS);
    } while (tops.count > MOST_CELLS);
    if (tops.count >= FEWEST_CELLS) {
        weigh_by_fullness(&tops);
        leave_out_buried(&tops, binned, count);
        find_outline(&tops);
    }
    return tops;
}

/* ---- Fitting one form */

typedef enum { SPINE_POINT, SPINE_ENDLESS, SPINE_WITH_ENDS } Spine;

typedef struct {
    Form form;
    Spine spine;
    /* Factors on its misfit. Where two forms fit, the one that suits the outline wins. */
    double if_compact, if_elongated;
} Kind;

static const Kind KINDS[] = {
    {FORM_CONE, SPINE_POINT, 1, 1},          {FORM_LEDGE, SPINE_ENDLESS, 0.9, 0.65},
    {FORM_CRATER, SPINE_POINT, 1, 1},        {FORM_RIDGE, SPINE_ENDLESS, 1.4, 0.8},
    {FORM_RIDGE, SPINE_WITH_ENDS, 1.4, 0.8}, {FORM_CRATER, SPINE_ENDLESS, 1.4, 0.8},
    {FORM_CRATER, SPINE_WITH_ENDS, 1.4, 0.8}};

typedef struct {
    const Tops *tops;
    HeapShape shape;
    double misfit;
} Fitting;

static void fill_runs(const Tops *tops, const HeapShape *shape) {
    double cosine = cos(shape->heading), sine = sin(shape->heading);
    for (size_t i = 0; i < tops->count; i++)
        tops->run[i] =
            run_of(shape->form, offset_from(shape, cosine, sine, tops->x[i], tops->y[i]));
}

static void try_start(Fitting *best, HeapShape shape) {
    const Tops *tops = best->tops;
    double slope, unused, misfit;
    fill_runs(tops, &shape);
    gsl_fit_wlinear(tops->run, 1, tops->weight, 1, tops->z, 1, tops->count, &shape.height, &slope,
                    &unused, &unused, &unused, &misfit);
    shape.fall = -slope;
    if (shape.fall > 0 && misfit < best->misfit)
        *best = (Fitting){tops, shape, misfit};
}

/* From -1.8 to 1.8 standard deviations, which spans an evenly filled outline. */
static double deviations(int place) {
    return 3.6 * place / (PLACES - 1) - 1.8;
}

static HeapShape shape_at(const Tops *tops, Form form, double heading, double across,
                          double along) {
    return (HeapShape){form, tops->centre_x + across * cos(heading) - along * sin(heading),
                       tops->centre_y + across * sin(heading) + along * cos(heading),
                       .heading = heading};
}

static void search_round(Fitting *best, const Kind *kind) {
    const Tops *tops = best->tops;
    for (int i = 0; i < PLACES; i++)
        for (int j = 0; j < PLACES; j++)
            try_start(best, shape_at(tops, kind->form, tops->axis, deviations(i) * tops->length,
                                     deviations(j) * tops->width));
}

static void search_long(Fitting *best, const Kind *kind) {
    const Tops *tops = best->tops;
    Form form = kind->form;
    bool has_ends = kind->spine == SPINE_WITH_ENDS;
    /* A single sheet of grains has no slope across itself. */
    int stride = !is_narrow(tops) ? 1 : tops->width > 1 ? HEADINGS / 2 : HEADINGS;
    for (int turn = 0; turn < (form == FORM_LEDGE ? 2 : 1) * HEADINGS; turn += stride) {
        double angle = M_PI * turn / HEADINGS;
        double spread = hypot(tops->length * cos(angle), tops->width * sin(angle));
        /* Such a crest runs along the outline, and needs room for its flanks. */
        if (has_ends && (fabs(sin(angle)) <= 0.9 || is_narrow(tops)))
            continue;
        for (int i = 0; i < (form == FORM_LEDGE ? 1 : PLACES); i++) {
            HeapShape shape = shape_at(tops, form, tops->axis + angle, deviations(i) * spread, 0);
            shape.half_length = (has_ends ? 1 : 10) * tops->length;
            try_start(best, shape);
        }
    }
}

enum { UNKNOWNS = 7 };

/* An unknown that the form does not have changes nothing, and so stays as it is. */
static HeapShape shape_from(const Fitting *fitting, const double *unknowns) {
    HeapShape shape = fitting->shape;
    shape.height += unknowns[0] - OFFSET;
    shape.fall += unknowns[1] - OFFSET;
    shape.plateau += unknowns[2] - OFFSET;
    if (shape.form != FORM_LEDGE) {
        double across = unknowns[3] - OFFSET, along = unknowns[4] - OFFSET;
        along *= shape.half_length <= fitting->tops->length;
        shape.x += across * cos(shape.heading) - along * sin(shape.heading);
        shape.y += across * sin(shape.heading) + along * cos(shape.heading);
    }
    if (shape.half_length > 0) {
        shape.heading += is_narrow(fitting->tops) ? 0 : unknowns[5] - OFFSET;
        shape.half_length = fabs(shape.half_length + unknowns[6] - OFFSET);
    }
    return shape;
}

static bool give_residuals(void *context, const double *unknowns, double *residuals) {
    const Fitting *fitting = context;
    const Tops *tops = fitting->tops;
    HeapShape shape = shape_from(fitting, unknowns);
    fill_runs(tops, &shape);
    for (size_t i = 0; i < tops->count; i++)
        residuals[i] = sqrt(tops->weight[i]) *
                       (tops->z[i] - fmin(shape.height - shape.fall * tops->run[i], shape.plateau));
    return isfinite(shape.x + shape.y + shape.heading + shape.height + shape.fall);
}

/* It starts with a plateau just low enough to cut off something. */
static void refine(Fitting *fitting) {
    const Tops *tops = fitting->tops;
    double start[UNKNOWNS], least, most;
    fill_runs(tops, &fitting->shape);
    gsl_stats_minmax(&least, &most, tops->run, 1, tops->count);
    fitting->shape.plateau =
        fitting->shape.height - fitting->shape.fall * (0.8 * least + 0.2 * most);
    for (int i = 0; i < UNKNOWNS; i++)
        start[i] = OFFSET;
    Marquardt *descent =
        marquardt_create((Equations){tops->count, UNKNOWNS, give_residuals, .context = fitting});
    double misfit = INFINITY, before = INFINITY;
    bool goes_on = marquardt_start(descent, start);
    for (int step = 0; goes_on && step <= MOST_STEPS; step++) {
        misfit = gsl_stats_tss_m(marquardt_residuals(descent), 1, tops->count, 0);
        goes_on = misfit < 0.999 * before && step < MOST_STEPS && marquardt_step(descent);
        before = misfit;
    }
    fitting->shape = shape_from(fitting, marquardt_unknowns(descent));
    fitting->misfit = misfit;
    marquardt_destroy(descent);
}

/* A cone far away passes for a ledge, one between close walls for a ridge, and a ridge with a
 * short crest for a cone. So each must show the directions of fall that make it what it is. */
static bool shows_its_form(const Tops *tops, const HeapShape *shape, bool is_long) {
    double cosine = cos(shape->heading), sine = sin(shape->heading);
    double total = 0, sides[2] = {0}, doubled_cosine = 0, doubled_sine = 0;
    for (size_t i = 0; i < tops->count; i++) {
        Offset offset = offset_from(shape, cosine, sine, tops->x[i], tops->y[i]);
        if (shape->height - shape->fall * run_of(shape->form, offset) > shape->plateau)
            continue;
        double direction = atan2(offset.along, offset.across);
        total++;
        sides[offset.across > 0] += offset.along == 0;
        doubled_cosine += cos(2 * direction);
        doubled_sine += sin(2 * direction);
    }
    if (!(shape->fall > 0) || total == 0)
        return false;
    if (!is_long)
        return !is_narrow(tops) &&
               (1 - hypot(doubled_cosine, doubled_sine) / total) / 2 > LEAST_ROUNDNESS;
    return shape->form == FORM_LEDGE || fmin(sides[0], sides[1]) > LEAST_SIDE * total;
}

/* A ledge or a crater is cut from a bed, whose top is no part of the flank. The rounded top of a
 * cone or a ridge is. There a plateau must be longer than the flank, or fit clearly better than any
 * such curve. */
static bool has_plateau(const Fitting *fitting) {
    const Tops *tops = fitting->tops;
    const HeapShape *shape = &fitting->shape;
    double top, toe, edge = (shape->height - shape->plateau) / shape->fall;
    fill_runs(tops, shape);
    gsl_stats_minmax(&top, &toe, tops->run, 1, tops->count);
    if (shape->form == FORM_LEDGE || shape->form == FORM_CRATER || edge - top > toe - edge)
        return true;
    for (int half_powers = 2; half_powers <= 5; half_powers++) {
        double unused, misfit;
        fill_runs(tops, shape);
        for (size_t i = 0; i < tops->count; i++)
            tops->run[i] = gsl_pow_int(sqrt(tops->run[i] - top), half_powers);
        gsl_fit_wlinear(tops->run, 1, tops->weight, 1, tops->z, 1, tops->count, &unused, &unused,
                        &unused, &unused, &unused, &misfit);
        if (misfit < CLEARLY_WORSE * fitting->misfit)
            return false;
    }
    return true;
}

/* ---- The choice */

static HeapShape best_shape(const Tops *tops) {
    Fitting best = {.misfit = INFINITY};
    double least = INFINITY,
           total = gsl_stats_mean(tops->weight, 1, tops->count) * (double)tops->count;
    for (const Kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        Fitting fitting = {tops, .misfit = INFINITY};
        bool is_long = kind->spine != SPINE_POINT;
        (is_long ? search_long : search_round)(&fitting, kind);
        if (!isfinite(fitting.misfit))
            continue;
        refine(&fitting);
        double handicap =
            tops->length > ELONGATED * tops->width ? kind->if_elongated : kind->if_compact;
        if (handicap * fitting.misfit < least && shows_its_form(tops, &fitting.shape, is_long)) {
            least = handicap * fitting.misfit;
            best = fitting;
        }
    }
    double noise = total * gsl_pow_2(ROUGHNESS);
    double variation = gsl_stats_wtss(tops->weight, 1, tops->z, 1, tops->count);
    if (variation < noise)
        return (HeapShape){.form = FORM_NONE};
    if (!(best.misfit < fmax(noise, MOST_UNEXPLAINED * variation)))
        return (HeapShape){.form = FORM_IRREGULAR};
    if (!has_plateau(&best))
        best.shape.plateau = INFINITY;
    return best.shape;
}

HeapShape heap_shape(const Grain *grains, int count, Arena *arena) {
    double volume = 0, area = 0;
    for (const Grain *grain = grains; grain < grains + count; grain++) {
        volume += gsl_pow_3(grain->radius);
        area += gsl_pow_2(grain->radius);
    }
    double unit = volume / area;
    Binned *binned = ARENA_NEW(arena, Binned, (size_t)count);
    size_t kept = 0;
    for (const Grain *grain = grains; grain < grains + count; grain++)
        if (isfinite(grain->x + grain->y + grain->z))
            binned[kept++].grain = (Grain){grain->x / unit, grain->y / unit, grain->z / unit,
                                           grain->radius / unit, grain->ground / unit};
    Tops tops = tops_of(binned, kept, arena);
    HeapShape shape =
        tops.count < FEWEST_CELLS ? (HeapShape){.form = FORM_NONE} : best_shape(&tops);
    shape.x *= unit;
    shape.y *= unit;
    shape.half_length *= unit;
    shape.height *= unit;
    shape.plateau *= unit;
    return shape;
}
