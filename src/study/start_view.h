/* The start of a world as JSON, for a picture of it. */
#pragma once

#include "document/json.h"
#include "world/scene/scene.h"

/* The copies of one obstacle follow each other. This is how many there are, from number `first`. */
int copies_from(const Stage *stage, int first);

/* The `window` that holds all that is finite; the facets of `obstacles`, with the `shifts` of their
 * copies; `regions` and `fills`; and `bodies` and `grains`. */
json_t *start_view_json(const Scene *scene, const Setup *setup, const Stage *stage);
