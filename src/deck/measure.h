/* Plays the record of a run in LIGGGHTS to the scene's observers. */
#pragma once

#include "deck/folder.h"

typedef struct {
    double time, index;
} MixingSample;

typedef struct {
    ResultColumns columns; /* those of the experiment that a record can tell */
    double *values;
    int mixing_count;
    MixingSample *mixing; /* at the times of the trajectory, if the experiment records one */
    double end_time;
    bool is_at_rest;
    int fallen_count; /* of the grains that fell off everything */
} Measured;

/* The results are in the folder's arena. `grains` may be NULL; it is shown the end. */
bool measure_folder(Folder *folder, Sampler *grains, Measured *measured, Error *error);

/* The columns that it will give for any world of this experiment. */
ResultColumns measure_columns(const Experiment *experiment, Arena *arena);
