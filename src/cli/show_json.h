#pragma once

#include "study/summary.h"

/* All that `show` prints, as one JSON object. */
bool print_results_as_json(Stored *stored, const Summary *summary, Error *error);
