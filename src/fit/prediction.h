/* The results of another experiment, over all the values that a fit allows. */
#pragma once

#include "fit/fit.h"

/* Each is NaN where the worlds give none. */
typedef struct {
    const ResultColumn *column;
    double value, low, high;
    int blanks; /* worlds without it */
} PredictedResult;

typedef struct FitPrediction {
    int count, world_count;
    PredictedResult *items;
} FitPrediction;

/* It fails only if it is interrupted, or no world can run. */
bool prediction_make(Fit *fit);
