/* Changes to the tree of an experiment, before it is read. */
#pragma once

#include "experiment/experiment.h"

const char *section_name(int index);

/* Creates it if the experiment has none. */
bool open_section(Arena *arena, Node *root, const char *name, Place place, Node **section,
                  Error *error);

/* Writes each KEY=VALUE line of experiment->overrides into experiment->root. */
bool apply_overrides(Experiment *experiment, Error *error);

/* Takes the outcomes and the summary of another file, which may be NULL, and adds what they change
 * to the overrides. */
bool borrow_outcomes(Experiment *experiment, const Node *lender, Error *error);
