/* From a stage to ODE's objects, and back to a state. */
#include "base/memory.h"
#include "world/engine/parts.h"
#include "world/observers/motion.h"

#include <stdlib.h>

_Static_assert(sizeof(dReal) == sizeof(double), "sweeps need ODE in double precision");

/* As a share of the thickness: an overlap that nobody would notice. */
static const double SUNK = 1e-5;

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
    scheduler_attach(&engine->scheduler, engine->world);
    step_memory_attach(&engine->step_memory, engine->world);
}

static void destroy_world(Engine *engine) {
    rs_destroy(engine->rolling);
    dWorldDestroy(engine->world);
    step_memory_free(&engine->step_memory);
}

Engine *engine_create(void) {
    Engine *engine = calloc(1, sizeof *engine);
    if (!engine || !dAllocateODEDataForThread(dAllocateMaskAll))
        out_of_memory();
    engine->contacts = dJointGroupCreate(0);
    engine->hinges = dJointGroupCreate(0);
    create_world(engine);
    return engine;
}

void engine_unload(Engine *engine) {
    if (!engine->stage)
        return;
    dJointGroupEmpty(engine->contacts);
    dJointGroupEmpty(engine->hinges);
    rs_reset(engine->rolling);
    sleep_unload(engine);
    fixtures_unload(engine);
    for (int i = 0; i < engine->stage->body_count; i++) {
        if (engine->geoms[i])
            dGeomDestroy(engine->geoms[i]);
        dBodyDestroy(engine->bodies[i]);
    }
    engine->stage = NULL;
    engine->contacts_failed = engine->has_sunk = false;
}

void engine_destroy(Engine *engine) {
    dJointGroupDestroy(engine->contacts);
    dJointGroupDestroy(engine->hinges);
    destroy_world(engine);
    free(engine);
}

static dGeomID create_geom(const Solid *solid) {
    switch (solid->outline) {
    case OUTLINE_BALL:
        return dCreateSphere(NULL, solid->radius);
    case OUTLINE_CYLINDER:
        return dCreateCylinder(NULL, solid->radius, solid->size.z);
    case OUTLINE_CAPSULE:
        return dCreateCapsule(NULL, solid->radius, solid->size.z);
    default:
        return NULL;
    }
}

dGeomID engine_make_geom(const Engine *engine, int body) {
    dGeomID geom = engine->geoms[body] = create_geom(&engine->stage->bodies[body].solid);
    if (geom)
        dGeomSetBody(geom, engine->bodies[body]);
    return geom;
}

static dBodyID create_body(const Engine *engine, const Body *start) {
    const Solid *solid = &start->solid;
    double scaled_mass = start->mass / engine->mass_unit;
    Vec3 moments = vec_scale(solid->k, scaled_mass * solid->radius * solid->radius);
    dBodyID body = dBodyCreate(engine->world);
    dMass mass;
    dMassSetParameters(&mass, scaled_mass, 0, 0, 0, VEC3_XYZ(moments), 0, 0, 0);
    dBodySetMass(body, &mass);
    dBodySetPosition(body, VEC3_XYZ(start->position));
    dBodySetLinearVel(body, VEC3_XYZ(start->velocity));
    dBodySetAngularVel(body, VEC3_XYZ(start->angular_velocity));
    if (solid->outline == OUTLINE_BALL)
        dBodySetGyroscopicMode(body, 0); /* a ball has no gyroscopic torque to compute */
    if (start->axis.z < 1) {
        dQuaternion onto_its_side;
        dQFromAxisAndAngle(onto_its_side, -start->axis.y, start->axis.x, 0, acos(start->axis.z));
        dBodySetQuaternion(body, onto_its_side);
    }
    return body;
}

static void create_hinge(const Engine *engine, Hinge hinge) {
    const Body *wheel = &engine->stage->bodies[hinge.second];
    dJointID joint = dJointCreateHinge(engine->world, engine->hinges);
    dJointAttach(joint, engine->bodies[hinge.first], engine->bodies[hinge.second]);
    dJointSetHingeAnchor(joint, VEC3_XYZ(wheel->position));
    dJointSetHingeAxis(joint, VEC3_XYZ(wheel->axis));
}

static void create_objects(Engine *engine) {

    const Stage *stage = engine->stage;
    size_t obstacles = (size_t)stage->obstacle_count, bodies = (size_t)stage->body_count;
    engine->geoms = ARENA_NEW(stage->arena, dGeomID, bodies);
    engine->reaches = ARENA_NEW(stage->arena, double, 2 * bodies);
    engine->reaches_ahead = engine->reaches + bodies;
    engine->is_fast = ARENA_NEW(stage->arena, bool, bodies);
    engine->bodies = ARENA_NEW(stage->arena, dBodyID, bodies + obstacles);
    if (engine->setup->solver == SOLVER_EXACT)
        engine->snapshots = ARENA_NEW(stage->arena, Snapshot, bodies + obstacles);
    bool bounces = stage->splitting == SPLIT_AT_TOUCH && stage->between_bodies.restitution > 0;
    engine->blows = bounces && bodies > 1 ? ARENA_NEW(stage->arena, Blow, bodies) : NULL;
    fixtures_load(engine);
    for (size_t i = 0; i < bodies; i++) {
        engine->bodies[i] = create_body(engine, &stage->bodies[i]);
        engine->reaches[i] = solid_reach(&stage->bodies[i].solid);
        if (stage->bodies[i].solid.outline != OUTLINE_BALL)
            engine_make_geom(engine, (int)i);
    }
    for (int i = 0; i < stage->pour_count; i++)
        for (int k = 0; k < stage->pours[i].count; k++)
            engine_remove_body(engine, stage->pours[i].first + k);
    for (int i = 0; i < stage->hinge_count; i++)
        create_hinge(engine, stage->hinges[i]);
}

void engine_load(Engine *engine, const Setup *setup, const Stage *stage) {
    const Body *first = &stage->bodies[stage->grain_count ? stage_first_grain(stage) : 0];
    engine->setup = setup;
    engine->stage = stage;
    engine->span = engine->stride = setup->timestep;
    engine->travel_limit = stage_travel_limit(stage);
    engine->is_passing = engine->is_chain = false;
    engine->last_split_step = engine->last_counted_step = -1;
    engine->effort =
        (Effort){.whole_timestep = INFINITY, .iterative_since = NAN, .time_scale = INFINITY};
    engine->sunk_depth = SUNK * stage_least_thickness(stage);
    engine->sag = 2 * default_cfm(1) * setup->gravity * setup->timestep / setup->erp;
    engine->needs_lift = false;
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
    double cfm = stage->hinge_count > 0 ? first->cfm : body_rolling_cfm(first, setup);
    dWorldSetCFM(engine->world, cfm * engine->mass_unit);
    solver_load(engine);
    dWorldSetQuickStepNumIterations(engine->world, (int)setup->iterations);
    engine->shuffle = (uint64_t)setup->seed << 32;
    rs_promise_lone_balls(engine->rolling, motion_has_one_contact(stage));
    create_objects(engine);
    sleep_load(engine);
    pacing_load(engine);
    engine->neighbours = (Neighbours){.arena = stage->arena,
                                      .body_count = stage->bodies_meet ? stage->body_count : 0,
                                      .reaches = engine->reaches};
    engine->ahead = engine->neighbours;
    engine->ahead.reaches = engine->reaches_ahead;
    engine->ahead.seekers = engine->is_fast;
}

void engine_displace(const Engine *engine, int index, Vec3 shift, Vec3 turn) {
    dBodyID body = engine->bodies[index];
    const dReal *position = dBodyGetPosition(body);
    Vec3 place = vec_add(VEC3_FROM(position), shift);
    dBodySetPosition(body, VEC3_XYZ(place));
    if (engine->stage->bodies[index].solid.outline == OUTLINE_BALL)
        return;
    dQuaternion by, turned;
    dQFromAxisAndAngle(by, VEC3_XYZ(turn), vec_length(turn));
    dQMultiply0(turned, by, dBodyGetQuaternion(body));
    dBodySetQuaternion(body, turned);
}

void engine_read_place(const Engine *engine, int body, BodyState *own) {
    const dReal *position = dBodyGetPosition(engine->bodies[body]);
    own->position = VEC3_FROM(position);
    if (engine->stage->bodies[body].solid.outline != OUTLINE_BALL) {
        const dReal *turn = dBodyGetRotation(engine->bodies[body]);
        own->axis = (Vec3){turn[2], turn[6], turn[10]};
    }
}

void engine_read(const Engine *engine, State *state) {
    for (int i = 0; i < engine->stage->body_count; i++) {

        const dReal *velocity = dBodyGetLinearVel(engine->bodies[i]);
        const dReal *angular_velocity = dBodyGetAngularVel(engine->bodies[i]);
        state->bodies[i].last_position = state->bodies[i].position;
        engine_read_place(engine, i, &state->bodies[i]);
        state->bodies[i].last_velocity = state->bodies[i].velocity;
        state->bodies[i].velocity = VEC3_FROM(velocity);
        state->bodies[i].last_angular_velocity = state->bodies[i].angular_velocity;
        state->bodies[i].angular_velocity = VEC3_FROM(angular_velocity);
    }
}

void engine_read_orientation(const Engine *engine, int body, double quaternion[4]) {
    dCopyVector4(quaternion, dBodyGetQuaternion(engine->bodies[body]));
}

void engine_remove_body(Engine *engine, int body) {
    dBodySetLinearVel(engine->bodies[body], 0, 0, 0);
    dBodySetAngularVel(engine->bodies[body], 0, 0, 0);
    dBodyDisable(engine->bodies[body]);
}

void engine_admit_body(Engine *engine, int body, const BodyState *own) {
    dBodySetPosition(engine->bodies[body], VEC3_XYZ(own->position));
    dBodySetLinearVel(engine->bodies[body], VEC3_XYZ(own->velocity));
    dBodyEnable(engine->bodies[body]);
    engine->neighbours.lacks_body = true;
}

static void abandon_world(Engine *engine) {
    engine_unload(engine);
    destroy_world(engine);
    create_world(engine);
}

bool engine_step(Engine *engine) {
    StepOutcome outcome = STEP_FAILED;
    engine->effort.split_steps += engine->last_split_step != engine->last_counted_step;
    engine->last_counted_step = engine->last_split_step;
    step_memory_use(&engine->step_memory);
    if (!engine->contacts_failed && engine->is_iterative)
        outcome = stepper_quick_step(engine->world, engine->span, &engine->shuffle);
    else if (!engine->contacts_failed)
        outcome = stepper_step(engine->world, engine->bodies, engine->snapshots,
                               engine->stage->body_count + engine->carrier_count, engine->span,
                               &engine->effort.retried_steps);
    dJointGroupEmpty(engine->contacts);
    if (outcome == STEP_TAKEN && midpoint_is_used(engine))
        midpoint_finish(engine);
    if (outcome == STEP_ABORTED)
        abandon_world(engine);
    return outcome == STEP_TAKEN;
}

void engine_free_step_memory(Engine *engine) {
    step_memory_use(&engine->step_memory);
    dWorldCleanupWorkingMemory(engine->world);
}

Effort engine_effort(const Engine *engine) {
    return engine->effort;
}
