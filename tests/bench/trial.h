/* One ball, rolled along x in another engine.
 * Usage: PROGRAM RADIUS ROLLING_FRICTION SPEED TIMESTEP STEPS REPEATS [remedy].
 * With the last word, it does what `calibrate` advises in its warning for that engine.
 * Prints the seconds taken and the mean deceleration over the middle half of the steps. */
#pragma once

#include "base/clock.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double radius, rolling_friction, speed, timestep;
    long steps;
    bool has_remedy;
} Trial;

/* Fills in the speed after a quarter, and after three quarters, of the steps. */
typedef void Roll(const Trial *trial, double speeds[2]);

static inline void note_speed(const Trial *trial, long step, double speed, double speeds[2]) {
    long quarter = trial->steps / 4;
    if (step == quarter || step == 3 * quarter)
        speeds[step != quarter] = speed;
}

static inline int run_trial(int argc, char **argv, Roll *roll) {
    if (argc != 7 && argc != 8)
        return 2;
    Trial trial = {atof(argv[1]), atof(argv[2]), atof(argv[3]),
                   atof(argv[4]), atol(argv[5]), argc == 8};
    double start = clock_seconds(), speeds[2] = {0, 0};
    for (long repeat = atol(argv[6]); repeat > 0; repeat--)
        roll(&trial, speeds);
    long half = trial.steps / 4 * 2;
    printf("%f %.12g\n", clock_seconds() - start,
           (speeds[0] - speeds[1]) / ((double)half * trial.timestep));
    return 0;
}
