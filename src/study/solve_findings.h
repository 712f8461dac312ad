/* Findings about `solve`: points with no answer, and answers that are not unique. */
#pragma once

#include "store/findings.h"
#include "study/solve_summary.h"

void findings_of_solve(Findings *findings, const Experiment *experiment,
                       const SolveSummary *summary);
