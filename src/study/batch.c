#include "study/batch.h"

#include "base/numbers.h"

#include <omp.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

enum { REPORTS_PER_SECOND = 5, SECONDS_BETWEEN_CHORES = 5, PARTS_PER_TASK = 1024 };

/* The pieces of a task that are open to other threads. */
typedef struct Offer {
    void (*piece)(void *context, Worker *worker, int64_t index);
    void *context;
    int64_t count, taken, done;
    struct Offer *next;
} Offer;

typedef struct Team {
    const Batch *batch;
    const Control *control;
    Error *error;
    atomic_bool failed;
    atomic_int_fast64_t next_index, parts_done;

    pthread_mutex_t mutex;
    pthread_cond_t wake;
    bool finished;

    /* These are under the mutex too. */
    pthread_cond_t offers_change;
    Offer *offers;
    int with_tasks, idle; /* threads */
} Team;

int batch_default_threads(void) {
    return (int)smaller_of(omp_get_max_threads(), MOST_THREADS);
}

bool control_goes_on(const Control *control, const char *name, Error *error) {
    int signal = *control->interrupt;
    if (signal)
        error_set(error, 128 + signal, (Place){name, 0}, "interrupted (%s)", strsignal(signal));
    return !signal;
}

bool worker_goes_on(const Worker *worker) {
    return !atomic_load_explicit(worker->team->control->interrupt, memory_order_relaxed) &&
           !atomic_load_explicit(&worker->team->failed, memory_order_relaxed);
}

void worker_advance(Worker *worker, double share) {
    int64_t parts = (int64_t)(fmin(share, 1) * PARTS_PER_TASK);
    if (parts > worker->progress) {
        worker->team->parts_done += parts - worker->progress;
        worker->progress = parts;
    }
}

/* The mutex is held before and after, but not meanwhile. */
static void do_piece(const Worker *worker, Offer *offer) {
    Team *team = worker->team;
    int64_t index = offer->taken++;
    pthread_mutex_unlock(&team->mutex);
    Worker own = {.engine = worker->engine, .team = team, .progress = PARTS_PER_TASK};
    offer->piece(offer->context, &own, index);
    arena_free(&own.arena);
    pthread_mutex_lock(&team->mutex);
    if (++offer->done == offer->count)
        pthread_cond_broadcast(&team->offers_change);
}

void worker_share(Worker *worker, int64_t count,
                  void (*piece)(void *context, Worker *worker, int64_t index), void *context) {
    Team *team = worker->team;
    pthread_mutex_lock(&team->mutex);
    Offer offer = {piece, context, count, .next = team->offers};
    team->offers = &offer;
    pthread_cond_broadcast(&team->offers_change);
    while (offer.taken < count)
        do_piece(worker, &offer);
    while (offer.done < count)
        pthread_cond_wait(&team->offers_change, &team->mutex);
    Offer **link = &team->offers;
    while (*link != &offer)
        link = &(*link)->next;
    *link = offer.next;
    pthread_mutex_unlock(&team->mutex);
}

int worker_idle_helpers(const Worker *worker) {
    pthread_mutex_lock(&worker->team->mutex);
    int idle = worker->team->idle;
    pthread_mutex_unlock(&worker->team->mutex);
    return idle;
}

/* For a thread that has no task left, until no other has one. */
static void help_others(const Worker *worker) {
    Team *team = worker->team;
    pthread_mutex_lock(&team->mutex);
    if (--team->with_tasks == 0)
        pthread_cond_broadcast(&team->offers_change);
    while (team->with_tasks > 0) {
        Offer *offer = team->offers;
        while (offer && offer->taken == offer->count)
            offer = offer->next;
        if (offer) {
            do_piece(worker, offer);
        } else {
            team->idle++;
            pthread_cond_wait(&team->offers_change, &team->mutex);
            team->idle--;
        }
    }
    pthread_mutex_unlock(&team->mutex);
}

/* Takes one task at a time, so that a slow one holds up no other. Unlike an OpenMP loop, this
 * can be left at once. */
static void work(Team *team) {
    Worker worker = {.engine = engine_create(), .team = team};
    pthread_mutex_lock(&team->mutex);
    team->with_tasks++;
    pthread_mutex_unlock(&team->mutex);
#pragma omp barrier /* or a thread might leave before the one that it could help has begun */
    while (worker_goes_on(&worker)) {
        int64_t index = team->next_index++;
        if (index >= team->batch->count)
            break;
        worker.progress = 0;
        if (!team->batch->task(team->batch->context, &worker, index) &&
            !atomic_exchange(&team->failed, true))
            *team->error = worker.error;
        arena_free(&worker.arena);
    }
    help_others(&worker);
    engine_destroy(worker.engine);
}

static bool sleep_unless_finished(Team *team) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += 1000000000 / REPORTS_PER_SECOND;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&team->mutex);
    if (!team->finished)
        pthread_cond_timedwait(&team->wake, &team->mutex, &until);
    bool finished = team->finished;
    pthread_mutex_unlock(&team->mutex);
    return !finished;
}

static void report(const Team *team) {
    const ProgressHooks *progress = team->control->progress;
    if (progress)
        progress->report(progress->context, (double)team->parts_done / PARTS_PER_TASK);
}

/* Does all that can block, so that no worker waits for a terminal or a disk. */
static void *monitor(void *context) {
    Team *team = context;
    for (int64_t tick = 1; sleep_unless_finished(team); tick++) {
        report(team);
        if (team->batch->now_and_then &&
            tick % ((int64_t)REPORTS_PER_SECOND * SECONDS_BETWEEN_CHORES) == 0)
            team->batch->now_and_then(team->batch->context);
    }
    return NULL;
}

bool batch_run(const Batch *batch, const Control *control, const char *name, Error *error) {
    Team team = {.batch = batch,
                 .control = control,
                 .error = error,
                 .mutex = PTHREAD_MUTEX_INITIALIZER,
                 .wake = PTHREAD_COND_INITIALIZER,
                 .offers_change = PTHREAD_COND_INITIALIZER};
    const ProgressHooks *progress = control->progress;
    if (progress)
        progress->begin(progress->context, batch->count - batch->left_out,
                        batch->done_before - batch->left_out, control->thread_count);
    pthread_t monitor_thread;
    if (pthread_create(&monitor_thread, NULL, monitor, &team) != 0)
        return fail_file(error, "rollsweep", "cannot start a thread");

#pragma omp parallel num_threads(control->thread_count)
    work(&team);

    pthread_mutex_lock(&team.mutex);
    team.finished = true;
    pthread_cond_signal(&team.wake);
    pthread_mutex_unlock(&team.mutex);
    pthread_join(monitor_thread, NULL);
    report(&team);
    if (progress)
        progress->end(progress->context);
    return !team.failed && control_goes_on(control, name, error);
}
