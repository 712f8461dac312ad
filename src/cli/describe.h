/* Summaries that several commands print. */
#pragma once

#include "experiment/experiment.h"
#include "study/findings.h"
#include "study/summary.h"

/* The title, scene and axes. */
void print_experiment(const Experiment *experiment);

/* To stderr, before any world runs. A line that starts with "warning" will also be a finding. */
void print_notes(const Experiment *experiment);

/* Rounded down to two digits, with its unit. */
Numeral timestep_text(double timestep);

/* What went wrong in a world, and what to try; NULL for a status that is no failure. */
const char *failure_advice(Status status);

/* Worlds by status, the findings, the main results, and the worst error against theory. */
void print_summary(const Summary *summary, const Findings *findings);

void print_finding(const Finding *finding);
void print_findings(const Findings *findings);

/* One line: `before`, and then where a world is on some of the axes. */
void print_world(const char *before, const Experiment *experiment, int64_t world, AxisSet axes);

/* A labelled line, for text that came from a user or a file. */
void print_field(const char *label, const char *text);

/* What `check` says of each group, so that a forgotten unit shows. */
void print_groups(const Experiment *experiment);
