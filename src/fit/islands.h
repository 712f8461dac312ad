/* Whether the values that fit lie in one piece. */
#pragma once

#include "fit/survey.h"

/* The best spot that fits, and that a clear ridge of misfit parts from the answer; or NULL. */
const Spot *islands_find_rival(const Survey *survey);
