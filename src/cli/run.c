#include "base/files.h"
#include "base/numbers.h"
#include "cli/control.h"
#include "cli/describe.h"
#include "cli/show_statistics.h"
#include "experiment/load.h"
#include "study/liggghts.h"
#include "study/reuse.h"

#include <ctype.h>
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static bool read_shard(Arguments *arguments, Sweep *sweep, Error *error) {
    const char *text = option_text(arguments, "shard");
    Shard *shard = &sweep->shard;
    *shard = WHOLE_SWEEP;
    if (!text)
        return true;
    char *end;
    shard->index = strtoll(text, &end, 10);
    shard->count = isdigit((unsigned char)*text) && *end == '/' ? strtoll(end + 1, &end, 10) : 0;
    Place place = option_place(arguments, "shard");
    if (*end || shard->index >= shard->count)
        return refuse(error, place, "expected K/N with K from 0 to N-1, not '%.60s'", text);
    if (shard->count > MOST_SHARDS)
        return refuse(error, place, "too many shards: the limit is %d", MOST_SHARDS);
    if (shard->count > sweep->experiment->world_count)
        return refuse(error, place, "more shards than the sweep has worlds (%" PRId64 ")",
                      sweep->experiment->world_count);
    return true;
}

static const char *default_path(Arguments *arguments, Shard shard) {
    const char *stem = path_stem(&arguments->arena, arguments->operands[0]);
    if (!option_text(arguments, "shard"))
        return arena_format(&arguments->arena, "results/%s.h5", stem);
    return arena_format(&arguments->arena, "results/%s.%" PRId64 "-of-%" PRId64 ".h5", stem,
                        shard.index, shard.count);
}

static bool read_options(Arguments *arguments, Sweep *sweep, Error *error) {
    int threads;
    if (!option_threads(arguments, &threads, error) || !read_shard(arguments, sweep, error))
        return false;
    sweep->control = control_begin(threads, option_text(arguments, "quiet"));
    sweep->discards = option_text(arguments, "force");
    sweep->replaces = sweep->discards || option_text(arguments, "resume");
    sweep->path = option_text(arguments, "output");
    if (!sweep->path)
        sweep->path = default_path(arguments, sweep->shard);
    if (sweep->discards && option_text(arguments, "resume"))
        return refuse_file(error, "--resume", "it keeps the partial work that --force discards");
    if (sweep->replaces && option_text(arguments, "keep"))
        return refuse_file(error, "--keep", "it keeps the file that --force and --resume replace");
    return true;
}

enum { ODE, LIGGGHTS, MOST_RANKS = 100000 };
static DEFINE_NAMES(engine_choice, "ode", "liggghts")

static bool choose_engine(Arguments *arguments, Sweep *sweep, Liggghts *liggghts, Error *error) {
    int engine = ODE;
    int64_t ranks = 1;
    if (!read_choice(option_node(arguments, "engine"), "engine", NAMES(engine_choice), &engine,
                     error) ||
        !option_whole(arguments, "ranks", 1, MOST_RANKS, &ranks, error))
        return false;
    if (engine == ODE)
        return !option_text(arguments, "ranks") ||
               refuse_file(error, "--ranks", "it needs --engine liggghts");
    /* Ranks wait for each other by spinning, so those that share a core crawl. */
    int *threads = &sweep->control.thread_count;
    int64_t cores = option_text(arguments, "threads") ? omp_get_num_procs()
                                                      : smaller_of(*threads, omp_get_num_procs());
    int room = (int)larger_of(1, cores / ranks);
    if (*threads > room && option_text(arguments, "threads"))
        fprintf(stderr, "note: the cores have room for only %d of these worlds at a time\n", room);
    *threads = (int)smaller_of(*threads, room);
    return liggghts_adopt(liggghts, sweep, (int)ranks, error);
}

static bool check_reused(Arguments *arguments, Sweep *sweep, Error *error) {
    int count;
    const char *const *paths = option_list(arguments, "reuse", "", &count);
    for (int i = 0; i < count; i++) {
        int64_t worlds;
        if (!reuse_check(sweep, paths[i], &worlds, error))
            return false;
        if (worlds == 0)
            fprintf(stderr, "note: %s holds none of these worlds\n", paths[i]);
        else if (!option_text(arguments, "quiet"))
            fprintf(stderr, "reusing %" PRId64 " of %" PRId64 " worlds from %s\n", worlds,
                    shard_size(sweep->shard, sweep->experiment->world_count), paths[i]);
    }
    return true;
}

static bool fill_journal(Arguments *arguments, Sweep *sweep, Liggghts *liggghts, Error *error) {
    int64_t done = sweep_count_finished(sweep);
    int count;
    const char *const *paths = option_list(arguments, "reuse", "", &count);
    if (done > 0)
        fprintf(stderr, "resuming: %" PRId64 " of %" PRId64 " worlds are already done\n", done,
                sweep->journal.slot_count);
    for (int i = 0; i < count; i++)
        if (!reuse_copy(sweep, paths[i], error))
            return false;
    done = count > 0 ? sweep_count_finished(sweep) : done;
    return liggghts->whole ? liggghts_run_worlds(liggghts, sweep, done, error)
                           : sweep_run_worlds(sweep, done, error);
}

static bool keep(Arguments *arguments, Sweep *sweep, Error *error) {
    if (!sweep_keep(sweep, error))
        return false;
    if (option_text(arguments, "quiet"))
        return true;
    print_findings(&sweep->findings);
    print_field("reused", sweep->path);
    return true;
}

static bool run_experiment(Arguments *arguments, const Experiment *experiment, Liggghts *liggghts,
                           Error *error) {
    Sweep sweep = {.experiment = experiment,
                   .provenance = provenance_of_this_build(&arguments->arena),
                   .arena = &arguments->arena};
    if (!read_options(arguments, &sweep, error) ||
        !choose_engine(arguments, &sweep, liggghts, error))
        return false;
    if (option_text(arguments, "keep") && path_exists(sweep.path))
        return keep(arguments, &sweep, error);
    if (!check_reused(arguments, &sweep, error) || !sweep_open(&sweep, error))
        return false;
    print_notes(experiment);

    bool succeeded = fill_journal(arguments, &sweep, liggghts, error) && sweep_write(&sweep, error);
    /* An experiment that is refused will be changed, and then its partial work is of no use. */
    bool has_partial_work =
        !succeeded && error->code != EXIT_BAD_INPUT && !journal_is_empty(&sweep.journal);
    journal_close(&sweep.journal, has_partial_work);
    if (has_partial_work)
        error_append(error, "; finished worlds are kept: to resume, run the same command%s",
                     sweep.discards ? " with --resume in place of --force" : "");
    if (succeeded && !option_text(arguments, "quiet")) {
        print_summary(&sweep.summary, &sweep.findings);
        print_field("file", sweep.path);
        return print_asked_statistics(sweep.experiment, sweep.path, error);
    }
    return succeeded;
}

static bool run(Arguments *arguments, Error *error) {
    Experiment experiment;
    Liggghts liggghts = {0};
    bool succeeded = experiment_load(&experiment, arguments->operands[0],
                                     option_lines(arguments, "set"), error) &&
                     run_experiment(arguments, &experiment, &liggghts, error);
    experiment_free(&liggghts.narrowed);
    experiment_free(&experiment);
    return succeeded;
}

const Command COMMAND_RUN = {
    .name = "run",
    .operands = "EXPERIMENT.yaml",
    .summary = "Run a sweep, or go on with one that was interrupted.",
    .example = "rollsweep run experiments/quickstart.yaml --set speed=2m/s -o fast.h5",
    .least_operands = 1,
    .most_operands = 1,
    .options =
        {
            {"output", 'o', "OUT.h5", "the results file; by default results/EXPERIMENT.h5"},
            THREADS_OPTION,
            SET_OPTION,
            {"shard", 0, "K/N", "run share K of N, from 0, into results/EXPERIMENT.K-of-N.h5"},
            {"force", 0, NULL, "replace a finished file, and discard partial work"},
            {"resume", 0, NULL, "replace a finished file, but keep partial work"},
            {"reuse", 0, "OLD.h5",
             "copy every world that this file holds, and run only the others; repeatable"},
            {"keep", 0, NULL,
             "accept a finished file of the same worlds and build, and run nothing"},
            {"engine", 0, "NAME", "what runs the worlds: ode, the default, or liggghts"},
            {"ranks", 0, "N", "MPI ranks for each world in LIGGGHTS; by default 1"},
            {"quiet", 'q', NULL, "no progress and no summary"},
        },
    .run = run,
};
