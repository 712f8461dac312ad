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

/* `setup` and `stage` must last until the world is unloaded. */
void engine_load(Engine *engine, const Setup *setup, const Stage *stage);
void engine_unload(Engine *engine);

/* Reads the bodies' motion into `state`. */
void engine_read(const Engine *engine, State *state);
void engine_read_orientation(const Engine *engine, int body, double quaternion[4]);

/* It stays where it is from now on. The caller marks it as removed in the state. */
void engine_remove_body(Engine *engine, int body);

/* Lets in a grain that is poured, with the place and velocity of `own`. */
void engine_admit_body(Engine *engine, int body, const BodyState *own);

/* Gives them their poses for a step of `span` from the state's moment. */
void engine_move_obstacles(Engine *engine, State *state, double span);

/* Among grains: puts back what the last step has pushed too far into an obstacle. */
void engine_hold_back(Engine *engine, State *state);

/* How much of the next `span` seconds can be taken at once, without a touch that is too deep or
 * is missed. `state` is as just read. */
double engine_look_ahead(Engine *engine, const State *state, double span);

/* The same under `timestep: auto`, where a step ends at the instant of whatever happens in it.
 * Where nothing happens, the result may be longer than `span`. */
double engine_pace(Engine *engine, const State *state, double span);

/* Finds the contacts for a step of `span` seconds, applies the rolling model in the contact
 * callback, and notes footings. */
void engine_collide(Engine *engine, State *state, double span);

/* In a stage that splits steps: whether a body is crushed, or has sunk to its
 * centre into something that it could pass through. In any stage: whether the drag is too strong
 * for the step. */
bool engine_has_sunk(const Engine *engine);

/* False if ODE could not take the step; the world is then lost. */
bool engine_step(Engine *engine);

/* What the steps of a large pile have needed. The next step would take it again. */
void engine_free_step_memory(Engine *engine);

/* Since the world was loaded. */
Effort engine_effort(const Engine *engine);

typedef struct {
    double depth, share; /* the share is of the smaller radius; both are 0 if nothing overlaps */
    int body, other;
    bool is_with_body; /* otherwise `other` is an obstacle */
} Overlap;

Overlap engine_deepest_overlap(Engine *engine);
