/* What the paths and the grains in a figure lie among. */
#pragma once

#include "document/json.h"
#include "store/read.h"

/* Those of figures_with_means(), some with `scenery`; NULL if the file cannot be read.
 *
 * For one of a position against another, that is the obstacles and regions that are the same in
 * all the worlds that it draws, the radius of each ball that it follows (null if that varies), the
 * largest radius as `reach`, and where its first path has its `start`.
 *
 * For one of grains, it is `panels`: the obstacles and regions of each world at its end. */
json_t *figures_with_scenery(Stored *stored, Error *error);
