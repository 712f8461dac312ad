/* What was measured, and the worlds that it was measured in. */
#pragma once

#include "experiment/experiment.h"
#include "experiment/unknowns.h"
#include "study/trial.h"
#include "track/runs.h"

enum { MOST_TABLE_ROWS = 2000, MOST_PATHS = 100, MOST_MEASURED = 100000, MOST_FIT_WORLDS = 4000 };
enum { MOST_TESTS = 16 };

/* An experiment that was measured, or is to be predicted. */
typedef struct {
    const char *path, *name;
    const Experiment *experiment;
    struct Stored *sweep; /* whose worlds stand in for new ones; or NULL */

    ParameterId
        ids[MOST_UNKNOWNS]; /* of the fit's unknowns in it; NO_PARAMETER where it has none */
    int condition_count;
    ParameterId conditions[MOST_PARAMETERS]; /* that its tables give */
    const Axis *seeds;                       /* or NULL */
    const char *first_table;
} Test;

static inline bool test_is_chaotic(const Test *test) {
    return scene_has_grains(test->experiment->scene);
}

/* A result of the worlds; or along a path, the position or the speed. */
typedef struct {
    const Test *test;
    const char *name, *long_name;
    Dimension dimension;
    int result; /* its position in the schema; -1 along a path */
} Quantity;

typedef struct {
    Place place;
    int case_index, quantity;
    double value, error; /* the standard error is NaN where none is given */
    double time;         /* since the start of its path */
} Datum;

/* One set of conditions, or one path. The data of a path lie together, in the order of time. */
typedef struct {
    const Test *test;
    const char *name;     /* of a path */
    Setup setup;          /* before any parameter is derived; a path's speed is a first guess */
    double opening_speed; /* of a path, over its first samples */
    int count;
    int *data;
} Case;

/* Whether a path opens clearly faster than a steady roll would. */
static inline bool case_may_slide(const Case *path) {
    return path->opening_speed > 1.05 * path->setup.speed;
}

typedef struct {
    Arena *arena;
    int test_count;
    Test *tests;
    Test *predicted;   /* or NULL */
    Test *in_hand;     /* whose files are being read */
    Unknowns unknowns; /* their ids are those of each test */
    const Parameter *parameters[MOST_UNKNOWNS];

    bool has_paths, has_errors;
    int quantity_count, case_count, count, row_count;
    Quantity *quantities;
    Case *cases;
    Datum *items;

    Attachments files;
    int note_count;
    const char **notes;
} Data;

static inline const Parameter *data_unknown(const Data *data, int index) {
    return data->parameters[index];
}

/* Whether the model is a surface through worlds, and not the worlds themselves. */
bool data_needs_survey(const Data *data);

/* How many worlds the prediction takes; 0 if nothing is predicted. */
int data_predicted_world_count(const Data *data);

/* Where the unknowns are listed, for a message about their bounds. */
Place data_bounds_place(const Data *data);

/* "centre_height", or with several tests, "centre_height of heap". */
const char *data_quantity_name(const Data *data, int quantity);

/* The world of a case at these values of the unknowns, before any parameter is derived. */
Setup data_setup(const Data *data, const Case *each, const double *unknowns);

/* Whether the one or the other gives that parameter, or its rival. */
bool test_has_condition(const Test *test, ParameterId id);
bool test_has_unknown(const Data *data, const Test *test, ParameterId id);

/* Runs a world of a test until it has all that was measured in that test. */
Trial test_run(const Data *data, const Test *test, const Setup *setup, Worker *worker,
               double *measured);

/* For the readers of each kind of file. */
int data_quantity(Data *data, Quantity quantity);
void data_add_datum(Data *data, Datum datum);
void data_add_note(Data *data, const char *note);

/* Refuses a parameter that the test in hand cannot be given, because it is unknown or follows a
 * variable. */
bool data_check_free(const Data *data, ParameterId id, const char *setter, Place place,
                     Error *error);
