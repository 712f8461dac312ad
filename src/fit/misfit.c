#include "fit/misfit.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>

/* A right model is called wrong this often, by each test. */
static const double SIGNIFICANCE = 1e-3;

/* Residuals as a share of the values: too little to matter, what a timestep or the scatter between
 * rolls may leave, and more than any usual noise. */
static const double LEAST_MISS = 5e-4, SLIGHT_MISS = 0.005, GROSS_MISS = 0.2;

/* Residuals are far above the noise at this many times it, and one alone is at the second. */
static const double BEYOND_NOISE = 4, STRAY = 10;

/* Residuals are not the timestep's doing at this many times the change that halving it makes. */
static const double BEYOND_TIMESTEP = 4;

/* Neighbours among fewer values say too little of their noise. */
enum { FEWEST_IN_ORDER = 8 };

static bool is_zero_throughout(const Data *data, const Test *test, ParameterId id) {
    const Experiment *experiment = test->experiment;
    return scene_uses(experiment->scene, id) && experiment->fixed.values[id] == 0 &&
           !experiment_links(experiment, id) && !test_has_condition(test, id) &&
           !test_has_unknown(data, test, id);
}

/* `hint` is the cause that the residuals suggest, or NULL. */
static const char *likely_cause(const Fit *fit, const char *hint) {
    const Data *data = fit->data;
    for (int j = 0; j < data->unknowns.count; j++)
        if (fit_stopped_short(fit, j))
            return "the search may have stopped short of the best fit";
    for (int j = 0; j < data->unknowns.count && !hint; j++)
        if (fit->solution.is_held[j])
            return arena_format(data->arena, "the bounds of %s may be too narrow",
                                data_unknown(data, j)->name);
    if (!hint && data->test_count > 1)
        return "the tests may contradict each other, or a fixed parameter or a unit may be wrong";
    return hint ? hint
                : "a fixed parameter or a unit may be wrong, or the scene may lack an effect";
}

static double weighted_residual(const Fit *fit, int datum) {
    return fit_residual(fit, datum) / fit->sigmas[datum];
}

/* The least residual that counts, from the size of the values and the timestep's part in them. */
static double least_miss(double size, double by_timestep) {
    return fmin(SLIGHT_MISS * size, fmax(LEAST_MISS * size, BEYOND_TIMESTEP * by_timestep));
}

/* The chance that noise alone lets more terms explain so much more of the residuals. */
static double chance_of_gain(double gain, double added, double misfit, double left) {
    if (added < 1 || left < 1 || !(gain > 0))
        return 1;
    return gsl_cdf_fdist_Q(fmin(gain / added / (misfit / left), 1e10), added, left);
}

static double condition_of(const Data *data, int datum, ParameterId id) {
    return data->cases[data->items[datum].case_index].setup.values[id];
}

/* For a parabola in one condition. */
static double trend_chance(Arena *arena, const Fit *fit, int quantity, ParameterId id) {
    enum { TERMS = 3 };
    const Data *data = fit->data;
    Design design = fit_design(arena, fit, fit->solution.values, TERMS);
    Linearised plain = linearise(arena, &design);
    int first = 0;
    while (data->items[first].quantity != quantity)
        first++;
    for (int i = first; i < data->count; i++) {
        double x = condition_of(data, i, id) - condition_of(data, first, id);
        for (int power = 0; power < TERMS && data->items[i].quantity == quantity; power++)
            design_row(&design, i)[data->unknowns.count + power] = pow(x, power);
    }
    Linearised bent = linearise(arena, &design);
    return chance_of_gain(plain.misfit - bent.misfit, bent.rank - plain.rank, bent.misfit,
                          data->count - bent.rank);
}

/* That neighbours in one condition are so alike, by von Neumann's ratio. It sees waves and kinks
 * that a parabola does not. */
static double likeness_chance(Arena *arena, const Fit *fit, int quantity, ParameterId id) {
    const Data *data = fit->data;
    double *places = ARENA_NEW(arena, double, (size_t)data->case_count);
    double *means = ARENA_NEW(arena, double, (size_t)data->case_count);
    size_t count = 0;
    for (const Case *each = data->cases; each < data->cases + data->case_count; each++) {
        double sum = 0, repeats = 0;
        for (const int *i = each->data; i < each->data + each->count; i++) {
            sum += data->items[*i].quantity == quantity ? weighted_residual(fit, *i) : 0;
            repeats += data->items[*i].quantity == quantity;
        }
        places[count] = each->setup.values[id];
        means[count] = sum / sqrt(repeats);
        count += repeats > 0;
    }
    if (count < FEWEST_IN_ORDER)
        return 1;
    gsl_sort2(places, 1, means, 1, count);
    double n = (double)count, steps = 0, squares = pow(means[0], 2), ties = 0;
    for (size_t i = 1; i < count; i++) {
        steps += pow(means[i] - means[i - 1], 2);
        squares += pow(means[i], 2);
        ties += places[i] == places[i - 1];
    }
    double likeness = 1 - steps / squares / 2;
    return ties > n / 2 ? 1 : gsl_cdf_ugaussian_Q(likeness / sqrt((n - 2) / (n * n - 1)));
}

/* How many times the residuals exceed the scatter between repeats of the same conditions; 0 if that
 * could be chance. */
static double excess_over_repeats(const Fit *fit, int quantity) {
    const Data *data = fit->data;
    double within = 0, between = 0, groups = 0, count = 0;
    for (const Case *each = data->cases; each < data->cases + data->case_count; each++) {
        double weight = 0, pull = 0, squares = 0;
        for (const int *i = each->data; i < each->data + each->count; i++) {
            if (data->items[*i].quantity == quantity) {
                weight += pow(fit->sigmas[*i], -2);
                pull += weighted_residual(fit, *i) / fit->sigmas[*i];
                squares += pow(weighted_residual(fit, *i), 2);
                count++;
            }
        }
        groups += weight > 0;
        between += weight > 0 ? pull * pull / weight : 0;
        within += weight > 0 ? squares - pull * pull / weight : 0;
    }
    /* Repeats that are equal were rounded or copied, and are no measure of noise. */
    if (within <= 1e-12 * between || chance_of_gain(between, fmax(1, groups - data->unknowns.count),
                                                    within, count - groups) >= SIGNIFICANCE)
        return 0;
    return sqrt((between + within) / count / (within / (count - groups)));
}

/* The one value that misses far more than all the others, or -1. */
static int find_stray(Arena *arena, const Fit *fit, int quantity) {
    const Data *data = fit->data;
    int worst = -1;
    for (int i = 0; i < data->count; i++)
        if (data->items[i].quantity == quantity &&
            (worst < 0 || fabs(weighted_residual(fit, i)) > fabs(weighted_residual(fit, worst))))
            worst = i;
    Design design = fit_design(arena, fit, fit->solution.values, 0);
    Linearised all = linearise(arena, &design), rest = linearise_without(arena, &design, worst, 1);
    double gain = all.misfit - rest.misfit, left = data->count - 1 - rest.rank;
    return gain > STRAY * STRAY * rest.misfit / left &&
                   data->count * chance_of_gain(gain, 1, rest.misfit, left) < SIGNIFICANCE
               ? worst
               : -1;
}

static bool judge_trends(Arena *arena, Fit *fit, int quantity) {
    const Data *data = fit->data;
    const Test *test = data->quantities[quantity].test;
    for (int c = 0; c < test->condition_count; c++) {
        ParameterId id = test->conditions[c];
        if (trend_chance(arena, fit, quantity, id) >= SIGNIFICANCE &&
            !(likeness_chance(arena, fit, quantity, id) < SIGNIFICANCE))
            continue;
        bool lacks_drag =
            id == PARAMETER_speed && is_zero_throughout(data, test, PARAMETER_drag_coefficient);
        SAY(fit, "misfit", 0, "the model does not fit: the residuals of %s follow %s; %s",
            data_quantity_name(data, quantity), test->experiment->schema.parameters[id].name,
            likely_cause(fit, lacks_drag ? "the experiment may lack drag_coefficient, slip at "
                                           "launch, or the right `model`"
                                         : NULL));
        return true;
    }
    return false;
}

static void judge_column(Arena *arena, Fit *fit, int quantity) {
    const Data *data = fit->data;
    const char *name = data_quantity_name(data, quantity);
    double missed = 0, size = 0, by_timestep = 0;
    for (int i = 0; i < data->count; i++) {
        if (data->items[i].quantity == quantity) {
            missed = hypot(missed, weighted_residual(fit, i));
            size = hypot(size, data->items[i].value / fit->sigmas[i]);
            by_timestep = hypot(by_timestep, fit->timestep_changes[i] / fit->sigmas[i]);
        }
    }
    if (size == 0 || missed <= least_miss(size, by_timestep))
        return;
    int stray = find_stray(arena, fit, quantity);
    double excess = excess_over_repeats(fit, quantity);
    if (stray >= 0)
        SAY(fit, "misfit", 0,
            "the model does not fit %s at %s:%d, which it misses by far more than the others; "
            "that row may be wrong",
            name, data->items[stray].place.source, data->items[stray].place.line);
    else if (judge_trends(arena, fit, quantity))
        return;
    else if (excess > BEYOND_NOISE / 2)
        SAY(fit, "misfit", 0,
            "the model does not fit: it misses %s by %.2g times the scatter between repeats; %s",
            name, excess, likely_cause(fit, NULL));
    else if (missed > (fit->freedom < 1 ? SLIGHT_MISS : GROSS_MISS) * size && !data->has_errors)
        SAY(fit, "misfit", 0, "the model does not fit: it misses %s by %.2g %%; %s", name,
            100 * missed / size, likely_cause(fit, NULL));
}

/* Returns how many times its jitter the path strays from the model, or 0 if that is not much. Rolls
 * differ, so a slight miss counts only if the path's own best fit would leave it too. */
static double path_excess(Arena *arena, const Fit *fit, const Design *all, const Case *path) {
    int first = path->data[0];
    double count = path->count, missed = 0, jitter = 0, by_timestep = 0;
    double least = INFINITY, most = -INFINITY;
    for (int i = first; i < first + path->count; i++) {
        missed += pow(fit_residual(fit, i), 2) / count;
        by_timestep += pow(fit->timestep_changes[i], 2) / count;
        if (i > first + 1) /* second differences, which a smooth miss hardly enters */
            jitter +=
                pow(fit_residual(fit, i) - 2 * fit_residual(fit, i - 1) + fit_residual(fit, i - 2),
                    2) /
                6 / (count - 2);
        least = fmin(least, fit->data->items[i].value);
        most = fmax(most, fit->data->items[i].value);
    }
    Design own = {path->count, all->columns, design_row(all, first), all->residuals + first};
    for (int i = 0; i < own.rows; i++)
        for (int j = 0; j < own.columns; j++)
            design_row(&own, i)[j] *= !fit->solution.is_held[j];
    double alone = fit->data->case_count == 1
                       ? missed
                       : linearise(arena, &own).misfit * pow(fit->sigmas[first], 2) / count;
    double noise = BEYOND_NOISE * sqrt(jitter);
    bool strays = sqrt(missed) > fmax(noise, SLIGHT_MISS * (most - least)) ||
                  sqrt(alone) > fmax(noise, least_miss(most - least, sqrt(by_timestep)));
    return strays ? sqrt(missed / jitter) : 0;
}

static const char *path_hint(const Fit *fit, const Case *path) {
    const Data *data = fit->data;
    if (case_may_slide(path) && is_zero_throughout(data, path->test, PARAMETER_slip))
        return "it slows most at first, as a body does that slides: give `slip` and fit friction, "
               "or leave the start out with --from";
    return likely_cause(fit, NULL);
}

static void judge_paths(Arena *arena, Fit *fit) {
    const Data *data = fit->data;
    Design design = fit_design(arena, fit, fit->solution.values, 0);
    Text names = text_begin(data->arena);
    const Case *worst = NULL;
    double most = 0;
    for (const Case *path = data->cases; path < data->cases + data->case_count; path++) {
        double excess = path_excess(arena, fit, &design, path);
        if (excess > 0)
            text_join(&names, ", ", path->name);
        worst = excess > most ? path : worst;
        most = fmax(most, excess);
    }
    if (worst)
        SAY(fit, "misfit", 0, "the model does not fit %s: it strays by %.0f times the noise; %s",
            names.text, most, path_hint(fit, worst));
}

void misfit_judge(Fit *fit) {
    const Data *data = fit->data;
    Arena arena = {0};
    if (data->has_paths)
        judge_paths(&arena, fit);
    for (int q = 0; q < data->quantity_count && !data->has_paths; q++)
        judge_column(&arena, fit, q);
    arena_free(&arena);
    double freedom = fmax(1, fit->freedom);
    if (data->has_errors && gsl_cdf_chisq_Q(fmin(fit->misfit, 1e10), freedom) < SIGNIFICANCE)
        SAY(fit, "misfit", 0,
            "the model does not fit within the given errors: the residuals are %.3g times as "
            "large; the errors may be too small, or %s",
            sqrt(fit->misfit / freedom), likely_cause(fit, NULL));
}
