/* What the files of the engine share. */
#pragma once

#include "rolling/rollsweep.h"
#include "world/engine/engine.h"
#include "world/engine/neighbours.h"
#include "world/engine/scheduler.h"
#include "world/engine/sleep.h"
#include "world/engine/step_memory.h"
#include "world/engine/stepper.h"

struct Engine {
    dWorldID world;
    Scheduler scheduler;
    StepMemory step_memory;
    dJointGroupID contacts, hinges;
    RsRolling *rolling;

    const Setup *setup;
    const Stage *stage;
    double mass_unit;
    RsResistance resistance; /* the model; each contact brings its own lever arms */
    bool contacts_failed, has_sunk;
    double span;   /* of the step in hand: the timestep, or a part of it */
    double stride; /* of the stage */
    Effort effort;

    dGeomID *obstacles, *geoms; /* a frame has no geom */
    double *obstacle_reaches, *body_reaches;
    dBodyID *bodies;
    Snapshot *snapshots;
    Neighbours neighbours;

    /* Of a granular stage. */
    dBodyID vessel;
    dGeomID walls[3];
    uint64_t shuffle;
    Sleeper *sleepers;
    double tube_lift; /* in the last step */
};

/* The contact callback. A `crr` of the material is multiplied by `radius`. */
void engine_add_contacts(Engine *engine, dContact *points, int count, const Material *material,
                         double radius, double body_cfm);

void air_add_drag(Engine *engine, const State *state);

/* With `crr_per_speed` added, for a body that rolls on a surface with this normal. */
Material material_at_speed(const Engine *engine, const Material *material, int body,
                           const BodyState *state, Vec3 normal);

/* As collide(), with smooth ground. Each point's motionN is set too, to the speed along the normal
 * that follows the curve, and `bend` is raised to that of the ground. */
int ground_collide(Engine *engine, int body, const BodyState *state, int obstacle, dContact *points,
                   double *bend);

/* From the centre of a body: ground this near is touched in a step of `span`. */
double ground_touching_distance(const Engine *engine, double radius, double span);

void grains_load(Engine *engine);
void grains_unload(Engine *engine);
void grains_collide(Engine *engine, State *state);
