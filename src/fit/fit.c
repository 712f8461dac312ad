#include "fit/fit.h"

double fit_rms(const Fit *fit, int quantity) {
    double sum = 0, count = 0;
    for (int i = 0; i < fit->data->count; i++) {
        if (fit->data->items[i].quantity == quantity) {
            sum += pow(fit_residual(fit, i), 2);
            count++;
        }
    }
    return sqrt(sum / count);
}

static double slope(const Fit *fit, int datum, int unknown) {
    return fit->solution.slopes[datum * fit->problem.unknown_count + unknown];
}

static void take_out_launch(const Fit *fit, int path, double *column, size_t stride) {
    const Case *own = &fit->data->cases[path];
    int launch = fit->data->unknowns.count + path, first = own->data[0];
    double along = 0, size = 0;
    for (int i = first; i < first + own->count; i++) {
        along += slope(fit, i, launch) * column[(size_t)i * stride];
        size += pow(slope(fit, i, launch), 2);
    }
    for (int i = first; i < first + own->count && size > 0; i++)
        column[(size_t)i * stride] -= along / size * slope(fit, i, launch);
}

Design fit_design(Arena *arena, const Fit *fit, const double *values, int spare) {
    const Data *data = fit->data;
    Design design = design_create(arena, data->count, data->unknowns.count + spare);
    for (int i = 0; i < data->count; i++) {
        design.residuals[i] = (data->items[i].value - values[i]) / fit->sigmas[i];
        for (int j = 0; j < data->unknowns.count; j++)
            design_row(&design, i)[j] = slope(fit, i, j) / fit->sigmas[i];
    }
    for (int path = 0; path < data->case_count && data->has_paths; path++) {
        take_out_launch(fit, path, design.residuals, 1);
        for (int j = 0; j < data->unknowns.count; j++)
            take_out_launch(fit, path, design.slopes + j, (size_t)design.columns);
    }
    return design;
}

int fit_partner(const Fit *fit, int j) {
    int partner = j == 0;
    for (int k = 0; k < fit->data->unknowns.count; k++)
        if (k != j && fabs(fit->correlations[j][k]) > fmax(0, fabs(fit->correlations[j][partner])))
            partner = k;
    return partner;
}
