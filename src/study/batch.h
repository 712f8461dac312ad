/* Runs many tasks on OpenMP threads, each thread with an engine of its own. */
#pragma once

#include "world/engine/engine.h"

#include <stdatomic.h>

enum { MOST_THREADS = 4096 };

/* Told how a batch goes. `report` is called a few times a second, from a thread of its own. */
typedef struct {
    void (*begin)(void *context, int64_t total, int64_t done_before, int thread_count);
    void (*report)(void *context, double newly_done);
    void (*end)(void *context);
    void *context;
} ProgressHooks;

/* How the caller wants a study to be run. */
typedef struct {
    int thread_count;
    const atomic_int *interrupt;   /* not 0: stop as soon as possible; it is the signal's number */
    const ProgressHooks *progress; /* or NULL */
} Control;

typedef struct {
    Engine *engine;
    Arena arena; /* emptied after each task */
    Error error;
    struct Team *team;
    int64_t progress; /* of the task in hand */
} Worker;

typedef struct {
    int64_t count, done_before;
    int64_t left_out; /* of `done_before`: no part of the job, and so none of its progress */
    bool (*task)(void *context, Worker *worker, int64_t index); /* false: see worker->error */
    void (*now_and_then)(void *context); /* optional; every few seconds, from another thread */
    void *context;
} Batch;

/* All cores, or OMP_NUM_THREADS. */
int batch_default_threads(void);

/* Fails if a task does, or if it is interrupted; `name` is then the place of the error. */
bool batch_run(const Batch *batch, const Control *control, const char *name, Error *error);

/* Does `count` pieces of the task in hand, with the help of any threads that have no task left.
 * Each piece gets a worker with an empty arena, whose progress counts for nothing. */
void worker_share(Worker *worker, int64_t count,
                  void (*piece)(void *context, Worker *worker, int64_t index), void *context);

/* How many threads wait for such pieces just now. No result may depend on it. */
int worker_idle_helpers(const Worker *worker);

/* Whether the batch still wants the task in hand. */
bool worker_goes_on(const Worker *worker);

/* Says how much of the task in hand is done, from 0 to 1. A task that is skipped says nothing. */
void worker_advance(Worker *worker, double share);

/* False, with an error at `name`, once the caller has been interrupted. */
bool control_goes_on(const Control *control, const char *name, Error *error);
