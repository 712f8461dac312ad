/* What must be said of a fit, before its numbers are trusted. */
#pragma once

#include "fit/fit.h"

/* Also decides which unknowns have an answer. */
void findings_make(Fit *fit);
