/* From fitted rolls to a coefficient, and back through ODE to the rolls. */
#pragma once

#include "track/roll.h"
#include "world/scene/setup.h"

/* Drag is reported only on good evidence, since tracking errors mimic it. */
#define DRAG_SIGNIFICANCE 0.01

typedef struct {
    Setup setup; /* the body and the slope, with the coefficient that was found */
    Fitted deceleration, coefficient, crr, deceleration_over_g;
    Fitted a0, a1;
    Fitted slow_crr, crr_per_speed; /* the same law, as a growing f/r */
    double drag_p_value;            /* NaN if the rolls are too short to tell */
} Calibration;

/* The deceleration by the drag that the setup gives, over the squared speed. */
double calibration_air(const Setup *setup);

/* Pools the rolls. `setup` gives the radius, shape, incline and gravity. */
bool calibration_pool(const Roll *rolls, size_t count, Setup setup, Calibration *calibration,
                      Error *error);

/* A resistance that falls with speed is no drag, but a sign of uneven ground or tracking. */
static inline bool calibration_shows_drag(const Calibration *calibration) {
    return calibration->drag_p_value < DRAG_SIGNIFICANCE && calibration->a1.value > 0;
}

/* The setup with the crr and crr_per_speed of the law that the data supports. */
Setup calibration_law(const Calibration *calibration);

typedef struct {
    double *values; /* the simulated position or speed at each sample of the roll */
    double rms;     /* of the measured values about them */
    double measured_distance, simulated_distance; /* over the roll */
} Replay;

/* Rolls the body in ODE with the calibrated coefficient. The launch is fitted to all of the
 * roll; for a prediction, to its first third only. */
Replay calibration_replay(Arena *arena, const Calibration *calibration, const Roll *roll,
                          bool is_prediction);
