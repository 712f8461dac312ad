/* How the computation of a world went: how it ended, its timestep, its effort and its energy. */
#include "world/observers/observer.h"
#include "world/scene/layout.h"

/* ---- How the world ended */

/* Every scene lists this observer. */

DEFINE_NAMES(status_name, "not_run", "stopped", "moving", "diverged", "unresolved", "left")

enum { STEPS, STATUS };

static const ResultColumn OUTCOME_COLUMNS[] = {
    [STEPS] = {.name = "steps",
               DIMENSIONLESS,
               "steps",
               "The number of steps that the world took; one that is split counts once.",
               COLUMN_COUNT,
               .is_diagnostic = true,
               .is_of_method = true},
    [STATUS] =
        {"status", DIMENSIONLESS, "status",
         "How the world ended: 0 not_run, 1 stopped, 2 moving, 3 diverged, 4 unresolved, 5 left.",
         COLUMN_FLAG, status_name, .needs_rest = true},
};

static void conclude_outcome(const World *world, double *results) {
    results[STEPS] = (double)world->state.step;
    results[STATUS] = world_outcome(world);
}

const Observer OBSERVER_OUTCOME = {OBSERVER_COLUMNS(OUTCOME_COLUMNS), .conclude = conclude_outcome};

/* ---- The timestep of a world of bodies */

/* world.c fills in the error and the basis, once it has compared attempts. */

static DEFINE_NAMES(basis_name, "given", "steady", "settled", "chaotic", "unsettled")

static const ResultColumn STEP_COLUMNS[] = {
    [STEP_RESULT_TIMESTEP] = {.name = "timestep",
                              TIME,
                              "timestep",
                              "The step that timestep auto took. Those that end at an event are "
                              "shorter, and those far from any may be longer.",
                              .is_diagnostic = true,
                              .is_of_method = true},
    [STEP_RESULT_ERROR] = {.name = "step_error",
                           DIMENSIONLESS,
                           "error from the timestep",
                           "How far the worst result may be from its limit, in the terms of "
                           "accuracy. NaN if the timestep was given, or the world is chaotic.",
                           .is_diagnostic = true,
                           .is_of_method = true},
    [STEP_RESULT_BASIS] =
        {.name = "step_basis",
         DIMENSIONLESS,
         "basis of the timestep",
         "Why the world has its timestep: 0 given, 1 steady, 2 settled, 3 chaotic, 4 unsettled.",
         COLUMN_FLAG,
         basis_name,
         .is_diagnostic = true},
};

static void conclude_step(const World *world, double *results) {
    results[STEP_RESULT_TIMESTEP] = world->setup->timestep;
}

const Observer OBSERVER_STEP = {OBSERVER_COLUMNS(STEP_COLUMNS), .conclude = conclude_step};

/* ---- What it took to step the world */

enum { RETRIED_STEPS, SPLIT_STEPS, WHOLE_TIMESTEP };

static const ResultColumn EFFORT_COLUMNS[] = {
    [RETRIED_STEPS] = {.name = "retried_steps",
                       DIMENSIONLESS,
                       "retried steps",
                       "Steps in which ODE's solver stalled, and that were taken again with a "
                       "nudge of at most 1e-5 of the weight.",
                       COLUMN_COUNT,
                       .is_diagnostic = true,
                       .is_of_method = true},
    [SPLIT_STEPS] = {.name = "split_steps",
                     DIMENSIONLESS,
                     "split steps",
                     "Steps that were taken in parts, lest a fast body pass into something.",
                     COLUMN_COUNT,
                     .is_diagnostic = true,
                     .is_of_method = true},
    [WHOLE_TIMESTEP] = {.name = "whole_timestep",
                        TIME,
                        "timestep that needs no splitting",
                        "The timestep at which no step would be split; NaN if none was split.",
                        .is_diagnostic = true,
                        .is_of_method = true},
};

static void conclude_effort(const World *world, double *results) {
    results[RETRIED_STEPS] = (double)world->effort.retried_steps;
    results[SPLIT_STEPS] = (double)world->effort.split_steps;
    if (world->effort.split_steps > 0)
        results[WHOLE_TIMESTEP] = world->effort.whole_timestep;
}

const Observer OBSERVER_EFFORT = {OBSERVER_COLUMNS(EFFORT_COLUMNS), .conclude = conclude_effort};

/* ---- The change of solver */

/* Whether `solver: auto` has gone over from the exact solver to the iterative one. */

static const ResultColumn SOLVER_COLUMNS[] = {
    {.name = "iterative_since",
     TIME,
     "time of the change of solver",
     "When so many bodies touched that solver auto left the exact solver; NaN if it never did.",
     .is_diagnostic = true,
     .is_of_method = true},
};

static bool may_change_solver(const Layout *layout) {
    return layout->body_count > 2;
}

static void conclude_solver(const World *world, double *results) {
    results[0] = world->effort.iterative_since;
}

const Observer OBSERVER_SOLVER_CHANGE = {
    OBSERVER_COLUMNS(SOLVER_COLUMNS), .applies_to = may_change_solver, .conclude = conclude_solver};

/* ---- Energy */

/* Whether the world ends with less energy than it had, as it must. */

static const ResultColumn ENERGY_COLUMNS[] = {
    {.name = "energy_gain",
     LENGTH,
     "energy gained per unit weight",
     "Kinetic and potential energy at the end less that at launch and the work of any force or "
     "torque that drives a body, over the weight of all bodies. "
     "Friction makes it negative.",
     .needs_rest = true,
     .is_of_method = true},
};

static void report_energy(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    double gain = world->state.first_binding - world->state.binding - world->state.drive_work,
           mass = 0;
    for (int i = 0; i < stage->body_count; i++) {
        const Body *body = &stage->bodies[i];
        const BodyState *end = &world->state.bodies[i];
        gain += motion_kinetic_energy(stage, &world->state, i) - motion_launch_energy(body) -
                body->mass * vec_dot(stage->gravity, vec_sub(end->position, body->position));
        mass += body->mass;
    }
    results[0] = world->setup->gravity > 0 ? gain / (mass * world->setup->gravity) : NAN;
}

const Observer OBSERVER_ENERGY = {OBSERVER_COLUMNS(ENERGY_COLUMNS), .report = report_energy};
