/* The kinds of file that rollsweep writes, each known by its content. */
#pragma once

#include "base/output.h"

/* A replay's CSV has `world` and the axes, then these, and last `name` if bodies have names. */
#define REPLAY_COLUMNS "body,time,x,y,z,linear_speed,angular_speed,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz"

extern const OutputKind OUTPUT_RESULTS, OUTPUT_EXPORT, OUTPUT_REPLAY_TABLE, OUTPUT_ANIMATION,
    OUTPUT_REPORT;
extern const OutputKind OUTPUT_FIGURE; /* a PNG, SVG or PDF from render() in analysis/ */

#define VTK_OPENING "<?xml version=\"1.0\"?>\n<!-- rollsweep -->\n"
extern const OutputKind OUTPUT_VTK;
