/* One unknown: find two worlds on either side of the target, and close in. Then survey the whole
 * range, for an answer that this has missed or for a second one. */
#include "study/search.h"
#include "study/search_held.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_min.h>
#include <gsl/gsl_roots.h>
#include <string.h>

/* The bounds are cut into this many parts, or into more if the result both rises and falls. */
enum { PARTS = 8, FINE_PARTS = 32 };
enum { MOST_HALVINGS = 24, HALVINGS_IN_SURVEY = 6, MOST_STEPS_OF_BRENT = 60 };
enum { MOST_DIPS = 3, MOST_STEPS_IN_DIP = 12, MOST_CROSSINGS = 4, MOST_KEPT = 512 };

/* As a share of the tolerance. It is worth a world or two to do better than is needed. */
static const double AIM = 0.01;

/* As shares of the bounds: answers that are nearer are one, and a narrower crossing is a jump. */
static const double APART = 1.0 / 256, JUMP = 1e-6;

typedef struct {
    double share, miss; /* NaN if that world gave no guidance */
    bool is_met;
} Evaluation;

/* The worlds tried so far, in the order of their shares. */
typedef struct {
    Search *search;
    int count;
    Evaluation tried[MOST_KEPT];
} Survey;

/* As a share of the target. */
static const double SMALL_JUMP = 0.01;

typedef struct {
    Survey *survey;
    Evaluation low, high;
} Bracket;

static int place_of(const Survey *survey, double share) {
    int place = 0;
    while (place < survey->count && survey->tried[place].share < share)
        place++;
    return place;
}

static Evaluation run_at(Search *search, double share) {
    Evaluation trial = {share, NAN, false};
    if (!search_try(search, &share, &trial.miss))
        trial.miss = NAN;
    else if (search->solve->is_boundary)
        trial.miss = trial.miss == 0 ? 1 : -1;
    trial.is_met = search->last_miss <= search->solve->tolerance;
    if (search->solve->is_boundary && trial.miss > 0) { /* each is nearer than the one before */
        memcpy(search->best, search->last,
               (size_t)search->experiment->schema.measured_count * sizeof(double));
        search->best_shares[0] = share;
    }
    return trial;
}

/* Runs no world twice. */
static Evaluation try_at(Survey *survey, double share) {
    int place = place_of(survey, share);
    Evaluation *slot = &survey->tried[place];
    if (place < survey->count && slot->share == share)
        return *slot;
    Evaluation trial = run_at(survey->search, share);
    if (survey->count < MOST_KEPT) {
        memmove(slot + 1, slot, (size_t)(survey->count++ - place) * sizeof *slot);
        *slot = trial;
    }
    return trial;
}

/* The target may lie between the last world that gives a result and the first that does not. */
static bool bracket_at_edge(Bracket *bracket, int part, int halvings) {
    Evaluation ends[] = {try_at(bracket->survey, (double)part / PARTS),
                         try_at(bracket->survey, (part + 1.0) / PARTS)};
    bool starts_blank = isnan(ends[0].miss);
    Evaluation known = ends[starts_blank], blank = ends[!starts_blank];
    for (int i = 0; i < halvings && !isnan(known.miss) && isnan(blank.miss); i++) {
        Evaluation middle = try_at(bracket->survey, (known.share + blank.share) / 2);
        if (middle.miss * known.miss <= 0) {
            bracket->low = known.share < middle.share ? known : middle;
            bracket->high = known.share < middle.share ? middle : known;
            return true;
        }
        if (fabs(middle.miss) > fabs(known.miss))
            return false;
        *(isnan(middle.miss) ? &blank : &known) = middle;
    }
    return false;
}

static void try_evenly(Survey *survey, int parts) {
    for (int i = 0; i <= parts; i++)
        try_at(survey, (double)i / parts);
}

/* The first from the lower bound, among as few even parts as show one. */
static bool find_bracket(Bracket *bracket) {
    /* A region can be a narrow window, with no slope round it to lead there. */
    const Solve *solve = bracket->survey->search->solve;
    int most = solve->is_boundary && solve->targets[0] != solve->status ? FINE_PARTS : PARTS;
    for (int parts = 1; parts <= most; parts *= 2) {
        try_evenly(bracket->survey, parts);
        for (int i = 0; i < parts; i++) {
            bracket->low = try_at(bracket->survey, (double)i / parts);
            bracket->high = try_at(bracket->survey, (i + 1.0) / parts);
            if (bracket->low.miss * bracket->high.miss <= 0)
                return true;
        }
    }
    for (int part = 0; part < PARTS; part++)
        if (bracket_at_edge(bracket, part, MOST_HALVINGS))
            return true;
    return false;
}

static double miss_at(double share, void *survey) {
    return try_at(survey, share).miss;
}

static bool is_narrow(const Search *search, const gsl_root_fsolver *solver, double share) {
    const Unknowns *unknowns = &search->solve->unknowns;
    return gsl_root_test_interval(unknown_at(unknowns, 0, gsl_root_fsolver_x_lower(solver)),
                                  unknown_at(unknowns, 0, gsl_root_fsolver_x_upper(solver)),
                                  1e-3 * share *
                                      fabs(unknown_at(unknowns, 0, 0.5) - unknowns->lows[0]),
                                  share) == GSL_SUCCESS;
}

/* Returns where the bracket became narrow, or NaN. A jump in the result makes it so without meeting
 * the target. */
static double close_in(const Bracket *bracket) {
    Search *search = bracket->survey->search;
    bool is_boundary = search->solve->is_boundary;
    gsl_root_fsolver *solver =
        gsl_root_fsolver_alloc(is_boundary ? gsl_root_fsolver_bisection : gsl_root_fsolver_brent);
    gsl_function function = {miss_at, bracket->survey};
    int failure = gsl_root_fsolver_set(solver, &function, bracket->low.share, bracket->high.share);
    double place = NAN, narrow = is_boundary ? search->solve->tolerance / 10 : 1e-10;
    for (int i = 0;
         i < MOST_STEPS_OF_BRENT && !failure && isnan(place) && !search_is_within(search, AIM);
         i++) {
        failure = gsl_root_fsolver_iterate(solver);
        if (!failure && is_narrow(search, solver, narrow))
            place = gsl_root_fsolver_root(solver);
    }
    gsl_root_fsolver_free(solver);
    return place;
}

static bool is_at_answer(const Survey *survey, double share) {
    const Search *search = survey->search;
    return search->answer && fabs(share - search->answer_shares[0]) < 0.99 * APART;
}

static bool rises_and_falls(Survey *survey) {
    bool rises = false, falls = false;
    for (int i = 0; i < PARTS; i++) {
        double change = miss_at((i + 1.0) / PARTS, survey) - miss_at((double)i / PARTS, survey);
        rises |= change > survey->search->solve->tolerance;
        falls |= change < -survey->search->solve->tolerance;
    }
    return rises && falls;
}

typedef struct {
    Survey *survey;
    double side; /* the sign of the misses round it */
} Dip;

static double height_in_dip(double share, void *context) {
    const Dip *dip = context;
    return dip->side * miss_at(share, dip->survey);
}

/* Goes to where the result turns back, or until it has passed the target. */
static void descend_into_dip(Survey *survey, const Evaluation *middle) {
    Dip dip = {survey, copysign(1, middle->miss)};
    gsl_function function = {height_in_dip, &dip};
    gsl_min_fminimizer *minimiser = gsl_min_fminimizer_alloc(gsl_min_fminimizer_brent);
    int failure = gsl_min_fminimizer_set(minimiser, &function, middle->share, middle[-1].share,
                                         middle[1].share);
    for (int i = 0; i < MOST_STEPS_IN_DIP && !failure &&
                    gsl_min_fminimizer_f_minimum(minimiser) > -survey->search->solve->tolerance;
         i++)
        failure = gsl_min_fminimizer_iterate(minimiser);
    gsl_min_fminimizer_free(minimiser);
}

/* Of the worlds that come nearer to the target than both their neighbours, the nearest that misses
 * by more than `beyond`; or NULL. */
static const Evaluation *next_dip(const Survey *survey, double beyond) {
    const Evaluation *dip = NULL;
    for (const Evaluation *at = survey->tried + 1; at + 1 < survey->tried + survey->count; at++) {
        double side = copysign(1, at->miss), height = fabs(at->miss);
        double before = side * at[-1].miss - height, after = side * at[1].miss - height;
        if (before > 0 && after > 0 && fmax(before, after) > survey->search->solve->tolerance &&
            at[1].share - at[-1].share > APART && !is_at_answer(survey, at->share) &&
            height > beyond && (!dip || height < fabs(dip->miss)))
            dip = at;
    }
    return dip;
}

/* A result can pass its target and come back between two worlds. */
static void survey_range(Survey *survey) {
    try_evenly(survey, PARTS);
    for (int part = 0; part < PARTS; part++)
        bracket_at_edge(&(Bracket){.survey = survey}, part, HALVINGS_IN_SURVEY);
    if (rises_and_falls(survey))
        try_evenly(survey, FINE_PARTS);
    for (int end = 0; end <= 1; end++) /* it may turn back within the outermost part */
        if (fabs(miss_at(end, survey)) < fabs(miss_at(fabs(end - 1.0 / PARTS), survey)))
            try_at(survey, fabs(end - APART));
    double beyond = 0;
    const Evaluation *dip;
    for (int i = 0; i < MOST_DIPS && (dip = next_dip(survey, beyond)); i++) {
        beyond = fabs(dip->miss);
        descend_into_dip(survey, dip);
    }
}

/* The first at or above `from`, other than at the answer or at a jump that is known. */
static bool next_crossing(Bracket *bracket, double from) {
    const Survey *survey = bracket->survey;
    for (int i = place_of(survey, from); i + 1 < survey->count; i++) {
        Evaluation low = bracket->low = survey->tried[i];
        Evaluation high = bracket->high = survey->tried[i + 1];
        if (low.miss * high.miss < 0 && high.share - low.share > JUMP &&
            !is_at_answer(survey, low.share) && !is_at_answer(survey, high.share))
            return true;
    }
    return false;
}

/* The steps of a world make its results jump a little, which may keep it from the target. */
static const Evaluation *distant_small_jump(const Survey *survey) {
    for (const Evaluation *at = survey->tried; at + 1 < survey->tried + survey->count; at++)
        if (at->miss * at[1].miss < 0 && at[1].share - at->share <= JUMP &&
            fabs(at->miss - at[1].miss) < SMALL_JUMP &&
            fabs(at->share - survey->search->answer_shares[0]) > 1.0 / FINE_PARTS)
            return at;
    return NULL;
}

/* Among the worlds tried so far. Two answers are separate if a world between them misses. */
static bool shows_second_answer(Survey *survey) {
    Search *search = survey->search;
    const Evaluation *answer = &survey->tried[place_of(survey, search->answer_shares[0])];
    const Evaluation *flat = NULL, *separate = NULL;
    for (int step = -1; step <= 1; step += 2) {
        bool has_missed = false;
        for (int i = (int)(answer - survey->tried); i >= 0 && i < survey->count; i += step) {
            const Evaluation *at = &survey->tried[i];
            if (!at->is_met)
                has_missed = true;
            else if (!has_missed && search_is_flat(search, 0, at->share, at->miss - answer->miss))
                flat = at;
            else if (has_missed && !is_at_answer(survey, at->share) &&
                     (!separate || fabs(at->miss) < fabs(separate->miss)))
                separate = at;
        }
    }
    separate = separate ? separate : distant_small_jump(survey);
    if (flat || separate)
        search_doubt(search, flat ? AMBIGUITY_NO_EFFECT : AMBIGUITY_SEPARATE,
                     &(flat ? flat : separate)->share);
    return flat || separate;
}

static void seek_second_answer(Survey *survey) {
    Search *search = survey->search;
    for (int side = -1; side <= 1; side += 2)
        try_at(survey, fmin(1, fmax(0, search->answer_shares[0] + side * APART)));
    survey_range(survey);
    Bracket bracket = {.survey = survey};
    for (int i = 0; !shows_second_answer(survey) && i < MOST_CROSSINGS &&
                    next_crossing(&bracket, bracket.high.share);
         i++) {
        search->best_miss = INFINITY;
        close_in(&bracket);
    }
}

SolveStatus search_one(Search *search) {
    Survey survey = {.search = search};
    Bracket bracket = {.survey = &survey};
    bool is_bracketed = find_bracket(&bracket);
    double jump = is_bracketed && !isnan(close_in(&bracket))
                      ? search->last[search->solve->first_solved]
                      : NAN;
    if (!search_is_within(search, 1) && !search_is_met_in_motion(search)) {
        survey_range(&survey);
        bracket.high.share = 0;
        for (int i = 0; i < MOST_CROSSINGS && !search_is_within(search, 1) &&
                        next_crossing(&bracket, bracket.high.share);
             i++) {
            is_bracketed = true;
            if (!isnan(close_in(&bracket)) && isnan(jump))
                jump = search->last[search->solve->first_solved];
        }
    }
    if (search_is_within(search, 1)) {
        search_accept(search);
        seek_second_answer(&survey);
        return SOLVE_SOLVED;
    }
    search->jump = search_is_met_in_motion(search) ? NAN : jump;
    return !is_bracketed && isfinite(search->best_miss) ? SOLVE_OUT_OF_BOUNDS : SOLVE_NOT_CONVERGED;
}

static void seek_second_boundary(Survey *survey) {
    Search *search = survey->search;
    Unrest at_answer = search->hindrance;
    try_evenly(survey, PARTS);
    Bracket bracket = {.survey = survey};
    double other = next_crossing(&bracket, 0) ? close_in(&bracket) : NAN;
    if (!isnan(other))
        search_doubt(search, AMBIGUITY_SEPARATE, &other);
    search->hindrance = at_answer;
}

SolveStatus search_boundary(Search *search) {
    Survey survey = {.search = search};
    Bracket bracket = {.survey = &survey};
    if (!find_bracket(&bracket)) {
        for (int i = 0; i < survey.count; i++)
            if (!isnan(survey.tried[i].miss))
                return SOLVE_OUT_OF_BOUNDS;
        return SOLVE_NOT_CONVERGED;
    }
    Evaluation inside = bracket.low.miss > 0 ? bracket.low : bracket.high;
    if (inside.share != search->best_shares[0])
        run_at(search, inside.share);
    if (isnan(close_in(&bracket)))
        return SOLVE_NOT_CONVERGED;
    search_accept(search);
    if (experiment_chooses_steps(search->experiment))
        search_judge_edge(search, bracket.high.miss);
    seek_second_boundary(&survey);
    return SOLVE_SOLVED;
}
