#include "world/geometry/surface.h"

#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>

/* The edge, in cells, of the squares for which a bend is kept. */
enum { TILE = 8 };

/* A cubic, or one of its derivatives, at some place. */
typedef struct {
    double value, slope, bend;
} Cubic;

/* At `t` from 0 to 1, from the values and slopes at both ends. */
static inline Cubic hermite(double first, double first_slope, double last, double last_slope,
                            double t) {
    double rise = last - first;
    double square = 3 * rise - 2 * first_slope - last_slope;
    double cube = first_slope + last_slope - 2 * rise;
    return (Cubic){first + t * (first_slope + t * (square + t * cube)),
                   first_slope + t * (2 * square + 3 * t * cube), 2 * square + 6 * t * cube};
}

static int cell_of(double place, int knot_count) {
    return place >= knot_count - 2 ? knot_count - 2 : place > 0 ? (int)place : 0;
}

int surface_column(const Surface *surface, double x) {
    if (!surface->xs)
        return cell_of(x, surface->columns);
    return (int)gsl_interp_bsearch(surface->xs, x, 0, (size_t)surface->columns - 1);
}

int surface_row(const Surface *surface, double y) {
    return cell_of(y, surface->rows);
}

static Relief profile_relief(const Surface *surface, int column, double x) {
    const Knot *knot = &surface->knots[column];
    double start = surface->xs[column], width = surface->xs[column + 1] - start;
    Cubic cubic =
        hermite(knot[0].z, knot[0].x * width, knot[1].z, knot[1].x * width, (x - start) / width);
    return (Relief){.z = cubic.value, .x = cubic.slope / width, .xx = cubic.bend / (width * width)};
}

/* GSL's own evaluation would find and set up the cell anew for each of the six numbers. */
Relief surface_relief(const Surface *surface, double x, double y) {
    int column = surface_column(surface, x);
    if (surface->xs)
        return profile_relief(surface, column, x);
    int row = cell_of(y, surface->rows);
    const Knot *near = &surface->knots[row * surface->columns + column];
    const Knot *far = near + surface->columns;
    double s = x - column, t = y - row;
    Cubic a = hermite(near[0].z, near[0].x, near[1].z, near[1].x, s);
    Cubic a_y = hermite(near[0].y, near[0].xy, near[1].y, near[1].xy, s);
    Cubic b = hermite(far[0].z, far[0].x, far[1].z, far[1].x, s);
    Cubic b_y = hermite(far[0].y, far[0].xy, far[1].y, far[1].xy, s);
    Cubic z = hermite(a.value, a_y.value, b.value, b_y.value, t);
    Cubic z_x = hermite(a.slope, a_y.slope, b.slope, b_y.slope, t);
    Cubic z_xx = hermite(a.bend, a_y.bend, b.bend, b_y.bend, t);
    return (Relief){z.value, z_x.value, z.slope, z_xx.value, z_x.slope, z.bend};
}

static Bend greater_bend(Bend a, Bend b) {
    return (Bend){fmax(a.xx, b.xx), fmax(a.yy, b.yy), fmax(a.xy, b.xy)};
}

static Bend *tile_at(const Surface *surface, int tile_column, int tile_row) {
    return &surface->tile_bends[tile_row * (surface->columns / TILE + 1) + tile_column];
}

Bend surface_bend(const Surface *surface, const double low[2], const double high[2]) {
    int first = surface_column(surface, low[0]) / TILE;
    int last = surface_column(surface, high[0]) / TILE;
    int first_row = surface->xs ? 0 : cell_of(low[1], surface->rows) / TILE;
    int last_row = surface->xs ? 0 : cell_of(high[1], surface->rows) / TILE;
    Bend bend = {0};
    for (int row = first_row; row <= last_row; row++)
        for (int column = first; column <= last; column++)
            bend = greater_bend(bend, *tile_at(surface, column, row));
    return bend;
}

/* A spline's second derivatives peak at its knots, or across a map nearly so. */
static void survey_cell(Surface *surface, int column, int row) {
    Bend *tile = tile_at(surface, column / TILE, row / TILE);
    double width = surface->xs ? surface->xs[column + 1] - surface->xs[column] : 1;
    for (int corner = 0; corner < (surface->xs ? 2 : 4); corner++) {
        int x = column + corner % 2, y = row + corner / 2;
        Relief at = surface->xs ? profile_relief(surface, column, surface->xs[x])
                                : surface_relief(surface, x, y);
        *tile = greater_bend(*tile, (Bend){at.xx, at.yy, fabs(at.xy)});
        /* A cubic keeps within its Bezier points, which lie a third of the way along its slopes. */
        double swell = (fabs(at.x) * width + fabs(at.y)) / 3 + fabs(at.xy) / 9;
        surface->lowest = fmin(surface->lowest, at.z - swell);
        surface->highest = fmax(surface->highest, at.z + swell);
    }
    surface->bend = greater_bend(surface->bend, *tile);
}

/* Of the natural spline through `count` values at `places`. */
static void fit_line(const double *places, const double *values, int count, double *slopes) {
    gsl_interp *spline =
        gsl_interp_alloc(count > 2 ? gsl_interp_cspline : gsl_interp_linear, (size_t)count);
    if (!spline)
        abort();
    gsl_interp_init(spline, places, values, (size_t)count);
    for (int i = 0; i < count; i++)
        slopes[i] = gsl_interp_eval_deriv(spline, places, values, places[i], NULL);
    gsl_interp_free(spline);
}

/* A natural spline is straight at its ends, which would flatten the ground beside a gap. So the
 * parabola through the last three values is carried on for this many knots, over each of which the
 * end's effect shrinks by 2 + sqrt(3). */
enum { RUN_OUT = 16 };

static void run_out(double *end, ptrdiff_t outward) {
    for (double *at = end + outward; at != end + (RUN_OUT + 1) * outward; at += outward)
        *at = 3 * (at[-outward] - at[-2 * outward]) + at[-3 * outward];
}

/* Along `line_count` lines of `count` values, with a spline for each run between gaps. */
static double *fit_slopes(Arena *scratch, const double *values, int count, int stride,
                          int line_count) {
    size_t room = (size_t)count + 2 * (size_t)RUN_OUT;
    double *slopes = ARENA_NEW(scratch, double, (size_t)count *(size_t)line_count);
    double *places = ARENA_NEW(scratch, double, 3 * room);
    double *run = places + room + RUN_OUT, *run_slopes = run + room;
    for (size_t i = 0; i < room; i++)
        places[i] = (double)i;
    for (int number = 0; number < line_count; number++) {
        int first = stride == 1 ? number * count : number;
        for (int start = 0, length; start < count; start += length + 1) {
            for (length = 0;
                 start + length < count && !isnan(values[first + (start + length) * stride]);
                 length++)
                run[length] = values[first + (start + length) * stride];
            int before = length > 2 && start > 0 ? RUN_OUT : 0;
            int after = length > 2 && start + length < count ? RUN_OUT : 0;
            if (before)
                run_out(run, -1);
            if (after)
                run_out(run + length - 1, 1);
            if (length > 1)
                fit_line(places, run - before, before + length + after, run_slopes - before);
            for (int i = 0; i < length; i++)
                slopes[first + (start + i) * stride] = run_slopes[i];
            if (start + length < count)
                slopes[first + (start + length) * stride] = NAN;
        }
    }
    return slopes;
}

static Surface *begin(Arena *arena, int columns, int rows) {
    Surface *surface = ARENA_NEW(arena, Surface, 1);
    size_t tiles = (size_t)(columns / TILE + 1) * (size_t)(rows / TILE + 1);
    *surface = (Surface){.columns = columns,
                         .rows = rows,
                         .knots = ARENA_NEW(arena, Knot, (size_t)columns * (size_t)rows),
                         .lowest = INFINITY,
                         .highest = -INFINITY,
                         .tile_bends = ARENA_NEW(arena, Bend, tiles)};
    return surface;
}

const Surface *surface_of_profile(Arena *arena, const double *xs, const double *heights,
                                  int count) {
    Arena scratch = {0};
    Surface *surface = begin(arena, count, 1);
    surface->xs = xs;
    double *slopes = ARENA_NEW(&scratch, double, (size_t)count);
    fit_line(xs, heights, count, slopes);
    for (int i = 0; i < count; i++)
        surface->knots[i] = (Knot){.z = heights[i], .x = slopes[i]};
    arena_free(&scratch);
    for (int column = 0; column < count - 1; column++)
        survey_cell(surface, column, 0);
    return surface;
}

/* Marks the gaps, and returns the heights without those that are the corner of no whole cell. */
static const double *find_gaps(Arena *arena, Arena *scratch, Surface *surface,
                               const double *heights) {
    int columns = surface->columns, count = columns * surface->rows, known = 0;
    while (known < count && !isnan(heights[known]))
        known++;
    if (known == count)
        return heights;
    bool *is_gap = ARENA_NEW(arena, bool, (size_t)count);
    double *kept = ARENA_NEW(scratch, double, (size_t)count);
    for (int i = 0; i < count; i++)
        kept[i] = NAN;
    for (int i = 0; i + columns + 1 < count; i++) {
        const int corners[] = {i, i + 1, i + columns, i + columns + 1};
        is_gap[i] = (i + 1) % columns == 0;
        for (int k = 0; k < 4; k++)
            is_gap[i] |= isnan(heights[corners[k]]) != 0;
        for (int k = 0; k < 4 && !is_gap[i]; k++)
            kept[corners[k]] = heights[corners[k]];
    }
    surface->is_gap = is_gap;
    return kept;
}

/* Level, at the height of the nearest knot that has one. False if none has. */
static bool fill_gaps(Arena *scratch, Surface *surface) {
    int columns = surface->columns, count = columns * surface->rows, end = 0;
    int *queue = ARENA_NEW(scratch, int, (size_t)count);
    Knot *knots = surface->knots;
    for (int i = 0; i < count; i++)
        if (!isnan(knots[i].z))
            queue[end++] = i;
    for (int next = 0; next < end; next++) {
        int i = queue[next];
        const int beside[] = {i % columns > 0 ? i - 1 : -1, (i + 1) % columns > 0 ? i + 1 : -1,
                              i - columns, i + columns};
        for (int k = 0; k < 4; k++)
            if (beside[k] >= 0 && beside[k] < count && isnan(knots[beside[k]].z)) {
                knots[beside[k]] = (Knot){.z = knots[i].z};
                queue[end++] = beside[k];
            }
    }
    return end > 0;
}

const Surface *surface_of_map(Arena *arena, const double *heights, int columns, int rows) {
    Arena scratch = {0};
    Surface *surface = begin(arena, columns, rows);
    heights = find_gaps(arena, &scratch, surface, heights);
    const double *x = fit_slopes(&scratch, heights, columns, 1, rows);
    const double *y = fit_slopes(&scratch, heights, rows, columns, columns);
    const double *xy = fit_slopes(&scratch, y, columns, 1, rows);
    for (int i = 0; i < columns * rows; i++)
        surface->knots[i] = (Knot){heights[i], x[i], y[i], xy[i]};
    bool has_ground = !surface->is_gap || fill_gaps(&scratch, surface);
    arena_free(&scratch);
    for (int row = 0; row < rows - 1; row++)
        for (int column = 0; column < columns - 1; column++)
            if (!surface->is_gap || !surface->is_gap[row * columns + column])
                survey_cell(surface, column, row);
    return has_ground ? surface : NULL;
}
