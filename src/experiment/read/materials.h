/* The sections `materials` and `pairs` of a custom scene. */
#pragma once

#include "experiment/read/amounts.h"

/* Both NULL past the last. */
const LayoutKey *material_key_at(int index);
const LayoutKey *pair_key_at(int index);

bool read_materials(Experiment *experiment, Error *error);

/* The key `material` of an obstacle. */
bool read_substance(const Layout *layout, const Node *map, int *substance, Error *error);

/* The same of a body or a group, which gets its density unless `values` has a mass or a density. */
bool read_substance_of_body(Experiment *experiment, const Node *map, int *substance,
                            LocalValues *values, Error *error);
