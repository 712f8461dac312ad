#include "stats/curve_fit.h"

#include "base/arena.h"
#include "stats/redundancy.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const size_t PIECES_TRIED[] = {1, 2, 3, 4, 6, 8, 12, 16, MOST_CURVE_PIECES};
enum { CANDIDATES = sizeof PIECES_TRIED / sizeof *PIECES_TRIED, POINTS_PER_TERM = 3 };

/* Exact points leave only rounding, which no further piece should chase. A share of the width. */
static const double LEAST_NOISE = 1e-7;

/* Written out, since a swing's integration evaluates it millions of times, and gsl_bspline needs a
 * workspace for each curve. */
CurvePoint curve_at(const Curve *curve, double x) {
    double pieces = (double)(curve->terms - 3), width = (curve->right - curve->left) / pieces;
    double inside = fmin(fmax(x, curve->left), curve->right), at = (inside - curve->left) / width;
    size_t piece = (size_t)fmin(at, pieces - 1);
    const double *w = curve->weights + piece;
    double u = at - (double)piece, linear = (w[2] - w[0]) / 2, square = (w[0] + w[2]) / 2 - w[1],
           cube = (w[3] - w[0]) / 6 + (w[1] - w[2]) / 2;
    double slope = (linear + u * (2 * square + 3 * u * cube)) / width;
    return (CurvePoint){(w[0] + 4 * w[1] + w[2]) / 6 + u * (linear + u * (square + u * cube)) +
                            slope * (x - inside),
                        slope, x == inside ? (2 * square + 6 * u * cube) / (width * width) : 0};
}

typedef struct {
    const double *x, *y;
    size_t count;
    double *cosines;   /* of the slope, which turn a gap in height into a distance */
    double *residuals; /* of the last fit */
    double normal[MOST_CURVE_TERMS * MOST_CURVE_TERMS]; /* its Cholesky factor */
} Points;

static void add_point(const Points *points, size_t i, Curve *sums, gsl_matrix *normal) {
    double pieces = (double)(sums->terms - 3);
    double at = (points->x[i] - sums->left) / (sums->right - sums->left) * pieces;
    size_t piece = (size_t)fmin(at, pieces - 1);
    double u = at - (double)piece, v = 1 - u, weight = points->cosines[i] * points->cosines[i];
    const double basis[] = {v * v * v / 6, 2.0 / 3 - u * u * (1 - u / 2),
                            2.0 / 3 - v * v * (1 - v / 2), u * u * u / 6};
    for (size_t row = 0; row < 4; row++) {
        sums->weights[piece + row] += weight * basis[row] * points->y[i];
        for (size_t column = 0; column < 4; column++)
            *gsl_matrix_ptr(normal, piece + row, piece + column) +=
                weight * basis[row] * basis[column];
    }
}

/* The RMS distance of the points from the curve; NaN if a piece has too few of them. */
static double fit_pieces(Points *points, size_t pieces, Curve *curve) {
    *curve = (Curve){.terms = pieces + 3};
    if (POINTS_PER_TERM * curve->terms > points->count)
        return NAN;
    gsl_stats_minmax(&curve->left, &curve->right, points->x, 1, points->count);
    gsl_matrix_view normal = gsl_matrix_view_array(points->normal, curve->terms, curve->terms);
    gsl_vector_view weights = gsl_vector_view_array(curve->weights, curve->terms);
    gsl_matrix_set_zero(&normal.matrix);
    for (size_t i = 0; i < points->count; i++)
        add_point(points, i, curve, &normal.matrix);
    if (gsl_linalg_cholesky_decomp1(&normal.matrix) != GSL_SUCCESS)
        return NAN;
    gsl_linalg_cholesky_svx(&normal.matrix, &weights.vector);
    double misfit = 0;
    for (size_t i = 0; i < points->count; i++) {
        points->residuals[i] =
            (points->y[i] - curve_at(curve, points->x[i]).height) * points->cosines[i];
        misfit += points->residuals[i] * points->residuals[i];
    }
    return sqrt(misfit / (double)points->count);
}

/* One candidate more than Schwarz's criterion asks for, so that what the curve misses is small
 * beside its standard errors. 0 if none fits. */
static size_t choose_pieces(Points *points) {
    Curve curve;
    double rms[CANDIDATES], repeats = 1, best_score = INFINITY;
    size_t fitted = 0, best = 0;
    for (; fitted < CANDIDATES; fitted++) {
        rms[fitted] = fit_pieces(points, PIECES_TRIED[fitted], &curve);
        if (isnan(rms[fitted]))
            break;
        rms[fitted] = fmax(rms[fitted], LEAST_NOISE * (curve.right - curve.left));
        repeats = redundancy_of(points->residuals, points->count, 1, 0).repeats;
    }
    double independent = fmax(FEWEST_CURVE_POINTS, (double)points->count / repeats);
    for (size_t i = 0; i < fitted; i++) {
        double score = 2 * independent * log(rms[i]) + (double)PIECES_TRIED[i] * log(independent);
        best = score < best_score ? i : best;
        best_score = fmin(score, best_score);
    }
    return fitted ? PIECES_TRIED[best + (best + 1 < fitted)] : 0;
}

static bool fit_points(Points *points, double hidden_drift, CurveFit *fit) {
    for (size_t i = 0; i < points->count; i++)
        points->cosines[i] = 1;
    if (isnan(fit_pieces(points, 1, &fit->curve)))
        return false;
    for (size_t i = 0; i < points->count; i++)
        points->cosines[i] = 1 / hypot(1, curve_at(&fit->curve, points->x[i]).slope);
    size_t pieces = choose_pieces(points);
    if (pieces == 0)
        return false;
    fit->rms = fit_pieces(points, pieces, &fit->curve);
    size_t terms = fit->curve.terms;
    Redundancy redundancy = redundancy_of(points->residuals, points->count, terms, hidden_drift);
    fit->freedom = redundancy.freedom;
    gsl_matrix_view factor = gsl_matrix_view_array(points->normal, terms, terms);
    for (size_t i = 0; i < terms; i++) {
        gsl_vector_view error = gsl_vector_view_array(fit->errors[i], terms);
        gsl_vector_set_basis(&error.vector, i);
        gsl_vector_scale(&error.vector, redundancy.noise);
        gsl_blas_dtrsv(CblasLower, CblasTrans, CblasNonUnit, &factor.matrix, &error.vector);
    }
    return isfinite(fit->rms);
}

bool curve_fit(const double *x, const double *y, size_t count, double hidden_drift, CurveFit *fit) {
    Arena arena = {0};
    Points points = {
        x, y, count, ARENA_NEW(&arena, double, count), ARENA_NEW(&arena, double, count), {0}};
    bool fitted = fit_points(&points, hidden_drift, fit);
    arena_free(&arena);
    return fitted;
}
