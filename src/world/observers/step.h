/* The results that tell how a world's timestep came about. */
#pragma once

/* In seconds: films and paths need this much, unless the bodies are large enough to look slow. */
#define LONGEST_USUAL_STEP 0.01

enum { STEP_RESULT_TIMESTEP, STEP_RESULT_ERROR, STEP_RESULT_BASIS };

/* Results files store these values. */
typedef enum {
    BASIS_GIVEN,
    BASIS_STEADY,  /* each acceleration was steady between events, so any such step is exact */
    BASIS_SETTLED, /* a step twice as long gave the same results */
    BASIS_CHAOTIC,
    BASIS_UNSETTLED
} StepBasis;
