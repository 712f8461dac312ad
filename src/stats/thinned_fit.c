#include "stats/thinned_fit.h"

#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>

/* Over a narrower share of x, the curvature is lost in the rounding of y. */
static const double NARROWEST_RANGE = 1e-3;

/* Of each run of points the last is kept, so that a disturbed start has no more than its weight. */
void thinned_fit_add(ThinnedFit *fit, double x, double y) {
    if (++fit->seen & (((size_t)1 << fit->skipped_bits) - 1))
        return;
    fit->x[fit->count] = x;
    fit->y[fit->count++] = y;
    if (fit->count < THINNED_POINTS)
        return;
    fit->count /= 2;
    fit->skipped_bits++;
    for (size_t i = 0; i < fit->count; i++) {
        fit->x[i] = fit->x[2 * i + 1];
        fit->y[i] = fit->y[2 * i + 1];
    }
}

/* By QR on the stack, since every world of a sweep does this. */
Parabola thinned_fit_finish(const ThinnedFit *fit) {
    size_t count = fit->count;
    double least = 0, most = 0;
    if (count > 3)
        gsl_stats_minmax(&least, &most, fit->x, 1, count);
    if (!(most - least > NARROWEST_RANGE * fabs(most)))
        return NO_PARABOLA;

    double powers[THINNED_POINTS][3], reflections[3], residuals[THINNED_POINTS];
    for (size_t i = 0; i < count; i++)
        for (int power = 0; power < 3; power++)
            powers[i][power] = power ? powers[i][power - 1] * fit->x[i] : 1;
    Parabola parabola;
    gsl_matrix_view design = gsl_matrix_view_array(&powers[0][0], count, 3);
    gsl_vector_view tau = gsl_vector_view_array(reflections, 3);
    gsl_vector_view terms = gsl_vector_view_array(parabola.terms, 3);
    gsl_vector_view misfit = gsl_vector_view_array(residuals, count);
    gsl_vector_const_view y = gsl_vector_const_view_array(fit->y, count);
    gsl_linalg_QR_decomp(&design.matrix, &tau.vector);
    gsl_linalg_QR_lssolve(&design.matrix, &tau.vector, &y.vector, &terms.vector, &misfit.vector);

    gsl_matrix_view inverse = gsl_matrix_submatrix(&design.matrix, 0, 0, 3, 3);
    if (gsl_linalg_tri_invert(CblasUpper, CblasNonUnit, &inverse.matrix))
        return NO_PARABOLA;
    double deviation = gsl_blas_dnrm2(&misfit.vector) / sqrt((double)count - 3);
    for (size_t i = 0; i < 3; i++) {
        gsl_vector_view row = gsl_matrix_subrow(&inverse.matrix, i, i, 3 - i);
        parabola.errors[i] = deviation * gsl_blas_dnrm2(&row.vector);
    }
    return parabola;
}
