/* Which existing files a command may replace: only rollsweep's own earlier output of the kind that
 * it is about to write, unless it is forced to, and never an input. A command claims all its paths
 * before it writes any. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* The first and the last bytes of a file, which overlap in a small one. Each has a NUL after it. */
typedef struct {
    const char *path, *head, *tail;
    size_t size; /* of each */
} FileEnds;

/* store/outputs.h lists the kinds. */
typedef struct {
    const char *name; /* completes "it is not ..." */
    bool (*recognises)(const FileEnds *file);
} OutputKind;

/* Refuses an input. Unless `force`, it also refuses any file but an earlier output of this kind, or
 * any file at all if `kind` is NULL. */
bool output_check(const char *path, const OutputKind *kind, bool force, Error *error);

/* output_prepare(), and then output_check(). */
bool output_claim(const char *path, const OutputKind *kind, bool force, Error *error);
