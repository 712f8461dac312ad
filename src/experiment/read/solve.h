/* The section `solve`. */
#pragma once

#include "experiment/experiment.h"

/* Before the parameters are read: a variable that stands for a target takes its unit. */
bool link_solve_targets(Experiment *experiment, Error *error);

/* Once the parameters have been read. Until it is solved, an unknown is midway between its bounds.
 */
bool read_solve_unknowns(Experiment *experiment, Error *error);

/* Once the schema has the scene's results. It adds those of solving. */
bool read_solve_targets(Experiment *experiment, Error *error);
