/* Summaries that several commands print. */
#pragma once

#include "experiment/experiment.h"
#include "study/summary.h"

/* The title, scene and axes. */
void print_experiment(const Experiment *experiment);

/* To stderr. */
void print_notes(const Experiment *experiment);

/* Rounded down to two digits, with its unit. */
Numeral timestep_text(double timestep);

/* What went wrong in a world, and what to try; NULL for a status that is no failure. */
const char *failure_advice(Status status);

/* Worlds by status, why they did not stop, and the worst error against theory. */
void print_summary(const Experiment *experiment, const Summary *summary);

/* One line: `before`, and then where a world is on some of the axes. */
void print_world(const char *before, const Experiment *experiment, int64_t world, AxisSet axes);

/* A labelled line, for text that came from a user or a file. */
void print_field(const char *label, const char *text);

/* What is the matter with several such worlds, as the end of a sentence. */
const char *unrest_words(Unrest cause);
