/* A swing rolled again in ODE, on the track that its path shows. */
#pragma once

#include "calibrate/swing.h"

typedef struct {
    double *x;     /* at each sample of the motion; NaN before the launch */
    double *turns; /* where it turned, for each measured turn; NULL if the turns were not fitted */
    double rms;    /* of the measured turns or, without those, of the positions */
    size_t point_count;
    double *track_x, *track_z; /* the surface: one radius under the path */
} SwingReplay;

/* With the law that the calibration supports, and the launch, tilt and timing of the swing. */
SwingReplay swing_replay(Arena *arena, const Calibration *calibration, const Swing *swing);
