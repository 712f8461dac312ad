#pragma once

#include "study/solve_summary.h"

void print_solve_request(const Experiment *experiment);
void print_solve_counts(const SolveSummary *summary);
void print_solve_answers(const Experiment *experiment, const SolveSummary *summary);
