/* The sections of a custom scene. */
#pragma once

#include "experiment/read/amounts.h"

/* What a body can have; NULL past the last. */
const LayoutKey *body_key_at(int index);

bool read_layout(Experiment *experiment, Error *error);
