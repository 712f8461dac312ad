/* Plans a deck and writes its files, part by part. */
#pragma once

#include "deck/deck.h"

/* Makes all the files in memory, or refuses a world that LIGGGHTS cannot run. */
bool deck_make(Deck *deck, const Experiment *experiment, int64_t world, DeckOptions options,
               Arena *arena, Error *error);
