/* HDF5 would compress on one thread while the others idle, so the threads apply its two filters,
 * shuffle and deflate, themselves, and hand it finished chunks in order. */
#include "store/writer.h"

#include "base/memory.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* A packer holds one chunk of every field. */
enum {
    MOST_ROWS_PER_CHUNK = 32768,
    MOST_VALUES_PER_PACKER = 5 * MOST_ROWS_PER_CHUNK,
    MOST_PACKERS = 16
};

typedef struct {
    Writer *writer;
    int index, field_count;
    int64_t rows_per_world;
    Grid grid;
    hid_t *datasets;
    size_t packed_room; /* for each field */
} Output;

typedef struct {
    Block block;
    Record *record;
    double *rows;
    unsigned char *shuffled, *packed;
    uLongf *packed_sizes;
    bool has_rows, failed;
    Error error;
} Packer;

/* Adds a dimension, of times or else of the numbers of the rows. */
static void write_scale(Output *output, hid_t group, const char *name, int64_t length,
                        double every) {
    Writer *writer = output->writer;
    bool is_time = every > 0;
    Grid grid = grid_of_list(name, length);
    hid_t dataset = h5_create_dataset(&writer->h5, group, name, is_time ? STORE_REAL : STORE_COUNT,
                                      &grid, name, is_time ? "s" : "1");
    grid_add_dimension(&output->grid, name, length);
    double values[WORLDS_PER_BLOCK];
    for (int64_t b = 0; b < grid.block_count && writer_goes_on(writer); b++) {
        Block block = grid_block(&grid, b);
        for (int64_t i = 0; i < block.size; i++)
            values[i] = round_to_15_digits((double)(block.first + i) * (is_time ? every : 1));
        h5_write_block(&writer->h5, dataset, &grid, &block, H5T_NATIVE_DOUBLE, values);
    }
}

/* A chunk at the edge is stored whole, so what lies beyond the block is NaN too. */
static bool gather(const Output *output, Packer *packer) {
    for (int64_t i = 0; i < output->grid.block_size * output->field_count; i++)
        packer->rows[i] = NAN;
    packer->has_rows = false;

    const Journal *journal = output->writer->source->journal;
    const Block *block = &packer->block;
    for (int64_t done = 0; done < block->size;) {
        int64_t slot = (block->first + done) / output->rows_per_world;
        int64_t first = (block->first + done) % output->rows_per_world;
        int64_t span = smaller_of(output->rows_per_world - first, block->size - done);
        if (!journal_read(journal, slot, 1, packer->record, &packer->error))
            return false;
        int64_t lived = smaller_of(span, packer->record->row_counts[output->index] - first);
        if (lived > 0 &&
            !journal_read_rows(journal, slot, output->index, first, lived,
                               &packer->rows[done * output->field_count], &packer->error))
            return false;
        packer->has_rows = packer->has_rows || lived > 0;
        done += span;
    }
    return true;
}

static void pack(const Output *output, Packer *packer) {
    size_t count = (size_t)output->grid.block_size, fields = (size_t)output->field_count;
    for (size_t field = 0; field < fields; field++) {
        for (size_t i = 0; i < count; i++) {
            union {
                double value;
                uint64_t bits;
            } number = {packer->rows[i * fields + field]};
            for (size_t byte = 0; byte < sizeof number; byte++)
                packer->shuffled[byte * count + i] = (unsigned char)(number.bits >> (8 * byte));
        }
        packer->packed_sizes[field] = output->packed_room;
        if (compress2(packer->packed + field * output->packed_room, &packer->packed_sizes[field],
                      packer->shuffled, count * sizeof(double), Z_BEST_SPEED) != Z_OK)
            out_of_memory(); /* the buffer is large enough */
    }
}

static void hand_over(const Output *output, const Packer *packer) {
    Writer *writer = output->writer;
    if (packer->failed && !writer->journal_failed) {
        writer->journal_failed = true;
        *writer->error = packer->error;
    }
    /* A chunk that is never written reads as NaN. */
    for (int field = 0; field < output->field_count && !packer->failed && packer->has_rows; field++)
        h5_check(&writer->h5, H5Dwrite_chunk(output->datasets[field], H5P_DEFAULT, 0,
                                             packer->block.start, packer->packed_sizes[field],
                                             packer->packed + (size_t)field * output->packed_room));
}

static Packer *create_packers(const Output *output, int count) {
    Arena *arena = &output->writer->arena;
    size_t rows = (size_t)output->grid.block_size, fields = (size_t)output->field_count;
    Packer *packers = ARENA_NEW(arena, Packer, (size_t)count);
    for (Packer *packer = packers; packer < packers + count; packer++) {
        packer->record = journal_new_records(output->writer->source->journal, arena, 1);
        packer->rows = ARENA_NEW(arena, double, rows *fields);
        packer->shuffled = arena_allocate(arena, rows, sizeof(double));
        packer->packed = arena_allocate(arena, fields, output->packed_room);
        packer->packed_sizes = ARENA_NEW(arena, uLongf, fields);
    }
    return packers;
}

static void write_rows(const Output *output) {
    const Grid *grid = &output->grid;
    int round_size = (int)smaller_of(output->writer->source->thread_count, MOST_PACKERS);
    Packer *packers = create_packers(output, round_size);
    for (int64_t first = 0; first < grid->block_count && writer_goes_on(output->writer);
         first += round_size) {
        int count = (int)smaller_of(round_size, grid->block_count - first);
#pragma omp parallel for num_threads(round_size)
        for (int i = 0; i < count; i++) {
            packers[i].block = grid_block(grid, first + i);
            packers[i].failed = !gather(output, &packers[i]);
            if (!packers[i].failed && packers[i].has_rows)
                pack(output, &packers[i]);
        }
        for (int i = 0; i < count; i++)
            hand_over(output, &packers[i]);
    }
}

void write_recording(Writer *writer, int index) {
    H5 *h5 = &writer->h5;
    const Recording *recording = &writer->source->journal->schema->recordings[index];
    Output output = {.writer = writer,
                     .index = index,
                     .field_count = recording->fields.count,
                     .rows_per_world = larger_of(recording->width, writer->most_rows[index])};
    hid_t group = h5_create_group(h5, recording->group);
    const char *coordinates = share_coordinates(writer, group, recording, &output.grid);
    write_scale(&output, group, recording->dimension, output.rows_per_world / recording->width,
                recording->every);
    if (recording->across)
        write_scale(&output, group, recording->across, recording->width, 0);

    grid_cut(&output.grid,
             smaller_of(MOST_ROWS_PER_CHUNK, MOST_VALUES_PER_PACKER / output.field_count));
    output.packed_room = compressBound((size_t)output.grid.block_size * sizeof(double));
    output.datasets = ARENA_NEW(&writer->arena, hid_t, (size_t)output.field_count);
    for (int i = 0; i < output.field_count; i++) {
        const ResultColumn *field = &recording->fields.items[i];
        output.datasets[i] =
            h5_create_dataset(h5, group, field->name, STORE_COMPRESSED_REAL, &output.grid,
                              field->long_name, dimension_unit(field->dimension));
        h5_write_label(h5, output.datasets[i], "coordinates", coordinates);
    }
    write_rows(&output);
}
