/* The files that this process has read, which no output may replace. Every reader of a user's file
 * notes it here, so a command need not list its own. For the main thread only. */
#pragma once

#include "base/error.h"

#include <stddef.h>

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
