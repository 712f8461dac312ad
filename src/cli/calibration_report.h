/* The outcome of `calibrate`, for a person, for a program and for the figure. */
#pragma once

#include "calibrate/findings.h"
#include "document/json.h"

typedef struct {
    size_t fitted_count, count; /* the rolls after the fitted ones are predicted */
    Roll *rolls;
    Replay *replays;
    Swing *swings; /* in place of the rolls, on a curved track */
    SwingReplay *swing_replays;
    Calibration calibration;
    CalibrationFindings findings;
} Calibrated;

void print_calibration(const Calibrated *outcome);

/* To stderr. */
void print_calibration_notes(const Calibrated *outcome);

/* To stderr too, for when stdout holds the JSON. */
void print_findings_as_notes(const Calibrated *outcome);

/* With the samples, for the figure. */
const char *calibration_json(Arena *arena, const Calibrated *outcome, bool with_samples);

/* The parts that the report of a curved track shares. */
Phrase measurement_name(const Measurement *measurement);
void print_source(const Measurement *measurement, size_t rows, double from, double to);
void print_measurement_notes(const Measurement *measurement);
void print_coefficient_notes(const Calibration *calibration);
void print_answer(const Calibrated *outcome, double top_speed);
json_t *answer_json(const Calibrated *outcome, double top_speed);
void put_fitted(json_t *json, const char *name, Fitted fitted);
json_t *thinned_json(const double *values, size_t count);
