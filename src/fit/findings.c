#include "fit/findings.h"

#include <gsl/gsl_cdf.h>

/* Inflations of a variance: beyond what slopes by differences resolve, and worth blaming. */
static const double INSEPARABLE = 1e4, ENTANGLED = 10;

/* A right model is called wrong this often. */
static const double SIGNIFICANCE = 1e-3;

/* Residuals as a share of the values: what a timestep may leave, and more than any usual noise. */
static const double SLIGHT_MISS = 0.005, GROSS_MISS = 0.2;

/* On a path, residuals this many times the jitter between samples are no tracking noise. */
static const double BEYOND_JITTER = 4;

/* A smaller share of an answer is not worth a shorter timestep. */
static const double SLIGHT_SHIFT = 1e-3;

#define say(fit, kind, unknowns, ...)                                                              \
    (void)ARENA_PUSH((fit)->data->arena, (fit)->findings, (fit)->finding_count,                    \
                     ((Finding){kind, arena_format((fit)->data->arena, __VA_ARGS__), unknowns}))

/* Data that pulls an unknown far beyond one bound does rule out the other. */
static bool spans_bounds(const Fit *fit, int j) {
    const Answer *answer = &fit->answers[j];
    double centre = fit->solution.unknowns[j] + (fit->solution.is_held[j] ? answer->free_step : 0);
    return centre - answer->reach <= fit->problem.lows[j] &&
           centre + answer->reach >= fit->problem.highs[j];
}

static bool is_inseparable(const Fit *fit, int j) {
    return fit->answers[j].inflation > (spans_bounds(fit, j) ? ENTANGLED : INSEPARABLE);
}

static int partner_of(const Fit *fit, int j) {
    int partner = j == 0;
    for (int k = 0; k < fit->data->unknowns.count; k++)
        if (k != j && fabs(fit->correlations[j][k]) > fmax(0, fabs(fit->correlations[j][partner])))
            partner = k;
    return partner;
}

static void judge_unknown(Fit *fit, int j) {
    Answer *answer = &fit->answers[j];
    const char *name = data_unknown(fit->data, j)->name, *failure = fit->model.failure;
    double value = fit->solution.unknowns[j], shift = fabs(answer->timestep_shift);
    if (is_inseparable(fit, j)) {
        int k = partner_of(fit, j);
        if (k > j || !is_inseparable(fit, k) || partner_of(fit, k) != j)
            say(fit, "inseparable", 1U << j | 1U << k,
                "the data cannot separate %s from %s: a change in one makes up for a change in the "
                "other; fix one, or measure under other conditions",
                name, data_unknown(fit->data, k)->name);
    } else if (answer->inflation == 0 || spans_bounds(fit, j)) {
        say(fit, "undetermined", 1U << j, "the data does not determine %s: %s", name,
            answer->inflation == 0 ? "it changes nothing that was measured"
                                   : "its interval covers all of its bounds");
    } else if (fabs(answer->remaining_step) > fmax(answer->reach, fit->solution.steps[j])) {
        say(fit, "not_converged", 1U << j, "the search for %s stopped short of the best fit%s%s",
            name, failure ? ": " : "; narrow its bounds", failure ? failure : "");
    } else {
        answer->is_answer = true;
    }
    if (answer->is_answer && (value == fit->problem.lows[j] || value == fit->problem.highs[j]))
        say(fit, "on_bound", 1U << j, "%s lies on its %s bound; the best fit may be beyond it",
            name, value == fit->problem.lows[j] ? "lower" : "upper");
    if (answer->is_answer && shift > fmax(answer->reach / 2, SLIGHT_SHIFT * fabs(value)))
        say(fit, "timestep", 1U << j,
            "a much shorter timestep would move %s by about %+.2g, which its interval leaves out",
            name, answer->timestep_shift);
}

/* The chance that noise alone lets a parabola in one condition explain so much of the residuals. */
static double trend_chance(const Fit *fit, int quantity, ParameterId id) {
    enum { TERMS = 3 };
    const Data *data = fit->data;
    Arena arena = {0};
    Design design = fit_design(&arena, fit, fit->solution.values, TERMS);
    Linearised plain = linearise(&arena, &design);
    for (int i = 0; i < data->count; i++) {
        double x = data->cases[data->items[i].case_index].setup.values[id] -
                   data->cases[0].setup.values[id];
        for (int power = 0; power < TERMS && data->items[i].quantity == quantity; power++)
            design_row(&design, i)[data->unknowns.count + power] = pow(x, power);
    }
    Linearised bent = linearise(&arena, &design);
    arena_free(&arena);
    double added = bent.rank - plain.rank, left = data->count - bent.rank;
    if (added < 1 || left < 1 || plain.misfit <= bent.misfit)
        return 1;
    double ratio = (plain.misfit - bent.misfit) / added / (bent.misfit / left);
    return gsl_cdf_fdist_Q(fmin(ratio, 1e10), added, left);
}

static void judge_column(Fit *fit, int quantity) {
    const Data *data = fit->data;
    const char *name = data->quantities[quantity].name;
    double missed = 0, size = 0;
    for (int i = 0; i < data->count; i++) {
        if (data->items[i].quantity == quantity) {
            missed += pow(fit_residual(fit, i) / fit->sigmas[i], 2);
            size += pow(data->items[i].value / fit->sigmas[i], 2);
        }
    }
    double miss = size > 0 ? sqrt(missed / size) : 0;
    for (int c = 0; c < data->condition_count && miss > SLIGHT_MISS; c++) {
        if (trend_chance(fit, quantity, data->conditions[c]) < SIGNIFICANCE) {
            say(fit, "misfit", 0, "the model does not fit: the residuals of %s follow %s", name,
                data->experiment->schema.parameters[data->conditions[c]].name);
            return;
        }
    }
    if (miss > (fit->freedom < 1 ? SLIGHT_MISS : GROSS_MISS) && !data->has_errors)
        say(fit, "misfit", 0, "the model does not fit: it misses %s by %.2g %%", name, 100 * miss);
}

static void judge_paths(Fit *fit) {
    const Data *data = fit->data;
    Text names = text_begin(data->arena);
    for (const Case *path = data->cases; path < data->cases + data->case_count; path++) {
        double missed = 0, jitter = 0, least = INFINITY, most = -INFINITY;
        for (int i = path->data[0]; i < path->data[0] + path->count; i++) {
            missed += pow(fit_residual(fit, i), 2) / path->count;
            if (i > path->data[0])
                jitter += pow(fit_residual(fit, i) - fit_residual(fit, i - 1), 2) / 2 / path->count;
            least = fmin(least, data->items[i].value);
            most = fmax(most, data->items[i].value);
        }
        if (sqrt(missed) > fmax(BEYOND_JITTER * sqrt(jitter), SLIGHT_MISS * (most - least)))
            text_join(&names, ", ", path->name);
    }
    if (names.length > 0)
        say(fit, "misfit", 0, "the model does not fit %s: it strays by far more than the noise",
            names.text);
}

void findings_make(Fit *fit) {
    const Data *data = fit->data;
    for (int j = 0; j < data->unknowns.count; j++)
        judge_unknown(fit, j);
    if (data->has_paths)
        judge_paths(fit);
    for (int q = 0; q < data->quantity_count && !data->has_paths; q++)
        judge_column(fit, q);
    double freedom = fmax(1, fit->freedom);
    if (data->has_errors && gsl_cdf_chisq_Q(fmin(fit->misfit, 1e10), freedom) < SIGNIFICANCE)
        say(fit, "misfit", 0,
            "the model does not fit within the given errors: the residuals are %.3g times as large",
            sqrt(fit->misfit / freedom));
    if (!data->has_errors && fit->freedom < 1)
        say(fit, "no_interval", 0,
            "no value is left over to measure the noise by, so there is no interval; measure "
            "again, or add a column of errors");
    if (fit->problem.is_noisy && data_repeats(data) < 2)
        say(fit, "one_seed", 0,
            "the intervals leave out the scatter between packings; give `seed` several values");
}
