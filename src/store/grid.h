/* The shape of a dataset, cut into blocks. A block is both an HDF5 chunk and an unbroken run in
 * row-major order, so any dataset streams through a buffer of fixed size. */
#pragma once

#include "experiment/experiment.h"
#include "store/shard.h"

#include <hdf5.h>

enum { MOST_RANK = H5S_MAX_RANK, WORLDS_PER_BLOCK = 8192 };

typedef struct {
    int rank;
    hsize_t dims[MOST_RANK];
    const char *names[MOST_RANK]; /* of the dimension scales */

    hsize_t chunk[MOST_RANK];
    int64_t block_count, block_size;
} Grid;

typedef struct {
    int64_t first, size;
    hsize_t start[MOST_RANK], count[MOST_RANK];
} Block;

void grid_add_dimension(Grid *grid, const char *name, int64_t length);

/* Call it once the dimensions are complete. */
void grid_cut(Grid *grid, int64_t most_per_block);

Block grid_block(const Grid *grid, int64_t index);

/* The coordinates of one element, given its number in row-major order. */
void grid_locate(const Grid *grid, int64_t element, hsize_t *coordinates);

#define GRID_SCALAR ((Grid){.block_count = 1, .block_size = 1})

/* These three are cut already. */
Grid grid_of_list(const char *name, int64_t length);
Grid grid_of_axes(const Experiment *experiment, AxisSet axes);
Grid grid_of_worlds(const Experiment *experiment, Shard shard);

/* Whether the worlds lie along the one dimension `world`, not on the axes. */
bool grid_is_list(const Experiment *experiment, Shard shard);
