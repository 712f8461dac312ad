/* Finds the answer of a fit, by descent or by a survey, and then its findings and its prediction.
 */
#pragma once

#include "fit/fit.h"

/* Slow worlds are kept in a file whose name starts with `notes`, until the fit is done. */
bool fit_run(Fit *fit, const Data *data, Control control, const char *notes, Error *error);
