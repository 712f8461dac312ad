/* A cubic spline has the right acceleration between close rows, but swings beside a pause or a
 * sudden stroke. So each stretch between pauses has a spline of its own, which is kept from turning
 * back where the rows do not. */
#include "world/geometry/timetable.h"

#include <gsl/gsl_interp.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_poly.h>

/* In chords: a cubic whose slopes are no steeper does not turn back. */
static const double STEEPEST_SLOPE = 3;

static double width_of(const Timetable *table, int row) {
    return table->times[row + 1] - table->times[row];
}

/* From this row to the next; 0 beyond the table. */
static double chord_of(const Timetable *table, int row) {
    return row < 0 || row + 1 >= table->count
               ? 0
               : (table->values[row + 1] - table->values[row]) / width_of(table, row);
}

/* Two equal rows are a pause, unless they lie on either side of a round crest. */
static bool is_pause(const Timetable *table, int row) {
    if (chord_of(table, row) != 0)
        return false;
    double before = chord_of(table, row - 1), after = chord_of(table, row + 1);
    return !(before * after < 0 && chord_of(table, row - 2) / before > 1 &&
             chord_of(table, row + 2) / after > 1);
}

/* At the row `end`, of the cubic through it and the next rows toward `other`. */
static double open_slope(const Timetable *table, int end, int other) {
    double times[4], values[4], differences[4], taylor[4], work[4];
    int way = other > end ? 1 : -1, count = 0;
    for (; count < COUNT_OF(times) && count <= (other - end) * way; count++) {
        times[count] = table->times[end + way * count];
        values[count] = table->values[end + way * count];
    }
    gsl_poly_dd_init(differences, times, values, (size_t)count);
    gsl_poly_dd_taylor(taylor, table->times[end], differences, times, (size_t)count, work);
    return taylor[1];
}

static void fit_stretch(const Timetable *table, int first, int last, double *slopes) {
    Arena arena = {0};
    size_t count = (size_t)(last - first) + 1;
    double *own = ARENA_NEW(&arena, double, count), *above = ARENA_NEW(&arena, double, count);
    double *below = ARENA_NEW(&arena, double, count), *wanted = ARENA_NEW(&arena, double, count);
    own[0] = own[count - 1] = 1;
    wanted[0] = first == 0 ? open_slope(table, first, last) : 0;
    wanted[count - 1] = last == table->count - 1 ? open_slope(table, last, first) : 0;
    for (int row = first + 1, i = 1; row < last; row++, i++) {
        double before = width_of(table, row - 1), after = width_of(table, row);
        below[i - 1] = after;
        own[i] = 2 * (before + after);
        above[i] = before;
        wanted[i] = 3 * (after * chord_of(table, row - 1) + before * chord_of(table, row));
    }
    gsl_vector_view views[] = {
        gsl_vector_view_array(own, count), gsl_vector_view_array(above, count - 1),
        gsl_vector_view_array(below, count - 1), gsl_vector_view_array(wanted, count),
        gsl_vector_view_array(slopes + first, count)};
    gsl_linalg_solve_tridiag(&views[0].vector, &views[1].vector, &views[2].vector, &views[3].vector,
                             &views[4].vector);
    arena_free(&arena);
}

/* Near a crest the slope is left as it is, since the top may lie between two rows. */
static double tamed_slope(const Timetable *table, int row, double slope) {
    double before = chord_of(table, row > 0 ? row - 1 : row);
    double after = chord_of(table, row + 1 < table->count ? row : row - 1);
    if (before * after <= 0 || before * chord_of(table, row - 2) < 0 ||
        after * chord_of(table, row + 1) < 0)
        return slope;
    double steepest = STEEPEST_SLOPE * fmin(fabs(before), fabs(after));
    return slope * after < 0 ? 0 : copysign(fmin(fabs(slope), steepest), after);
}

static Rates rates_in_row(const Timetable *table, int row, double since) {
    double width = width_of(table, row), chord = chord_of(table, row);
    double first = table->slopes[row], last = table->slopes[row + 1];
    double square = (3 * chord - 2 * first - last) / width;
    double cube = (first + last - 2 * chord) / (width * width);
    bool is_still = chord == 0 && first == 0 && last == 0;
    return (Rates){table->values[row] + since * (first + since * (square + since * cube)),
                   first + since * (2 * square + 3 * since * cube), 2 * square + 6 * since * cube,
                   is_still ? 0 : table->frequency, is_still ? (uint64_t)row + 3 : 0};
}

static void sum_up(Timetable *table) {
    for (int row = 0; row + 1 < table->count; row++)
        for (int half = 0; half <= 2; half++) {
            Rates rates = rates_in_row(table, row, half * width_of(table, row) / 2);
            table->least = fmin(table->least, rates.value);
            table->most = fmax(table->most, rates.value);
            table->fastest = fmax(table->fastest, fabs(rates.rate));
            table->hardest = fmax(table->hardest, fabs(rates.acceleration));
            table->ends = rates.rate != 0 ? table->times[row + 1] : table->ends;
        }
    table->frequency = table->fastest > 0 ? table->hardest / table->fastest : 0;
}

const Timetable *timetable_create(const double *times, const double *values, int count,
                                  Arena *arena) {
    double *slopes = ARENA_NEW(arena, double, (size_t)count);
    Timetable *table = ARENA_NEW(arena, Timetable, 1);
    *table = (Timetable){count, times, values, slopes, .least = INFINITY, .most = -INFINITY};
    for (int first = 0, row = 0; row < count; row++) {
        if (row + 1 < count && !is_pause(table, row))
            continue;
        if (row > first)
            fit_stretch(table, first, row, slopes);
        first = row + 1;
    }
    for (int row = 0; row < count; row++)
        slopes[row] = tamed_slope(table, row, slopes[row]);
    sum_up(table);
    return table;
}

Rates timetable_at(const Timetable *table, double time) {
    size_t last = (size_t)table->count - 1;
    if (time < table->times[0])
        return (Rates){table->values[0], .piece = 1};
    if (time >= table->times[last])
        return (Rates){table->values[last], .piece = 2};
    int row = (int)gsl_interp_bsearch(table->times, time, 0, last);
    return rates_in_row(table, row, time - table->times[row]);
}
