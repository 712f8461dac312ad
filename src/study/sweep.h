/* A results file in the making: what running, merging and verifying share. */
#pragma once

#include "store/journal.h"
#include "store/provenance.h"
#include "store/read.h"
#include "store/shard.h"
#include "study/batch.h"
#include "study/findings.h"

typedef struct Sweep {
    const char *path;
    const Experiment *experiment;
    Shard shard;
    bool replaces;         /* a results file at `path` */
    bool discards;         /* partial work, and any file at `path` that is no input */
    int64_t left_out;      /* worlds that are copied in, and count for nothing in the progress */
    Provenance provenance; /* of the build that runs the worlds, or ran them */
    const Findings *earlier_findings; /* of the file that the experiment was read from; or NULL */
    Control control;
    Arena *arena;

    /* Another engine's, in place of point_run(); or NULL. */
    bool (*run_world)(const struct Sweep *sweep, int64_t slot, Worker *worker);
    const void *runner;

    Journal journal;

    /* Once the file is written. */
    Summary summary;
    EngineMessages messages;
    Findings findings;
} Sweep;

/* Refuses, before any world runs, an output that cannot or must not be written. Once it has
 * succeeded, close the journal. */
bool sweep_open(Sweep *sweep, Error *error);

/* Everything that decides the results, so that other work is never mixed in. */
const char *sweep_job(const Sweep *sweep);

int64_t sweep_count_finished(const Sweep *sweep);

/* Runs the worlds that the journal lacks; it has `done` already. */
bool sweep_run_worlds(Sweep *sweep, int64_t done, Error *error);

/* Writes the results file from the journal. */
bool sweep_write(Sweep *sweep, Error *error);

/* ---- Temporary files */

/* In a new folder, and named like that file. NULL on a failure. */
const char *temporary_path(Arena *arena, const char *like, Error *error);

/* Each removes the folder too. */
void temporary_remove(Arena *arena, const char *path);
void temporary_close(Stored *stored);

/* ---- Unfinished sweeps */

/* A sweep that is under way or was interrupted, looked at through a copy of what it has so far. */

/* What its journal must carry for that. */
Cover unfinished_cover(const Sweep *sweep);

/* The journal to look at in place of the results file at `path`, which may name the journal
 * itself; or NULL. */
const char *unfinished_journal(Arena *arena, const char *path);

/* Opens a temporary results file, in which each world that is not finished is `not_run` and has no
 * values. The journal is only read. Call temporary_close() whether it succeeds or not. */
bool unfinished_open(Stored *stored, Arena *arena, const char *journal, Error *error);
