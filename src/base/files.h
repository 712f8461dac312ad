/* Paths, and files that appear whole or not at all. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdio.h>

/* "a/b.yaml" has the folder "a", the stem "b", and is "a/b" without its extension. */
const char *path_folder(Arena *arena, const char *path);
const char *path_stem(Arena *arena, const char *path);
const char *path_without_extension(Arena *arena, const char *path);

const char *path_extension(const char *path); /* without the dot */

bool path_exists(const char *path);
bool path_same_file(const char *first, const char *second);

/* The whole of a file, with a NUL after it. A larger one than `most` is refused. The file is
 * an input from then on. */
bool file_read(Arena *arena, const char *path, size_t most, const char **bytes, size_t *size,
               Error *error);

/* The same, for an earlier output that may yet be replaced. */
bool file_inspect(Arena *arena, const char *path, size_t most, const char **bytes, size_t *size,
                  Error *error);

/* Those that lead to `path`, as far as it can. */
void folders_create(const char *path);

/* Makes sure that a file can be written at `path`, creating its folder (one level) if need be. */
bool output_prepare(const char *path, Error *error);

/* Syncs `temporary` and renames it to `path`, unless that is an input. */
bool output_publish(const char *temporary, const char *path, Error *error);

/* Has `write` fill a temporary file, and publishes it if all went well. */
bool output_write_text(const char *path, bool (*write)(void *context, FILE *stream, Error *error),
                       void *context, Error *error);

double free_bytes_beside(const char *path);
