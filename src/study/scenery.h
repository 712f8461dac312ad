/* What the paths in a figure run among. */
#pragma once

#include "document/json.h"
#include "experiment/experiment.h"

/* Its kind, place, size and turn. */
json_t *obstacle_shape_json(const Obstacle *obstacle);

/* The resolved figures. One of a position against another also has its `scenery`: the obstacles
 * that are the same in all the worlds that it draws, the radius of each ball that it follows
 * (null if that varies), the largest radius as `reach`, and where its first path has its `start`.
 */
json_t *figures_with_scenery(const Experiment *experiment);
