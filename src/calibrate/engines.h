/* What a coefficient becomes in each engine, and when it holds there. docs/other-engines.md gives
 * the causes and the measurements. */
#pragma once

#include "base/text.h"
#include "world/scene/setup.h"

enum { MOST_ENGINE_WARNINGS = 4 };

typedef struct {
    double value;
    double min_timestep, max_timestep; /* NaN where the engine sets no limit */
    int warning_count;
    Phrase warnings[MOST_ENGINE_WARNINGS]; /* where its usual settings would fail this body */
} EngineAdvice;

typedef struct {
    const char *key, *name;
    const char *parameter;
    bool takes_crr; /* f/r; otherwise f, in metres */
    const char *settings;
    void (*add_conditions)(const Setup *body, double speed, EngineAdvice *advice); /* or NULL */
} OtherEngine;

/* NULL past the last. */
const OtherEngine *other_engine_at(int index);

/* For a body with its coefficient, which rolls no faster than `speed`. */
EngineAdvice engine_advice(const OtherEngine *engine, const Setup *body, double speed);
