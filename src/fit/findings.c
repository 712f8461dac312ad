#include "fit/findings.h"

#include "fit/misfit.h"

/* Inflations of a variance: beyond what slopes by differences resolve, and worth blaming. */
static const double INSEPARABLE = 1e4, ENTANGLED = 10;

/* A smaller share of an answer is not worth a shorter timestep. */
static const double SLIGHT_SHIFT = 1e-3;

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

static void judge_unknown(Fit *fit, int j) {
    Answer *answer = &fit->answers[j];
    const char *name = data_unknown(fit->data, j)->name, *failure = fit->model.failure;
    double value = fit->solution.unknowns[j], shift = fabs(answer->timestep_shift);
    answer->is_answer = false;
    if (is_inseparable(fit, j)) {
        int k = fit_partner(fit, j);
        if (k > j || !is_inseparable(fit, k) || fit_partner(fit, k) != j)
            SAY(fit, "inseparable", 1U << j | 1U << k,
                "the answer is not unique: the data cannot separate %s from %s, as a change in one "
                "makes up for a change in the other; fix one, or measure under other conditions",
                name, data_unknown(fit->data, k)->name);
    } else if (answer->inflation == 0 || spans_bounds(fit, j)) {
        SAY(fit, "undetermined", 1U << j,
            "the answer is not unique: the data does not determine %s, as %s", name,
            answer->inflation == 0 ? "it changes nothing that was measured"
                                   : "its interval covers all of its bounds");
    } else if (fit_stopped_short(fit, j)) {
        SAY(fit, "not_converged", 1U << j, "the search for %s stopped short of the best fit%s%s",
            name, failure ? ": " : "; narrow its bounds", failure ? failure : "");
    } else {
        answer->is_answer = true;
    }
    if (answer->is_answer && (value == fit->problem.lows[j] || value == fit->problem.highs[j]))
        SAY(fit, "on_bound", 1U << j, "%s lies on its %s bound; the best fit may be beyond it",
            name, value == fit->problem.lows[j] ? "lower" : "upper");
    if (answer->is_answer && shift > fmax(answer->reach / 2, SLIGHT_SHIFT * fabs(value)))
        SAY(fit, "timestep", 1U << j,
            "a much shorter timestep would move %s by about %+.2g, which its interval leaves out",
            name, answer->timestep_shift);
}

/* Of the unknowns that have an answer, those that a separate fit gives otherwise lose it. */
static void judge_rival(Fit *fit) {
    Text ours = text_begin(fit->data->arena), theirs = text_begin(fit->data->arena);
    unsigned unknowns = 0;
    for (int j = 0; j < fit->data->unknowns.count; j++) {
        Answer *answer = &fit->answers[j];
        const char *name = data_unknown(fit->data, j)->name;
        if (isnan(answer->other))
            continue;
        text_append(&ours, "%s%s = %.5g", unknowns ? ", " : "", name, fit->solution.unknowns[j]);
        text_append(&theirs, "%s%s = %.5g", unknowns ? ", " : "", name, answer->other);
        unknowns |= 1U << j;
        answer->is_answer = false;
    }
    if (unknowns)
        SAY(fit, "not_unique", unknowns,
            "the answer is not unique: %s and %s fit equally well; narrow the bounds to one of "
            "them, or measure another result",
            ours.text, theirs.text);
}

void findings_make(Fit *fit) {
    const Data *data = fit->data;
    fit->finding_count = 0;
    fit->findings = NULL;
    misfit_judge(fit);
    for (int j = 0; j < data->unknowns.count; j++)
        judge_unknown(fit, j);
    judge_rival(fit);
    if (!data->has_errors && fit->freedom < 1)
        SAY(fit, "no_interval", 0,
            "no value is left over to measure the noise by, so there is no interval; measure "
            "again, or add a column of errors");
}
