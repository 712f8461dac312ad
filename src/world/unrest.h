/* Why a world has not stopped. */
#pragma once

#include "world/observer.h"

/* Results files store these values. Of several bodies, the one with the latest here counts. */
typedef enum {
    UNREST_NONE,
    UNREST_SPINNING,
    UNREST_SLOWING,
    UNREST_IN_THE_AIR,
    UNREST_NO_RESISTANCE,
    UNREST_MODEL,
    UNREST_TOO_STEEP,
    UNREST_FELL_OFF,
    UNREST_COUNT
} Unrest;
