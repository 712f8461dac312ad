/* The blocks that ODE works in during a step. It loses hold of one when a step is aborted. */
#pragma once

#include <ode/ode.h>

/* A ring of blocks, each of which starts with one of these. */
typedef struct StepMemory {
    struct StepMemory *previous, *next;
} StepMemory;

/* `memory` must outlive the world. */
void step_memory_attach(StepMemory *memory, dWorldID world);

/* Before a step: blocks that this thread takes belong to `memory`. */
void step_memory_use(StepMemory *memory);

/* After the world is destroyed: frees what it left behind. */
void step_memory_free(StepMemory *memory);
