/* A user's name always wins, so that a new parameter or result breaks no experiment. */
#pragma once

#include "experiment/experiment.h"

/* Of the one body or region in `alone`. The fields of a trajectory cannot give way, so they must
 * have no namesake. `taken` has those of the others of its kind, and gets its own. */
bool check_subject_name(Experiment *experiment, const Layout *alone, ResultColumns *taken,
                        Error *error);

/* Settles each name that the schema has twice, and notes what gives way. A name that the user
 * wrote comes first, then a result of a body or a region, and then the program's own. */
bool settle_namesakes(Experiment *experiment, Error *error);

/* Whether the experiment already has a parameter, a variable or a result of this name. */
bool name_is_taken(const Schema *schema, const char *name);

/* Hides a result of this name, or a parameter that was not given, and says so. */
void give_way_to(Experiment *experiment, const char *name, Place place);
