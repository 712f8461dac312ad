/* The worlds that are tried in solving one point, and the best of them. Unknowns are given as
 * shares of the way between their bounds. */
#pragma once

#include "experiment/experiment.h"
#include "study/batch.h"
#include "world/observers/observer.h"

typedef struct {
    const Experiment *experiment;
    const Solve *solve;
    int64_t world, repeat; /* the latter is 0 unless the target is a chance */
    bool varies_seed;      /* so that each world has a fill of its own */
    Worker *worker;

    double held_step;  /* of all its worlds, under `timestep: auto`; or 0 if each finds its own */
    double first_step; /* that a world found for itself; 0 until one has */
    bool has_other_step;

    int runs, blanks; /* the latter ran to their end, but lacked a target */
    bool is_abandoned;
    bool has_partial_worlds; /* which ended once their targets were final */
    bool runs_whole_worlds;  /* from now on, as the answer will be one of them */
    double wanted[MOST_UNKNOWNS];
    double scales[MOST_UNKNOWNS];                     /* of the targets; 0 until one is known */
    double least[MOST_UNKNOWNS], most[MOST_UNKNOWNS]; /* among worlds that could be answers */

    double *last;     /* what the last world measured, with its solved parameters */
    double last_miss; /* the worst of its misses; INFINITY if it cannot be an answer */
    double *best;
    double best_miss; /* the worst of its misses; INFINITY while there is none */
    double best_shares[MOST_UNKNOWNS];

    double *answer; /* the best, once it has been accepted; or NULL */
    double answer_shares[MOST_UNKNOWNS];
    Ambiguity ambiguity;
    double other_shares[MOST_UNKNOWNS]; /* of a second answer, if there is an ambiguity */

    Unrest hindrance;   /* of the last world that was still moving */
    double moving_miss; /* the least among such worlds */
    double jump;        /* the value at which the result passes its target without meeting it */
} Search;

Search search_begin(const Experiment *experiment, int64_t world, Worker *worker);

/* The STEP_RESULT_* of what a world measured. Grains have none. */
double *search_step_results(const Search *search, double *measured);

/* Runs one world, and sets by how much it misses each target, as a share of that. A world that is
 * still moving may guide the search, but never becomes the best. False if it gives no guidance. */
bool search_try(Search *search, const double *shares, double *misses);

/* Whether the last world could be an answer. */
bool search_last_is_sound(const Search *search);

/* Whether the best is within this share of the tolerance. */
static inline bool search_is_within(const Search *search, double share) {
    return search->best_miss <= share * search->solve->tolerance;
}

/* Whether a world that was still moving met the target, which is thus within reach. */
static inline bool search_is_met_in_motion(const Search *search) {
    return search->moving_miss <= search->solve->tolerance;
}

/* Makes the best world the answer, with all its results. The search goes on without a best, to look
 * for another. */
void search_accept(Search *search);

/* Notes a second answer. */
void search_doubt(Search *search, Ambiguity ambiguity, const double *shares);

/* Whether an unknown has moved well away from the answer, to `share`, and the miss has changed by
 * next to nothing for that. */
bool search_is_flat(const Search *search, int unknown, double share, double change);

/* Each accepts an answer, if it is solved, and says whether that is unique. */
SolveStatus search_one(Search *search);
SolveStatus search_boundary(Search *search);
SolveStatus search_several(Search *search);
SolveStatus search_chance(Search *search);
