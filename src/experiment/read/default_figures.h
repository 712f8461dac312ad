#pragma once

#include "experiment/experiment.h"

/* For an experiment that lists none: its outcomes or else its main results, and its grains if they
 * are recorded. */
void add_default_figures(Experiment *experiment);

/* What a figure of the pressure shows, unless it says otherwise. */
void show_stresses(Figure *figure);

/* The axis `seed` of a grid, if it has several values; otherwise NULL. */
const Axis *repeats_axis(const Experiment *experiment);

/* The angle of a heap or a drum, or else the first region's rate, or else the time of rest. NULL
 * if there are no grains. */
const char *grains_main_result(const Experiment *experiment);
