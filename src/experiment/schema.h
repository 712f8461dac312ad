/* The names of one experiment: its parameters and variables, its results and its recordings. The
 * results file stores them, so that a file keeps its own when later releases add more. */
#pragma once

#include "world/observers/observer.h"
#include "world/observers/recording.h"

/* Rows that each world adds to a group of the results file, such as the samples of its path. */
typedef struct {
    RecordingKind kind;
    const char *group, *dimension;
    const char *across; /* a second dimension, which changes faster; or NULL */
    int64_t width;      /* the length of that; or 1 */
    double every;       /* if its dimension is time; or 0 */
    ResultColumns fields;
    int64_t most_rows, usual_rows; /* the second is for estimates, if it is not over time */
    const char *obstacle;          /* the name of those that it is of; or NULL */
} Recording;

typedef struct {
    int parameter_count; /* the program's own, and then the experiment's variables */
    Parameter parameters[MOST_PARAMETERS];
    bool is_stored[MOST_PARAMETERS];

    ResultColumns results;
    int status; /* the position of that result */

    /* A world gives all that this release measures; `sources` says where in that each result is. */
    int measured_count;
    const ResultColumn *measured;
    int *sources;

    bool is_foreign; /* another engine runs the worlds, and each may have a message from it */

    int recording_count;
    Recording recordings[MOST_RECORDINGS];
} Schema;

static inline Names schema_parameter_names(const Schema *schema) {
    return NAMES_OF(schema->parameters, schema->parameter_count);
}

/* Each is -1 if the experiment has none of that name. */
static inline ParameterId schema_parameter(const Schema *schema, const char *name) {
    return names_find(schema_parameter_names(schema), name);
}

static inline int schema_result(const Schema *schema, const char *name) {
    return names_find(column_names(&schema->results), name);
}

/* NULL if the experiment does not record it. */
static inline const Recording *schema_recording(const Schema *schema, RecordingKind kind) {
    for (int i = 0; i < schema->recording_count; i++)
        if (schema->recordings[i].kind == kind)
            return &schema->recordings[i];
    return NULL;
}

/* From stored results, what a world measures at this position; NaN if the file lacks it. */
static inline double schema_measured(const Schema *schema, const double *results, int position) {
    for (int i = 0; i < schema->results.count; i++)
        if (schema->sources[i] == position)
            return results[i];
    return NAN;
}

/* Whether this result tells only of `duration`, since something still moves. It does not if an
 * obstacle keeps the world moving, for then there is no other end, or if it was asked to end. */
static inline bool schema_is_cut_off(const Schema *schema, const double *measured, int position) {
    int why = names_find(NAMES_OF(schema->measured, schema->measured_count), "why_moving");
    return schema->measured[position].needs_rest && measured[why] != UNREST_NONE &&
           measured[why] != UNREST_DRIVEN && measured[why] != UNREST_ENDED;
}

/* NaN for a result that the experiment does not have. */
static inline double result_or_nan(const double *results, int result) {
    return result < 0 ? NAN : results[result];
}

/* A world that failed has 0 for its counts, which must not be averaged. */
static inline double result_if_sound(double status, double result) {
    return status_has_results(status) ? result : NAN;
}
