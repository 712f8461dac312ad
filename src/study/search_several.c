/* Several unknowns, by Powell's hybrid method. It works on angles whose sines are the shares, so
 * that no step can leave the bounds. */
#include "study/search.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multiroots.h>
#include <gsl/gsl_qrng.h>

enum { MOST_STARTS = 4, MOST_BLANK_STARTS = 32, RUNS_PER_UNKNOWN = 20 };

/* As a share of the tolerance. */
static const double AIM = 0.1;

/* As a share of the bounds. Results are stepwise in time, so a slope needs a fairly wide base. */
static const double BASE = 1e-3;

/* It stands for the miss of a world that gives no result, and makes the method step back. */
static const double FAR = 1e6;

typedef struct {
    Search *search;
    size_t count;
    bool is_known; /* the last place tried, which GSL asks for again with its slopes */
    double shares[MOST_UNKNOWNS], misses[MOST_UNKNOWNS];
} System;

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
static bool find_slopes(System *system, gsl_matrix *slopes) {
    for (size_t j = 0; j < system->count; j++) {
        double share = system->shares[j], step = share > 0.5 ? -BASE : BASE, misses[MOST_UNKNOWNS];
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
    for (size_t i = 0; i < system->count; i++)
        shares[i] = (1 + sin(gsl_vector_get(angles, i))) / 2;
    bool is_known = try_shares(system, shares);
    for (size_t i = 0; i < system->count && misses; i++)
        gsl_vector_set(misses, i, is_known ? system->misses[i] : FAR);
    return system->search->is_abandoned ? GSL_EBADFUNC : GSL_SUCCESS;
}

static int both_at(const gsl_vector *angles, void *context, gsl_vector *misses,
                   gsl_matrix *slopes) {
    System *system = context;
    if (misses_at(angles, context, misses) || !system->is_known || !find_slopes(system, slopes))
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
         !failure && step < last_run && search->runs < last_run && !search_is_within(search, AIM);
         step++)
        failure = gsl_multiroot_fdfsolver_iterate(solver);
    gsl_multiroot_fdfsolver_free(solver);
}

/* Whether Newton's step from the best world leads out of the bounds. */
static bool lies_outside(System *system) {
    double from[MOST_UNKNOWNS] = {0}, numbers[MOST_UNKNOWNS * MOST_UNKNOWNS];
    for (size_t i = 0; i < system->count; i++)
        from[i] = system->search->best_shares[i];
    gsl_matrix_view slopes = gsl_matrix_view_array(numbers, system->count, system->count);
    gsl_vector_view step = gsl_vector_view_array(system->misses, system->count);
    if (!try_shares(system, from) || !find_slopes(system, &slopes.matrix))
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
    System system = {.search = search, .count = (size_t)search->solve->unknowns.count};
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
    gsl_qrng_free(places);
    bool is_outside =
        !search_is_within(search, 1) && isfinite(search->best_miss) && lies_outside(&system);
    return search_is_within(search, 1) ? SOLVE_SOLVED
           : is_outside                ? SOLVE_OUT_OF_BOUNDS
                                       : SOLVE_NOT_CONVERGED;
}
