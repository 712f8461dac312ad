/* What made a results file. Results are bit-identical when all of this is the same. */
#pragma once

#include "base/names.h"

enum { FORMAT_VERSION = 1, PROVENANCE_COUNT = 9 };

/* The root attribute's name; NULL past the last. */
const char *provenance_name(int index);

typedef struct {
    const char *values[PROVENANCE_COUNT];
} Provenance;

Provenance provenance_of_this_build(Arena *arena);

/* Whether it is of an earlier release than this build, whose laws may have been others. */
bool provenance_is_older(const Provenance *provenance);

/* The first index at which they differ; or -1. */
int provenance_difference(const Provenance *a, const Provenance *b);
