/* Joins shards. They are copied into a journal, so that the file is written as a run writes it. */
#pragma once

#include "study/sweep.h"

/* `first` is the shard at `paths[0]`, open. Of `sweep`, the caller sets what concerns the output;
 * the experiment and the provenance come from the shards. */
bool merge_shards(Stored *first, const char *const *paths, int count, Sweep *sweep, Error *error);
