/* A results file, open for reading. */
#pragma once

#include "store/findings.h"
#include "store/h5.h"
#include "store/journal.h"
#include "store/provenance.h"
#include "store/statistics.h"

typedef struct Stored {
    const char *path;
    const char *file;     /* the same, unless this is a temporary copy */
    const bool *finished; /* of an unfinished sweep: which slots are; otherwise NULL */
    int64_t finished_count;
    Arena arena;
    Experiment experiment;   /* the embedded one, with its overrides */
    Attachments attachments; /* all that the file holds */
    Shard shard;
    Provenance provenance;
    Findings *findings;      /* NULL in a file of a release that stored none */
    json_t *engine_messages; /* by the number of the world; NULL in a file of ODE */
    int64_t slot_count;
    int64_t row_counts[MOST_RECORDINGS]; /* of the longest world */

    H5 h5;
    Grid worlds;
    hid_t *results, *fields[MOST_RECORDINGS];
    double *buffer;
    int64_t block_number;
    Block block;
} Stored;

/* Call stored_close() whether these succeed or not. Opening guards against a file that would
 * crash HDF5, by reading it once in another process; a file that has passed can be reopened. */
bool stored_open(Stored *stored, const char *path, Error *error);
bool stored_reopen(Stored *stored, const char *path, Error *error);
void stored_close(Stored *stored);

/* Keeps outputs off the file, and off those that it was made from. stored_open() does so itself. */
void stored_note_inputs(const Stored *stored);

/* Whether stored_open() would succeed. The file does not become an input. */
bool stored_is_readable(const char *path);

static inline bool stored_has(const Stored *stored, int64_t slot) {
    return !stored->finished || stored->finished[slot];
}

/* `*results` holds until the next call. Fastest with slots in rising order. */
bool stored_read(Stored *stored, int64_t slot, const double **results, Error *error);

/* One result of every slot. It is NaN in a world that failed or has not run, even if it is a count.
 */
bool stored_read_column(Stored *stored, int result, double *values, Error *error);

/* Its results and its recordings. */
bool stored_copy_world(Stored *stored, int64_t slot, const Journal *journal, int64_t journal_slot,
                       Error *error);

/* The same, with `results` in place of its own. They are by the journal's schema. */
bool stored_copy_world_as(Stored *stored, int64_t slot, const double *results,
                          const Journal *journal, int64_t journal_slot, Error *error);

/* ---- Coordinates */

/* A parameter of each world, as the file has it. One that is derived again may differ in its last
 * digit from what another build stored. */

typedef struct StoredCoordinate StoredCoordinate;

/* It lasts as long as `stored` is open. */
StoredCoordinate *stored_coordinate(Stored *stored, ParameterId id);

/* A choice is its index. Fastest with slots in rising order. */
bool stored_read_coordinate(StoredCoordinate *coordinate, int64_t slot, double *value,
                            Error *error);

/* ---- Statistics */

/* The group `statistics` of a whole sweep. Each of these needs its statistic to have been asked
 * for. */

bool stored_read_power_law(Stored *stored, Plane *law, Error *error);
bool stored_read_sobol(Stored *stored, SobolIndices *indices, Error *error);

/* At each point of repeats_of(). That of a result which the file has no summary of is worked out.
 */
bool stored_read_averages(Stored *stored, int result, Average *averages, Error *error);

typedef void SeriesVisitor(void *context, int64_t series, const double fields[CONVERGENCE_FIELDS]);
bool stored_read_convergence(Stored *stored, SeriesVisitor *visit, void *context, Error *error);
