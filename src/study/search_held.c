#include "study/search_held.h"

#include "base/text.h"
#include "world/observers/observer.h"

enum { MOST_SEARCHES = 3 };

/* Each search has a step this much shorter. The first is thus under those on both sides of a jump.
 */
static const double SHORTER = 0.4;

/* In units of `accuracy`: a smaller miss may be the doing of the steps. */
static const double MISS_BY_STEPS = 4;

static bool may_be_upset(const Search *search, SolveStatus outcome, double slight_miss) {
    if (outcome == SOLVE_SOLVED)
        return search->ambiguity == AMBIGUITY_SEPARATE && search->has_other_step;
    if (isinf(search->best_miss) || search_is_met_in_motion(search))
        return false;
    /* A miss is a share of its target, and so is large for a target near zero. */
    bool is_out_of_reach = outcome == SOLVE_OUT_OF_BOUNDS && search->solve->unknowns.count == 1;
    return search->best_miss < slight_miss || (search->has_other_step && !is_out_of_reach);
}

/* Lets the world at `shares` find its own step, and returns that, or NaN. Its error is a bound for
 * any shorter step, so the answer takes it. */
static double take_error_of(Search *held, const double *shares) {
    Search own = search_begin(held->experiment, held->world, held->worker);
    own.runs = held->runs;
    double misses[MOST_UNKNOWNS];
    bool has_results = search_try(&own, shares, misses);
    held->runs = own.runs;
    held->is_abandoned = own.is_abandoned;
    if (!has_results || (held->solve->is_boundary && misses[0] != 0))
        return NAN;
    const double *found = search_step_results(&own, own.last);
    double *answer = search_step_results(held, held->answer);
    answer[STEP_RESULT_ERROR] = found[STEP_RESULT_ERROR];
    answer[STEP_RESULT_BASIS] = found[STEP_RESULT_BASIS];
    return found[STEP_RESULT_TIMESTEP];
}

void search_judge_edge(Search *search, double inwards) {
    if (search_step_results(search, search->answer)[STEP_RESULT_BASIS] < BASIS_CHAOTIC)
        return;
    const Unknowns *unknowns = &search->solve->unknowns;
    double edge = unknown_at(unknowns, 0, search->answer_shares[0]);
    double margin = experiment_setup(search->experiment, search->world).accuracy * fabs(edge);
    double share = unknown_share(unknowns, 0, edge + copysign(margin, inwards));
    take_error_of(search, &(double){fmin(1, fmax(0, share))});
}

SolveStatus search_again_held(Search *search, SolveStatus outcome, SolveStatus (*find)(Search *)) {
    double slight_miss =
        MISS_BY_STEPS * experiment_setup(search->experiment, search->world).accuracy;
    const double *nearest =
        search_step_results(search, search->answer ? search->answer : search->best);
    if (!may_be_upset(search, outcome, slight_miss) || nearest[STEP_RESULT_BASIS] >= BASIS_CHAOTIC)
        return outcome;

    double step = SHORTER * nearest[STEP_RESULT_TIMESTEP], last_miss = search->best_miss;
    for (int i = 0; i < MOST_SEARCHES && !search->is_abandoned && step > 0; i++) {
        Search held = search_begin(search->experiment, search->world, search->worker);
        held.held_step = round_to_15_digits(step);
        held.runs = search->runs;
        bool is_solved = find(&held) == SOLVE_SOLVED;
        step = is_solved ? take_error_of(&held, held.answer_shares) : SHORTER * step;
        if (is_solved && step >= held.held_step) {
            *search = held;
            return SOLVE_SOLVED;
        }
        search->runs = held.runs;
        search->is_abandoned = held.is_abandoned;
        if (!is_solved && held.best_miss > fmax(slight_miss, last_miss / 2))
            break;
        last_miss = held.best_miss;
    }
    return outcome;
}
