/* A finished file that a run would only write again. */
#pragma once

#include "study/sweep.h"

/* Succeeds if the file at the sweep's path holds this sweep's worlds, from this build. No world is
 * run. If the title, figures, statistics or comments have changed, the file is written anew. */
bool sweep_keep(Sweep *sweep, Error *error);
