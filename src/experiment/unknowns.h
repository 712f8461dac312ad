/* Parameters or variables whose values are to be found, and what `solve` asks of them. */
#pragma once

#include "world/observers/observer.h"
#include "world/scene/layout.h"

enum { MOST_UNKNOWNS = 8 };

typedef struct {
    int count;
    ParameterId ids[MOST_UNKNOWNS];
    double lows[MOST_UNKNOWNS], highs[MOST_UNKNOWNS];
} Unknowns;

/* -1 if it is none of them. */
static inline int unknown_position(const Unknowns *unknowns, ParameterId id) {
    for (int i = 0; i < unknowns->count; i++)
        if (unknowns->ids[i] == id)
            return i;
    return -1;
}

/* Bounds that span a wide ratio are divided by ratio, or a search would spend itself near the top.
 */
static inline bool unknown_is_by_ratio(const Unknowns *unknowns, int i) {
    return unknowns->lows[i] > 0 && unknowns->highs[i] > 4 * unknowns->lows[i];
}

/* The value at `share` of the way between the bounds. */
static inline double unknown_at(const Unknowns *unknowns, int i, double share) {
    double low = unknowns->lows[i], high = unknowns->highs[i];
    double value = unknown_is_by_ratio(unknowns, i) ? low * pow(high / low, share)
                                                    : low + (high - low) * share;
    return fmin(high, fmax(low, value));
}

/* The other way round. It goes on beyond the bounds. */
static inline double unknown_share(const Unknowns *unknowns, int i, double value) {
    double low = unknowns->lows[i], high = unknowns->highs[i];
    return unknown_is_by_ratio(unknowns, i) ? log(value / low) / log(high / low)
                                            : (value - low) / (high - low);
}

typedef enum { SOLVE_SOLVED, SOLVE_OUT_OF_BOUNDS, SOLVE_NOT_CONVERGED, SOLVE_OUTCOMES } SolveStatus;

/* Why an answer is not the only one. */
typedef enum {
    AMBIGUITY_NONE,
    AMBIGUITY_NO_EFFECT,
    AMBIGUITY_DEPENDENT,
    AMBIGUITY_SEPARATE,
    AMBIGUITY_COUNT
} Ambiguity;

/* As many targets as unknowns. The last members are positions in what a world measures. */
typedef struct {
    Unknowns unknowns; /* none, if nothing is solved */
    int targets[MOST_UNKNOWNS];
    Amount wanted[MOST_UNKNOWNS];
    bool is_boundary; /* the one target is a count, a flag or a truth */
    bool is_noisy;    /* the results scatter, so the answer has an interval */
    /* The draws or seeds that are tried at each value, if the target is a chance; or 0. They are
     * then no axis of the sweep. */
    int64_t repeats;
    double tolerance; /* as a share of the target */

    int solved_count; /* the unknowns, and then the parameters that follow from them */
    ParameterId solved[MOST_PARAMETERS];
    int status, first_solved, runs, outcome;
    int first_reach;           /* the least and the most of each target */
    int why_moving, hindrance; /* of one world, and of the search */
    int jump;                  /* -1 unless one unknown is closed in on a number */
    int interval;              /* low and high, if it is noisy */
    int ambiguity, blanks;
    int others[MOST_UNKNOWNS]; /* a second answer */
    int other_interval;        /* its low and high, if the target is a chance */
} Solve;
