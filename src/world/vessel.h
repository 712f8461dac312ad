/* The round wall that holds grains. */
#pragma once

#include "world/obstacle.h"

typedef enum { VESSEL_NONE, VESSEL_TUBE, VESSEL_DRUM } VesselKind;

/* A tube stands on the floor about the z axis, and has no top. A drum lies about the y axis, and
 * turns so that its lowest line moves toward +x; its two ends are smooth. */
typedef struct {
    VesselKind kind;
    double radius;
    double length; /* of a drum */
    double speed;  /* at which a tube is lifted, INFINITY if it vanishes; or a drum's, in rad/s */
    Material material;
} Vessel;
