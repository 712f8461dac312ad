#pragma once

#include "store/read.h"

/* Prints the group `statistics`, if the sweep has one. */
bool print_statistics(Stored *stored, Error *error);

/* Those that the experiment names under `statistics`, from the file that it has just written. */
bool print_asked_statistics(const Experiment *experiment, const char *path, Error *error);

/* The main results, as for a paper. A shard has none. */
bool print_tables(Stored *stored, Error *error);
