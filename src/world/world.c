/* A world at the timestep that suits it. Under `timestep: auto` the step goes down a ladder: first
 * until it is well under the quickest thing that happens, and then until the results settle. */
#include "world/world.h"

#include "base/text.h"
#include "world/observers/observer.h"

#include <string.h>

/* Each rung is about half of the one before. Exact halves would share the ends of their steps, and
 * so could agree on the same error. */
static const double RUNGS_IN_DECADE[] = {1, 0.47, 0.22};

/* In units of `accuracy`: the most that a step may be of the quickest thing that happens. */
static const double STEP_OVER_SCALE = 10;

/* Past this, steps would be too long to follow anything, whatever is asked for. */
static const double COARSEST_ACCURACY = 0.02;

/* As shares of the whole motion, and of the time to fall a radius: the scale that the length of an
 * unsteady world gives, and the least that any motion does. */
static const double UNSTEADY_SHARE = 0.2, LEAST_LIFE = 0.05;

/* In units of `accuracy`: a change under the first has settled, unless the change before it was
 * over the second, so that this one may be luck. */
static const double SETTLED = 0.6, WILD = 10;

/* In units of `accuracy`: the error that is allowed for, at the longest step that the scales
 * permit. Two runs can agree by chance, and paths are drawn straight between steps. */
static const double UNSEEN_ERROR = 0.3;

/* As a share of the radius: a start is never known better than this. A world is chaotic if that
 * moves its end by the second share of what the last rung has changed. */
static const double NUDGE = 1e-3, AS_MUCH = 0.3;

/* A rung that does not bring the change under this share of the least so far is a setback. */
static const double PROGRESS = 0.7;

/* Rungs below the first that the scales permit, and steps times bodies in one attempt. */
enum { MOST_RUNGS = 8, MOST_SETBACKS = 3 };
static const double MOST_WORK = 4e6;

/* The scales never ask for more steps than this in the duration, or in so many seconds: a longer
 * duration mostly stands for "until it stops". */
static const double MOST_AUTO_STEPS = 1e9, LONGEST_MEANT = 1000;

typedef struct {
    int rung;
    Attempt attempt;
    double *results;
} Rung;

typedef struct {
    Engine *engine;
    const Scene *scene;
    Setup setup;
    StepHook hook;
    bool is_abandoned;
    Rung coarse, fine; /* the last two */
} Ladder;

static double step_of(int rung) {
    int decade = (int)floor(rung / 3.0);
    return round_to_15_digits(RUNGS_IN_DECADE[rung - 3 * decade] * pow(10, -decade));
}

/* The highest with a step that is no longer. */
static int rung_under(double step) {
    int rung = 3 * (int)floor(-log10(step));
    while (step_of(rung) > step)
        rung++;
    return rung;
}

static double share_of_scale(const Setup *setup) {
    return STEP_OVER_SCALE * fmin(setup->accuracy, COARSEST_ACCURACY);
}

static double shortest_step(const Setup *setup) {
    return fmin(setup->duration, LONGEST_MEANT) / MOST_AUTO_STEPS;
}

static double falling_time(const Setup *setup, double radius) {
    return setup->gravity > 0 ? sqrt(radius / setup->gravity) : 0;
}

static bool is_watched(const StepHook *hook) {
    return hook && (hook->see || hook->see_end);
}

/* An end that nothing foretold, such as an exit from a region, is placed by running the world
 * again, with short steps there. Only the last run is watched. */
static Attempt attempt_to_end(Engine *engine, const Scene *scene, const Setup *setup, Terms terms,
                              const StepHook *hook, double *results) {
    if (scene->ending) {
        StepHook blind = hook ? (StepHook){.context = hook->context,
                                           .goes_on = hook->goes_on,
                                           .needs = hook->needs}
                              : (StepHook){0};
        Attempt first = world_attempt(engine, scene, setup, terms, &blind, results);
        if (first.status == STATUS_NOT_RUN || (first.end_bracket.to == 0 && !is_watched(hook)))
            return first;
        terms.end_bracket = first.end_bracket;
    }
    return world_attempt(engine, scene, setup, terms, hook, results);
}

static void run_rung(Ladder *ladder, Rung *into, int rung, Terms terms) {
    ladder->setup.timestep = step_of(rung);
    into->rung = rung;
    into->attempt = attempt_to_end(ladder->engine, ladder->scene, &ladder->setup, terms,
                                   &ladder->hook, into->results);
    ladder->is_abandoned |= into->attempt.status == STATUS_NOT_RUN;
}

static bool has_failed(const Rung *rung) {
    return rung->attempt.status == STATUS_DIVERGED || rung->attempt.status == STATUS_UNRESOLVED;
}

/* The longest that the scales of an attempt permit. */
static double suited_step(const Setup *setup, const Rung *rung) {
    const Attempt *attempt = &rung->attempt;
    double scale = attempt->effort.time_scale,
           least = LEAST_LIFE * falling_time(setup, attempt->radius);
    if (attempt->life > 0 && !has_failed(rung))
        scale = fmin(scale,
                     fmax(least, attempt->life) * (attempt->effort.is_steady ? 1 : UNSTEADY_SHARE));
    return fmax(scale * share_of_scale(setup), shortest_step(setup));
}

/* ---- How far two attempts are apart */

/* What a result of this dimension is measured against where it is small itself. */
static double natural_scale(Dimension dimension, const Setup *setup, const Attempt *attempt) {
    double radius = attempt->radius, slowing = setup->gravity / 100;
    bool trembles = rs_model_traits((int)setup->model)->rocks; /* by a share of a step's fall */
    double speed = fmax(attempt->speed, sqrt((trembles ? setup->gravity : slowing) * radius));
    double force = attempt->mass * (setup->gravity > 0 ? setup->gravity : speed / setup->duration);
    switch (dimension) {
    case LENGTH:
        return radius;
    case SPEED:
        return speed;
    case ANGULAR_SPEED:
        return speed / radius;
    case TIME:
        return fmin(radius / speed, sqrt(radius / setup->gravity));
    case FORCE:
        return force;
    case TORQUE:
        return force * radius;
    case POWER:
        return force * speed;
    case ANGLE:
        return 1 / radians(1);
    case ACCELERATION:
        return slowing;
    default:
        return dimension == DIMENSIONLESS;
    }
}

static double change_of(const ResultColumn *column, double before, double now, double scale) {
    if (column->is_diagnostic || before == now || (isnan(before) && isnan(now)))
        return 0;
    if (column->type != COLUMN_REAL || isnan(before) || isnan(now))
        return INFINITY;
    double change = column->dimension == ANGLE ? remainder(now - before, 360) : now - before;
    return fabs(change) / fmax(fabs(now), scale);
}

static bool tells_of_end(const ResultColumn *column) {
    return column->needs_rest && (column->dimension == LENGTH || column->dimension == TIME);
}

/* Between the last two attempts: of the worst result, or only of where and when the bodies end. */
static double last_change(const Ladder *ladder, bool is_of_end_alone) {
    const double *before = ladder->coarse.results, *now = ladder->fine.results;
    double worst = has_failed(&ladder->fine) ? INFINITY : 0;
    for (int i = 0; i < ladder->scene->instance_count; i++) {
        const Observer *observer = ladder->scene->instances[i].observer;
        for (const ResultColumn *column = observer->columns;
             column < observer->columns + observer->column_count; column++, before++, now++)
            if (!is_of_end_alone || tells_of_end(column))
                worst = fmax(worst, change_of(column, *before, *now,
                                              natural_scale(column->dimension, &ladder->setup,
                                                            &ladder->fine.attempt)));
    }
    return worst;
}

/* ---- The way down */

static void step_down(Ladder *ladder, int rung, Terms terms) {
    Rung spare = ladder->coarse;
    ladder->coarse = ladder->fine;
    ladder->fine = spare;
    run_rung(ladder, &ladder->fine, rung, terms);
}

/* An attempt ends as soon as it meets something too quick for its step, so few are run whole. */
static void descend_to_scale(Ladder *ladder) {
    const Setup *setup = &ladder->setup;
    double share = share_of_scale(setup), shortest = shortest_step(setup);
    double step = fmin(fmax(LONGEST_USUAL_STEP, share * falling_time(setup, setup->radius)),
                       share * setup->duration);
    do {
        int rung = rung_under(fmax(step, shortest));
        step_down(
            ladder, rung,
            (Terms){.least_time_scale = step_of(rung) > shortest ? step_of(rung) / share : 0});
        step = suited_step(setup, &ladder->fine);
    } while (!ladder->is_abandoned && step < step_of(ladder->fine.rung));
}

/* Whether a nudge at the start does about as much as the step. A shorter one would then give
 * another end, but no truer one, and the statistics of many such worlds are right already. */
static bool is_chaotic(Ladder *ladder, double change) {
    run_rung(ladder, &ladder->coarse, ladder->fine.rung, (Terms){.nudge = NUDGE});
    double usual = PARAMETERS[PARAMETER_accuracy].preset;
    return last_change(ladder, true) >
           fmax(fmax(ladder->setup.accuracy, usual), AS_MUCH * fmin(change, 1));
}

/* `change` is the last that was seen. */
static StepBasis settle(Ladder *ladder, double *change) {
    if (!isnan(ladder->fine.attempt.effort.iterative_since) && !has_failed(&ladder->fine))
        return BASIS_CHAOTIC; /* a pile */
    double accuracy = ladder->setup.accuracy, before = 0, least = INFINITY;
    run_rung(ladder, &ladder->coarse, ladder->fine.rung - 1, (Terms){0});
    for (int rungs = 0, setbacks = 0; !ladder->is_abandoned; rungs++) {
        *change = last_change(ladder, false);
        if (*change <= SETTLED * accuracy && before <= WILD * accuracy)
            return BASIS_SETTLED;
        setbacks += !(*change < PROGRESS * least);
        least = fmin(least, *change);
        bool is_last = rungs == MOST_RUNGS || setbacks == MOST_SETBACKS ||
                       2 * ladder->fine.attempt.work > MOST_WORK;
        bool is_orderly = before > *change / PROGRESS && before < WILD * *change;
        bool is_suspect = is_last || *change > (rungs == 0   ? 2 * WILD
                                                : is_orderly ? WILD
                                                             : 1) *
                                                   accuracy;
        if (is_suspect && *change > accuracy && !has_failed(&ladder->fine) &&
            is_chaotic(ladder, *change))
            return BASIS_CHAOTIC;
        if (is_last)
            return *change <= accuracy ? BASIS_SETTLED : BASIS_UNSETTLED;
        before = *change;
        step_down(ladder, ladder->fine.rung + 1, (Terms){0});
    }
    return BASIS_UNSETTLED;
}

/* Leaves the results in the fine rung, with what is known of their error. */
static void climb_down(Ladder *ladder) {
    descend_to_scale(ladder);
    const Rung *fine = &ladder->fine;
    double change = 0, suited = suited_step(&ladder->setup, fine);
    bool is_steady = fine->attempt.effort.is_steady && !has_failed(fine);
    StepBasis basis = is_steady || ladder->is_abandoned ? BASIS_STEADY : settle(ladder, &change);
    double unseen = UNSEEN_ERROR * ladder->setup.accuracy * step_of(fine->rung) / suited;
    double *own = fine->results + scene_first_column(ladder->scene, &OBSERVER_STEP);
    own[STEP_RESULT_BASIS] = basis;
    own[STEP_RESULT_ERROR] =
        basis == BASIS_CHAOTIC || has_failed(fine) ? NAN : fmax(fmin(change, 1), unseen);
}

Status world_run(Engine *engine, const Scene *scene, const Setup *setup, const StepHook *hook,
                 double *results) {
    if (!setup->has_auto_step)
        return world_attempt(engine, scene, setup, (Terms){0}, hook, results).status;
    Ladder ladder = {engine, scene, .setup = *setup};
    if (setup->chosen_step > 0) {
        ladder.setup.timestep = setup->chosen_step;
        return attempt_to_end(engine, scene, &ladder.setup, (Terms){0}, hook, results).status;
    }

    Arena arena = {0};
    size_t count = (size_t)scene_first_column(scene, NULL);
    ladder.coarse.results = ARENA_NEW(&arena, double, count);
    ladder.fine.results = ARENA_NEW(&arena, double, count);
    if (hook)
        ladder.hook = (StepHook){.context = hook->context, .goes_on = hook->goes_on};
    climb_down(&ladder);
    if (results)
        memcpy(results, ladder.fine.results, count * sizeof *results);
    arena_free(&arena);

    ladder.setup.timestep = step_of(ladder.fine.rung);
    if (ladder.is_abandoned)
        return STATUS_NOT_RUN;
    if (is_watched(hook))
        return attempt_to_end(engine, scene, &ladder.setup, (Terms){0}, hook, NULL).status;
    return ladder.fine.attempt.status;
}
