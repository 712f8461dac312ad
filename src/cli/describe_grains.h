/* The lines of a summary that tell of grains and of regions. Each may print nothing. */
#pragma once

#include "study/summary.h"

void print_angles(const Summary *summary);
void print_regions(const Summary *summary);

/* What `check` says of each group, so that a forgotten unit shows. */
void print_groups(const Experiment *experiment);
