/* A sieve curve from a laboratory's table: of shares that pass or are retained, or of particles. */
#pragma once

#include "experiment/experiment.h"
#include "world/grains/sieve.h"

/* `node` is the file's name, or a map with it. `places` gets the row behind each point. */
bool read_sieve_file(Experiment *experiment, Node *node, Sieve *sieve, Place places[MOST_SIEVES],
                     Error *error);
