/* What the files of the engine share. */
#pragma once

#include "rolling/rollsweep.h"
#include "world/engine/engine.h"
#include "world/engine/neighbours.h"
#include "world/engine/scheduler.h"
#include "world/engine/stepper.h"

struct Engine {
    dWorldID world;
    Scheduler scheduler;
    dJointGroupID contacts, hinges;
    RsRolling *rolling;

    const Setup *setup;
    const Stage *stage;
    double mass_unit;
    RsResistance resistance; /* the model; each contact brings its own lever arms */
    bool contacts_failed;

    dGeomID *obstacles, *geoms; /* a frame has no geom */
    double *obstacle_reaches, *body_reaches;
    dBodyID *bodies;
    Snapshot *snapshots;
    Neighbours neighbours;
};
