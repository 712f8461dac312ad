/* Stored worlds under other outcomes. None is run again. */
#pragma once

#include "study/sweep.h"

/* Copies worlds into a sweep that differs from their file in its outcomes, and works those out. */
typedef struct {
    Stored *stored;
    const Sweep *sweep;
    int *sources; /* of each of the sweep's results, in the file; -1 for an outcome */
    double *measured, *results;
} Copier;

Copier copier_begin(Stored *stored, const Sweep *sweep);
bool copier_copy(const Copier *copier, int64_t slot, int64_t own_slot, Error *error);

/* Writes the sweep's file from stored worlds that are the very same as its own. */
bool sweep_write_copy(Sweep *sweep, Stored *stored, Error *error);

/* The file's experiment, with the outcomes and the summary of another experiment file added. Call
 * experiment_free() either way. */
bool revise_experiment(Experiment *revised, Stored *stored, const char *config, Error *error);

/* Opens a temporary copy of the file that has those too. If none is new, `copy` gets no `file`.
 * Call temporary_close() whether it succeeds or not. */
bool revision_open(Stored *copy, Stored *stored, const char *config, Error *error);
