/* The figures of an experiment as JSON. */
#pragma once

#include "document/json.h"
#include "experiment/experiment.h"

json_t *axis_names_json(const Experiment *experiment, AxisSet axes);

/* As `resolved` lists them in the results file. */
json_t *figures_as_stored(const Experiment *experiment);

/* With all else that their drawing needs, such as their data and their units. */
json_t *figures_to_draw(const Experiment *experiment);
