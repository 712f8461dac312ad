/* When a step gives NaN, ODE asserts and aborts the process; one world must not end a sweep.
 * When a contact carries exactly no load, as between two balls that roll side by side, its solver
 * can stall on the tie. It then only prints a message, and steps on without friction. */
#include "world/engine/stepper.h"

#include "rolling/vec3.h"
#include "world/engine/shuffle.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>

enum { MOST_RETRIES = 10 };

/* As a share of the weight. It grows fourfold with each retry. */
static const double NUDGE = 1e-11;

/* ODE's handlers take no context. */
static _Thread_local jmp_buf *escape;
static _Thread_local bool solver_stalled;

static void on_message(int number, const char *format, va_list arguments) {
    (void)format, (void)arguments;
    solver_stalled = solver_stalled || number == d_ERR_LCP;
}

static void on_assertion(int number, const char *format, va_list arguments) {
    (void)number;
    if (escape)
        longjmp(*escape, 1);
    vfprintf(stderr, format, arguments); /* a bug of ours; ODE aborts next */
}

void stepper_install_handlers(void) {
    dSetMessageHandler(on_message);
    dSetDebugHandler(on_assertion);
}

static void save(dBodyID body, Snapshot *snapshot) {
    dCopyVector4(snapshot->orientation, dBodyGetQuaternion(body));
    dCopyVector3(snapshot->position, dBodyGetPosition(body));
    dCopyVector3(snapshot->velocity, dBodyGetLinearVel(body));
    dCopyVector3(snapshot->angular_velocity, dBodyGetAngularVel(body));
    dCopyVector3(snapshot->force, dBodyGetForce(body));
    dCopyVector3(snapshot->torque, dBodyGetTorque(body));
}

static void restore(dBodyID body, const Snapshot *snapshot) {
    dBodySetQuaternion(body, snapshot->orientation);
    dBodySetPosition(body, VEC3_XYZ(VEC3_FROM(snapshot->position)));
    dBodySetLinearVel(body, VEC3_XYZ(VEC3_FROM(snapshot->velocity)));
    dBodySetAngularVel(body, VEC3_XYZ(VEC3_FROM(snapshot->angular_velocity)));
    dBodySetForce(body, VEC3_XYZ(VEC3_FROM(snapshot->force)));
    dBodySetTorque(body, VEC3_XYZ(VEC3_FROM(snapshot->torque)));
}

/* A force too small to see, in another direction for each `turn`, breaks the tie. */
static void nudge(dWorldID world, dBodyID body, int turn, double share) {
    dVector3 gravity;
    dMass mass;
    dWorldGetGravity(world, gravity);
    dBodyGetMass(body, &mass);
    Vec3 direction = {cos(2.4 * turn), sin(2.4 * turn), cos(1.7 * turn)};
    dBodyAddForce(body,
                  VEC3_XYZ(vec_scale(direction, share * mass.mass * dCalcVectorLength3(gravity))));
}

static StepOutcome try_step(dWorldID world, double timestep, uint64_t *shuffle) {
    jmp_buf here;
    if (setjmp(here)) {
        escape = NULL;
        return STEP_ABORTED;
    }
    escape = &here;
    solver_stalled = false;
    bool stepped = shuffle ? quick_step(world, timestep, shuffle) : dWorldStep(world, timestep);
    escape = NULL;
    return stepped && !solver_stalled ? STEP_TAKEN : STEP_FAILED;
}

StepOutcome stepper_step(dWorldID world, const dBodyID *bodies, Snapshot *before, int body_count,
                         double timestep, int64_t *retried) {
    for (int i = 0; i < body_count; i++)
        save(bodies[i], &before[i]);
    StepOutcome outcome = try_step(world, timestep, NULL);
    *retried += outcome == STEP_FAILED;
    for (int retry = 1; outcome == STEP_FAILED && retry <= MOST_RETRIES; retry++) {
        for (int i = 0; i < body_count; i++) {
            restore(bodies[i], &before[i]);
            nudge(world, bodies[i], retry * body_count + i, ldexp(NUDGE, 2 * retry));
        }
        outcome = try_step(world, timestep, NULL);
    }
    return outcome;
}

StepOutcome stepper_quick_step(dWorldID world, double timestep, uint64_t *shuffle) {
    return try_step(world, timestep, shuffle);
}
