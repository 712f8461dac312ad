#include "store/grid.h"

#include "base/numbers.h"

_Static_assert((int)MOST_AXES < (int)MOST_RANK, "a recording has one dimension more than the axes");

/* All the results of a block of worlds are in memory at once. */
enum { MOST_VALUES_PER_BLOCK = 1 << 19 };

void grid_add_dimension(Grid *grid, const char *name, int64_t length) {
    grid->names[grid->rank] = name;
    grid->dims[grid->rank++] = (hsize_t)length;
}

static hsize_t divide_up(hsize_t amount, hsize_t divisor) {
    return (amount + divisor - 1) / divisor;
}

/* The last dimensions stay whole, one is cut into equal pieces, and those before it into slices. */
void grid_cut(Grid *grid, int64_t most_per_block) {
    hsize_t room = (hsize_t)most_per_block;
    grid->block_count = grid->block_size = 1;
    for (int i = grid->rank - 1; i >= 0; i--) {
        hsize_t pieces = divide_up(grid->dims[i], room);
        grid->chunk[i] = divide_up(grid->dims[i], pieces);
        room = pieces > 1 ? 1 : room / grid->dims[i];
        grid->block_count *= (int64_t)divide_up(grid->dims[i], grid->chunk[i]);
        grid->block_size *= (int64_t)grid->chunk[i];
    }
}

Block grid_block(const Grid *grid, int64_t index) {
    Block block = {.size = 1};
    hsize_t rest = (hsize_t)index, stride = 1;
    for (int i = grid->rank - 1; i >= 0; i--) {
        hsize_t pieces = divide_up(grid->dims[i], grid->chunk[i]);
        block.start[i] = rest % pieces * grid->chunk[i];
        rest /= pieces;
        hsize_t left = grid->dims[i] - block.start[i];
        block.count[i] = left < grid->chunk[i] ? left : grid->chunk[i];
        block.first += (int64_t)(block.start[i] * stride);
        block.size *= (int64_t)block.count[i];
        stride *= grid->dims[i];
    }
    return block;
}

void grid_locate(const Grid *grid, int64_t element, hsize_t *coordinates) {
    hsize_t rest = (hsize_t)element;
    for (int i = grid->rank - 1; i >= 0; i--) {
        coordinates[i] = rest % grid->dims[i];
        rest /= grid->dims[i];
    }
}

bool grid_is_list(const Experiment *experiment, Shard shard) {
    return shard.count > 1 || experiment_is_sampled(experiment);
}

Grid grid_of_list(const char *name, int64_t length) {
    Grid grid = {0};
    grid_add_dimension(&grid, name, length);
    grid_cut(&grid, WORLDS_PER_BLOCK);
    return grid;
}

Grid grid_of_axes(const Experiment *experiment, AxisSet axes) {
    Grid grid = {0};
    FOR_EACH_AXIS(axis, experiment)
        if (axes & axis_bit(axis))
            grid_add_dimension(&grid, axis->parameter->name, axis->count);
    grid_cut(&grid, WORLDS_PER_BLOCK);
    return grid;
}

Grid grid_of_worlds(const Experiment *experiment, Shard shard) {
    Grid grid = grid_is_list(experiment, shard)
                    ? grid_of_list("world", shard_size(shard, experiment->world_count))
                    : grid_of_axes(experiment, ALL_AXES);
    grid_cut(&grid, smaller_of(WORLDS_PER_BLOCK,
                               MOST_VALUES_PER_BLOCK / experiment->schema.results.count));
    return grid;
}
