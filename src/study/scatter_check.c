#include "study/scatter_check.h"

#include "base/numbers.h"
#include "study/point.h"
#include "study/verdict.h"
#include "world/observers/observer.h"

#include <omp.h>
#include <string.h>

/* Neighbours in the sweep are pooled, so a shift in one part of it is not lost among the rest. */
enum { MOST_PER_GROUP = 64 };

/* A world that is still in doubt is brought up to each of these numbers of runs in turn. */
static const int ROUNDS[] = {3, 4, 6, 8, 12, 16, 24, 32, 48, MOST_RUNS};

/* Of a false alarm, in a whole file whose results are normal. */
static const double RISK = 0.005;

/* How many times as long or as short as today's another build's step may be: two rungs of
 * `timestep: auto`, or all of them where the results do not settle. */
static const double STEPS_APART = 5, UNSETTLED_STEPS_APART = 500;

typedef struct {
    Suspect *suspect;
    int run;
} Task;

typedef struct {
    Stored *stored;
    Sweep *sweep;
    Comparison *findings;
    ScatterCheck *check;
    Standard standard;
    int64_t most_rare;
    Record *record;
    Journal scratch; /* a slot for each thread */

    Arena arena; /* of the group in hand */
    Suspect *suspects;
    int count;
    Verdict *shifts; /* of each item */
    Task *tasks;
} Checker;

static int64_t world_of(const Checker *checker, const Suspect *suspect) {
    return shard_world(checker->stored->shard, suspect->slot);
}

static double *new_values(Checker *checker) {
    return ARENA_NEW(&checker->arena, double, (size_t)checker->standard.digest.count);
}

/* Roots can scatter widely, but no search gives one beyond its bounds. */
static void judge_unknowns(const Experiment *experiment, Suspect *suspect) {
    const Unknowns *unknowns = &experiment->solve.unknowns;
    for (int i = 0; i < unknowns->count; i++) {
        int item = schema_result(&experiment->schema,
                                 experiment->schema.parameters[unknowns->ids[i]].name);
        if (suspect->stored[item] < unknowns->lows[i] || suspect->stored[item] > unknowns->highs[i])
            suspect->verdicts[item] = VERDICT_DIFFERS;
    }
}

/* The STEP_RESULT_* in a digest. */
static double *step_results(const Checker *checker, double *digest) {
    return digest + schema_result(&checker->stored->experiment.schema, "timestep");
}

/* What a step is said to be worth is not compared: a run at a chosen one does not find that. */
static void take_stored_basis(const Checker *checker, const Suspect *suspect, int run) {
    const double *stored = step_results(checker, suspect->stored);
    double *own = step_results(checker, suspect->runs[run]);
    own[STEP_RESULT_ERROR] = stored[STEP_RESULT_ERROR];
    own[STEP_RESULT_BASIS] = stored[STEP_RESULT_BASIS];
}

/* Another build may have chosen another step. The world is then judged at that one. */
static void choose_step(const Checker *checker, Suspect *suspect) {
    const double *then = step_results(checker, suspect->stored);
    const double *now = step_results(checker, suspect->runs[0]);
    suspect->changes_course =
        then[STEP_RESULT_BASIS] >= BASIS_CHAOTIC || now[STEP_RESULT_BASIS] >= BASIS_CHAOTIC;
    double apart = fabs(log(then[STEP_RESULT_TIMESTEP] / now[STEP_RESULT_TIMESTEP]));
    bool is_plausible = apart <= log(suspect->changes_course ? UNSETTLED_STEPS_APART : STEPS_APART);
    suspect->chosen_step = (is_plausible ? then : now)[STEP_RESULT_TIMESTEP];
    if (!checker->standard.perturbation->changes_steps && is_plausible && apart > 0)
        suspect->run_count = 0;
    if (is_plausible)
        suspect->verdicts[then - suspect->stored + STEP_RESULT_TIMESTEP] = VERDICT_AGREES;
    take_stored_basis(checker, suspect, 0);
}

static bool add_suspect(Checker *checker, int64_t slot, Error *error) {
    Suspect *suspect = &checker->suspects[checker->count++];
    *suspect = (Suspect){
        .slot = slot,
        .stored = new_values(checker),
        .runs = {new_values(checker)},
        .run_count = 1,
        .changes_course = checker->standard.perturbation->changes_course,
        .verdicts = ARENA_NEW(&checker->arena, Verdict, (size_t)checker->standard.digest.count)};
    if (!stored_copy_world(checker->stored, slot, &checker->scratch, 0, error) ||
        !digest_read(&checker->scratch, 0, suspect->stored, error))
        return false;
    judge_unknowns(&checker->stored->experiment, suspect);
    if (!digest_read(&checker->sweep->journal, slot, suspect->runs[0], error))
        return false;
    if (experiment_chooses_steps(&checker->stored->experiment))
        choose_step(checker, suspect);
    return true;
}

/* The undisturbed run replaces today's world, so that its recordings are the ones compared. */
static bool run_disturbed(void *context, Worker *worker, int64_t index) {
    const Checker *checker = context;
    Task task = checker->tasks[index];
    Experiment alone =
        perturbed_experiment(&checker->stored->experiment, world_of(checker, task.suspect),
                             task.suspect->chosen_step, task.run);
    const Journal *journal = task.run == 0 ? &checker->sweep->journal : &checker->scratch;
    int64_t slot = task.run == 0 ? task.suspect->slot : omp_get_thread_num();
    if (!point_run(&alone, 0, journal, slot, worker))
        return false;
    if (!worker_goes_on(worker))
        return true;
    if (!digest_read(journal, slot, task.suspect->runs[task.run], &worker->error))
        return false;
    if (experiment_chooses_steps(&checker->stored->experiment))
        take_stored_basis(checker, task.suspect, task.run);
    return true;
}

static bool has_shift(const Checker *checker, Verdict verdict) {
    for (int item = 0; item < checker->standard.digest.count; item++)
        if (checker->shifts[item] == verdict)
            return true;
    return false;
}

static bool run_round(Checker *checker, int run_count, Error *error) {
    bool needs_all = has_shift(checker, VERDICT_OPEN);
    int task_count = 0;
    for (Suspect *each = checker->suspects; each < checker->suspects + checker->count; each++) {
        while ((needs_all || each->verdict == VERDICT_OPEN) && each->run_count < run_count) {
            each->runs[each->run_count] = new_values(checker);
            checker->tasks[task_count++] = (Task){each, each->run_count++};
        }
    }
    checker->check->run_count += task_count;
    /* How many runs will be needed is not known, so progress is told in worlds that are decided. */
    Control quiet = checker->sweep->control;
    quiet.progress = NULL;
    Batch batch = {.count = task_count, .task = run_disturbed, .context = checker};
    return task_count == 0 || batch_run(&batch, &quiet, checker->stored->path, error);
}

static void judge_shifts(Checker *checker) {
    const Digest *digest = &checker->standard.digest;
    for (int item = 0; item < digest->count; item++) {
        if (checker->shifts[item] != VERDICT_OPEN)
            continue;
        double shift = 0;
        checker->shifts[item] =
            judge_shift(&checker->standard, checker->suspects, checker->count, item, &shift);
        if (checker->shifts[item] != VERDICT_DIFFERS)
            continue;
        const char *what = arena_format(
            &checker->stored->arena, "%s in the file by %.1f standard deviations, over %d worlds",
            shift > 0 ? "higher" : "lower", fabs(shift), checker->count);
        comparison_add(checker->findings, (Difference){digest->items[item].column.name, what, -1});
        for (int i = 0; i < checker->count; i++)
            comparison_mark(checker->findings, checker->suspects[i].slot);
    }
}

static const char *describe_item(const Checker *checker, const Suspect *suspect, int item) {
    Arena *arena = &checker->stored->arena;
    Scatter scatter = suspect_scatter(suspect, item);
    if (!suspect->changes_course)
        return arena_format(arena, "%s in the file, %s now",
                            number_text(suspect->stored[item]).text,
                            number_text(suspect->runs[0][item]).text);
    const char *range = scatter.least < scatter.most
                            ? arena_format(arena, "%g to %g", scatter.least, scatter.most)
                            : arena_format(arena, "%g", scatter.least);
    return arena_format(arena, "%g in the file, %s now over %d %s", suspect->stored[item], range,
                        suspect->run_count, checker->standard.perturbation->runs);
}

static void report_world(Checker *checker, const Suspect *suspect) {
    checker->check->world_count++;
    bool is_chance =
        suspect->verdict == VERDICT_RARE && checker->check->rare_count < checker->most_rare;
    checker->check->rare_count += is_chance;
    const Digest *digest = &checker->standard.digest;
    for (int item = 0; item < digest->count && !is_chance; item++)
        if (suspect->verdicts[item] == VERDICT_DIFFERS || suspect->verdicts[item] == VERDICT_RARE)
            comparison_add(checker->findings,
                           (Difference){digest->items[item].column.name,
                                        describe_item(checker, suspect, item), suspect->slot});
}

/* Its recordings stay as they are today, to be compared row by row. */
static bool restore_results(Checker *checker, int64_t slot, Error *error) {
    const Journal *journal = &checker->sweep->journal;
    const double *results;
    if (!stored_read(checker->stored, slot, &results, error) ||
        !journal_read(journal, slot, 1, checker->record, error))
        return false;
    memcpy(checker->record->results, results,
           (size_t)journal->schema->results.count * sizeof *results);
    return journal_seal(journal, slot, checker->record, error);
}

static bool restore_world(Checker *checker, int64_t slot, Error *error) {
    return stored_copy_world(checker->stored, slot, &checker->sweep->journal, slot, error);
}

/* `*decided` counts on from earlier groups. */
static bool judge_group(Checker *checker, int64_t *decided, Error *error) {
    const ProgressHooks *progress = checker->sweep->control.progress;
    for (int round = 0; round < COUNT_OF(ROUNDS) && !has_shift(checker, VERDICT_DIFFERS); round++) {
        if (!run_round(checker, ROUNDS[round], error))
            return false;
        int64_t decided_before = *decided;
        for (Suspect *each = checker->suspects; each < checker->suspects + checker->count; each++) {
            if (each->verdict == VERDICT_OPEN) {
                judge_world(&checker->standard, each);
                *decided += each->verdict != VERDICT_OPEN;
            }
        }
        judge_shifts(checker);
        if (progress && *decided > decided_before)
            progress->report(progress->context, (double)*decided);
    }
    for (int i = 0; i < checker->count; i++) {
        const Suspect *suspect = &checker->suspects[i];
        report_world(checker, suspect);
        bool has_other_paths =
            suspect->changes_course || checker->standard.perturbation->changes_steps;
        if (!(has_other_paths ? restore_world : restore_results)(checker, suspect->slot, error))
            return false;
    }
    return true;
}

static void begin_group(Checker *checker) {
    Arena *arena = &checker->arena;
    arena_free(arena);
    checker->count = 0;
    checker->suspects = ARENA_NEW(arena, Suspect, MOST_PER_GROUP);
    checker->shifts = ARENA_NEW(arena, Verdict, (size_t)checker->standard.digest.count);
    checker->tasks = ARENA_NEW(arena, Task, (size_t)MOST_PER_GROUP * MOST_RUNS);
}

static bool judge_groups(Checker *checker, const Comparison *strict, Error *error) {
    int64_t left = strict->world_count, decided = 0, slot = 0;
    /* A file that is known to differ is not worth many more runs. */
    while (left > 0 && checker->findings->world_count < MOST_DIFFERENCES_KEPT) {
        int64_t size = left / ((left + MOST_PER_GROUP - 1) / MOST_PER_GROUP);
        for (begin_group(checker); checker->count < size; slot++)
            if (comparison_has(strict, slot) && !add_suspect(checker, slot, error))
                return false;
        if (!judge_group(checker, &decided, error))
            return false;
        left -= size;
    }
    checker->check->skipped_count = left;
    for (; slot < checker->stored->slot_count; slot++)
        if (comparison_has(strict, slot) && !restore_world(checker, slot, error))
            return false;
    return true;
}

/* A statistic can turn on a difference that is within the tolerance, such as the sign of a zero. */
static bool restore_agreeing_results(Checker *checker, const Comparison *strict, Error *error) {
    for (int64_t slot = 0; slot < checker->stored->slot_count; slot++)
        if (!control_goes_on(&checker->sweep->control, checker->stored->path, error) ||
            (!comparison_has(strict, slot) && !restore_results(checker, slot, error)))
            return false;
    return true;
}

bool scatter_check(Stored *stored, Sweep *sweep, int64_t checked, const Comparison *strict,
                   Comparison *findings, ScatterCheck *check, Error *error) {
    const Schema *schema = &stored->experiment.schema;
    const Control *control = &sweep->control;
    Digest digest = digest_of_schema(schema, &stored->arena);
    Checker checker = {.stored = stored,
                       .sweep = sweep,
                       .findings = findings,
                       .check = check,
                       .standard = {digest, perturbation_of(&stored->experiment), strict->tolerance,
                                    RISK / ((double)checked * digest.count)},
                       .most_rare = most_rare_worlds(checked),
                       .record = journal_new_records(&sweep->journal, &stored->arena, 1)};
    if (!restore_agreeing_results(&checker, strict, error))
        return false;
    if (strict->world_count == 0)
        return true;
    if (!journal_open(&checker.scratch, &stored->arena,
                      arena_format(&stored->arena, "%s.disturbed", sweep->path), error))
        return false;
    if (control->progress)
        control->progress->begin(control->progress->context, strict->world_count, 0,
                                 control->thread_count);
    bool judged = journal_start(&checker.scratch, "disturbed", (Cover){0}, schema,
                                control->thread_count, true, error) &&
                  judge_groups(&checker, strict, error);
    if (control->progress)
        control->progress->end(control->progress->context);
    journal_close(&checker.scratch, false);
    arena_free(&checker.arena);
    return judged;
}
