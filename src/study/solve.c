#include "study/solve.h"

#include "stats/noisy_root.h"
#include "study/search.h"
#include "study/search_held.h"

#include <string.h>

static double result_at(void *context, double share) {
    Search *search = context;
    double miss;
    bool has_result = search_try(search, &share, &miss) && search_last_is_sound(search);
    return has_result ? search->last[search->solve->targets[0]] : NAN;
}

/* A time is that of the step in which something was seen. */
static double rounding_of(const Search *search) {
    const Experiment *experiment = search->experiment;
    if (experiment->schema.measured[search->solve->targets[0]].dimension != TIME)
        return 0;
    double middle = unknown_at(&search->solve->unknowns, 0, 0.5);
    return experiment_setup_solved(experiment, search->world, &middle).timestep;
}

/* Tries with one fill would share its luck, which their scatter would not show. The answer is one
 * more world at the root, with the point's own seed, and not the luckiest one. */
static SolveStatus search_through_noise(Search *search) {
    const Solve *solve = search->solve;
    search->varies_seed = true;
    NoisyRoot root = noisy_root_find(result_at, search, search->wanted[0], rounding_of(search));
    search->varies_seed = false;
    if (isnan(root.place))
        return root.has_curve ? SOLVE_OUT_OF_BOUNDS : SOLVE_NOT_CONVERGED;
    search->runs_whole_worlds = true;
    if (isnan(result_at(search, root.place)))
        return SOLVE_NOT_CONVERGED;

    memcpy(search->best, search->last,
           (size_t)search->experiment->schema.measured_count * sizeof(double));
    search->best_shares[0] = root.place;
    search->best[solve->interval] = unknown_at(&solve->unknowns, 0, root.low);
    search->best[solve->interval + 1] = unknown_at(&solve->unknowns, 0, root.high);
    search_accept(search);
    if (!isnan(root.other))
        search_doubt(search, AMBIGUITY_SEPARATE, &root.other);
    else if (root.low == 0 && root.high == 1)
        search_doubt(search, AMBIGUITY_NO_EFFECT, &(double){root.place < 0.5});
    return SOLVE_SOLVED;
}

static SolveStatus find_answer(Search *search) {
    const Solve *solve = search->solve;
    if (solve->is_boundary)
        return search_boundary(search);
    if (solve->repeats > 0)
        return search_chance(search);
    if (solve->is_noisy)
        return search_through_noise(search);
    return solve->unknowns.count == 1 ? search_one(search) : search_several(search);
}

static void put(double *measured, int position, double value) {
    if (position >= 0)
        measured[position] = value;
}

const double *solve_point(const Experiment *experiment, int64_t world, Worker *worker) {
    const Solve *solve = &experiment->solve;
    const Schema *schema = &experiment->schema;
    Search search = search_begin(experiment, world, worker);
    SolveStatus outcome = find_answer(&search);
    if (experiment_chooses_steps(experiment) && solve->repeats == 0)
        outcome = search_again_held(&search, outcome, find_answer);
    if (search.is_abandoned)
        return NULL;
    if (outcome == SOLVE_OUT_OF_BOUNDS && !solve->is_boundary && search_is_met_in_motion(&search))
        outcome = SOLVE_NOT_CONVERGED;
    double *measured = outcome == SOLVE_SOLVED ? search.answer : search.best;
    for (int i = 0; i < schema->results.count && outcome != SOLVE_SOLVED; i++)
        measured[schema->sources[i]] = schema->results.items[i].type == COLUMN_REAL ? NAN : 0;
    measured[solve->runs] = search.runs;
    measured[solve->outcome] = outcome;
    put(measured, solve->hindrance,
        outcome != SOLVE_SOLVED || solve->is_boundary || solve->repeats > 0 ? search.hindrance
                                                                            : UNREST_NONE);
    put(measured, solve->jump, search.jump);
    put(measured, solve->ambiguity, search.ambiguity);
    put(measured, solve->blanks, search.blanks);
    for (int i = 0; i < solve->unknowns.count; i++)
        put(measured, solve->others[i],
            search.ambiguity ? unknown_at(&solve->unknowns, i, search.other_shares[i]) : NAN);
    for (int i = 0; i < solve->unknowns.count && !solve->is_boundary; i++) {
        measured[solve->first_reach + 2 * i] = search.least[i];
        measured[solve->first_reach + 2 * i + 1] = search.most[i];
    }
    return measured;
}
