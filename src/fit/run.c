#include "fit/run.h"

#include "fit/findings.h"
#include "fit/fit.h"
#include "fit/intervals.h"
#include "fit/prediction.h"
#include "fit/starts.h"
#include "fit/survey.h"
#include "fit/survey_findings.h"
#include "fit/weights.h"
#include "stats/student.h"

#include <gsl/gsl_cdf.h>
#include <string.h>

/* ---- Held steps */

/* Under `timestep: auto`, a result jumps a little wherever the step changes, which would spoil
 * slopes and stall a descent. So near its answer, a fit holds each case at one step. */

/* An error is not worth shorter steps if it is under either share: of the noise, or of what
 * `accuracy` allows. */
static const double SLIGHT_IN_NOISE = 0.4, SLIGHT_IN_ACCURACY = 0.2;

static const double SHORTER = 0.25;

static bool evaluate_solution(Fit *fit, Predictor model, Candidate *candidate) {
    *candidate = candidate_create(fit->data->arena, &fit->problem);
    candidate->unknowns = fit->solution.unknowns;
    bool succeeded = model_evaluate(&model, candidate, 1);
    fit->model.world_count = model.world_count;
    fit->model.expected_worlds = model.expected_worlds;
    return succeeded;
}

/* `values` are those of the solution at these steps. */
static void hold(Fit *fit, double *steps, const double *values) {
    fit->model.held_steps = steps;
    memcpy(fit->solution.values, values, (size_t)fit->data->count * sizeof *values);
    fit->solution.has_slopes = false;
}

/* Steps at which the solution has no values are not taken. */
static bool try_to_hold(Fit *fit, double *steps, bool *has_changed) {
    Predictor model = fit->model;
    model.held_steps = steps;
    Candidate at;
    if (!evaluate_solution(fit, model, &at))
        return false;
    if (at.is_valid)
        hold(fit, steps, at.values);
    *has_changed = at.is_valid;
    return true;
}

static bool chooses_steps(const Data *data) {
    for (const Case *each = data->cases; each < data->cases + data->case_count; each++)
        if (experiment_chooses_steps(each->test->experiment) &&
            !test_has_condition(each->test, PARAMETER_timestep))
            return true;
    return false;
}

/* Holds each case at the step that it finds at the solution, or at a shorter one that it has had.
 * `*has_changed` says whether the solution needs refining for that. Each fails only if it is
 * interrupted. */
static bool held_steps_find(Fit *fit, bool *has_changed) {
    const Data *data = fit->data;
    *has_changed = false;
    if (!chooses_steps(data))
        return true;
    const double *held = fit->model.held_steps;
    double *steps = ARENA_NEW(data->arena, double, (size_t)data->case_count);
    Predictor model = fit->model;
    model.held_steps = NULL;
    model.found_steps = steps;
    Candidate at;
    if (!evaluate_solution(fit, model, &at))
        return false;
    if (!at.is_valid)
        return true;
    if (!held) {
        hold(fit, steps, at.values);
        return *has_changed = true;
    }
    bool is_shorter = false;
    for (int c = 0; c < data->case_count; c++) {
        is_shorter |= steps[c] < held[c];
        steps[c] = fmin(steps[c], held[c]);
    }
    return !is_shorter || try_to_hold(fit, steps, has_changed);
}

static bool matters(double error, double noise, double size, double accuracy) {
    return fabs(error) > fmax(SLIGHT_IN_NOISE * noise, SLIGHT_IN_ACCURACY * accuracy * fabs(size));
}

/* Values that are small beside their natural scale may be within `accuracy`, and yet pass for a
 * misfit. */
static bool residuals_show_steps(const Fit *fit, double accuracy) {
    const Data *data = fit->data;
    double error = 0, size = 0;
    for (int i = 0; i < data->count; i++) {
        if (fit->model.held_steps[data->items[i].case_index] > 0)
            error = hypot(error, 2 * fit->timestep_changes[i] / fit->sigmas[i]);
        size = hypot(size, data->items[i].value / fit->sigmas[i]);
    }
    return matters(error, sqrt(fit->misfit), size, accuracy);
}

static bool are_too_long(const Fit *fit) {
    const Data *data = fit->data;
    double accuracy = INFINITY;
    for (int t = 0; t < data->test_count; t++)
        accuracy = fmin(accuracy, experiment_setup(data->tests[t].experiment, 0).accuracy);
    for (int j = 0; j < data->unknowns.count; j++) {
        const Answer *answer = &fit->answers[j];
        if (answer->is_answer &&
            matters(answer->auto_step_shift, answer->reach, fit->solution.unknowns[j], accuracy))
            return true;
    }
    return residuals_show_steps(fit, accuracy);
}

/* Shortens them all, if their error is a fair part of an interval or of the residuals. */
static bool held_steps_shorten(Fit *fit, bool *has_changed) {
    const Data *data = fit->data;
    *has_changed = false;
    if (!fit->model.held_steps || !are_too_long(fit))
        return true;
    double *steps = ARENA_NEW(data->arena, double, (size_t)data->case_count);
    for (int c = 0; c < data->case_count; c++)
        steps[c] = SHORTER * fit->model.held_steps[c];
    return try_to_hold(fit, steps, has_changed);
}

/* ---- The descent */

/* The weights follow from the fit, and the fit hardly from the weights. */
enum { REWEIGHINGS = 2 };

/* Times that a fit goes on with shorter steps. What is then left of their error widens its
 * interval.
 */
enum { MOST_SHORTENINGS = 2 };

/* In standard errors: a shorter step is not worth the worlds of a long table. */
static const double SLIGHT_MOVE = 0.03;

/* Fits differ if they lie this many times the reach of an interval apart. */
static const double APART = 1.5;

/* As shares of the values, misses that tell no fit from another: of data with some to spare, and of
 * data that any minimum meets as nearly as its timestep allows. */
static const double LEAST_MISS = 1e-5, LEAST_EXACT_MISS = 1e-3;

/* A minimum that is this many times too bad will not be good enough once it is refined. */
static const double HOPELESS = 100;

static void pose_problem(Fit *fit) {
    const Data *data = fit->data;
    int own = data->unknowns.count, all = own + (data->has_paths ? data->case_count : 0);
    double *measured = ARENA_NEW(data->arena, double, (size_t)data->count);
    double *lows = ARENA_NEW(data->arena, double, (size_t)all);
    double *highs = ARENA_NEW(data->arena, double, (size_t)all);
    for (int i = 0; i < data->count; i++)
        measured[i] = data->items[i].value;
    memcpy(lows, data->unknowns.lows, (size_t)own * sizeof(double));
    memcpy(highs, data->unknowns.highs, (size_t)own * sizeof(double));
    for (int j = own; j < all; j++) /* a body that slides at first is launched much faster */
        highs[j] = fmax(1, 4 * data->cases[j - own].setup.speed);
    fit->sigmas = ARENA_NEW(data->arena, double, (size_t)data->count);
    fit->is_proportional = ARENA_NEW(data->arena, bool, (size_t)data->quantity_count);
    fit->problem = (Problem){.count = data->count,
                             .unknown_count = all,
                             .measured = measured,
                             .sigmas = fit->sigmas,
                             .lows = lows,
                             .highs = highs,
                             .evaluate = model_evaluate,
                             .context = &fit->model};
}

static bool conclude(Fit *fit) {
    if (!intervals_find(fit))
        return false;
    findings_make(fit);
    return true;
}

/* The answer may have moved to where worlds need shorter steps, or the data may be finer than they
 * are. */
static bool follow_steps(Fit *fit) {
    for (int i = 0; i < MOST_SHORTENINGS; i++) {
        bool has_changed;
        if (!held_steps_shorten(fit, &has_changed) ||
            (!has_changed && !held_steps_find(fit, &has_changed)))
            return false;
        if (!has_changed)
            break;
        if (!least_squares_improve(&fit->problem, &fit->solution) || !conclude(fit))
            return false;
    }
    return true;
}

/* From the best minimum, on all the data, while the weights settle. */
static bool refine(Fit *fit) {
    weights_guess(fit);
    bool reweighs = !fit->data->has_errors;
    int first_pass = reweighs && fit->solution.has_slopes; /* the starts have made that one */
    bool has_changed;
    if (!held_steps_find(fit, &has_changed))
        return false;
    for (int pass = first_pass; pass <= (reweighs ? REWEIGHINGS : 0); pass++) {
        if (pass > 0)
            weights_revise(fit);
        fit->model.failure = NULL;
        if (!least_squares_improve(&fit->problem, &fit->solution))
            return false;
    }
    return conclude(fit) && follow_steps(fit);
}

static bool lies_apart(const Fit *fit, const Solution *rival, int j) {
    const Answer *answer = &fit->answers[j];
    return answer->is_answer && fabs(rival->unknowns[j] - fit->solution.unknowns[j]) >
                                    fmax(APART * answer->reach, fit->solution.steps[j]);
}

static bool differs(const Fit *fit, const Solution *rival) {
    for (int j = 0; j < fit->data->unknowns.count; j++)
        if (lies_apart(fit, rival, j))
            return true;
    return false;
}

/* By how much another misfit may exceed the best, and lie within its 95 % region. */
static double allowance(const Fit *fit) {
    const Data *data = fit->data;
    double size = 0, variance = data->has_errors || data->has_paths ? 1 : 0;
    for (int i = 0; i < data->count; i++)
        size += pow(data->items[i].value / fit->sigmas[i], 2);
    double by_noise = variance * gsl_cdf_chisq_Pinv(0.95, 1);
    if (fit->freedom < 1)
        return fmax(by_noise, pow(LEAST_EXACT_MISS, 2) * size);
    if (!data->has_paths)
        by_noise = fmax(by_noise, fit->misfit / fit->freedom *
                                      pow(student_reach((int64_t)fit->freedom + 1), 2));
    return fmax(by_noise, pow(LEAST_MISS, 2) * size);
}

/* Looks among the other minima for one that fits as well. */
static bool find_rival(Fit *fit, const Starts *starts) {
    const char *failure = fit->model.failure;
    double limit = fit->misfit + allowance(fit);
    for (int m = 1; m < starts->minimum_count; m++) {
        Solution rival;
        if (!differs(fit, &starts->minima[m]))
            continue;
        if (!starts_complete(starts, m, &rival))
            return false;
        if (!rival.values || least_squares_misfit(&fit->problem, rival.values) > HOPELESS * limit)
            continue;
        if (!least_squares_improve(&fit->problem, &rival))
            return false;
        if (!differs(fit, &rival) || least_squares_misfit(&fit->problem, rival.values) > limit)
            continue;
        for (int j = 0; j < fit->data->unknowns.count; j++)
            fit->answers[j].other = lies_apart(fit, &rival, j) ? rival.unknowns[j] : NAN;
        fit->model.failure = failure;
        findings_make(fit);
        break;
    }
    return true;
}

static bool has_finding(const Fit *fit, const char *kind) {
    for (const FitFinding *each = fit->findings; each < fit->findings + fit->finding_count; each++)
        if (strcmp(each->kind, kind) == 0)
            return true;
    return false;
}

static bool try_more_starts(Fit *fit, Starts *starts) {
    const double *best = starts->minima[0].unknowns;
    const char *failure = fit->model.failure;
    double *held_steps = fit->model.held_steps;
    fit->model.held_steps = NULL;
    Solution better = {0};
    if (!starts_explore_further(starts) ||
        (starts->minima[0].unknowns != best && !starts_complete(starts, 0, &better)))
        return false;
    fit->model.failure = failure;
    if (!better.values) {
        fit->model.held_steps = held_steps;
        return true;
    }
    fit->solution = better;
    return refine(fit);
}

static bool descend(Fit *fit, Error *error) {
    const Data *data = fit->data;
    weights_guess(fit);
    Starts starts = {0};
    /* What suits a sample of the cases may leave another without a value. */
    for (bool may_sample = true; !fit->solution.values; may_sample = false)
        if (!starts_explore(&starts, &fit->model, &fit->problem, may_sample, error) ||
            !starts_complete(&starts, 0, &fit->solution))
            return false;
    fit->problem.least_promise = starts.share < 1 ? pow(SLIGHT_MOVE, 2) / data->count : 0;
    model_expect(&fit->model, 0);
    if (!refine(fit))
        return false;
    bool is_short = has_finding(fit, "not_converged");
    if (is_short && fit->model.failure) /* worlds without a value would bar any other descent too */
        return true;
    bool may_be_poor = is_short || has_finding(fit, "misfit");
    return (!may_be_poor || try_more_starts(fit, &starts)) && find_rival(fit, &starts);
}

static bool survey(Fit *fit, Error *error) {
    if (!survey_fit(fit, error))
        return false;
    survey_findings_make(fit);
    return true;
}

bool fit_run(Fit *fit, const Data *data, Control control, const char *notes, Error *error) {
    *fit = (Fit){.data = data,
                 .model = {.data = data, .control = control, .error = error, .share = 1}};
    pose_problem(fit);
    fit->model.logbook = logbook_open(data, notes);
    bool is_done = (data_needs_survey(data) ? survey(fit, error) : descend(fit, error)) &&
                   (!data->predicted || prediction_make(fit));
    logbook_close(fit->model.logbook, !is_done && *control.interrupt);
    fit->model.logbook = NULL;
    return is_done;
}
