#pragma once

#include "study/summary.h"

/* All that `show` prints, as one JSON object. */
bool print_results_as_json(Stored *stored, const Summary *summary, const Findings *findings,
                           Error *error);
