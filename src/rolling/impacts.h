/* When a body is struck or set down, its other contacts must turn their axes to it in that step,
 * whether the callback met them before the impact or meets them after it. */
#pragma once

#include "patch.h"

/* What one body has met so far in this step. */
typedef struct {
    Entry entry;
    Patch *patches;
    bool is_struck;
    Motion kick;
} BodyRecord;

/* Tells a patch of the impacts so far, and the earlier patches of its own. False: out of memory. */
bool rs_impacts_exchange(History *bodies, Patch *patch);
