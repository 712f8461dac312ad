/* What the parts of the writer share. */
#pragma once

#include "store/h5.h"
#include "store/source.h"

typedef struct {
    const Source *source;
    H5 h5;
    Arena arena;
    Grid worlds;
    Text coordinates;                   /* the parameters that are no dimension */
    int64_t most_rows[MOST_RECORDINGS]; /* that any world has */
    bool journal_failed;
    Error *error;
} Writer;

static inline bool writer_goes_on(const Writer *writer) {
    return !writer->h5.failed && !writer->journal_failed && !*writer->source->interrupt;
}

void write_coordinates(Writer *writer);

/* Makes the root's coordinates appear in a recording's group, and returns those that are no
 * dimension. `grid` becomes the worlds as that group names them: where a field has the name of an
 * axis, as the radius of a grain has, the axis is called mean_NAME. */
const char *share_coordinates(Writer *writer, hid_t group, const Recording *recording, Grid *grid);

void write_recording(Writer *writer, int index);
void write_statistics(Writer *writer);
