/* ODE hands every step to a "threading implementation" as a few small jobs. By default all worlds
 * share one, and stepping two at once aborts. This is the least that one thread needs. */
#pragma once

#include <ode/ode.h>

enum { MOST_JOBS = 16 };

typedef struct {
    int count;
    struct Job {
        dThreadedCallFunction *function;
        void *context;
        dcallindex_t instance;
    } jobs[MOST_JOBS];
} Scheduler;

/* `scheduler` must outlive the world. */
void scheduler_attach(Scheduler *scheduler, dWorldID world);
