/* An obstacle that has a `motion` or `stops`. LIGGGHTS moves a mesh by velocities, so each is the
 * difference of a formula over one step. */
#pragma once

#include "base/text.h"
#include "deck/deck.h"

static inline bool moves_by_formula(const Obstacle *obstacle) {
    return obstacle->course || (obstacle_can_move(obstacle) && obstacle->stops.kind != CUE_NONE);
}

bool moves_check(const Obstacle *obstacle, Place place, Error *error);

/* Makes the fixes shift_N, and turn_N if it turns. N is `name`. */
void moves_write(const Deck *deck, const Obstacle *obstacle, int name, Text *script);

/* A test of whether it has yet to come to its last rest. */
const char *moves_go_on(const Deck *deck, const Obstacle *obstacle, int name);
