/* A fit as JSON, in SI: for --json, for its figure, and in its results file. */
#pragma once

#include "fit/fit.h"

const char *outcome_json(Arena *arena, const Fit *fit);

/* Of a quantity: "given", "proportional" or "constant". */
const char *outcome_noise(const Fit *fit, int quantity);
