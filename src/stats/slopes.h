/* The slopes of a model, by differences over steps that are wide enough for its roughness. */
#pragma once

#include "stats/least_squares.h"

/* Fills the solution's slopes and steps. */
bool slopes_take(const Problem *problem, Solution *solution);
