/* The worlds of a sweep, run by LIGGGHTS: each is a deck in a folder beside the results file. */
#pragma once

#include "deck/launch.h"
#include "study/sweep.h"

typedef struct {
    const Experiment *whole; /* as it was read, which the decks are made from */
    Experiment narrowed;     /* with only the results that `measure` gives */
    Launcher launcher;
    const char *folder;
} Liggghts;

/* Makes a sweep that is not yet open one of LIGGGHTS, or refuses it. `liggghts` starts as zero.
 * Free its `narrowed` whether this succeeds or not. */
bool liggghts_adopt(Liggghts *liggghts, Sweep *sweep, int ranks, Error *error);

/* In place of sweep_run_worlds(). */
bool liggghts_run_worlds(Liggghts *liggghts, Sweep *sweep, int64_t done, Error *error);
