#include "stats/linearised.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <math.h>

/* Of the normal matrix, scaled to a diagonal of ones. Slopes by differences resolve no less. */
static const double LEAST_EIGENVALUE = 1e-9;

Design design_create(Arena *arena, int rows, int columns) {
    return (Design){rows, columns, ARENA_NEW(arena, double, (size_t)rows *(size_t)columns),
                    ARENA_NEW(arena, double, (size_t)rows)};
}

/* Adds what one eigenvector of the scaled normal matrix contributes. */
static void add_direction(Linearised *fit, const gsl_vector *direction, double eigenvalue,
                          const double *scales, const double *pull) {
    size_t size = direction->size;
    double along = 0, variance = 1 / fmax(eigenvalue, LEAST_EIGENVALUE);
    for (size_t j = 0; j < size; j++)
        along += gsl_vector_get(direction, j) * scales[j] * pull[j];
    along = eigenvalue > LEAST_EIGENVALUE ? along : 0;
    fit->rank += eigenvalue > LEAST_EIGENVALUE;
    fit->misfit = fmax(0, fit->misfit - along * along * variance);
    for (size_t j = 0; j < size; j++) {
        double part = gsl_vector_get(direction, j);
        fit->step[j] += part * scales[j] * along * variance;
        fit->inflation[j] += scales[j] > 0 ? part * part * variance : 0;
        for (size_t k = 0; k < size; k++)
            fit->covariance[j * size + k] +=
                part * scales[j] * gsl_vector_get(direction, k) * scales[k] * variance;
    }
}

Linearised linearise_without(Arena *arena, const Design *design, int first_skipped, int skipped) {
    size_t size = (size_t)design->columns;
    Linearised fit = {.covariance = ARENA_NEW(arena, double, size *size),
                      .inflation = ARENA_NEW(arena, double, size),
                      .step = ARENA_NEW(arena, double, size)};
    gsl_matrix *normal = gsl_matrix_calloc(size, size), *directions = gsl_matrix_alloc(size, size);
    gsl_vector *pull = gsl_vector_calloc(size), *eigenvalues = gsl_vector_alloc(size);
    for (int i = 0; i < design->rows; i++) {
        if (i >= first_skipped && i < first_skipped + skipped)
            continue;
        gsl_vector_view row = gsl_vector_view_array(design_row(design, i), size);
        gsl_blas_dger(1, &row.vector, &row.vector, normal);
        gsl_blas_daxpy(design->residuals[i], &row.vector, pull);
        fit.misfit += pow(design->residuals[i], 2);
    }
    double *scales = ARENA_NEW(arena, double, size);
    for (size_t j = 0; j < size; j++)
        scales[j] = gsl_matrix_get(normal, j, j) > 0 ? 1 / sqrt(gsl_matrix_get(normal, j, j)) : 0;
    for (size_t j = 0; j < size; j++)
        for (size_t k = 0; k < size; k++)
            *gsl_matrix_ptr(normal, j, k) *= scales[j] * scales[k];

    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(size);
    gsl_eigen_symmv(normal, eigenvalues, directions, workspace);
    for (size_t e = 0; e < size; e++) {
        gsl_vector_view direction = gsl_matrix_column(directions, e);
        add_direction(&fit, &direction.vector, gsl_vector_get(eigenvalues, e), scales, pull->data);
    }
    gsl_eigen_symmv_free(workspace);
    gsl_vector_free(eigenvalues);
    gsl_vector_free(pull);
    gsl_matrix_free(directions);
    gsl_matrix_free(normal);
    return fit;
}
