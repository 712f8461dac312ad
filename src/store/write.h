/* Writes the results file from a journal. */
#pragma once

#include "store/source.h"

/* The file appears whole or not at all. When interrupted, it succeeds without writing, and
 * `*written` is false. */
bool store_write(const Source *source, const char *path, bool *written, Error *error);

/* Where the file lies until it is whole. The journal's lock covers this name too. */
const char *store_temporary_path(Arena *arena, const char *path);
