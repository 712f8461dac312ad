/* What the summary of a sweep says about solving. */
#pragma once

#include "experiment/experiment.h"
#include "stats/fitted.h"
#include "world/observers/observer.h"

enum { POINTS_SHOWN = 6 };

/* One point of the sweep. Where results are noisy, it has all the seeds. */
typedef struct {
    int64_t world; /* the first */
    int64_t counts[SOLVE_OUTCOMES];
    double sums[MOST_UNKNOWNS], sum_of_squares; /* of the answers */
    double other[3];  /* a second value at which a chance is met, with its low and high */
    double low, high; /* the interval of one noisy answer */
    double least[MOST_UNKNOWNS], most[MOST_UNKNOWNS];
    double jump;
    int64_t blanks;
    bool has_moving; /* among the worlds that were tried */
} SolvedPoint;

/* The first point whose answer is not unique for one reason, and how many there are. */
typedef struct {
    int64_t count, world;
    double answer[MOST_UNKNOWNS], other[MOST_UNKNOWNS];
} Doubt;

typedef struct {
    int64_t counts[SOLVE_OUTCOMES], runs, blanks, points_with_blanks;
    Doubt doubts[AMBIGUITY_COUNT];
    int64_t by_hindrance[UNREST_COUNT];
    int64_t on_smooth_floor;
    Setup first_on_smooth_floor;
    int first_count, unsolved_count;
    SolvedPoint first[POINTS_SHOWN], unsolved[POINTS_SHOWN];
} SolveSummary;

static inline const Parameter *solve_unknown(const Experiment *experiment, int i) {
    return &experiment->schema.parameters[experiment->solve.unknowns.ids[i]];
}

static inline const ResultColumn *solve_target(const Experiment *experiment, int i) {
    return &experiment->schema.measured[experiment->solve.targets[i]];
}

/* In SI, with its unit. */
Phrase solve_value_text(double value, Dimension dimension, int digits);

/* A value of the result that is target `i`, in the unit in which that was typed. */
Phrase solve_target_text(const Experiment *experiment, int i, double value);

/* "23.1 mm (95 %: 22.4 to 24.0 mm": a value of the one unknown in the unit of its bounds, to as
 * many digits as its interval needs. The bracket is left open. */
Phrase solve_interval_text(const Experiment *experiment, double value, double low, double high);

/* "speed = 2 m/s, crr = 0.1", to as many digits as the search can tell. */
Phrase solve_unknowns_text(const Experiment *experiment, const double *values);

/* Where it is on the axes other than the seed; empty if there are none. */
const char *solved_point_text(const Experiment *experiment, const SolvedPoint *point, Arena *arena);

void solve_summary_add(SolveSummary *summary, const Experiment *experiment, int64_t world,
                       const double *results);

/* Of a noisy unknown: the mean over the seeds and its interval, or that of the only seed. */
Fitted solved_point_pooled(const SolvedPoint *point);
