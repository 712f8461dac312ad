/* GSL knows no bounds. So the model is run at the nearest point within them, an unknown that
 * presses on one is shown no slope, and the search starts again whenever it has stepped outside. */
#include "stats/least_squares.h"

#include "stats/marquardt.h"

#include <math.h>
#include <string.h>

/* ---- Slopes */

/* By differences, over steps that are wide enough for the roughness of the model. */

/* As shares of an unknown's size. The first spans several timesteps of a stop time, and bends a
 * power law by less than 1 in 1000. The last leaves room for two steps on one side. */
static const double STEP_SHARES[] = {0.02, 0.08, 0.32};
enum { WIDEST = 2 };

/* Near zero, an unknown's size is this share of its range. */
static const double LEAST_SIZE = 0.05;

/* Where the two differences disagree by more than this share, a wider step is tried. */
static const double ROUGH = 0.2;

/* A smaller relative change in the values is rounding, or the solver's softness. */
static const double NO_CHANGE = 1e-7;

static double step_of(const Problem *problem, const Solution *solution, int j, int width) {
    double range = problem->highs[j] - problem->lows[j];
    return STEP_SHARES[width] * fmin(range, fmax(fabs(solution->unknowns[j]), LEAST_SIZE * range));
}

/* One step to either side; or beside a bound, one and two steps inwards. */
static void place_pair(Arena *arena, const Problem *problem, const Solution *solution, int j,
                       double step, Candidate pair[2]) {
    double centre = solution->unknowns[j];
    double offsets[] = {centre - step < problem->lows[j] ? 2 * step : -step,
                        centre + step > problem->highs[j] ? -2 * step : step};
    for (int side = 0; side < 2; side++) {
        Candidate candidate = pair[side] = candidate_create(arena, problem);
        memcpy(candidate.unknowns, solution->unknowns,
               (size_t)problem->unknown_count * sizeof(double));
        memcpy(candidate.values, solution->values, (size_t)problem->count * sizeof(double));
        candidate.unknowns[j] += offsets[side];
        pair[side].changed = j;
    }
}

static double difference(const Solution *solution, const Candidate *candidate, int i) {
    int j = candidate->changed;
    return (candidate->values[i] - solution->values[i]) /
           (candidate->unknowns[j] - solution->unknowns[j]);
}

/* Keeps the slopes that a pair gives, if they are the smoothest so far. */
static void take_pair(const Problem *problem, Solution *solution, const Candidate pair[2],
                      double step, double *least_roughness) {
    const Candidate *first = &pair[!pair[0].is_valid], *second = &pair[pair[1].is_valid];
    if (!first->is_valid)
        return;
    double size = 0, change = 0, discord = 0;
    for (int i = 0; i < problem->count; i++) {
        double one = difference(solution, first, i), other = difference(solution, second, i);
        size += pow(solution->values[i] / problem->sigmas[i], 2);
        change += pow((one + other) / 2 / problem->sigmas[i], 2);
        discord += pow((one - other) / problem->sigmas[i], 2);
    }
    double roughness = sqrt(discord / change);
    if (sqrt(change) * step <= NO_CHANGE * sqrt(size) || roughness >= *least_roughness)
        return;
    *least_roughness = roughness;
    solution->steps[first->changed] = step;
    for (int i = 0; i < problem->count; i++)
        solution->slopes[i * problem->unknown_count + first->changed] =
            (difference(solution, first, i) + difference(solution, second, i)) / 2;
}

bool slopes_take(const Problem *problem, Solution *solution) {
    Arena arena = {0};
    size_t unknowns = (size_t)problem->unknown_count;
    double *roughness = ARENA_NEW(&arena, double, unknowns);
    Candidate *candidates = ARENA_NEW(&arena, Candidate, 2 * unknowns);
    for (size_t j = 0; j < unknowns; j++)
        roughness[j] = INFINITY;
    memset(solution->slopes, 0, (size_t)problem->count * unknowns * sizeof(double));

    bool goes_on = true;
    for (int width = 0; width <= WIDEST && goes_on; width++) {
        int count = 0;
        for (int j = 0; j < problem->unknown_count; j++) {
            if (roughness[j] > ROUGH) {
                place_pair(&arena, problem, solution, j, step_of(problem, solution, j, width),
                           &candidates[count]);
                count += 2;
            }
        }
        goes_on = count == 0 || problem->evaluate(problem->context, candidates, count);
        for (int t = 0; t < count && goes_on; t += 2) {
            int j = candidates[t].changed;
            take_pair(problem, solution, &candidates[t], step_of(problem, solution, j, width),
                      &roughness[j]);
        }
    }
    arena_free(&arena);
    return solution->has_slopes = goes_on;
}

/* ---- The descent */

enum { MOST_ITERATIONS = 100 };

/* A step that gains this share of the misfit moves the answer by a sliver of its interval. */
static const double LEAST_GAIN = 1e-6;

/* The shortest move that is worth running, as a share of an unknown's range. */
static const double LEAST_MOVE = 1e-9;

/* Where the model has no value: worse than any fit, and safe to square. */
static const double NO_VALUE = 1e100;

typedef struct {
    const Problem *problem;
    Solution *solution;
    Candidate last;
    bool has_moved, has_given_up;
} Minimiser;

Candidate candidate_create(Arena *arena, const Problem *problem) {
    return (Candidate){.unknowns = ARENA_NEW(arena, double, (size_t)problem->unknown_count),
                       .values = ARENA_NEW(arena, double, (size_t)problem->count),
                       .changed = -1};
}

double least_squares_misfit(const Problem *problem, const double *values) {
    double sum = 0;
    for (int i = 0; i < problem->count; i++)
        sum += pow((values[i] - problem->measured[i]) / problem->sigmas[i], 2);
    return sum;
}

Solution solution_from(Arena *arena, const Problem *problem, Candidate start) {
    size_t unknowns = (size_t)problem->unknown_count;
    return (Solution){.unknowns = start.unknowns,
                      .values = start.values,
                      .slopes = ARENA_NEW(arena, double, (size_t)problem->count *unknowns),
                      .steps = ARENA_NEW(arena, double, unknowns),
                      .is_held = ARENA_NEW(arena, bool, unknowns)};
}

/* Whether the slopes foretell a gain from these unknowns that is worth their worlds. */
static bool is_promising(const Problem *problem, const Solution *solution, const double *unknowns) {
    double foretold = 0;
    for (int i = 0; i < problem->count; i++) {
        double miss = solution->values[i] - problem->measured[i];
        for (int j = 0; j < problem->unknown_count; j++)
            miss += solution->slopes[i * problem->unknown_count + j] *
                    (unknowns[j] - solution->unknowns[j]);
        foretold += pow(miss / problem->sigmas[i], 2);
    }
    double misfit = least_squares_misfit(problem, solution->values);
    return fabs(misfit - foretold) >= problem->least_promise * misfit;
}

static bool give_residuals(void *context, const double *unknowns, double *residuals) {
    Minimiser *search = context;
    const Problem *problem = search->problem;
    Candidate *candidate = &search->last;
    search->has_moved = false;
    for (int j = 0; j < problem->unknown_count; j++) {
        double low = problem->lows[j], high = problem->highs[j];
        candidate->unknowns[j] = fmin(fmax(unknowns[j], low), high);
        search->has_moved |= fabs(candidate->unknowns[j] - search->solution->unknowns[j]) >
                             LEAST_MOVE * (high - low);
    }
    search->has_moved =
        search->has_moved && is_promising(problem, search->solution, candidate->unknowns);
    if (search->has_moved && !problem->evaluate(problem->context, candidate, 1)) {
        search->has_given_up = true;
        return false;
    }
    const double *values = search->has_moved ? candidate->values : search->solution->values;
    for (int i = 0; i < problem->count; i++)
        residuals[i] = search->has_moved && !candidate->is_valid
                           ? NO_VALUE
                           : (values[i] - problem->measured[i]) / problem->sigmas[i];
    return true;
}

static bool presses_on_bound(const Problem *problem, const Solution *solution, int j) {
    double uphill = 0;
    for (int i = 0; i < problem->count; i++)
        uphill += solution->slopes[i * problem->unknown_count + j] *
                  (solution->values[i] - problem->measured[i]) / pow(problem->sigmas[i], 2);
    return (uphill > 0 && solution->unknowns[j] == problem->lows[j]) ||
           (uphill < 0 && solution->unknowns[j] == problem->highs[j]);
}

static bool give_slopes(void *context, double *slopes) {
    Minimiser *search = context;
    const Problem *problem = search->problem;
    Solution *solution = search->solution;
    if (search->has_moved) {
        memcpy(solution->unknowns, search->last.unknowns,
               (size_t)problem->unknown_count * sizeof(double));
        memcpy(solution->values, search->last.values, (size_t)problem->count * sizeof(double));
    }
    if (problem->is_known && problem->is_known(problem->context, solution->unknowns))
        return false;
    if ((search->has_moved || !solution->has_slopes) && !slopes_take(problem, solution)) {
        search->has_given_up = true;
        return false;
    }
    for (int j = 0; j < problem->unknown_count; j++) {
        solution->is_held[j] = presses_on_bound(problem, solution, j);
        for (int i = 0; i < problem->count && !solution->is_held[j]; i++)
            slopes[i * problem->unknown_count + j] =
                solution->slopes[i * problem->unknown_count + j] / problem->sigmas[i];
    }
    return true;
}

bool least_squares_improve(const Problem *problem, Solution *solution) {
    Arena arena = {0};
    Minimiser search = {.problem = problem, .solution = solution};
    search.last = candidate_create(&arena, problem);
    Marquardt *descent =
        marquardt_create((Equations){(size_t)problem->count, (size_t)problem->unknown_count,
                                     give_residuals, give_slopes, .context = &search});

    bool starts_again = true;
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        double before = least_squares_misfit(problem, solution->values);
        if ((starts_again && !marquardt_start(descent, solution->unknowns)) ||
            !marquardt_step(descent))
            break;
        starts_again = false;
        for (int j = 0; j < problem->unknown_count; j++)
            starts_again |= marquardt_unknowns(descent)[j] != solution->unknowns[j];
        if (!starts_again &&
            before - least_squares_misfit(problem, solution->values) <= LEAST_GAIN * before)
            break;
    }
    marquardt_destroy(descent);
    arena_free(&arena);
    return !search.has_given_up;
}
