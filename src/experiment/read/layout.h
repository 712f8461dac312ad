/* The sections `obstacles`, `start` and `bodies`. */
#pragma once

#include "experiment/experiment.h"

typedef struct {
    const char *name, *meaning;
} LayoutKey;

/* What an obstacle and a body can have; NULL past the last. */
const LayoutKey *obstacle_key_at(int index);
const LayoutKey *body_key_at(int index);

bool read_layout(Experiment *experiment, Error *error);
