/* A job can only be named as dependent once it is posted, so it is always posted before the jobs
 * that it waits for. Running the latest first therefore needs no count of dependencies. */
#include "world/engine/scheduler.h"

#include <stdlib.h>

static void post(dThreadingImplementationID self, int *fault, dCallReleaseeID *handle,
                 ddependencycount_t dependencies, dCallReleaseeID dependent, dCallWaitID wait,
                 dThreadedCallFunction *function, void *context, dcallindex_t instance,
                 const char *name) {
    (void)dependencies, (void)dependent, (void)wait, (void)name;
    Scheduler *scheduler = (Scheduler *)self;
    if (scheduler->count == MOST_JOBS)
        abort(); /* on one thread, ODE has three at most */
    scheduler->jobs[scheduler->count++] = (struct Job){function, context, instance};
    if (fault)
        *fault = 0; /* the jobs of dWorldStep always succeed */
    if (handle)
        *handle = (dCallReleaseeID)self;
}

static void run_all(dThreadingImplementationID self, int *status, dCallWaitID wait,
                    const dThreadedWaitTime *timeout, const char *name) {
    (void)wait, (void)timeout, (void)name;
    Scheduler *scheduler = (Scheduler *)self;
    while (scheduler->count > 0) {
        const struct Job *job = &scheduler->jobs[--scheduler->count];
        job->function(job->context, job->instance, (dCallReleaseeID)self);
    }
    if (status)
        *status = 1;
}

/* One thread has nothing to lock, wait for or count. Handles need only be other than NULL. */

static dMutexGroupID create_mutexes(dThreadingImplementationID self, dmutexindex_t count,
                                    const char *const *names) {
    (void)count, (void)names;
    return (dMutexGroupID)self;
}

static void skip_mutexes(dThreadingImplementationID self, dMutexGroupID group) {
    (void)self, (void)group;
}

static void skip_lock(dThreadingImplementationID self, dMutexGroupID group, dmutexindex_t index) {
    (void)self, (void)group, (void)index;
}

static dCallWaitID create_wait(dThreadingImplementationID self) {
    return (dCallWaitID)self;
}

static void skip_wait(dThreadingImplementationID self, dCallWaitID wait) {
    (void)self, (void)wait;
}

static void skip_count(dThreadingImplementationID self, dCallReleaseeID job,
                       ddependencychange_t change) {
    (void)self, (void)job, (void)change;
}

static unsigned count_threads(dThreadingImplementationID self) {
    (void)self;
    return 1;
}

static int reserve(dThreadingImplementationID self, ddependencycount_t count) {
    (void)self, (void)count;
    return 1;
}

void scheduler_attach(Scheduler *scheduler, dWorldID world) {
    static const dThreadingFunctionsInfo functions = {
        .struct_size = sizeof functions,
        .alloc_mutex_group = create_mutexes,
        .free_mutex_group = skip_mutexes,
        .lock_group_mutex = skip_lock,
        .unlock_group_mutex = skip_lock,
        .alloc_call_wait = create_wait,
        .reset_call_wait = skip_wait,
        .free_call_wait = skip_wait,
        .post_call = post,
        .alter_call_dependencies_count = skip_count,
        .wait_call = run_all,
        .retrieve_thread_count = count_threads,
        .preallocate_resources_for_calls = reserve,
    };
    scheduler->count = 0;
    dWorldSetStepThreadingImplementation(world, &functions, (dThreadingImplementationID)scheduler);
}
