/* Why a world has not stopped, and why grains have not flowed. */
#pragma once

#include "world/observers/observer.h"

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
    UNREST_DRIVEN, /* it gives way to a fall */
    UNREST_REACHED_GAP,
    UNREST_POUR_BLOCKED,
    UNREST_COUNT
} Unrest;

/* Why a region has a rate, or has none. Results files store these values too. */
typedef enum {
    FLOW_NOT_MEASURED,
    FLOW_STEADY,
    FLOW_JAMMED,
    FLOW_OUT_OF_TIME,
    FLOW_TOO_SUDDEN,
    FLOW_MISSED,
    FLOW_JAMMED_LATE, /* it has a rate all the same */
    FLOW_DRAINED,     /* at rest too soon, but with no arch over the way out */
    FLOW_SORTED,      /* its rate is that of a few heavy grains */
    FLOW_COUNT
} Flow;

const char *flow_name(int flow);
