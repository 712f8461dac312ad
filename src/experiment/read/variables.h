/* The names that an experiment adds. */
#pragma once

#include "experiment/experiment.h"

/* Starts the schema with the program's parameters and the names in `variables`. */
bool declare_variables(Experiment *experiment, Error *error);

/* A word that can name a dataset. */
bool check_word(const char *name, const char *what, Place place, Error *error);

/* Whether a results file needs this name for itself. Any other may be the user's. */
bool name_is_reserved(const char *name);
