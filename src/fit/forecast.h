/* The results of another experiment, over all the values that a fit allows. */
#pragma once

#include "fit/fit.h"

/* Each is NaN where the worlds give none. */
typedef struct {
    const ResultColumn *column;
    double value, low, high;
    int blanks; /* worlds without it */
} Foreseen;

typedef struct Forecast {
    int count, world_count;
    Foreseen *items;
} Forecast;

/* It fails only if it is interrupted, or no world can run. */
bool forecast_make(Fit *fit);

/* Whether a result tells of the apparatus, and not of the method. */
bool foreseen_is_notable(const Foreseen *foreseen);
