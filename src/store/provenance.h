/* What made a results file. Results are bit-identical when all of this is the same. */
#pragma once

#include "base/names.h"

enum { FORMAT_VERSION = 1, PROVENANCE_COUNT = 9 };

/* These follow those of the build. They are NULL, and in no file, if ODE ran the worlds. */
enum { PROVENANCE_ENGINE = PROVENANCE_COUNT, PROVENANCE_ENGINE_VERSION, MOST_PROVENANCE };

/* The root attribute's name; NULL past the last. */
const char *provenance_name(int index);

typedef struct {
    const char *values[MOST_PROVENANCE];
} Provenance;

static inline bool provenance_is_foreign(const Provenance *provenance) {
    return provenance->values[PROVENANCE_ENGINE];
}

static inline int provenance_count(const Provenance *provenance) {
    return provenance_is_foreign(provenance) ? MOST_PROVENANCE : PROVENANCE_COUNT;
}

/* Never NULL. */
static inline const char *provenance_value(const Provenance *provenance, int index) {
    return provenance->values[index] ? provenance->values[index] : "ode";
}

Provenance provenance_of_this_build(Arena *arena);

/* Whether it is of an earlier release than this build, whose laws may have been others. */
bool provenance_is_older(const Provenance *provenance);

/* An index at which they differ, which is the engine's if that does; or -1. */
int provenance_difference(const Provenance *a, const Provenance *b);
