#include "fit/held_steps.h"

#include <string.h>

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

bool held_steps_find(Fit *fit, bool *has_changed) {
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

bool held_steps_shorten(Fit *fit, bool *has_changed) {
    const Data *data = fit->data;
    *has_changed = false;
    if (!fit->model.held_steps || !are_too_long(fit))
        return true;
    double *steps = ARENA_NEW(data->arena, double, (size_t)data->case_count);
    for (int c = 0; c < data->case_count; c++)
        steps[c] = SHORTER * fit->model.held_steps[c];
    return try_to_hold(fit, steps, has_changed);
}
