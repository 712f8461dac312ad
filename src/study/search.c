#include "study/search.h"

#include "study/trial.h"
#include "world/observers/observer.h"

#include <string.h>

/* Between the seeds of a search's tries, so that points with near seeds share none. */
static const double SEED_STRIDE = 1000003;

/* A usual search; progress is reckoned against it. */
static const double USUAL_RUNS = 20;

/* An unknown has no effect if it moves by these shares of its bounds and of itself, and the target
 * changes by less than the last for each whole of the unknown. */
static const double FLAT_SHARE = 0.03, FLAT_MOVE = 0.02, FLAT_SLOPE = 1e-3;

/* Two answers are one if they differ by less, in degrees and as a share of the range. */
static const double SAME_HEADING = 0.5, SAME_SHARE = 0.005;

/* A target of zero, such as one coordinate of a place, is judged by the others of its kind. */
static double scale_of_target(const Search *search, int number) {
    const Solve *solve = search->solve;
    const ResultColumn *columns = search->experiment->schema.measured;
    double scale = 0;
    for (int i = 0; i < solve->unknowns.count; i++)
        if (columns[solve->targets[i]].dimension == columns[solve->targets[number]].dimension)
            scale = hypot(scale, search->wanted[i]);
    return search->wanted[number] != 0 ? fabs(search->wanted[number]) : scale;
}

Search search_begin(const Experiment *experiment, int64_t world, Worker *worker) {
    size_t count = (size_t)experiment->schema.measured_count;
    Search search = {.experiment = experiment,
                     .solve = &experiment->solve,
                     .world = world,
                     .worker = worker,
                     .last = ARENA_NEW(&worker->arena, double, count),
                     .best = ARENA_NEW(&worker->arena, double, count),
                     .best_miss = INFINITY,
                     .moving_miss = INFINITY,
                     .jump = NAN};
    Setup setup = experiment_setup(experiment, world);
    for (int i = 0; i < search.solve->unknowns.count; i++)
        search.wanted[i] = amount_value(search.solve->wanted[i], &setup);
    for (int i = 0; i < search.solve->unknowns.count; i++) {
        search.scales[i] = scale_of_target(&search, i);
        search.least[i] = search.most[i] = NAN;
    }
    return search;
}

double *search_step_results(const Search *search, double *measured) {
    return measured + scene_first_column(search->experiment->scene, &OBSERVER_STEP);
}

static void note_step(Search *search) {
    double step = search_step_results(search, search->last)[STEP_RESULT_TIMESTEP];
    if (search->first_step == 0)
        search->first_step = step;
    search->has_other_step |= step != search->first_step;
}

static Status run_world(Search *search, const Setup *setup) {
    const Solve *solve = search->solve;
    Trial trial = search->runs_whole_worlds
                      ? trial_run(search->experiment, setup, search->worker, NULL, search->last)
                      : trial_run_for(search->experiment, setup, search->worker, solve->targets,
                                      solve->unknowns.count, search->last);
    search->has_partial_worlds |= trial.is_partial;
    if (trial.has_started && setup->has_auto_step)
        note_step(search);
    search->runs += trial.has_started;
    worker_advance(search->worker, search->runs / (search->runs + USUAL_RUNS / 2));
    return trial.status;
}

bool search_last_is_sound(const Search *search) {
    bool is_sound = status_has_results((Status)search->last[search->solve->status]);
    for (int i = 0; i < search->solve->unknowns.count; i++)
        is_sound = is_sound && !schema_is_cut_off(&search->experiment->schema, search->last,
                                                  search->solve->targets[i]);
    return is_sound;
}

static void keep_if_best(Search *search, const Setup *setup, const double *shares,
                         const double *misses) {
    const Solve *solve = search->solve;
    double worst = 0;
    for (int i = 0; i < solve->unknowns.count; i++) {
        double value = search->last[solve->targets[i]], miss = fabs(misses[i]);
        search->least[i] = fmin(search->least[i], value);
        search->most[i] = fmax(search->most[i], value);
        /* Among even steps, a time can come no nearer than half of one. */
        if (!setup->has_auto_step &&
            search->experiment->schema.measured[solve->targets[i]].dimension == TIME &&
            fabs(value - search->wanted[i]) <= setup->timestep * (0.5 + 1e-9))
            miss = 0;
        worst = fmax(worst, miss);
    }
    search->last_miss = worst;
    if (worst < search->best_miss) {
        search->best_miss = worst;
        memcpy(search->best_shares, shares, (size_t)solve->unknowns.count * sizeof *shares);
        memcpy(search->best, search->last,
               (size_t)search->experiment->schema.measured_count * sizeof(double));
    }
}

static Setup setup_at(const Search *search, const double *shares) {
    const Solve *solve = search->solve;
    double values[MOST_UNKNOWNS];
    for (int i = 0; i < solve->unknowns.count; i++)
        values[i] = unknown_at(&solve->unknowns, i, shares[i]);
    Setup setup =
        experiment_setup_repeat(search->experiment, search->world, values, search->repeat);
    setup.chosen_step = search->held_step;
    if (search->varies_seed)
        setup.seed = fmod(setup.seed + SEED_STRIDE * (search->runs + 1),
                          PARAMETERS[PARAMETER_seed].most + 1);
    return setup;
}

bool search_try(Search *search, const double *shares, double *misses) {
    const Solve *solve = search->solve;
    Setup setup = setup_at(search, shares);
    Status status = search->is_abandoned ? STATUS_NOT_RUN : run_world(search, &setup);
    search->is_abandoned = status == STATUS_NOT_RUN;
    search->last_miss = INFINITY;
    search->last[solve->status] = status;
    for (int i = 0; i < solve->solved_count; i++)
        search->last[solve->first_solved + i] = setup.values[solve->solved[i]];
    if (!status_has_results(status))
        return false;
    if (!search_last_is_sound(search))
        search->hindrance = (Unrest)search->last[solve->why_moving];

    double worst = 0;
    for (int i = 0; i < solve->unknowns.count; i++) {
        double miss = search->last[solve->targets[i]] - search->wanted[i];
        if (!isfinite(miss)) {
            search->blanks += search_last_is_sound(search);
            return false;
        }
        if (search->scales[i] == 0) /* with nothing else to go by, the first miss is the scale */
            search->scales[i] = fabs(miss);
        misses[i] = miss == 0 ? 0 : miss / search->scales[i];
        worst = fmax(worst, fabs(misses[i]));
    }
    if (!search_last_is_sound(search))
        search->moving_miss = fmin(search->moving_miss, worst);
    else if (!solve->is_boundary)
        keep_if_best(search, &setup, shares, misses);
    return true;
}

void search_accept(Search *search) {
    if (search->has_partial_worlds && !search->runs_whole_worlds && !search->is_abandoned) {
        Setup setup = setup_at(search, search->best_shares);
        Trial whole = trial_run(search->experiment, &setup, search->worker, NULL, search->best);
        search->is_abandoned = whole.status == STATUS_NOT_RUN;
    }
    search->answer = search->best;
    memcpy(search->answer_shares, search->best_shares, sizeof search->best_shares);
    search->best = ARENA_NEW(&search->worker->arena, double,
                             (size_t)search->experiment->schema.measured_count);
    search->best_miss = INFINITY;
}

/* As 0 and 360 degrees are: the answer itself, with its heading a whole turn further. */
static bool is_answer_turned(const Search *search, const double *shares) {
    const Unknowns *unknowns = &search->solve->unknowns;
    bool is_turned = false;
    for (int i = 0; i < unknowns->count; i++) {
        double change =
            unknown_at(unknowns, i, shares[i]) - unknown_at(unknowns, i, search->answer_shares[i]);
        if (unknowns->ids[i] == PARAMETER_heading && fabs(change) > 180 &&
            fabs(remainder(change, 360)) < SAME_HEADING)
            is_turned = true;
        else if (fabs(shares[i] - search->answer_shares[i]) > SAME_SHARE)
            return false;
    }
    return is_turned;
}

void search_doubt(Search *search, Ambiguity ambiguity, const double *shares) {
    if (!search->solve->is_boundary && is_answer_turned(search, shares))
        return;
    search->ambiguity = ambiguity;
    memcpy(search->other_shares, shares, (size_t)search->solve->unknowns.count * sizeof *shares);
}

bool search_is_flat(const Search *search, int unknown, double share, double change) {
    const Unknowns *unknowns = &search->solve->unknowns;
    double from = unknown_at(unknowns, unknown, search->answer_shares[unknown]);
    double to = unknown_at(unknowns, unknown, share);
    double move = fabs(to - from) / fmax(fabs(to), fabs(from));
    return fabs(share - search->answer_shares[unknown]) >= FLAT_SHARE && move >= FLAT_MOVE &&
           fabs(change) < FLAT_SLOPE * move;
}
