#pragma once

#include "experiment/experiment.h"

/* Adds a note for each list, range or distribution like [1, 2, 3 cm], whose bare numbers are
 * in another unit than their neighbours. */
void note_mixed_units(Experiment *experiment);
