/* Single values as JSON, in the form that `resolved` has them. */
#pragma once

#include "document/json.h"
#include "experiment/experiment.h"

json_t *resolved_value(const Parameter *parameter, double value);
json_t *resolved_selection(const Experiment *experiment, const Selection *selection);
json_t *resolved_vector(Vec3 vector);
