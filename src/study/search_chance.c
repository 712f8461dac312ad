/* The value at which a true-or-false outcome has a given probability. */
#include "study/search.h"

#include "base/numbers.h"
#include "stats/chance_root.h"
#include "study/estimate.h"

#include <string.h>

enum { MOST_AT_ONCE = MOST_THREADS };

/* What one world told. */
typedef struct {
    double outcome; /* NaN if it did not tell */
    int runs;
    Unrest hindrance;
    bool is_abandoned;
} Reply;

/* Worlds are run ahead of the question, on all free threads. Only those that it then asks for
 * count, so the results do not depend on how many were run. */
typedef struct {
    Search *search;
    int64_t stride; /* through the repeats */
    double share;
    int64_t first, count;
    Reply *replies;
} Poll;

/* A place may be left after its first few repeats, so those must be a fair part of them all. A list
 * may well be sorted, and is gone through in steps of the golden section. */
static int64_t fair_stride(const Experiment *experiment) {
    if (experiment->sampling.method != SAMPLE_LISTED)
        return 1;
    int64_t count = experiment->solve.repeats;
    for (int64_t stride = (int64_t)ceil(0.618 * (double)count);; stride++) {
        int64_t divisor = count;
        for (int64_t rest = stride, next; rest > 0; divisor = rest, rest = next)
            next = divisor % rest;
        if (divisor == 1)
            return stride;
    }
}

static void run_repeat(void *context, Worker *worker, int64_t index) {
    const Poll *poll = context;
    Search own = search_begin(poll->search->experiment, poll->search->world, worker);
    own.repeat = (poll->first + index) * poll->stride % own.solve->repeats;
    own.is_abandoned = !worker_goes_on(worker);
    double miss;
    bool has_told = search_try(&own, &poll->share, &miss) && search_last_is_sound(&own);
    poll->replies[index] = (Reply){has_told ? own.last[own.solve->targets[0]] : NAN, own.runs,
                                   own.hindrance, own.is_abandoned};
}

static double happens(void *context, double share, int64_t repeat, int64_t ahead) {
    Poll *poll = context;
    Search *search = poll->search;
    if (search->is_abandoned)
        return 1; /* which ends the question soonest */
    if (share != poll->share || repeat >= poll->first + poll->count) {
        int64_t threads = 1 + worker_idle_helpers(search->worker);
        int64_t rounds = (smaller_of(ahead, MOST_AT_ONCE) + threads - 1) / threads;
        poll->share = share;
        poll->first = repeat;
        poll->count =
            smaller_of(smaller_of(rounds * threads, MOST_AT_ONCE), search->solve->repeats - repeat);
        worker_share(search->worker, poll->count, run_repeat, poll);
    }
    const Reply *reply = &poll->replies[repeat - poll->first];
    search->runs += reply->runs;
    search->blanks += reply->runs > 0 && isnan(reply->outcome);
    search->is_abandoned = reply->is_abandoned;
    if (reply->hindrance != UNREST_NONE)
        search->hindrance = reply->hindrance;
    double done = search->runs / estimate_runs_per_point(search->experiment);
    worker_advance(search->worker, done < 0.8 ? done : 1 - 0.16 / done);
    return reply->outcome;
}

static void put_interval(const Search *search, int position, const ChanceRoot *root) {
    const Unknowns *unknowns = &search->solve->unknowns;
    search->answer[position] = root ? unknown_at(unknowns, 0, root->low) : NAN;
    search->answer[position + 1] = root ? unknown_at(unknowns, 0, root->high) : NAN;
}

/* The world that is stored is the first repeat, at the root. */
static bool accept_root(Search *search, double share) {
    Search own = search_begin(search->experiment, search->world, search->worker);
    double miss;
    search_try(&own, &share, &miss);
    bool has_results = status_has_results((Status)own.last[own.solve->status]);
    if (has_results) {
        memcpy(own.best, own.last, (size_t)own.experiment->schema.measured_count * sizeof(double));
        own.best_shares[0] = search->answer_shares[0] = share;
        search_accept(&own);
    }
    search->answer = own.answer;
    search->runs += own.runs;
    search->is_abandoned = own.is_abandoned;
    return has_results;
}

SolveStatus search_chance(Search *search) {
    const Solve *solve = search->solve;
    Poll poll = {search, fair_stride(search->experiment),
                 .replies = ARENA_NEW(&search->worker->arena, Reply, MOST_AT_ONCE)};
    ChanceRoots found = chance_roots_find(
        &(ChanceQuestion){happens, &poll, search->wanted[0], solve->repeats, solve->tolerance,
                          .is_costly = scene_has_grains(search->experiment->scene)});
    search->least[0] = found.least;
    search->most[0] = found.most;
    if (found.count == 0 || search->is_abandoned)
        return SOLVE_OUT_OF_BOUNDS;
    if (!accept_root(search, found.roots[0].place))
        return SOLVE_NOT_CONVERGED;
    put_interval(search, solve->interval, &found.roots[0]);
    put_interval(search, solve->other_interval, found.count > 1 ? &found.roots[1] : NULL);
    /* Where the one root is unsure, the end of its interval may do as well. */
    double other = found.count > 1 ? found.roots[1].place : found.roots[0].high;
    if (!found.roots[0].is_sure || found.count > 1)
        search_doubt(search, found.roots[0].is_sure ? AMBIGUITY_SEPARATE : AMBIGUITY_NO_EFFECT,
                     &other);
    return SOLVE_SOLVED;
}
