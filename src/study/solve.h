#pragma once

#include "experiment/experiment.h"
#include "study/batch.h"

/* Solves one point of a sweep. Returns all that its world measures, with the results of solving;
 * or NULL if the batch has been stopped. An unsolved point is blank, and its status is not_run. */
const double *solve_point(const Experiment *experiment, int64_t world, Worker *worker);
