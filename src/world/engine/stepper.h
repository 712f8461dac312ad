/* dWorldStep, guarded against the two ways in which it fails. */
#pragma once

#include <ode/ode.h>
#include <stdint.h>

typedef enum {
    STEP_TAKEN,
    STEP_FAILED,
    STEP_ABORTED /* ODE was left in the middle of the step: never step that world again */
} StepOutcome;

typedef struct {
    dQuaternion orientation;
    dVector3 position, velocity, angular_velocity, force, torque;
} Snapshot;

/* Once for the process: ODE's handlers are global. */
void stepper_install_handlers(void);

/* `before` is room for a snapshot of each body. A step that is retried adds one to `retried`. */
StepOutcome stepper_step(dWorldID world, const dBodyID *bodies, Snapshot *before, int body_count,
                         double timestep, int64_t *retried);

/* The iterative solver never stalls. `shuffle` is the state of its generator. */
StepOutcome stepper_quick_step(dWorldID world, double timestep, uint64_t *shuffle);
