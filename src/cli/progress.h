#pragma once

#include "study/batch.h"

/* A bar on a terminal, and a plain line now and then otherwise. */
extern const ProgressHooks PROGRESS_ON_STDERR;
