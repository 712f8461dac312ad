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

/* Finds the contacts, applies the rolling model in the contact callback, and notes footings. */
void engine_collide(Engine *engine, State *state);

/* False if ODE could not take the step; the world is then lost. */
bool engine_step(Engine *engine);

typedef struct {
    double depth, share; /* the share is of the smaller radius; both are 0 if nothing overlaps */
    int body, other;
    bool is_with_body; /* otherwise `other` is an obstacle */
} Overlap;

Overlap engine_deepest_overlap(Engine *engine);
