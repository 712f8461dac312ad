/* One unknown, against a result that scatters. Closing in would only find a lucky world. So a
 * parabola is fitted through worlds across the bounds, and again with more near its root. */
#include "stats/fitted.h"
#include "stats/thinned_fit.h"
#include "study/search.h"

#include <gsl/gsl_poly.h>
#include <string.h>

enum { WIDE_WORLDS = 5, NEAR_WORLDS = 4, FEWEST_WORLDS = 5 };

/* As a share of the bounds: how far the second worlds lie from the first root. */
static const double NEAR = 0.15;

static void add_world(Search *search, ThinnedFit *fit, double share) {
    double miss;
    if (search_try(search, &share, &miss) && search_last_is_sound(search))
        thinned_fit_add(fit, share, miss);
}

/* Where the parabola crosses in the direction of its trend, among the worlds; or NaN. */
static double root_of(const ThinnedFit *fit) {
    Parabola curve = thinned_fit_finish(fit);
    const double *terms = curve.terms;
    double roots[2], low = 1, high = 0;
    for (size_t i = 0; i < fit->count; i++) {
        low = fmin(low, fit->x[i]);
        high = fmax(high, fit->x[i]);
    }
    int count = gsl_poly_solve_quadratic(terms[2], terms[1], terms[0], &roots[0], &roots[1]);
    for (int i = 0; i < count; i++)
        if (roots[i] >= low && roots[i] <= high &&
            (terms[1] + 2 * terms[2] * roots[i]) * (terms[1] + terms[2] * (low + high)) >= 0)
            return roots[i];
    return NAN;
}

/* From the scatter about the parabola, and its slope at the root. */
static Fitted root_with_interval(ThinnedFit fit, double root) {
    for (size_t i = 0; i < fit.count; i++)
        fit.x[i] -= root;
    Parabola curve = thinned_fit_finish(&fit);
    return fitted_from(root, curve.errors[0] / fabs(curve.terms[1]), (double)fit.count - 3);
}

SolveStatus search_through_noise(Search *search) {
    const Solve *solve = search->solve;
    ThinnedFit fit = {0};
    for (int i = 0; i < WIDE_WORLDS; i++)
        add_world(search, &fit, (double)i / (WIDE_WORLDS - 1));
    double guess = root_of(&fit);
    guess = fmin(1 - NEAR, fmax(NEAR, isnan(guess) ? search->best_shares[0] : guess));
    for (int i = 0; i < NEAR_WORLDS; i++)
        add_world(search, &fit, guess + NEAR * (2 * (i + 0.5) / NEAR_WORLDS - 1));
    if (fit.count < FEWEST_WORLDS)
        return SOLVE_NOT_CONVERGED;
    double root = root_of(&fit), miss;
    if (isnan(root))
        return SOLVE_OUT_OF_BOUNDS;
    if (!search_try(search, &root, &miss) || !search_last_is_sound(search))
        return SOLVE_NOT_CONVERGED;

    memcpy(search->best, search->last,
           (size_t)search->experiment->schema.measured_count * sizeof(double));
    Fitted found = root_with_interval(fit, root);
    search->best[solve->interval] = unknown_at(&solve->unknowns, 0, found.low);
    search->best[solve->interval + 1] = unknown_at(&solve->unknowns, 0, found.high);
    return SOLVE_SOLVED;
}
