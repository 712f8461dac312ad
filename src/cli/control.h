/* How a command runs a study: on which threads, with progress on stderr, until a signal comes. */
#pragma once

#include "cli/command.h"
#include "study/batch.h"

/* From --threads. */
bool option_threads(Arguments *arguments, int *thread_count, Error *error);

/* From then on, SIGINT, SIGTERM and SIGHUP stop the study instead of the process. */
Control control_begin(int thread_count, bool is_quiet);
