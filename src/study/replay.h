/* One world of a results file, run again: the states of its bodies, and its frames for a
 * film. */
#pragma once

#include "document/json.h"
#include "store/read.h"
#include "world/observers/observer.h"

enum { MOST_REPLAY_ROWS = 10000000 };

typedef struct {
    double from, to, frame_interval; /* of the film */
    int64_t steps_per_row;           /* 0: every step, or a few of them if there are grains */
} Filming;

/* The time of that frame, counted from 0, if the film has it by `now`; otherwise NaN. */
double filming_due_time(const Filming *filming, size_t frame, double now);

typedef struct {
    int64_t world;
    Setup setup;
    Status status;
    bool differs; /* from the results in the file */
    double end_time, fastest_turning;
    double grain_time; /* in which a grain falls about a radius; 0 without grains */
    int64_t steps_per_row;
    Bounds visited; /* by the bodies that are no grains */
} Preview;

/* Runs the world once, as far as the film goes, to learn how it should be filmed. Only a world that
 * ends by then is compared with the file. */
bool replay_preview(Stored *stored, int64_t world, const Filming *filming, Preview *preview,
                    Error *error);

/* Sees each body at the steps that get rows. Returning false ends the replay. */
typedef struct {
    bool (*see)(void *context, const World *world, int body, const double orientation[4]);
    void *context;
} RowHook;

/* Returns the stage and its frames. */
json_t *replay_record(const Experiment *experiment, const Preview *preview, const Filming *filming,
                      const RowHook *rows);
