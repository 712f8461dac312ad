/* Paths, files that appear whole or not at all, and the inputs that they may not replace. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

/* ---- Paths, reading and writing */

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

/* Reads as file_read() does, but notes no input: it is for an earlier output that may yet be
 * replaced. */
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

/* ---- Inputs */

/* The files that this process has read, which no output may replace. Every reader of a user's file
 * notes it here, so a command need not list its own. For the main thread only. */

/* It is then known under any name, link or spelling. A path with no file is ignored. */
void input_note(const char *path);

/* For a file that is read from its copy in a results file. The original is known by its bytes, and
 * once it is edited by its `name`. That is NULL for an experiment, which may be any YAML file. */
void input_note_copy(const char *results, const char *name, const char *bytes, size_t size);

/* For an input whose whole content goes into the output that takes its place. */
void input_forget(const char *path);

/* Refuses a path that leads to an input. */
bool expect_no_input(const char *path, Error *error);

/* For a file that is not ours: refuses it if it may be the original of a copy, edited since. */
bool expect_no_edited_input(const char *path, Error *error);
