/* How much each measured value counts, where the data gives no errors. */
#pragma once

#include "fit/fit.h"

/* Both set the fit's sigmas: from the data alone, and from the residuals of a solution. */
void weights_guess(Fit *fit);
void weights_revise(Fit *fit);

/* How many samples of a path count as one, because its residuals drift. */
double path_redundancy(const Fit *fit, const Case *path);
