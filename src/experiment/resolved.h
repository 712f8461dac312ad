/* The experiment as JSON, with defaults and overrides applied and units converted. */
#pragma once

#include "document/json.h"
#include "experiment/experiment.h"

/* All of it: the attribute `resolved`. */
const char *resolved_text(const Experiment *experiment, Arena *arena);

/* Only what decides the results. A new title or figure leaves partial work usable. */
const char *resolved_identity(const Experiment *experiment, Arena *arena);

/* The same without the outcomes that can be worked out afterwards. */
const char *resolved_worlds(const Experiment *experiment, Arena *arena);

json_t *resolved_value(const Parameter *parameter, double value);
json_t *resolved_selection(const Experiment *experiment, const Selection *selection);
json_t *resolved_vector(Vec3 vector);
