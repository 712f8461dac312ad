/* The section `figures`, checked against the sweep that they are to show. */
#pragma once

#include "experiment/experiment.h"

/* With `may_drop`, a figure that does not fit is taken out of the list, with a note. */
bool read_figures(Experiment *experiment, Node *list, bool may_drop, Error *error);
