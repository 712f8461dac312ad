/* The experiment as JSON, with defaults and overrides applied and units converted. */
#pragma once

#include "experiment/resolved_values.h"

/* All of it: the attribute `resolved`. */
const char *resolved_text(const Experiment *experiment, Arena *arena);

/* Only what decides the results. A new title or figure leaves partial work usable. */
const char *resolved_identity(const Experiment *experiment, Arena *arena);

/* The same without the outcomes that can be worked out afterwards. */
const char *resolved_worlds(const Experiment *experiment, Arena *arena);
