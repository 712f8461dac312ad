/* ODE's two steps, made safe for one world on each of many threads. */
#pragma once

#include <ode/ode.h>
#include <stdint.h>

enum { MOST_JOBS = 16 };

typedef struct {
    int count;
    struct Job {
        dThreadedCallFunction *function;
        void *context;
        dcallindex_t instance;
    } jobs[MOST_JOBS];
} Scheduler;

/* The head of a ring of blocks, or of one block in it. */
typedef struct StepMemory {
    struct StepMemory *previous, *next;
} StepMemory;

typedef struct {
    dWorldID world;
    Scheduler scheduler;
    StepMemory memory;
    struct Snapshot *snapshots;
    int snapshot_count, snapshot_room;
} Stepper;

typedef enum {
    STEP_TAKEN,
    STEP_FAILED,
    STEP_ABORTED /* ODE was left in the middle of the step: never step that world again */
} StepOutcome;

/* Once for the process: ODE's handlers are global. */
void stepper_install_handlers(void);

/* The stepper must not move while the world lives, and is freed once that is destroyed. */
void stepper_attach(Stepper *stepper, dWorldID world);
void stepper_free(Stepper *stepper);

void stepper_free_working_memory(Stepper *stepper);

/* For each body, before each exact step, which may have to be taken again. */
void stepper_remember(Stepper *stepper, dBodyID body);

/* A step that is retried adds one to `retried`. */
StepOutcome stepper_exact_step(Stepper *stepper, double dt, int64_t *retried);

/* The iterative solver never stalls. */
StepOutcome stepper_quick_step(Stepper *stepper, double dt);

/* dWorldQuickStep, with its rows in an order that no other world changes. */
int quick_step(dWorldID world, dReal timestep);
