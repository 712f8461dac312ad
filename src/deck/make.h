/* Plans a deck and writes its files, part by part. */
#pragma once

#include "deck/deck.h"

/* Makes all the files in memory, or refuses a world that LIGGGHTS cannot run. */
bool deck_make(Deck *deck, const Experiment *experiment, int64_t world, DeckOptions options,
               Arena *arena, Error *error);

/* For a world that deck_make() has accepted. It needs no engine, so any thread may call it. */
bool deck_make_again(Deck *deck, const Experiment *experiment, int64_t world, DeckOptions options,
                     Arena *arena, Error *error);
