#include "rig.h"

#include "unit.h"
#include "world/engine/stepper.h"

#include <stdlib.h>

static int solver_failures;

static void count_failure(int number, const char *format, va_list arguments) {
    (void)format, (void)arguments;
    solver_failures += number == d_ERR_LCP;
}

int rig_solver_failures(void) {
    return solver_failures;
}

double speed_of(dBodyID body) {
    return dCalcVectorLength3(dBodyGetLinearVel(body));
}

double uniform(unsigned short seed[3], double low, double high) {
    return low + (high - low) * erand48(seed);
}

Vec3 random_vector(unsigned short seed[3], double size) {
    double x = uniform(seed, -size, size), y = uniform(seed, -size, size);
    return (Vec3){x, y, uniform(seed, -size, size)};
}

static Vec3 turned(const Rig *rig, Vec3 vector) {
    dVector3 result;
    dMultiply0_331(result, rig->turn, (dVector3){VEC3_XYZ(vector)});
    return VEC3_FROM(result);
}

Vec3 rig_unturned(const Rig *rig, const dReal *vector) {
    dVector3 result;
    dMultiply1_331(result, rig->turn, vector);
    return VEC3_FROM(result);
}

Rig rig_create(RsModel model, Vec3 axis, double angle) {
    dInitODE();
    dSetMessageHandler(count_failure);
    solver_failures = 0;
    Rig rig = {.world = dWorldCreate(),
               .contacts = dJointGroupCreate(0),
               .resistance = rs_default_resistance(),
               .surface = {.mode = dContactApprox1, .mu = 1},
               .timestep = 0.005};
    rig.rolling = rs_create(rig.world);
    rig.resistance.model = model;
    dRFromAxisAndAngle(rig.turn, VEC3_XYZ(axis), angle);
    dWorldSetGravity(rig.world, VEC3_XYZ(turned(&rig, (Vec3){0, 0, -RIG_GRAVITY})));
    dWorldSetContactSurfaceLayer(rig.world, 1e-9);
    return rig;
}

void rig_destroy(Rig *rig) {
    for (int i = 0; i < rig->geom_count; i++)
        dGeomDestroy(rig->geoms[i]);
    dJointGroupDestroy(rig->contacts);
    rs_destroy(rig->rolling);
    dWorldDestroy(rig->world);
    dCloseODE();
}

/* Raised by the surface layer, so that a ball placed on it starts in contact. */
void rig_add_plane(Rig *rig, Vec3 normal, double offset) {
    Vec3 unit = turned(rig, vec_unit_or(normal, normal));
    rig->geoms[rig->geom_count++] = dCreatePlane(NULL, VEC3_XYZ(unit), offset + 1e-9);
}

dBodyID rig_add_ball(Rig *rig, double radius, double mass, Vec3 position, Vec3 velocity,
                     Vec3 rotation) {
    dBodyID body = dBodyCreate(rig->world);
    dMass inertia;
    dMassSetSphereTotal(&inertia, mass, radius);
    dBodySetMass(body, &inertia);
    dBodySetPosition(body, VEC3_XYZ(turned(rig, position)));
    dBodySetLinearVel(body, VEC3_XYZ(turned(rig, velocity)));
    dBodySetAngularVel(body, VEC3_XYZ(turned(rig, rotation)));
    dGeomID geom = rig->geoms[rig->geom_count++] = dCreateSphere(NULL, radius);
    dGeomSetBody(geom, body);
    return body;
}

dBodyID rig_add_geom(Rig *rig, dGeomID geom, const dMass *mass, Vec3 position) {
    dBodyID body = mass ? dBodyCreate(rig->world) : NULL;
    if (body)
        dBodySetMass(body, mass);
    dGeomSetBody(geom, body);
    dGeomSetPosition(geom, VEC3_XYZ(position));
    rig->geoms[rig->geom_count++] = geom;
    return body;
}

dBodyID rig_add_tray(Rig *rig) {
    dMass mass;
    dMassSetBox(&mass, 1, 1, 1, 1);
    dBodyID tray = rig_add_geom(rig, dCreateBox(NULL, 100, 100, 2), &mass, (Vec3){0, 0, 1e-9 - 1});
    dBodySetKinematic(tray);
    return tray;
}

static void collide_pair(Rig *rig, dGeomID first, dGeomID second) {
    dBodyID body = dGeomGetBody(first), other = dGeomGetBody(second);
    if (body == other || (rig->skips_joined && body && other &&
                          dAreConnectedExcluding(body, other, dJointTypeContact)))
        return;
    bool is_smooth = rig->is_smooth_between_bodies && body && other;
    RsResistance resistance = rig->resistance;
    resistance.coefficient *= !is_smooth;
    dContact contacts[8];
    int count = dCollide(first, second, 8, &contacts[0].geom, sizeof contacts[0]);
    for (int i = 0; i < count; i++) {
        contacts[i].surface = rig->surface;
        contacts[i].surface.mu *= !is_smooth;
        dCopyVector3(contacts[i].fdir1, rig->friction_direction);
        if (rig->is_plain)
            dJointAttach(dJointCreateContact(rig->world, rig->contacts, &contacts[i]), body, other);
    }
    if (!rig->is_plain)
        assert_int_equal(rs_add_contacts(rig->rolling, &resistance, contacts, count, rig->contacts),
                         RS_OK);
}

void rig_collide(Rig *rig) {
    assert_int_equal(rs_begin_step(rig->rolling, rig->timestep), RS_OK);
    for (int i = 0; i < rig->geom_count; i++)
        for (int j = 0; j < i; j++)
            collide_pair(rig, rig->geoms[rig->swaps_geoms ? j : i],
                         rig->geoms[rig->swaps_geoms ? i : j]);
}

void rig_advance(Rig *rig) {
    dWorldSetQuickStepNumIterations(rig->world, rig->iterations);
    if (rig->iterations > 0)
        quick_step(rig->world, rig->timestep);
    else
        dWorldStep(rig->world, rig->timestep);
    dJointGroupEmpty(rig->contacts);
}

void rig_run(Rig *rig, int steps) {
    for (int step = 0; step < steps; step++) {
        rig_collide(rig);
        rig_advance(rig);
    }
}

double rig_energy(const Rig *rig) {
    dVector3 gravity;
    dWorldGetGravity(rig->world, gravity);
    double energy = 0;
    for (int i = 0; i < rig->geom_count; i++) {
        if (dGeomGetClass(rig->geoms[i]) != dSphereClass)
            continue;
        dBodyID body = dGeomGetBody(rig->geoms[i]);
        dMass mass;
        dBodyGetMass(body, &mass);
        energy += mass.mass / 2 * dCalcVectorLengthSquare3(dBodyGetLinearVel(body)) +
                  mass.I[0] / 2 * dCalcVectorLengthSquare3(dBodyGetAngularVel(body)) -
                  mass.mass * dCalcVectorDot3(gravity, dBodyGetPosition(body));
    }
    return energy;
}
