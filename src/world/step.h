/* The results that tell how a world's timestep came about. */
#pragma once

enum { STEP_RESULT_TIMESTEP, STEP_RESULT_ERROR, STEP_RESULT_BASIS };

/* Results files store these values. */
typedef enum {
    BASIS_GIVEN,
    BASIS_STEADY,  /* each acceleration was steady between events, so any such step is exact */
    BASIS_SETTLED, /* a step twice as long gave the same results */
    BASIS_CHAOTIC,
    BASIS_UNSETTLED
} StepBasis;
