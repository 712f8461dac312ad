/* What a stored experiment keeps from the release that wrote it, by its attribute `resolved`. */
#pragma once

#include "document/json.h"
#include "experiment/experiment.h"

/* Writes into the tree each default that has changed since. */
bool inherit_defaults(Experiment *experiment, const json_t *resolved, Error *error);

/* Takes out of the schema what has been added since. */
bool inherit_schema(Experiment *experiment, const json_t *resolved, Error *error);

/* Gives the stored files their names, and checks them against their checksums. */
bool inherit_attachments(Experiment *experiment, const json_t *resolved, const Attachments *stored,
                         Error *error);
