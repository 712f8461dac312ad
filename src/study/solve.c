#include "study/solve.h"

#include "study/search.h"

static SolveStatus find_answer(Search *search) {
    const Solve *solve = search->solve;
    if (solve->is_boundary)
        return search_boundary(search);
    if (solve->is_noisy)
        return search_through_noise(search);
    return solve->unknowns.count == 1 ? search_one(search) : search_several(search);
}

const double *solve_point(const Experiment *experiment, int64_t world, Worker *worker) {
    const Solve *solve = &experiment->solve;
    const Schema *schema = &experiment->schema;
    Search search = search_begin(experiment, world, worker);
    SolveStatus outcome = find_answer(&search);
    if (search.is_abandoned)
        return NULL;
    /* A world that ends spinning may well have come to the right place. */
    if (outcome == SOLVE_OUT_OF_BOUNDS && !solve->is_boundary &&
        (search_is_met_in_motion(&search) || search.hindrance == UNREST_SPINNING))
        outcome = SOLVE_NOT_CONVERGED;
    double *measured = search.best;
    for (int i = 0; i < schema->results.count && outcome != SOLVE_SOLVED; i++)
        measured[schema->sources[i]] = schema->results.items[i].type == COLUMN_REAL ? NAN : 0;
    measured[solve->runs] = search.runs;
    measured[solve->outcome] = outcome;
    if (solve->hindrance >= 0)
        measured[solve->hindrance] =
            outcome != SOLVE_SOLVED || solve->is_boundary ? search.hindrance : UNREST_NONE;
    if (solve->jump >= 0)
        measured[solve->jump] = search.jump;
    for (int i = 0; i < solve->unknowns.count && !solve->is_boundary; i++) {
        measured[solve->first_reach + 2 * i] = search.least[i];
        measured[solve->first_reach + 2 * i + 1] = search.most[i];
    }
    return measured;
}
