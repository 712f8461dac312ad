/* The values of an experiment's unknowns that best give what was measured. */
#pragma once

#include "fit/model.h"
#include "stats/linearised.h"

typedef struct {
    double low, high, standard_error; /* NaN where the data gives no measure of its noise */
    double reach;                     /* of the interval to either side, before the bounds cut it */
    double inflation;                 /* of its variance, by the other unknowns */
    double free_step;                 /* to the best fit, were there no bounds */
    double remaining_step;            /* to the best fit, by the slopes */
    double timestep_shift;            /* to the answer, were the given timesteps to vanish */
    double auto_step_shift;           /* the same for those of `timestep: auto`; within `reach` */
    double other;                     /* in a separate fit that is as good; or NaN */
    bool is_answer;                   /* or only one of many values that fit as well */
} Answer;

typedef struct {
    const char *kind, *message;
    unsigned unknowns; /* a bit for each that it is about */
} FitFinding;

typedef struct {
    const Data *data;
    Predictor model;
    Problem problem;
    Solution solution;
    double *sigmas;
    bool *is_proportional; /* the noise of each quantity */

    Answer answers[MOST_UNKNOWNS];
    double correlations[MOST_UNKNOWNS][MOST_UNKNOWNS];
    double freedom, misfit;
    double *timestep_changes;               /* in each value, when the timestep is halved */
    const struct Survey *survey;            /* NULL where the worlds were fitted themselves */
    const struct FitPrediction *prediction; /* NULL unless an experiment is predicted */
    int finding_count;
    FitFinding *findings;
} Fit;

static inline double fit_residual(const Fit *fit, int datum) {
    return fit->data->items[datum].value - fit->solution.values[datum];
}

/* Whether the slopes point to a clearly better value of an unknown. Less is clear where worlds
 * without a value have barred the way. */
static inline bool fit_stopped_short(const Fit *fit, int unknown) {
    const Answer *answer = &fit->answers[unknown];
    return fabs(answer->remaining_step) >
           fmax(answer->reach / (fit->model.failure ? 10 : 1), fit->solution.steps[unknown]);
}

/* Of one quantity, in its unit. */
double fit_rms(const Fit *fit, int quantity);

/* The slopes by the experiment's unknowns, and measured less `values`, each over its sigma. What
 * the launch of a path could take up is taken out of both. `spare` columns follow, as zeros. */
Design fit_design(Arena *arena, const Fit *fit, const double *values, int spare);

/* The other unknown that is most correlated with this one. */
int fit_partner(const Fit *fit, int j);

/* Adds a finding. */
#define SAY(fit, kind, unknowns, ...)                                                              \
    (void)ARENA_PUSH(                                                                              \
        (fit)->data->arena, (fit)->findings, (fit)->finding_count,                                 \
        ((FitFinding){kind, arena_format((fit)->data->arena, __VA_ARGS__), unknowns}))
