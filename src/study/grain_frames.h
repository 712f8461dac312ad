/* The film of a heap or a drum. Thousands of grains would take gigabytes as JSON numbers, so a
 * frame has their places as one text of whole numbers, and leaves out how they are turned. */
#pragma once

#include "document/json.h"
#include "world/observer.h"

/* The vessel, the radii, and the `unit` that places are counted in. */
json_t *grain_stage_json(const World *world);

json_t *grain_frame_json(const World *world);
