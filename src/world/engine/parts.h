/* What the files of the engine share. */
#pragma once

#include "rolling/rollsweep.h"
#include "world/engine/engine.h"
#include "world/engine/neighbours.h"
#include "world/engine/scheduler.h"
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
};
