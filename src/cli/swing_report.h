/* The outcome of `calibrate --up`. */
#pragma once

#include "cli/calibration_report.h"

void print_swings(const Calibrated *outcome);

/* To stderr. */
void print_swing_notes(const Calibrated *outcome, const SideView *view);

/* With the samples, for the figure. */
const char *swings_json(Arena *arena, const Calibrated *outcome, bool with_samples);
