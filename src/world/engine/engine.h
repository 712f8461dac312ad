/* The path through ODE. One engine serves one thread, for world after world. */
#pragma once

#include "world/state.h"

typedef struct Engine Engine;

/* Once for the process, around all use of engines. */
void engine_library_open(void);
void engine_library_close(void);

const char *engine_library_version(void);
const char *engine_library_precision(void);

/* Aborts if memory runs out, as ODE itself would. */
Engine *engine_create(void);
void engine_destroy(Engine *engine);

/* `setup` and `stage` must last until the world is unloaded. `state` is that of its start. */
void engine_load(Engine *engine, const Setup *setup, const Stage *stage, const State *state);
void engine_unload(Engine *engine);

/* ---- The stages of a step, in their order */

/* Reads where the last step has left the bodies, and moves the obstacles for a step of `dt`. */
void engine_move(Engine *engine, State *state, double dt);

/* Between those two stages, a body can leave the world or enter it. The state is told first. */
void engine_remove_body(Engine *engine, int body);
void engine_admit_body(Engine *engine, State *state, int body);

/* How much of the next `dt` seconds is taken at once. Under `timestep: auto`, a step of bodies ends
 * at the instant of whatever happens in it, and may be longer than `dt` where nothing does. */
double engine_choose_dt(Engine *engine, State *state, double dt);

/* The broad phase. It also wakes what is about to be touched. */
void engine_find_pairs(Engine *engine, State *state);

/* The narrow phase. It renews the state's contacts, and the footings with them. */
void engine_find_contacts(Engine *engine, State *state);

/* Gives ODE the rows of each contact, by its law. */
void engine_apply_laws(Engine *engine, State *state);

/* False if ODE could not take the step; the world is then lost. */
bool engine_solve(Engine *engine, const State *state);

/* Puts the solved forces into the contacts and the loads. They show how stiff grains must be made,
 * and which can sleep. */
void engine_read_forces(Engine *engine, State *state);

/* ---- What can be asked of it */

/* In a stage that splits steps: whether a body is crushed, or has sunk to its centre into something
 * that it could pass through. In any stage: whether the drag is too strong for the step. */
bool engine_has_sunk(const Engine *engine);

void engine_read_orientation(const Engine *engine, int body, double quaternion[4]);

/* Since the world was loaded. */
Effort engine_effort(const Engine *engine);

/* Frees what the steps of a large pile have needed. The next step would take it again. */
void engine_free_step_memory(Engine *engine);

typedef struct {
    double depth, share; /* the share is of the smaller radius; both are 0 if nothing overlaps */
    int body, other;
    bool is_with_body; /* otherwise `other` is an obstacle */
} Overlap;

/* As the stage starts. */
Overlap engine_deepest_overlap(Engine *engine, const Setup *setup, const Stage *stage);
