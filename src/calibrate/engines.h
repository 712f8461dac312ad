/* What a coefficient becomes in each engine. docs/other-engines.md gives the sources. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *key, *name;
    const char *parameter;
    bool takes_crr; /* f/r; otherwise f, in metres */
    const char *settings;
} OtherEngine;

/* NULL past the last. */
const OtherEngine *other_engine_at(int index);
