/* HDF5 calls that make a file valid netCDF-4 too. A failure sticks, so that a run of calls needs
 * one check at its end; HDF5 turns down an invalid handle by itself. */
#pragma once

#include "store/grid.h"

typedef struct {
    hid_t file, text_type;
    bool failed;
    int cause; /* errno at the first failure */
    int handle_count, handle_room;
    hid_t *handles;
} H5;

typedef enum {
    STORE_REAL,
    STORE_COUNT,
    STORE_FLAG,
    STORE_TEXT,
    STORE_COMPRESSED_REAL,
    STORE_BYTES
} Storage;

void h5_create(H5 *h5, const char *path);
void h5_open(H5 *h5, const char *path);

/* False if anything has failed. Out of space, only the close may fail. */
bool h5_close(H5 *h5);

void h5_check(H5 *h5, int64_t status);

/* Holds a handle until h5_release() is given an earlier handle_count, or the file closes. */
hid_t h5_keep(H5 *h5, hid_t handle);
void h5_release(H5 *h5, int handle_count);

hid_t h5_create_group(H5 *h5, const char *name);

/* Attaches the scales that the grid names, which must be in `group`. A dataset named as its only
 * dimension becomes that scale. `units` may be NULL. */
hid_t h5_create_dataset(H5 *h5, hid_t group, const char *name, Storage storage, const Grid *grid,
                        const char *long_name, const char *units);

/* Makes a dataset of the root appear in a group, whose selections would else go by position. */
void h5_share(H5 *h5, hid_t group, const char *name);

void h5_write_block(H5 *h5, hid_t dataset, const Grid *grid, const Block *block, hid_t memory_type,
                    const void *data);

/* Makes every NaN in `numbers` the same one, since arithmetic can set its sign. */
void h5_write_reals(H5 *h5, hid_t dataset, const Grid *grid, const Block *block, double *numbers);
void h5_read_block(H5 *h5, hid_t dataset, const Grid *grid, const Block *block, hid_t memory_type,
                   void *data);

/* Text has a variable length, which h5py reads as str and Octave cannot read. A label has a fixed
 * one, which Octave reads, and h5py gives as bytes. xarray gives both as str. */
void h5_write_text(H5 *h5, hid_t object, const char *name, const char *text);
void h5_write_label(H5 *h5, hid_t object, const char *name, const char *text);

void h5_write_integers(H5 *h5, hid_t object, const char *name, hid_t file_type,
                       const int64_t *values, int count);

/* NULL, or `missing`, if the root has no such attribute of that type. */
const char *h5_read_text(H5 *h5, const char *name, Arena *arena);
int64_t h5_read_integer(H5 *h5, const char *name, int64_t missing);

/* A negative handle, and no failure, if it is not there. `found` gets its rank and dims. */
hid_t h5_open_dataset(H5 *h5, const char *path, Grid *found);
