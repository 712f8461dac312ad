/* What the stage does between steps: obstacles move, start and vanish, and regions remove. */
#pragma once

#include "world/state.h"

/* The poses for a step of `dt` that begins at the state's moment. */
void events_move_obstacles(const Stage *stage, State *state, double dt);

/* The same half way through that step. */
void events_move_half_way(const Stage *stage, State *state, double dt);

/* The region that the body has just entered and that removes it, or NULL. */
const Region *events_remover(const Stage *stage, const BodyState *body);

/* Whether an obstacle moves that could still touch a body. */
bool events_drive(const Stage *stage, const State *state);

/* Whether bodies at rest would stay so: nothing drives them, and no obstacle or drive has yet to
 * act. */
bool events_are_over(const Stage *stage, const State *state);

/* The same while the grains cannot settle, so that no obstacle which waits for that will act. */
bool events_are_stalled(const Stage *stage, const State *state);

/* Whether the body is on its way down, below all that could catch or remove it. */
bool events_have_lost(const Stage *stage, const State *state, int body);

/* Whether a body has just come to a gap in a height map, where nothing says what it would do. */
bool events_reach_gap(const Stage *stage, const State *state);
