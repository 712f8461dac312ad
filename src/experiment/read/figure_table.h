/* The points of a table that belong on a figure. */
#pragma once

#include "experiment/read/figure_frame.h"

/* Reads `data->file`. `titles` are the headings that the user gave for x and y, or NULL. */
bool read_figure_table(const Shown shown[DATA_SHOWN], const char *const titles[2],
                       Experiment *experiment, const Figure *figure, FigureData *data,
                       Error *error);
