/* A figure's `data`: tables, and results files, to draw on top of it. */
#pragma once

#include "experiment/read/figure_frame.h"

/* `shown` has an entry for each of x, y, color and panel. The rest of `figure` is read already. */
bool read_figure_data(Node *node, const Shown shown[DATA_SHOWN], Experiment *experiment,
                      Figure *figure, Error *error);
