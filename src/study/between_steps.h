/* A world at a time within its last step. The steps of `timestep: auto` are uneven and end where
 * things happen, so a film cannot take them as they come. Within one, accelerations are steady. */
#pragma once

#include "world/engine/engine.h"
#include "world/observers/observer.h"

/* How far a body lags behind a straight line, for each m/s that it gains in the step, at the share
 * `back` of the way from its end. */
static inline double bulge_of_step(double lapse, double back) {
    return lapse * back * (1 - back) / 2;
}

/* `world` as it was at `time`, with its state in `arena`. Where steps are even, it stays as it is.
 */
World world_as_at(const World *world, double time, Arena *arena);

/* Brings a body's quaternion up to date, after each step. How a ball is turned changes no result,
 * so the engine leaves that half a step behind under `timestep: auto`. */
void orientation_follow(const Engine *engine, const World *world, int body, double quaternion[4]);

/* Turns the quaternion that a body has in `world` back to `time`. */
void orientation_as_at(const World *world, int body, double time, double quaternion[4]);
