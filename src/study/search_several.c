/* Several unknowns, by Powell's hybrid method. It works on angles whose sines are the shares, so
 * that no step can leave the bounds. It needs slopes that tell the unknowns apart; where they do
 * not, least squares takes over. */
#include "stats/least_squares.h"
#include "stats/linearised.h"
#include "study/search.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multiroots.h>
#include <gsl/gsl_qrng.h>
#include <gsl/gsl_sort.h>
#include <string.h>

enum { MOST_STARTS = 4, MOST_BLANK_STARTS = 32, RUNS_PER_UNKNOWN = 20 };
enum { SAMPLES_PER_UNKNOWN = 16, MOST_SAMPLED_STARTS = 4, MOST_TEETH = 32, STEPS_ON_TOOTH = 3 };

/* As a share of the tolerance. */
static const double AIM = 0.1;

/* As a share of the bounds. Results are stepwise in time, so a slope needs a fairly wide base. */
static const double BASE = 1e-3;

/* It stands for the miss of a world that gives no result, and makes the method step back. */
static const double FAR = 1e6;

/* As shares of the bounds. A descent that comes this near to the answer would only end there; two
 * starts that are this near are alike; and a start for a second answer lies this far inside. */
static const double SAME_ANSWER = 0.02, SAME_START = 0.1, MARGIN = 0.05;

/* Misses are alike within this share of their size, and as foretold above this share of that. */
static const double SAME_MISS = 0.5, LEAST_FORETOLD = 0.4;

/* A miss below the first may be a tooth of a result. The second is a base for slopes within one,
 * and the third says how many times as far as the best miss others are looked for. */
static const double TOOTH_MISS = 0.01, TOOTH_BASE = 1e-6, TOOTH_REACH = 8;

/* Inflations of a variance: too much for Powell's method, and the mark of dependent targets. */
static const double ENTANGLED = 100, DEPENDENT = 1000;

typedef struct {
    Search *search;
    size_t count;
    bool is_known; /* the last place tried, which GSL asks for again with its slopes */
    double shares[MOST_UNKNOWNS], misses[MOST_UNKNOWNS];
    double tooth_miss; /* teeth have been searched round any best that misses by more */
} System;

static double distance(const System *system, const double *shares, const double *others) {
    double most = 0;
    for (size_t i = 0; i < system->count; i++)
        most = fmax(most, fabs(shares[i] - others[i]));
    return most;
}

static bool is_at_answer(const System *system, const double *shares) {
    const Search *search = system->search;
    return search->answer && distance(system, shares, search->answer_shares) < SAME_ANSWER;
}

static bool has_arrived(const System *system) {
    const Search *search = system->search;
    return search_is_within(search, AIM) ||
           (isfinite(search->best_miss) && is_at_answer(system, search->best_shares));
}

static bool try_shares(System *system, const double *shares) {
    bool is_same = system->is_known;
    for (size_t i = 0; i < system->count; i++) {
        is_same = is_same && fabs(shares[i] - system->shares[i]) < 1e-14;
        system->shares[i] = shares[i];
    }
    system->is_known = is_same || search_try(system->search, shares, system->misses);
    return system->is_known;
}

/* Of the misses against the shares, at the last place tried. */
static bool find_slopes(System *system, double base, gsl_matrix *slopes) {
    for (size_t j = 0; j < system->count; j++) {
        double share = system->shares[j], step = share > 0.5 ? -base : base, misses[MOST_UNKNOWNS];
        system->shares[j] += step;
        bool is_known = search_try(system->search, system->shares, misses);
        if (!is_known) {
            step = -step;
            system->shares[j] = share + step;
            is_known = search_try(system->search, system->shares, misses);
        }
        system->shares[j] = share;
        if (!is_known)
            return false;
        for (size_t i = 0; i < system->count; i++)
            gsl_matrix_set(slopes, i, j, (misses[i] - system->misses[i]) / step);
    }
    return true;
}

static int misses_at(const gsl_vector *angles, void *context, gsl_vector *misses) {
    System *system = context;
    double shares[MOST_UNKNOWNS] = {0};
    for (size_t i = 0; i < system->count; i++) {
        shares[i] = (1 + sin(gsl_vector_get(angles, i))) / 2;
        if (isnan(shares[i])) /* GSL's step, where the slopes are singular */
            return GSL_EBADFUNC;
    }
    bool is_known = try_shares(system, shares);
    for (size_t i = 0; i < system->count && misses; i++)
        gsl_vector_set(misses, i, is_known ? system->misses[i] : FAR);
    return system->search->is_abandoned ? GSL_EBADFUNC : GSL_SUCCESS;
}

static int both_at(const gsl_vector *angles, void *context, gsl_vector *misses,
                   gsl_matrix *slopes) {
    System *system = context;
    if (misses_at(angles, context, misses) || !system->is_known ||
        !find_slopes(system, BASE, slopes))
        return GSL_EBADFUNC;
    for (size_t j = 0; j < system->count; j++) {
        gsl_vector_view column = gsl_matrix_column(slopes, j);
        gsl_vector_scale(&column.vector, cos(gsl_vector_get(angles, j)) / 2);
    }
    return GSL_SUCCESS;
}

static int slopes_at(const gsl_vector *angles, void *context, gsl_matrix *slopes) {
    return both_at(angles, context, NULL, slopes);
}

/* From the last place tried. */
static void descend(System *system) {
    Search *search = system->search;
    double start[MOST_UNKNOWNS];
    for (size_t i = 0; i < system->count; i++)
        start[i] = asin(2 * system->shares[i] - 1);
    gsl_vector_view angles = gsl_vector_view_array(start, system->count);
    gsl_multiroot_function_fdf function = {misses_at, slopes_at, both_at, system->count, system};
    gsl_multiroot_fdfsolver *solver =
        gsl_multiroot_fdfsolver_alloc(gsl_multiroot_fdfsolver_hybridj, system->count);
    int last_run = search->runs + RUNS_PER_UNKNOWN * (int)system->count;
    int failure = gsl_multiroot_fdfsolver_set(solver, &function, &angles.vector);
    for (int step = 0;
         !failure && step < last_run && search->runs < last_run && !has_arrived(system); step++)
        failure = gsl_multiroot_fdfsolver_iterate(solver);
    gsl_multiroot_fdfsolver_free(solver);
}

/* The same system as a problem of least squares. Its values are 1 more than the misses, so that
 * they have the size of the targets. */
typedef struct {
    System *system;
    int last_run; /* of a descent; 0 outside one */
    double zeros[MOST_UNKNOWNS], ones[MOST_UNKNOWNS];
    Problem problem;
} Squares;

static bool evaluate(void *context, Candidate *candidates, int count) {
    const Squares *squares = context;
    System *system = squares->system;
    for (Candidate *each = candidates; each < candidates + count; each++) {
        if (squares->last_run && (has_arrived(system) || system->search->runs >= squares->last_run))
            return false;
        each->is_valid = try_shares(system, each->unknowns);
        for (size_t i = 0; i < system->count; i++)
            each->values[i] = 1 + system->misses[i];
    }
    return !system->search->is_abandoned;
}

/* False if that world gives no guidance. */
static bool squares_begin(Squares *squares, System *system, const double *shares,
                          Solution *solution) {
    Arena *arena = &system->search->worker->arena;
    *squares = (Squares){.system = system,
                         .problem = {.count = (int)system->count,
                                     .unknown_count = (int)system->count,
                                     .measured = squares->ones,
                                     .sigmas = squares->ones,
                                     .lows = squares->zeros,
                                     .highs = squares->ones,
                                     .evaluate = evaluate,
                                     .context = squares}};
    Candidate start = candidate_create(arena, &squares->problem);
    for (size_t i = 0; i < system->count; i++) {
        squares->ones[i] = 1;
        start.unknowns[i] = shares[i];
    }
    *solution = solution_from(arena, &squares->problem, start);
    return evaluate(squares, &start, 1) && start.is_valid;
}

static void descend_by_squares(System *system, const double *shares) {
    Squares squares;
    Solution solution;
    if (!squares_begin(&squares, system, shares, &solution))
        return;
    squares.last_run = system->search->runs + 2 * RUNS_PER_UNKNOWN * (int)system->count;
    least_squares_improve(&squares.problem, &solution);
}

/* The slopes at these shares, over steps that are wide enough for rough results. The residuals are
 * the system's misses. It has no slopes if they cannot be had. */
static Design wide_slopes(System *system, const double *shares) {
    Squares squares;
    Solution solution;
    bool has_slopes = squares_begin(&squares, system, shares, &solution) &&
                      slopes_take(&squares.problem, &solution);
    return (Design){(int)system->count, (int)system->count, has_slopes ? solution.slopes : NULL,
                    system->misses};
}

/* Goes from `from` by what would cancel the design's residuals. */
static bool try_newton_step(System *system, const double *from, const Design *design) {
    const double *step = linearise(&system->search->worker->arena, design).step;
    double shares[MOST_UNKNOWNS] = {0};
    for (size_t i = 0; i < system->count; i++)
        shares[i] = fmin(1, fmax(0, from[i] - step[i]));
    return try_shares(system, shares);
}

/* From the last place tried. A result that is level there, as a time is, takes half steps by its
 * wide slopes, since a whole one may stride over its target. */
static void climb_tooth(System *system, const Design *wide) {
    size_t count = system->count;
    double numbers[MOST_UNKNOWNS * MOST_UNKNOWNS];
    gsl_matrix_view slopes = gsl_matrix_view_array(numbers, count, count);
    if (!find_slopes(system, TOOTH_BASE, &slopes.matrix))
        return;
    Design own = {wide->rows, wide->columns, numbers, system->misses};
    for (int i = 0; i < own.rows; i++)
        if (cblas_dasum(own.columns, design_row(&own, i), 1) == 0)
            cblas_daxpy(own.columns, 2, design_row(wide, i), 1, design_row(&own, i), 1);
    for (int step = 0; step < STEPS_ON_TOOTH && !search_is_within(system->search, 1); step++)
        if (!try_newton_step(system, system->shares, &own))
            return;
}

/* An impact falls in one step or the next, which gives a result fine teeth. A descent ends on any
 * tooth near the answer, so this tries those round the best world. */
static void search_teeth(System *system) {
    Search *search = system->search;
    if (search_is_within(search, 1) || search->best_miss > fmin(TOOTH_MISS, system->tooth_miss))
        return;
    Design wide = wide_slopes(system, search->best_shares);
    double offsets[MOST_UNKNOWNS];
    wide.residuals = offsets;
    gsl_qrng *places = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)system->count);
    for (int t = 0; t < MOST_TEETH && wide.slopes && !search_is_within(search, 1); t++) {
        gsl_qrng_get(places, offsets);
        for (size_t i = 0; i < system->count; i++)
            offsets[i] = (2 * offsets[i] - 1) * TOOTH_REACH * search->best_miss;
        if (try_newton_step(system, search->best_shares, &wide))
            climb_tooth(system, &wide);
    }
    gsl_qrng_free(places);
    system->tooth_miss = search->best_miss / 2;
}

typedef struct {
    double shares[MOST_UNKNOWNS], misses[MOST_UNKNOWNS];
    double worst;
} Sample;

/* Whether some unknown changes nothing there, as restitution does short of a wall. */
static bool is_on_plateau(System *system, const Sample *sample) {
    int count = (int)system->count;
    double numbers[MOST_UNKNOWNS * MOST_UNKNOWNS];
    gsl_matrix_view slopes = gsl_matrix_view_array(numbers, system->count, system->count);
    if (!try_shares(system, sample->shares) || !find_slopes(system, BASE, &slopes.matrix))
        return true;
    for (int j = 0; j < count; j++)
        if (cblas_dasum(count, numbers + j, count) == 0)
            return true;
    return false;
}

static bool is_like(const System *system, const Sample *sample, const Sample *start) {
    return distance(system, sample->shares, start->shares) <= SAME_START ||
           distance(system, sample->misses, start->misses) <= SAME_MISS * sample->worst;
}

/* From the nearest of many worlds. One that is like an earlier start would only end as that did,
 * and so would a second one on a plateau. */
static void descend_from_samples(System *system, gsl_qrng *places) {
    Search *search = system->search;
    size_t count = SAMPLES_PER_UNKNOWN * system->count;
    Sample *samples = ARENA_NEW(&search->worker->arena, Sample, count);
    size_t *order = ARENA_NEW(&search->worker->arena, size_t, count);
    for (Sample *sample = samples; sample < samples + count; sample++) {
        gsl_qrng_get(places, sample->shares);
        try_shares(system, sample->shares);
        memcpy(sample->misses, system->misses, sizeof system->misses);
        sample->worst = search->last_miss;
    }
    gsl_sort_index(order, &samples->worst, sizeof(Sample) / sizeof(double), count);
    const Sample *starts[MOST_SAMPLED_STARTS];
    int start_count = 0, on_plateau = 0;
    for (size_t t = 0;
         t < count && start_count < MOST_SAMPLED_STARTS && !search_is_within(search, 1); t++) {
        const Sample *sample = &samples[order[t]];
        bool is_new = isfinite(sample->worst);
        for (int s = 0; s < start_count; s++)
            is_new = is_new && !is_like(system, sample, starts[s]);
        if (!is_new || (is_on_plateau(system, sample) && on_plateau++ > 0))
            continue;
        starts[start_count++] = sample;
        descend_by_squares(system, sample->shares);
        search_teeth(system);
    }
}

/* What the slopes at the answer say. */
typedef struct {
    Design design;    /* without slopes if they could not be had */
    double inflation; /* the most, of any unknown's variance; INFINITY if one changes nothing */
} Tangent;

static Tangent tangent_at_answer(System *system) {
    Search *search = system->search;
    Tangent tangent = {wide_slopes(system, search->answer_shares), 1};
    if (!tangent.design.slopes)
        return tangent;
    Linearised line = linearise(&search->worker->arena, &tangent.design);
    for (size_t j = 0; j < system->count; j++)
        tangent.inflation =
            fmax(tangent.inflation, line.inflation[j] > 0 ? line.inflation[j] : INFINITY);
    return tangent;
}

/* Whether the last world, in which one unknown was moved, misses much as the slopes at the answer
 * foretell. Then nothing has turned back on the way, and a descent would only return. */
static bool follows_tangent(System *system, const Tangent *tangent, int unknown) {
    if (!tangent->design.slopes || tangent->inflation > ENTANGLED)
        return false;
    const double *step = linearise(&system->search->worker->arena, &tangent->design).step;
    double move = system->shares[unknown] - system->search->answer_shares[unknown];
    bool follows = step[unknown] / move > LEAST_FORETOLD;
    for (size_t j = 0; j < system->count; j++)
        follows = follows && fabs(step[j]) <= fabs(step[unknown]);
    return follows;
}

/* Whether the world half way to the answer misses, as it does between separate answers. */
static bool misses_between(System *system, const double *shares) {
    Search *search = system->search;
    double middle[MOST_UNKNOWNS] = {0};
    for (size_t i = 0; i < system->count; i++)
        middle[i] = (shares[i] + search->answer_shares[i]) / 2;
    return !try_shares(system, middle) || search->last_miss > search->solve->tolerance;
}

/* Moves one unknown from the answer towards `share`, as far as worlds give guidance, and descends.
 */
static void seek_from_side(System *system, int unknown, double share, const Tangent *tangent) {
    Search *search = system->search;
    double shares[MOST_UNKNOWNS], from = search->answer_shares[unknown];
    memcpy(shares, search->answer_shares, sizeof shares);
    search->best_miss = INFINITY;
    for (shares[unknown] = share; !is_at_answer(system, shares) && !try_shares(system, shares);)
        shares[unknown] = (shares[unknown] + from) / 2;
    if (is_at_answer(system, shares) || follows_tangent(system, tangent, unknown))
        return;
    if (search_is_within(search, 1) &&
        search_is_flat(search, unknown, shares[unknown], search->best_miss) &&
        !misses_between(system, shares)) {
        search_doubt(search, AMBIGUITY_NO_EFFECT, shares);
        return;
    }
    double inflation = tangent->inflation;
    if (inflation > ENTANGLED)
        descend_by_squares(system, shares);
    else
        descend(system);
    system->tooth_miss = INFINITY;
    if (!is_at_answer(system, search->best_shares))
        search_teeth(system);
    memcpy(shares, search->best_shares, sizeof shares);
    if (!search_is_within(search, 1) || is_at_answer(system, shares))
        return;
    if (inflation > DEPENDENT)
        search_doubt(search, isinf(inflation) ? AMBIGUITY_NO_EFFECT : AMBIGUITY_DEPENDENT, shares);
    else if (misses_between(system, shares))
        search_doubt(search, AMBIGUITY_SEPARATE, shares);
}

/* An answer is doubted only for another that has been found. */
static void seek_second_answer(System *system) {
    const Search *search = system->search;
    Tangent tangent = tangent_at_answer(system);
    for (int i = 0; i < 2 * (int)system->count && !search->ambiguity; i++)
        seek_from_side(system, i / 2, i % 2 ? 1 - MARGIN : MARGIN, &tangent);
}

/* Whether Newton's step from the best world leads out of the bounds. */
static bool lies_outside(System *system) {
    double from[MOST_UNKNOWNS] = {0}, numbers[MOST_UNKNOWNS * MOST_UNKNOWNS];
    for (size_t i = 0; i < system->count; i++)
        from[i] = system->search->best_shares[i];
    gsl_matrix_view slopes = gsl_matrix_view_array(numbers, system->count, system->count);
    gsl_vector_view step = gsl_vector_view_array(system->misses, system->count);
    if (!try_shares(system, from) || !find_slopes(system, BASE, &slopes.matrix))
        return false;
    system->is_known = false;
    if (gsl_linalg_HH_svx(&slopes.matrix, &step.vector))
        return false;
    for (size_t i = 0; i < system->count; i++)
        if (fabs(from[i] - system->misses[i] - 0.5) > 0.5)
            return true;
    return false;
}

SolveStatus search_several(Search *search) {
    System system = {
        .search = search, .count = (size_t)search->solve->unknowns.count, .tooth_miss = INFINITY};
    /* Sobol's points start at the centre, and then spread evenly. */
    gsl_qrng *places = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)system.count);
    for (int starts = 0, blanks = 0; starts < MOST_STARTS && blanks < MOST_BLANK_STARTS &&
                                     !search_is_within(search, 1) &&
                                     !(starts > 1 && search_is_met_in_motion(search));) {
        double shares[MOST_UNKNOWNS] = {0};
        gsl_qrng_get(places, shares);
        bool is_known = try_shares(&system, shares);
        if (is_known)
            descend(&system);
        ++*(is_known ? &starts : &blanks);
    }
    search_teeth(&system);
    if (!search_is_within(search, 1) && !search_is_met_in_motion(search))
        descend_from_samples(&system, places);
    gsl_qrng_free(places);
    bool is_outside =
        !search_is_within(search, 1) && isfinite(search->best_miss) && lies_outside(&system);
    if (!search_is_within(search, 1))
        return is_outside ? SOLVE_OUT_OF_BOUNDS : SOLVE_NOT_CONVERGED;
    search_accept(search);
    seek_second_answer(&system);
    return SOLVE_SOLVED;
}
