/* How well the unknowns are known, from the slopes at the best fit. */
#pragma once

#include "fit/fit.h"

/* Fills the answers, correlations, freedom and misfit. It fails only if it is interrupted. */
bool intervals_find(Fit *fit);
