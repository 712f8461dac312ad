/* The life of an engine, and the stages of a step that are not about contacts. */
#include "world/engine/engine.h"
#include "base/memory.h"
#include "world/engine/internal.h"
#include "world/observers/motion.h"

#include <stdlib.h>

_Static_assert(sizeof(dReal) == sizeof(double), "sweeps need ODE in double precision");

void engine_library_open(void) {
    dInitODE2(0);
    stepper_install_handlers();
}

void engine_library_close(void) {
    dCloseODE();
}

const char *engine_library_version(void) {
    return dODE_VERSION;
}

const char *engine_library_precision(void) {
    return dCheckConfiguration("ODE_double_precision") ? "double" : "single";
}

static void create_world(Engine *engine) {
    engine->world = dWorldCreate();
    dWorldSetAutoDisableAverageSamplesCount(engine->world, 0); /* or each body gets two buffers */
    engine->rolling = rs_create(engine->world);
    if (!engine->rolling)
        out_of_memory();
    stepper_attach(&engine->stepper, engine->world);
}

static void destroy_world(Engine *engine) {
    rs_destroy(engine->rolling);
    dWorldDestroy(engine->world);
    stepper_free(&engine->stepper);
}

Engine *engine_create(void) {
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine || !dAllocateODEDataForThread(dAllocateMaskAll))
        out_of_memory();
    engine->joints = dJointGroupCreate(0);
    engine->hinges = dJointGroupCreate(0);
    create_world(engine);
    return engine;
}

void engine_destroy(Engine *engine) {
    dJointGroupDestroy(engine->joints);
    dJointGroupDestroy(engine->hinges);
    destroy_world(engine);
    free(engine->contacts.arrays[0]);
    free(engine->contacts.arrays[1]);
    free(engine->contacts.rows);
    free(engine);
}

static void set_up_ode(Engine *engine) {
    const Setup *setup = engine->setup;
    const Stage *stage = engine->stage;
    const Body *first = &stage->bodies[stage->grain_count ? stage_first_grain(stage) : 0];
    /* ODE's solver loses its precision, as far as NaN, when 1/m or 1/I is far from 1. So ODE gets
     * masses in a unit that suits the body: a power of two, which changes no other rounding. */
    engine->mass_unit = ldexp(1, ilogb(first->mass * first->solid.radius));
    engine->resistance = (RsResistance){.model = (RsModel)setup->model,
                                        .viscous_speed = setup->viscous_speed,
                                        .spring_angle = radians(setup->spring_angle),
                                        .spring_damping = setup->spring_damping};
    /* The library's `none` is plain ODE, whose sliding friction depends on the heading. */
    if (setup->model == RS_MODEL_NONE)
        engine->resistance.model = RS_MODEL_CLAMPED;
    dWorldSetGravity(engine->world, VEC3_XYZ(stage->gravity));
    dWorldSetERP(engine->world, setup->erp);
    double cfm = stage_is_cart(stage) ? first->cfm : body_rolling_cfm(first, setup);
    dWorldSetCFM(engine->world, cfm * engine->mass_unit);
    dWorldSetQuickStepNumIterations(engine->world, (int)setup->iterations);
    dWorldSetQuickStepW(engine->world,
                        stage->grain_count > 0 ? RELAXATION_OF_GRAINS : RELAXATION_OF_ODE);
    rs_promise_lone_balls(engine->rolling, motion_has_one_contact(stage));
}

static void load_broad_phase(Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    size_t shapes = (size_t)stage->shape_count;
    engine->reaches_ahead = ARENA_NEW(stage->arena, double, shapes);
    engine->is_fast = ARENA_NEW(stage->arena, bool, shapes);
    engine->neighbours = (Neighbours){.arena = stage->arena,
                                      .capacity = stage->bodies_meet ? stage->shape_count : 0,
                                      .reaches = engine->reaches,
                                      .stage = stage};
    engine->ahead = engine->neighbours;
    engine->ahead.reaches = engine->reaches_ahead;
    engine->ahead.seekers = engine->is_fast;
    engine->obstacle_index = obstacle_index_create(stage, state->poses);
}

void engine_load(Engine *engine, const Setup *setup, const Stage *stage, const State *state) {
    size_t shapes = (size_t)stage->shape_count;
    engine->setup = setup;
    engine->stage = stage;
    engine->dt = engine->substep = engine->usual_step = setup->timestep;
    engine->travel_limit = stage_travel_limit(stage);
    engine->is_passing = engine->is_chain = engine->needs_lift = false;
    engine->last_split_step = engine->last_counted_step = -1;
    engine->kick_count = 0;
    engine->effort =
        (Effort){.whole_timestep = INFINITY, .iterative_since = NAN, .time_scale = INFINITY};
    engine->sunk_depth =
        SUNK * stage_least_thickness(stage) + (stage->grain_count > 0 ? stage_skin(stage) : 0);
    engine->sag = 2 * default_cfm(1) * stage->pressing * setup->timestep / setup->erp;
    bool bounces = stage->splitting == SPLIT_AT_TOUCH && stage_most_restitution(stage) > 0;
    engine->struck = bounces && shapes > 1 ? ARENA_NEW(stage->arena, Struck, shapes) : NULL;
    engine->contacts.firsts =
        memset(ARENA_NEW(stage->arena, int, shapes), -1, shapes * sizeof(int));
    set_up_ode(engine);
    objects_load(engine, state);
    tumbling_load(engine);
    eccentric_load(engine, state);
    load_broad_phase(engine, state);
    if (stage->pull > 0)
        cohesion_load(engine);
    islands_load(engine);
    pacing_load(engine);
    sliders_load(engine);
    stiffness_load(engine);
    ballast_load(engine);
}

void engine_unload(Engine *engine) {
    if (!engine->stage)
        return;
    dJointGroupEmpty(engine->joints);
    dJointGroupEmpty(engine->hinges);
    rs_reset(engine->rolling);
    objects_unload(engine);
    engine->stage = NULL;
    engine->contacts_failed = engine->has_sunk = false;
}

/* ---- The stages of a step */

void engine_move(Engine *engine, State *state, double dt) {
    if (stage_is_cart(engine->stage))
        objects_keep_straight(engine);
    objects_read(engine, state);
    if (state->slides)
        sliders_release(engine, state);
    if (engine->stage->has_events)
        objects_move_obstacles(engine, state, dt);
    if (engine->stage->splitting == SPLIT_EVENLY)
        hold_back(engine, state);
}

double engine_choose_dt(Engine *engine, State *state, double dt) {
    double longest = stiffness_is_followed(engine)               ? stiffness_dt(engine, state, dt)
                     : engine->substep < engine->setup->timestep ? substep_of(engine, dt)
                                                                 : dt;
    if (state->longest_dt > 0)
        longest = fmin(longest, state->longest_dt);
    engine->dt = engine->trends             ? pacing_dt(engine, state, longest)
                 : engine->stage->splitting ? lookahead_split(engine, state, longest)
                                            : longest;
    if (engine->dt != dt && engine->stage->has_events)
        objects_move_obstacles(engine, state, engine->dt);
    return engine->dt;
}

void engine_find_pairs(Engine *engine, State *state) {
    neighbours_update(&engine->neighbours, state->shapes, state->present_shapes);
    if (engine->may_change_solver)
        islands_choose_solver(engine, state);
    state->is_iterative = engine->is_iterative;
    if (midpoint_is_used(engine)) {
        midpoint_enter(engine, state);
        neighbours_update(&engine->neighbours, state->shapes, state->present_shapes);
    }
    if (engine->needs_lift && (!engine->is_iterative || engine->stage->grain_count > 0))
        lift_out(engine, state);
    engine->needs_lift = false;
    if (engine->asleep_count > 0)
        islands_wake(engine, state);
}

/* Inlined whole, because a lone ball comes through here in every step. */
__attribute__((flatten)) static StepOutcome take_exact_step(Engine *engine, const State *state) {
    FOR_EACH(i, state->present_bodies)
        stepper_remember(&engine->stepper, engine->bodies[i]);
    for (int i = 0; i < engine->stage->obstacle_count && engine->stage->has_events; i++)
        if (engine->fixtures[i].carrier)
            stepper_remember(&engine->stepper, engine->fixtures[i].carrier);
    for (int i = 0; i < engine->stand_ins_used; i++)
        stepper_remember(&engine->stepper, engine->stand_ins[i]);
    return stepper_exact_step(&engine->stepper, engine->dt, &engine->effort.retried_steps);
}

bool engine_solve(Engine *engine, const State *state) {
    engine->effort.split_steps += engine->last_split_step != engine->last_counted_step;
    engine->last_counted_step = engine->last_split_step;
    if (engine->unturned)
        tumbling_remember(engine, state);
    StepOutcome outcome = engine->contacts_failed ? STEP_FAILED
                          : engine->is_iterative  ? stepper_quick_step(&engine->stepper, engine->dt)
                                                  : take_exact_step(engine, state);
    dJointGroupEmpty(engine->joints);
    if (outcome == STEP_ABORTED) {
        engine_unload(engine);
        destroy_world(engine);
        create_world(engine);
    }
    if (outcome != STEP_TAKEN)
        return false;
    if (engine->retired.count + engine->stand_ins_used > 0)
        objects_release(engine);
    if (midpoint_is_used(engine))
        midpoint_finish(engine, state);
    if (engine->unturned)
        tumbling_finish(engine, state, midpoint_is_used(engine) ? engine->dt / 2 : engine->dt);
    return true;
}

/* ---- What can be asked of it */

bool engine_has_sunk(const Engine *engine) {
    return engine->has_sunk;
}

Effort engine_effort(const Engine *engine) {
    return engine->effort;
}

void engine_free_step_memory(Engine *engine) {
    stepper_free_working_memory(&engine->stepper);
}

Overlap engine_deepest_overlap(Engine *engine, const Setup *setup, const Stage *stage) {
    State state = state_at_start(stage);
    engine_load(engine, setup, stage, &state);
    objects_move_obstacles(engine, &state, engine->dt);
    objects_read(engine, &state);
    neighbours_find(&engine->neighbours, state.shapes, state.present_shapes);
    engine_find_contacts(engine, &state);
    Overlap deepest = {0};
    for (const Contact *each = state.contacts; each < state.contacts + state.contact_count;
         each++) {
        const Shape *own = &stage->shapes[each->shape];
        Overlap met = {-each->gap, -each->gap / own->solid.radius, own->body, each->other, false};
        if (!each->is_with_obstacle) {
            const Shape *other = &stage->shapes[each->other];
            met = (Overlap){met.depth, met.depth / fmin(own->solid.radius, other->solid.radius),
                            other->body, own->body, true};
        }
        deepest = met.share > deepest.share ? met : deepest;
    }
    engine_unload(engine);
    return deepest;
}
