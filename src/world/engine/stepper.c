#include "world/engine/stepper.h"

#include "base/memory.h"
#include "rolling/vec3.h"
#include "world/engine/constants.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* ---- Jobs. ODE hands every step to a "threading implementation" as a few small jobs. By default
 * all worlds share one, and stepping two at once aborts. This is the least that one thread needs.
 *
 * A job can only be named as dependent once it is posted, so it is always posted before the jobs
 * that it waits for. Running the latest first therefore needs no count of dependencies. */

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

static void scheduler_attach(Scheduler *scheduler, dWorldID world) {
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

/* ---- The blocks that ODE works in during a step. It loses hold of one when a step is aborted. */

enum { HUGE_PAGE = 2 << 20, MOST_IN_HUGE_PAGES = 128 << 20 };

/* ODE's memory functions take no context. */
static _Thread_local StepMemory *in_use;

/* The solver sweeps a large pile's rows again and again, which is much faster in huge pages.
 * The very largest wait for memory either way, and would only pay for the pages' unused ends. */
static void *allocate(size_t size) {
    if (size < HUGE_PAGE || size > MOST_IN_HUGE_PAGES)
        return malloc(size);
    size_t whole = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *start = aligned_alloc(HUGE_PAGE, whole);
    if (start)
        (void)madvise(start, whole, MADV_HUGEPAGE);
    return start;
}

static void *take_block(dsizeint size) {
    StepMemory *block = allocate(sizeof *block + size);
    if (!block)
        out_of_memory();
    *block = (StepMemory){in_use, in_use->next};
    block->previous->next = block->next->previous = block;
    return block + 1;
}

static void *keep_block(void *start, dsizeint size, dsizeint smaller_size) {
    (void)size, (void)smaller_size;
    return start;
}

static void free_block(void *start, dsizeint size) {
    (void)size;
    StepMemory *block = (StepMemory *)start - 1;
    block->previous->next = block->next;
    block->next->previous = block->previous;
    free(block);
}

static void step_memory_attach(StepMemory *memory, dWorldID world) {
    static const dWorldStepMemoryFunctionsInfo functions = {sizeof functions, take_block,
                                                            keep_block, free_block};
    *memory = (StepMemory){memory, memory};
    if (!dWorldSetStepMemoryManager(world, &functions))
        out_of_memory();
}

static void step_memory_free(StepMemory *memory) {
    for (StepMemory *block = memory->next, *next; block != memory; block = next) {
        next = block->next;
        free(block);
    }
    *memory = (StepMemory){memory, memory};
}

/* ---- The shuffle. dWorldQuickStep shuffles its rows with one generator for the whole process, so
 * a world's bits would depend on what the other threads do. Here each row draws its own place. A
 * pile converges no worse for that, and rows in order are read from memory a fifth faster. */

static _Thread_local bool has_drawn;
static bool is_replaced;

/* The linker sends a static ODE's calls here (--wrap), and a shared ODE finds the alias before its
 * own definition. ODE uses it for nothing but the shuffle. */
__attribute__((used)) int __wrap_dRandInt(int count) {
    has_drawn = true;
    return count - 1;
}

__attribute__((weak, used, alias("__wrap_dRandInt"))) int dRandInt(int count);

/* A real step may not tell, since ODE first shuffles at its ninth iteration. */
static void find_whether_replaced(void) {
    dWorldID world = dWorldCreate();
    dJointAttach(dJointCreateBall(world, NULL), dBodyCreate(world), NULL);
    dWorldSetQuickStepNumIterations(world, 20);
    dWorldQuickStep(world, 1);
    dWorldDestroy(world);
    is_replaced = has_drawn;
}

static bool shares_generator(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_whether_replaced);
    return !is_replaced;
}

int quick_step(dWorldID world, dReal timestep) {
    if (shares_generator())
        dRandSetSeed(0);
    return dWorldQuickStep(world, timestep);
}

/* ---- Failures. When a step gives NaN, ODE asserts and aborts the process; one world must not end
 * a sweep. When a contact carries exactly no load, as between two balls that roll side by side, its
 * solver can stall on the tie. It then only prints a message, and steps on without friction. */

typedef struct Snapshot {
    dBodyID body;
    dQuaternion orientation;
    dVector3 position, velocity, angular_velocity, force, torque;
} Snapshot;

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

void stepper_remember(Stepper *stepper, dBodyID body) {
    if (stepper->snapshot_count == stepper->snapshot_room) {
        stepper->snapshot_room = 2 * stepper->snapshot_room + 1;
        stepper->snapshots = resized(stepper->snapshots, stepper->snapshot_room, sizeof(Snapshot));
    }
    Snapshot *snapshot = &stepper->snapshots[stepper->snapshot_count++];
    snapshot->body = body;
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
    Vec3 force = vec_scale(direction, share * mass.mass * dCalcVectorLength3(gravity));
    dBodyAddForce(body, VEC3_XYZ(force));
    /* One that is not round may stand on several points, whose loads only a torque tells apart. */
    if (mass.I[0] != mass.I[5] || mass.I[0] != mass.I[10])
        dBodyAddTorque(body, VEC3_XYZ(vec_scale(force, sqrt(mass.I[0] / mass.mass))));
}

static StepOutcome try_step(dWorldID world, double timestep, int (*step)(dWorldID, dReal)) {
    jmp_buf here;
    if (setjmp(here)) {
        escape = NULL;
        return STEP_ABORTED;
    }
    escape = &here;
    solver_stalled = false;
    bool stepped = step(world, timestep);
    escape = NULL;
    return stepped && !solver_stalled ? STEP_TAKEN : STEP_FAILED;
}

StepOutcome stepper_exact_step(Stepper *stepper, double dt, int64_t *retried) {
    int count = stepper->snapshot_count;
    stepper->snapshot_count = 0;
    in_use = &stepper->memory;
    StepOutcome outcome = try_step(stepper->world, dt, dWorldStep);
    *retried += outcome == STEP_FAILED;
    for (int retry = 1; outcome == STEP_FAILED && retry <= MOST_RETRIES; retry++) {
        for (int i = 0; i < count; i++) {
            dBodyID body = stepper->snapshots[i].body;
            restore(body, &stepper->snapshots[i]);
            nudge(stepper->world, body, retry * count + i, ldexp(RETRY_NUDGE, 2 * retry));
        }
        outcome = try_step(stepper->world, dt, dWorldStep);
    }
    return outcome;
}

/* An ODE that is bound to its own generator can still be used by one thread at a time. */
StepOutcome stepper_quick_step(Stepper *stepper, double dt) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    in_use = &stepper->memory;
    if (!shares_generator())
        return try_step(stepper->world, dt, quick_step);
    pthread_mutex_lock(&turn);
    StepOutcome outcome = try_step(stepper->world, dt, quick_step);
    pthread_mutex_unlock(&turn);
    return outcome;
}

/* ---- The stepper's life */

void stepper_attach(Stepper *stepper, dWorldID world) {
    *stepper = (Stepper){.world = world};
    scheduler_attach(&stepper->scheduler, world);
    step_memory_attach(&stepper->memory, world);
}

void stepper_free_working_memory(Stepper *stepper) {
    in_use = &stepper->memory;
    dWorldCleanupWorkingMemory(stepper->world);
}

void stepper_free(Stepper *stepper) {
    step_memory_free(&stepper->memory);
    free(stepper->snapshots);
}
