/* A results file keeps its meaning: what it was made with is taken from its attribute `resolved`,
 * which is `experiment->stored` while it is read. Only this file knows how releases differ. */
#pragma once

#include "experiment/experiment.h"

/* Before the text is read: the stored files, and the ways in which they and it were read. */
bool migrate_sources(Experiment *experiment, const Attachments *stored, Error *error);

/* Once there is a scene: each default that has changed since is as if it had been given. */
bool migrate_defaults(Experiment *experiment, Error *error);

/* Whether the file took this `sd`, which is or names the text `per_cent`, for the deviation itself.
 * If so, it is rewritten to say that today. */
bool migrate_spread(Experiment *experiment, const Axis *axis, Node *sd, const char *per_cent);

/* Takes out of the schema what has been added since. */
bool migrate_schema(Experiment *experiment, Error *error);

/* Once the statistics are read: a power law holds each other axis where it did, since that was the
 * value nearest to a default. */
void migrate_held_axes(Experiment *experiment);

/* The rows of each frame, in a file that `lacks_grain_groups`. */
int64_t former_frame_width(const Experiment *experiment);

/* Whether the file has this outcome, which then wins over a result that has been added since. */
bool is_stored_outcome(const Experiment *experiment, const char *name);
