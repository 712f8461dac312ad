/* The stage as ODE's bodies and geoms, and the way back to a state. */
#include "world/engine/engine.h"
#include "world/engine/internal.h"
#include "world/events.h"

/* ---- Bodies and their shapes */

static dGeomID create_geom(const Solid *solid) {
    switch (solid->outline) {
    case OUTLINE_CYLINDER:
        return dCreateCylinder(NULL, solid->radius, solid->size.z);
    case OUTLINE_CAPSULE:
        return dCreateCapsule(NULL, solid->radius, solid->size.z);
    default:
        return dCreateSphere(NULL, solid->radius);
    }
}

dGeomID engine_make_geom(const Engine *engine, int shape) {
    const Shape *own = &engine->stage->shapes[shape];
    dGeomID geom = engine->geoms[shape] = create_geom(&own->solid);
    dGeomSetBody(geom, engine->bodies[own->body]);
    if (vec_square(own->offset) > 0)
        dGeomSetOffsetPosition(geom, VEC3_XYZ(own->offset));
    return geom;
}

void objects_set_mass(const Engine *engine, int body, double mass) {
    const Solid *solid = &engine->stage->bodies[body].solid;
    double scaled_mass = mass / engine->mass_unit;
    Vec3 moments = vec_scale(solid->k, scaled_mass * solid->radius * solid->radius);
    dMass whole;
    dMassSetParameters(&whole, scaled_mass, 0, 0, 0, VEC3_XYZ(moments), 0, 0, 0);
    dBodySetMass(engine->bodies[body], &whole);
}

static double least_moment(const Body *body) {
    const Solid *solid = &body->solid;
    return fmin(solid->k.x, fmin(solid->k.y, solid->k.z)) * body->mass * solid->radius *
           solid->radius;
}

static void first_orientation(const Body *start, dQuaternion orientation) {
    dQFromAxisAndAngle(orientation, -start->axis.y, start->axis.x, 0, acos(start->axis.z));
}

static void create_body(const Engine *engine, int number, Vec3 position) {
    const Body *start = &engine->stage->bodies[number];
    const Solid *solid = &start->solid;
    dBodyID body = engine->bodies[number] = dBodyCreate(engine->world);
    objects_set_mass(engine, number, start->mass);
    dBodySetPosition(body, VEC3_XYZ(position));
    dBodySetLinearVel(body, VEC3_XYZ(start->velocity));
    dBodySetAngularVel(body, VEC3_XYZ(start->angular_velocity));
    dBodySetFiniteRotationMode(body, engine->setup->has_auto_step);
    dBodySetGyroscopicMode(body, solid->outline != OUTLINE_BALL && !tumbles(engine, number));
    if (start->turn) {
        Vec3 x = start->turn->x, y = start->turn->y, z = start->turn->z;
        dBodySetRotation(body, (dMatrix3){x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0});
    } else if (start->axis.z < 1) {
        dQuaternion onto_its_side;
        first_orientation(start, onto_its_side);
        dBodySetQuaternion(body, onto_its_side);
    }
    for (int i = start->first_shape; i < start->first_shape + start->shape_count; i++)
        if (!is_ball(engine, i))
            engine_make_geom(engine, i);
}

static void destroy_body(const Engine *engine, int number) {
    const Body *own = &engine->stage->bodies[number];
    for (int i = own->first_shape; i < own->first_shape + own->shape_count; i++) {
        if (engine->geoms[i])
            dGeomDestroy(engine->geoms[i]);
        engine->geoms[i] = NULL;
    }
    dBodyDestroy(engine->bodies[number]);
    engine->bodies[number] = NULL;
}

static void create_hinge(const Engine *engine, Hinge hinge) {
    const Body *wheel = &engine->stage->bodies[hinge.second];
    dJointID joint = dJointCreateHinge(engine->world, engine->hinges);
    dJointAttach(joint, engine->bodies[hinge.first], engine->bodies[hinge.second]);
    dJointSetHingeAnchor(joint, VEC3_XYZ(wheel->position));
    dJointSetHingeAxis(joint, VEC3_XYZ(wheel->axis));
}

/* A cart is the same on its left and its right, so all of it stays in planes of x and z. But a
 * wheel that slips may turn by radians in a step, and ODE's hinge would make a wobble of rounding.
 */
void objects_keep_straight(const Engine *engine) {
    for (int i = 0; i < engine->stage->body_count; i++) {
        const Body *start = &engine->stage->bodies[i];
        dBodyID body = engine->bodies[i];
        dQuaternion first, turn, orientation;
        first_orientation(start, first);
        dQMultiply2(turn, dBodyGetQuaternion(body), first);
        dQMultiply0(orientation, (dQuaternion){turn[0], 0, turn[2], 0}, first);
        dBodySetQuaternion(body, orientation);
        const dReal *position = dBodyGetPosition(body), *velocity = dBodyGetLinearVel(body);
        dBodySetPosition(body, position[0], start->position.y, position[2]);
        dBodySetLinearVel(body, velocity[0], 0, velocity[2]);
        dBodySetAngularVel(body, 0, dBodyGetAngularVel(body)[1], 0);
    }
}

/* Where the shapes have states of their own. */
static void place_shapes(const Engine *engine, State *state, int number) {
    const Body *body = &engine->stage->bodies[number];
    const BodyState *whole = &state->bodies[number];
    for (int i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        dVector3 arm;
        dBodyVectorToWorld(engine->bodies[number], VEC3_XYZ(engine->stage->shapes[i].offset), arm);
        ShapeState *shape = &state->shapes[i];
        shape->position = vec_add(whole->position, VEC3_FROM(arm));
        shape->axis = is_ball(engine, i) ? VEC3_ZERO : whole->axis;
        shape->velocity = velocity_at(whole, shape->position);
        shape->angular_velocity = whole->angular_velocity;
    }
}

void objects_read_place(const Engine *engine, State *state, int body) {
    const dReal *position = dBodyGetPosition(engine->bodies[body]);
    state->bodies[body].position = VEC3_FROM(position);
    if (engine->stage->bodies[body].solid.outline != OUTLINE_BALL) {
        const dReal *turn = dBodyGetRotation(engine->bodies[body]);
        state->bodies[body].axis = (Vec3){turn[2], turn[6], turn[10]};
        if (state->orientations)
            dCopyVector4(state->orientations[body], dBodyGetQuaternion(engine->bodies[body]));
    }
    if (state->shapes != state->bodies)
        place_shapes(engine, state, body);
}

static void keep_as_last(BodyState *own) {
    own->last_position = own->position;
    own->last_velocity = own->velocity;
    own->last_angular_velocity = own->angular_velocity;
}

/* Inlined whole, because a lone ball comes through here in every step. */
__attribute__((flatten)) void objects_read(const Engine *engine, State *state) {
    for (int i = 0; state->shapes != state->bodies && i < state->present_shapes.count; i++)
        keep_as_last(&state->shapes[state->present_shapes.items[i]]);
    FOR_EACH(i, state->present_bodies) {
        const dReal *velocity = dBodyGetLinearVel(engine->bodies[i]);
        const dReal *angular_velocity = dBodyGetAngularVel(engine->bodies[i]);
        keep_as_last(&state->bodies[i]);
        state->bodies[i].velocity = VEC3_FROM(velocity);
        state->bodies[i].angular_velocity = VEC3_FROM(angular_velocity);
        objects_read_place(engine, state, i);
    }
}

void objects_displace(const Engine *engine, int number, Vec3 shift, Vec3 turn) {
    dBodyID body = engine->bodies[number];
    const dReal *position = dBodyGetPosition(body);
    Vec3 place = vec_add(VEC3_FROM(position), shift);
    dBodySetPosition(body, VEC3_XYZ(place));
    if (engine->stage->bodies[number].solid.outline == OUTLINE_BALL)
        return;
    dQuaternion by, turned;
    dQFromAxisAndAngle(by, VEC3_XYZ(turn), vec_length(turn));
    dQMultiply0(turned, by, dBodyGetQuaternion(body));
    dBodySetQuaternion(body, turned);
}

void engine_read_orientation(const Engine *engine, int body, double quaternion[4]) {
    static const dQuaternion UNTURNED = {1, 0, 0, 0};
    const dReal *last = engine->last_turnings[body];
    dCopyVector4(quaternion, engine->bodies[body] ? dBodyGetQuaternion(engine->bodies[body])
                             : last[0] != 0 || dCalcVectorLength3(last + 1) > 0 ? last
                                                                                : UNTURNED);
}

void engine_admit_body(Engine *engine, State *state, int body) {
    create_body(engine, body, state->bodies[body].position);
    objects_read_place(engine, state, body);
    engine->neighbours.lacks_member = true;
}

/* The rolling library knows a geom by its address for one more step, so that is kept until then. */
void engine_remove_body(Engine *engine, int body) {
    dCopyVector4(engine->last_turnings[body], dBodyGetQuaternion(engine->bodies[body]));
    dBodyDisable(engine->bodies[body]);

    engine->retired.items[engine->retired.count++] = body;
}

/* ---- Obstacles. One that moves rides on a kinematic body, so that the solver and the rolling
 * models see the motion of its surface. That body is put in its place before every step. */

static bool is_plane(dGeomID geom) {
    return geom && dGeomGetClass(geom) == dPlaneClass;
}

static dBodyID create_carrier(const Engine *engine) {
    dBodyID carrier = dBodyCreate(engine->world);
    dBodySetKinematic(carrier);
    dBodySetGyroscopicMode(carrier, 0);
    return carrier;
}

static Fixture create_fixture(const Engine *engine, const Obstacle *obstacle) {
    Fixture fixture = {.geom = obstacle->kind->create_geom ? obstacle->kind->create_geom(obstacle)
                                                           : NULL};
    bool moves = obstacle_can_move(obstacle);
    /* ODE's plane cannot ride on a body. A ray can, and is never collided here. */
    fixture.handle = fixture.geom && !(moves && is_plane(fixture.geom))
                         ? fixture.geom
                         : obstacle_place_geom(obstacle, dCreateRay(NULL, 1), 0);
    if (!moves)
        return fixture;
    fixture.centre = VEC3_FROM(dGeomGetPosition(fixture.handle));
    fixture.carrier = create_carrier(engine);
    dGeomSetBody(fixture.handle, fixture.carrier);
    return fixture;
}

static void destroy_fixture(const Fixture *fixture) {
    if (fixture->geom && fixture->geom != fixture->handle)
        dGeomDestroy(fixture->geom);
    dGeomDestroy(fixture->handle);
    if (fixture->carrier)
        dBodyDestroy(fixture->carrier);
}

static void carry(const Fixture *fixture, const Obstacle *obstacle, const Pose *pose) {
    Vec3 centre = pose_carry(obstacle, pose, fixture->centre);
    Vec3 velocity = pose_velocity_at(pose, centre), turning = pose->angular_velocity;
    if (obstacle->course) {
        velocity = vec_add(velocity, pose_gain_at(pose, centre));
        turning = vec_add(turning, pose->turning_gain);
    }
    Vec3 x = rotate(&pose->rotation, obstacle->rotation.x);
    Vec3 y = rotate(&pose->rotation, obstacle->rotation.y);
    Vec3 z = rotate(&pose->rotation, obstacle->rotation.z);
    dBodySetPosition(fixture->carrier, VEC3_XYZ(centre));
    dBodySetRotation(fixture->carrier,
                     (dMatrix3){x.x, y.x, z.x, 0, x.y, y.y, z.y, 0, x.z, y.z, z.z, 0});
    dBodySetLinearVel(fixture->carrier, VEC3_XYZ(velocity));
    dBodySetAngularVel(fixture->carrier, VEC3_XYZ(turning));
    if (is_plane(fixture->geom))
        dGeomPlaneSetParams(fixture->geom, VEC3_XYZ(z), vec_dot(z, centre));
}

void objects_carry(const Engine *engine, const State *state, int obstacle) {
    carry(&engine->fixtures[obstacle], &engine->stage->obstacles[obstacle],
          &state->poses[obstacle]);
}

void objects_follow_poses(Engine *engine, const State *state, double dt) {
    const Stage *stage = engine->stage;
    for (int i = 0; i < stage->obstacle_count; i++)
        if (engine->fixtures[i].carrier)
            objects_carry(engine, state, i);
    obstacle_index_follow(&engine->obstacle_index, stage, state->poses, dt);
}

void objects_move_obstacles(Engine *engine, State *state, double dt) {
    events_move_obstacles(engine->stage, state, dt);
    objects_follow_poses(engine, state, dt);
}

/* ODE would make one island of all that lies on one kinematic body, and the exact solver's time
 * grows with the cube of an island. So each shape gets a stand-in of its own, for this step. */
void objects_lend_carrier(Engine *engine, const Fixture *fixture) {
    if (engine->is_iterative || engine->stage->body_count == 1 ||
        !dBodyIsKinematic(fixture->carrier))
        return;
    if (engine->stand_ins_used == engine->stand_in_count)
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
        (void)ARENA_PUSH(engine->stage->arena, engine->stand_ins, engine->stand_in_count,
                         create_carrier(engine));
    dBodyID stand_in = engine->stand_ins[engine->stand_ins_used++];
    dBodyEnable(stand_in);
    dBodySetPosition(stand_in, VEC3_XYZ(VEC3_FROM(dBodyGetPosition(fixture->carrier))));
    dBodySetQuaternion(stand_in, dBodyGetQuaternion(fixture->carrier));
    dBodySetLinearVel(stand_in, VEC3_XYZ(VEC3_FROM(dBodyGetLinearVel(fixture->carrier))));
    dBodySetAngularVel(stand_in, VEC3_XYZ(VEC3_FROM(dBodyGetAngularVel(fixture->carrier))));
    dGeomSetBody(fixture->handle, stand_in);
}

void objects_return_carrier(const Fixture *fixture) {
    dGeomSetBody(fixture->handle, fixture->carrier);
}

/* ---- All of them */

void objects_load(Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    size_t bodies = (size_t)stage->body_count, shapes = (size_t)stage->shape_count;
    engine->bodies = ARENA_NEW(stage->arena, dBodyID, bodies);
    engine->last_turnings = ARENA_NEW(stage->arena, dQuaternion, bodies);
    engine->retired = (Roster){0, ARENA_NEW(stage->arena, int, bodies)};
    engine->geoms = ARENA_NEW(stage->arena, dGeomID, shapes);
    engine->reaches = ARENA_NEW(stage->arena, double, shapes);
    engine->agilities = ARENA_NEW(stage->arena, double, shapes);
    engine->fixtures = ARENA_NEW(stage->arena, Fixture, (size_t)stage->obstacle_count);
    engine->stand_ins = NULL;
    engine->stand_in_count = engine->stand_ins_used = 0;
    for (int i = 0; i < stage->obstacle_count; i++)
        engine->fixtures[i] = create_fixture(engine, &stage->obstacles[i]);
    for (size_t i = 0; i < shapes; i++) {
        engine->reaches[i] = solid_reach(&stage->shapes[i].solid);
        engine->agilities[i] = 1 / least_moment(&stage->bodies[stage->shapes[i].body]);
    }
    FOR_EACH(i, state->present_bodies)
        create_body(engine, i, stage->bodies[i].position);
    for (int i = 0; i < stage->hinge_count; i++)
        create_hinge(engine, stage->hinges[i]);
}

void objects_release(Engine *engine) {
    FOR_EACH(i, engine->retired)
        destroy_body(engine, i);
    engine->retired.count = 0;
    while (engine->stand_ins_used > 0)
        dBodyDisable(engine->stand_ins[--engine->stand_ins_used]);
}

void objects_unload(Engine *engine) {
    for (int i = 0; i < engine->stage->obstacle_count; i++)
        destroy_fixture(&engine->fixtures[i]);
    for (int i = 0; i < engine->stand_in_count; i++)
        dBodyDestroy(engine->stand_ins[i]);
    for (int i = 0; i < engine->stage->body_count; i++)
        if (engine->bodies[i])
            destroy_body(engine, i);
}
