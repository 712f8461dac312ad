#include "fit/intervals.h"

#include "fit/weights.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

/* The jackknife: from the answers that leave out one path each. */
static double variance_between_paths(Arena *arena, const Fit *fit, const Design *design, int j) {
    size_t count = (size_t)fit->data->case_count;
    double *steps = ARENA_NEW(arena, double, count);
    for (size_t c = 0; c < count; c++) {
        const Case *path = &fit->data->cases[c];
        steps[c] = linearise_without(arena, design, path->data[0], path->count).step[j];
    }
    return gsl_stats_tss(steps, 1, count) * (double)(count - 1) / (double)count;
}

static double freedom_of(const Fit *fit, int rank) {
    const Data *data = fit->data;
    if (!data->has_paths)
        return data->count - rank;
    return data->case_count > 1
               ? data->case_count - 1
               : fmax(1, (data->count - rank - 2) / path_redundancy(fit, &data->cases[0]));
}

/* By the scatter of the data; but where its errors are known, never less than by those. */
static void find_reach(Arena *arena, Fit *fit, const Design *design, const Linearised *line,
                       int j) {
    const Data *data = fit->data;
    double variance = line->covariance[j * design->columns + j];
    double by_scatter = !data->has_paths       ? variance * fit->misfit / fit->freedom
                        : data->case_count > 1 ? variance_between_paths(arena, fit, design, j)
                                               : variance;
    Fitted scattered = fitted_from(0, sqrt(by_scatter), fit->freedom);
    double known = data->has_errors || data->has_paths ? sqrt(variance) : NAN;
    fit->answers[j].reach = fmax(scattered.high, gsl_cdf_ugaussian_Pinv(0.975) * known);
    fit->answers[j].standard_error =
        fmax(fit->freedom >= 1 ? scattered.standard_error : NAN, known);
    fit->answers[j].inflation = line->inflation[j];
    for (int k = 0; k < design->columns; k++)
        fit->correlations[j][k] = line->covariance[j * design->columns + k] /
                                  sqrt(variance * line->covariance[k * design->columns + k]);
}

static const double *step_within_bounds(Arena *arena, const Fit *fit, const double *values) {
    Design design = fit_design(arena, fit, values, 0);
    for (int i = 0; i < design.rows; i++)
        for (int j = 0; j < design.columns; j++)
            design_row(&design, i)[j] *= !fit->solution.is_held[j];
    return linearise(arena, &design).step;
}

/* To the answer at a vanishing step, in the cases whose step is held or else in the others. */
static void find_shifts(Arena *arena, const Fit *fit, bool is_held, const double *step,
                        double *shifts) {
    const Data *data = fit->data;
    const double *held = fit->model.held_steps;
    double *values = ARENA_NEW(arena, double, (size_t)data->count);
    for (int i = 0; i < data->count; i++) {
        bool is_changed = is_held == (held && held[data->items[i].case_index] > 0);
        values[i] = fit->solution.values[i] + (is_changed ? fit->timestep_changes[i] : 0);
    }
    const double *finer = step_within_bounds(arena, fit, values);
    for (int j = 0; j < data->unknowns.count; j++)
        shifts[j] = 2 * (finer[j] - step[j]); /* the error is of first order */
}

bool intervals_find(Fit *fit) {
    const Data *data = fit->data;
    Arena arena = {0};
    Design design = fit_design(&arena, fit, fit->solution.values, 0);
    Linearised line = linearise(&arena, &design);
    fit->freedom = freedom_of(fit, line.rank);
    fit->misfit = least_squares_misfit(&fit->problem, fit->solution.values);

    /* Once more: for the effect of the timestep. */
    Predictor model = fit->model;
    model.halves_timestep = true;
    Candidate again = candidate_create(&arena, &fit->problem);
    again.unknowns = fit->solution.unknowns;
    bool succeeded = model_evaluate(&model, &again, 1);
    fit->model.world_count = model.world_count;

    fit->timestep_changes = ARENA_NEW(data->arena, double, (size_t)data->count);
    for (int i = 0; i < data->count && again.is_valid; i++)
        fit->timestep_changes[i] = again.values[i] - fit->solution.values[i];
    const double *step = step_within_bounds(&arena, fit, fit->solution.values);
    double by_given[MOST_UNKNOWNS] = {0}, by_auto[MOST_UNKNOWNS] = {0};
    find_shifts(&arena, fit, false, step, by_given);
    find_shifts(&arena, fit, true, step, by_auto);
    for (int j = 0; j < design.columns && succeeded; j++) {
        Answer *answer = &fit->answers[j];
        find_reach(&arena, fit, &design, &line, j);
        answer->reach = isnan(answer->reach) ? NAN : hypot(answer->reach, by_auto[j]);
        double value = fit->solution.unknowns[j], reach = answer->reach;
        answer->low = isnan(reach) ? NAN : fmax(data->unknowns.lows[j], value - reach);
        answer->high = isnan(reach) ? NAN : fmin(data->unknowns.highs[j], value + reach);
        answer->other = NAN;
        answer->free_step = line.step[j];
        answer->remaining_step = step[j];
        answer->timestep_shift = by_given[j];
        answer->auto_step_shift = by_auto[j];
    }
    arena_free(&arena);
    return succeeded;
}
