/* A fit, for people. */
#pragma once

#include "fit/fit.h"

void print_fit(const Fit *fit);
