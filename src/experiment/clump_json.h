/* A clump in `resolved`. A results file is read back with these very numbers, so no mesh is filled
 * again, and no later way of filling or weighing changes its worlds. */
#pragma once

#include "document/json.h"
#include "world/geometry/clump.h"

json_t *clump_json(const ClumpSource *source);

/* False if it is not what clump_json() writes. */
bool clump_from_json(json_t *json, Arena *arena, ClumpSource *source);
