#include "store/read.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "experiment/load.h"
#include "store/attachments.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- The file and its results */

#define refuse_damaged(stored, error, what)                                                        \
    refuse_file(error, (stored)->path, "the file is damaged: cannot read %s", what)

static bool read_experiment(Stored *stored, Error *error) {
    H5 *h5 = &stored->h5;
    int64_t version = h5_read_integer(h5, "format_version", 0);
    if (version > FORMAT_VERSION)
        return refuse_file(error, stored->path,
                           "format version %" PRId64 " needs a newer rollsweep; this one reads %d",
                           version, FORMAT_VERSION);
    const char *config = h5_read_text(h5, "config", &stored->arena);
    const char *overrides = h5_read_text(h5, "overrides", &stored->arena);
    const char *resolved = h5_read_text(h5, "resolved", &stored->arena);
    if (version < 1 || !config || !overrides || !resolved)
        return refuse_file(error, stored->path, "not a rollsweep results file, or a damaged one");
    for (int i = 0; i < PROVENANCE_COUNT; i++) {
        stored->provenance.values[i] = h5_read_text(h5, provenance_name(i), &stored->arena);
        if (!stored->provenance.values[i])
            return refuse_damaged(stored, error, provenance_name(i));
    }

    if (!attachments_read(h5, &stored->arena, &stored->attachments))
        return refuse_damaged(stored, error, "its attachments");
    Error cause;
    if (!experiment_restore(&stored->experiment, config, overrides, resolved, &stored->attachments,
                            &cause))
        return refuse_file(error, stored->path, "the file is damaged: %s", cause.message);
    Shard shard = {h5_read_integer(h5, "shard_index", 0), h5_read_integer(h5, "shard_count", 1)};
    if (shard.index < 0 || shard.index >= shard.count ||
        shard.count > stored->experiment.world_count)
        return refuse_damaged(stored, error, "its shard number");
    stored->shard = shard;
    stored->slot_count = shard_size(shard, stored->experiment.world_count);
    return true;
}

static bool read_engine(Stored *stored, Error *error) {
    H5 *h5 = &stored->h5;
    if (H5Aexists(h5->file, provenance_name(PROVENANCE_ENGINE)) <= 0)
        return true;
    for (int i = PROVENANCE_ENGINE; i < MOST_PROVENANCE; i++) {
        stored->provenance.values[i] = h5_read_text(h5, provenance_name(i), &stored->arena);
        if (!stored->provenance.values[i])
            return refuse_damaged(stored, error, provenance_name(i));
    }
    stored->experiment.schema.is_foreign = true;
    const char *messages = h5_read_text(h5, "engine_messages", &stored->arena);
    stored->engine_messages = messages ? json_loads(messages, 0, NULL) : NULL;
    return stored->engine_messages || refuse_damaged(stored, error, "engine_messages");
}

static bool read_findings(Stored *stored, Error *error) {
    const char *text = h5_read_text(&stored->h5, "findings", &stored->arena);
    if (!text)
        return H5Aexists(stored->h5.file, "findings") == 0 ||
               refuse_damaged(stored, error, "its findings");
    stored->findings = ARENA_NEW(&stored->arena, Findings, 1);
    stored->findings->arena = &stored->arena;
    return findings_parse(stored->findings, text) || refuse_damaged(stored, error, "its findings");
}

static bool starts_with_worlds(const Stored *stored, const Grid *found, int extra_rank) {
    return found->rank == stored->worlds.rank + extra_rank &&
           memcmp(found->dims, stored->worlds.dims,
                  (size_t)stored->worlds.rank * sizeof(hsize_t)) == 0;
}

static bool open_recording(Stored *stored, int index, Error *error) {
    const Recording *recording = &stored->experiment.schema.recordings[index];
    stored->fields[index] = ARENA_NEW(&stored->arena, hid_t, (size_t)recording->fields.count);
    for (int i = 0; i < recording->fields.count; i++) {
        const char *path = arena_format(&stored->arena, "%s/%s", recording->group,
                                        recording->fields.items[i].name);
        Grid found;
        stored->fields[index][i] = h5_open_dataset(&stored->h5, path, &found);
        stored->row_counts[index] = (int64_t)found.dims[stored->worlds.rank] * recording->width;
        if (!starts_with_worlds(stored, &found, recording->across ? 2 : 1) ||
            (recording->across && (int64_t)found.dims[found.rank - 1] != recording->width) ||
            stored->row_counts[index] > recording->most_rows)
            return refuse_damaged(stored, error, path);
    }
    return true;
}

static bool open_datasets(Stored *stored, Error *error) {
    const Schema *schema = &stored->experiment.schema;
    stored->worlds = grid_of_worlds(&stored->experiment, stored->shard);
    stored->results = ARENA_NEW(&stored->arena, hid_t, (size_t)schema->results.count);
    for (int i = 0; i < schema->results.count; i++) {
        const char *name = schema->results.items[i].name;
        Grid found;
        stored->results[i] = h5_open_dataset(&stored->h5, name, &found);
        if (stored->results[i] < 0 || !starts_with_worlds(stored, &found, 0) || stored->h5.failed)
            return refuse_damaged(stored, error, name);
    }
    for (int i = 0; i < schema->recording_count; i++)
        if (!open_recording(stored, i, error))
            return false;
    stored->buffer = ARENA_NEW(&stored->arena, double,
                               (size_t)(stored->worlds.block_size * schema->results.count));
    return true;
}

static bool open_file(Stored *stored, Error *error) {
    h5_open(&stored->h5, stored->path);
    if (!stored->h5.failed)
        return read_experiment(stored, error) && read_engine(stored, error) &&
               read_findings(stored, error) && open_datasets(stored, error);
    return refuse_file(error, stored->path,
                       H5Fis_hdf5(stored->path) > 0 ? "the file is truncated or damaged"
                                                    : "not a results file: it is not HDF5");
}

/* Past it, the process gets a signal that ends it. */
static void limit_processor_time(double seconds) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = (time_t)seconds}, NULL);
}

/* An ordinary error is left for the real reading to meet again. */
static void try_reading(Stored *stored, double file_bytes) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    limit_processor_time(2); /* a hang is likeliest among the strings */
    h5_open(&stored->h5, stored->path);
    h5_read_text(&stored->h5, "config", &stored->arena);
    h5_read_text(&stored->h5, "resolved", &stored->arena);
    h5_read_text(&stored->h5, "findings", &stored->arena);
    h5_close(&stored->h5);

    limit_processor_time(30 + file_bytes / 1e6);
    Error ignored;
    const double *results;
    bool readable = open_file(stored, &ignored);
    for (int64_t slot = 0; readable && slot < stored->slot_count; slot++)
        readable = stored_read(stored, slot, &results, &ignored);
}

/* Parts of an HDF5 file have no checksum, and damage there can crash or hang the library. So a
 * child process reads the file first. */
static bool is_safe_to_read(Stored *stored, double file_bytes) {
    pid_t child = fork();
    if (child == 0) {
        try_reading(stored, file_bytes);
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILED)
        out_of_memory();
    return status == 0;
}

static bool open_with_care(Stored *stored, const char *path, Error *error) {
    *stored = (Stored){.path = path, .file = path, .h5.file = H5I_INVALID_HID};
    struct stat status;
    if (!path_exists(path) && path_exists(arena_format(&stored->arena, "%s.journal", path)))
        return refuse_file(error, path,
                           "the sweep is not finished; `rollsweep show`, `plot` and `export` "
                           "can look at what it has so far");
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return refuse_file(error, path, "cannot read: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse_file(error, path, "not a results file: it is not a regular file");
    if (!is_safe_to_read(stored, (double)status.st_size))
        return refuse_damaged(stored, error, "its structure");
    return open_file(stored, error);
}

void stored_note_inputs(const Stored *stored) {
    const Experiment *experiment = &stored->experiment;
    input_note(stored->path);
    input_note_copy(stored->path, NULL, experiment->text, strlen(experiment->text));
    for (int i = 0; i < experiment->attachments.count; i++)
        input_note_copy(stored->path, experiment->attachments.items[i].name,
                        experiment->attachments.items[i].bytes,
                        experiment->attachments.items[i].size);
}

bool stored_open(Stored *stored, const char *path, Error *error) {
    if (!open_with_care(stored, path, error))
        return false;
    stored_note_inputs(stored);
    return true;
}

bool stored_is_readable(const char *path) {
    Stored stored;
    Error ignored;
    bool is_readable = open_with_care(&stored, path, &ignored);
    stored_close(&stored);
    return is_readable;
}

bool stored_reopen(Stored *stored, const char *path, Error *error) {
    *stored = (Stored){.path = path, .file = path, .h5.file = H5I_INVALID_HID};
    return open_file(stored, error);
}

void stored_close(Stored *stored) {
    json_decref(stored->engine_messages);
    stored->engine_messages = NULL;
    h5_close(&stored->h5);
    experiment_free(&stored->experiment);
    arena_free(&stored->arena);
}

static bool load_block(Stored *stored, Error *error) {
    const ResultColumns *results = &stored->experiment.schema.results;
    double column[WORLDS_PER_BLOCK];
    for (int id = 0; id < results->count; id++) {
        h5_read_block(&stored->h5, stored->results[id], &stored->worlds, &stored->block,
                      H5T_NATIVE_DOUBLE, column);
        if (stored->h5.failed)
            return refuse_damaged(stored, error, results->items[id].name);
        for (int64_t i = 0; i < stored->block.size; i++)
            stored->buffer[i * results->count + id] = column[i];
    }
    return true;
}

bool stored_read(Stored *stored, int64_t slot, const double **results, Error *error) {
    const Schema *schema = &stored->experiment.schema;
    Block *block = &stored->block;
    if (slot < block->first || slot >= block->first + block->size) {
        if (slot < block->first)
            stored->block_number = 0;
        do
            *block = grid_block(&stored->worlds, stored->block_number++);
        while (slot >= block->first + block->size);
        if (!load_block(stored, error))
            return false;
    }
    *results = &stored->buffer[(slot - block->first) * schema->results.count];
    double status = (*results)[schema->status];
    return (status >= 0 && status < STATUS_COUNT) || refuse_damaged(stored, error, "status");
}

bool stored_read_column(Stored *stored, int result, double *values, Error *error) {
    const Schema *schema = &stored->experiment.schema;
    double statuses[WORLDS_PER_BLOCK];
    for (int64_t b = 0; b < stored->worlds.block_count; b++) {
        Block block = grid_block(&stored->worlds, b);
        h5_read_block(&stored->h5, stored->results[result], &stored->worlds, &block,
                      H5T_NATIVE_DOUBLE, values + block.first);
        h5_read_block(&stored->h5, stored->results[schema->status], &stored->worlds, &block,
                      H5T_NATIVE_DOUBLE, statuses);
        if (stored->h5.failed)
            return refuse_damaged(stored, error, schema->results.items[result].name);
        for (int64_t i = 0; i < block.size; i++)
            values[block.first + i] = result_if_sound(statuses[i], values[block.first + i]);
    }
    return true;
}

enum { MOST_ROWS_PER_READ = 4096 };

/* As many as follow `first` along the last dimension, up to the limit. */
static Block block_of_rows(const Stored *stored, int64_t slot, int index, int64_t first,
                           Grid *grid) {
    const Recording *recording = &stored->experiment.schema.recordings[index];
    int64_t rows = stored->row_counts[index];
    *grid = stored->worlds;
    grid_add_dimension(grid, recording->dimension, rows / recording->width);
    if (recording->across)
        grid_add_dimension(grid, recording->across, recording->width);
    Block block = {0};
    grid_locate(grid, slot * rows + first, block.start);
    int last = grid->rank - 1;
    for (int i = 0; i < last; i++)
        block.count[i] = 1;
    block.size = smaller_of((int64_t)(grid->dims[last] - block.start[last]), MOST_ROWS_PER_READ);
    block.count[last] = (hsize_t)block.size;
    return block;
}

/* `*count` leaves out the NaN after the world's end. A frame is kept whole, or not at all. */
static bool read_rows(Stored *stored, int64_t slot, int index, int64_t first, double *rows,
                      int64_t *count, Error *error) {
    const Recording *recording = &stored->experiment.schema.recordings[index];
    *count = 0;
    if (first >= stored->row_counts[index])
        return true;
    Grid grid;
    Block block = block_of_rows(stored, slot, index, first, &grid);
    double column[MOST_ROWS_PER_READ];
    for (int field = 0; field < recording->fields.count; field++) {
        h5_read_block(&stored->h5, stored->fields[index][field], &grid, &block, H5T_NATIVE_DOUBLE,
                      column);
        if (stored->h5.failed)
            return refuse_damaged(stored, error, recording->group);
        for (int64_t i = 0; i < block.size; i++) {
            rows[i * recording->fields.count + field] = column[i];
            if (i >= *count && !isnan(column[i]))
                *count = i + 1;
        }
    }
    if (recording->across && (*count > 0 || first % recording->width > 0))
        *count = block.size;
    return true;
}

static bool copy_recording(Stored *stored, int64_t slot, int index, const Journal *journal,
                           int64_t journal_slot, Record *record, Error *error) {
    Arena arena = {0};
    double *rows =
        arena_allocate(&arena, (size_t)smaller_of(stored->row_counts[index], MOST_ROWS_PER_READ),
                       row_size(&journal->schema->recordings[index]));
    bool copied = true;
    for (int64_t count = 1; count > 0 && copied;)
        copied = read_rows(stored, slot, index, record->row_counts[index], rows, &count, error) &&
                 journal_add_rows(journal, journal_slot, record, index, rows, count, error);
    arena_free(&arena);
    return copied;
}

bool stored_copy_world(Stored *stored, int64_t slot, const Journal *journal, int64_t journal_slot,
                       Error *error) {
    const double *results;
    return stored_read(stored, slot, &results, error) &&
           stored_copy_world_as(stored, slot, results, journal, journal_slot, error);
}

bool stored_copy_world_as(Stored *stored, int64_t slot, const double *results,
                          const Journal *journal, int64_t journal_slot, Error *error) {
    const Schema *schema = journal->schema;
    bool is_unsolved = result_or_nan(results, schema_result(schema, "solve_status")) > 0;
    if (results[schema->status] == STATUS_NOT_RUN && !is_unsolved)
        return refuse_file(error, stored->path, "the file is damaged: a world has not run");
    Arena arena = {0};
    Record *record = journal_new_records(journal, &arena, 1);
    if (stored->engine_messages) {
        const char *world = arena_format(&arena, "%" PRId64, shard_world(stored->shard, slot));
        const char *message = json_string_value(json_object_get(stored->engine_messages, world));
        record_set_message(schema, record, message ? message : "");
    }
    memcpy(record->results, results, (size_t)schema->results.count * sizeof *results);
    bool copied = true;
    for (int i = 0; i < schema->recording_count && copied; i++)
        copied = copy_recording(stored, slot, i, journal, journal_slot, record, error);
    copied = copied && journal_seal(journal, journal_slot, record, error);
    arena_free(&arena);
    return copied;
}

/* ---- Coordinates */

struct StoredCoordinate {
    Stored *stored;
    ParameterId id;
    AxisSet axes;
    bool is_list;
    hid_t dataset; /* negative if the file does not have it on those axes */
    Grid grid;
    int64_t block_number;
    Block block;
    double *values;
};

StoredCoordinate *stored_coordinate(Stored *stored, ParameterId id) {
    const Experiment *experiment = &stored->experiment;
    StoredCoordinate *own = ARENA_NEW(&stored->arena, StoredCoordinate, 1);
    *own = (StoredCoordinate){stored, id, .axes = experiment_axes_of(experiment, id)};
    own->is_list = own->axes && grid_is_list(experiment, stored->shard);
    own->grid = own->is_list ? stored->worlds : grid_of_axes(experiment, own->axes);
    own->values = ARENA_NEW(&stored->arena, double, (size_t)own->grid.block_size);
    Grid found;
    own->dataset = h5_open_dataset(&stored->h5, experiment->schema.parameters[id].name, &found);
    if (found.rank != own->grid.rank || memcmp(found.dims, own->grid.dims, sizeof found.dims) != 0)
        own->dataset = H5I_INVALID_HID;
    return own;
}

static int64_t element_of(const StoredCoordinate *coordinate, int64_t slot) {
    if (coordinate->is_list)
        return slot;
    const Experiment *experiment = &coordinate->stored->experiment;
    int64_t element = 0, stride = 1;
    for (int i = experiment->axis_count - 1; i >= 0 && coordinate->axes; i--) {
        const Axis *axis = &experiment->axes[i];
        if (coordinate->axes & axis_bit(axis)) {
            element += slot % axis->count * stride;
            stride *= axis->count;
        }
        slot /= axis->count;
    }
    return element;
}

static bool load_coordinate_block(StoredCoordinate *own, NameAt *choices) {
    H5 *h5 = &own->stored->h5;
    if (!choices) {
        h5_read_block(h5, own->dataset, &own->grid, &own->block, H5T_NATIVE_DOUBLE, own->values);
        return !h5->failed;
    }
    char *names[WORLDS_PER_BLOCK] = {0};
    h5_read_block(h5, own->dataset, &own->grid, &own->block, h5->text_type, names);
    bool are_known = !h5->failed;
    for (int64_t i = 0; i < own->block.size; i++) {
        own->values[i] = names[i] ? name_index(choices, names[i]) : -1;
        are_known = are_known && own->values[i] >= 0;
        H5free_memory(names[i]);
    }
    return are_known;
}

bool stored_read_coordinate(StoredCoordinate *coordinate, int64_t slot, double *value,
                            Error *error) {
    const Stored *stored = coordinate->stored;
    if (coordinate->dataset < 0) {
        Setup setup = experiment_setup(&stored->experiment, shard_world(stored->shard, slot));
        *value = setup.values[coordinate->id];
        return true;
    }
    int64_t element = element_of(coordinate, slot);
    Block *block = &coordinate->block;
    if (element < block->first || element >= block->first + block->size) {
        if (element < block->first)
            coordinate->block_number = 0;
        do
            *block = grid_block(&coordinate->grid, coordinate->block_number++);
        while (element >= block->first + block->size);
        const Parameter *parameter = &stored->experiment.schema.parameters[coordinate->id];
        if (!load_coordinate_block(coordinate, parameter->choices))
            return refuse_file(error, stored->path, "the file is damaged: cannot read %s",
                               parameter->name);
    }
    *value = coordinate->values[element - block->first];
    return true;
}

/* ---- Statistics */

static void read_statistic(Stored *stored, const char *name, const Grid *grid, int64_t block_number,
                           double *numbers) {
    int held = stored->h5.handle_count;
    Grid found;
    Block block = grid_block(grid, block_number);
    hid_t dataset =
        h5_open_dataset(&stored->h5, arena_format(&stored->arena, "statistics/%s", name), &found);
    h5_check(&stored->h5, found.rank == grid->rank ? dataset : -1);
    h5_read_block(&stored->h5, dataset, grid, &block, H5T_NATIVE_DOUBLE, numbers);
    h5_release(&stored->h5, held);
}

static void read_fitted(Stored *stored, const char *name, Grid grid, Fitted *fitted) {
    for (int part = 0; part < FITTED_PARTS; part++) {
        double numbers[MOST_AXES] = {0};
        read_statistic(stored, fitted_part_name(&stored->arena, name, part), &grid, 0, numbers);
        for (int64_t i = 0; i < grid.block_size; i++)
            *fitted_part(&fitted[i], part) = numbers[i];
    }
}

static bool check_read(const Stored *stored, Error *error) {
    return !stored->h5.failed ||
           refuse_file(error, stored->path, "the file is damaged: cannot read its statistics");
}

bool stored_read_power_law(Stored *stored, Plane *law, Error *error) {
    int count = stored->experiment.statistics.power_law.factor_count;
    read_fitted(stored, "exponent", grid_of_list("factor", count), law->slopes);
    read_fitted(stored, "log_prefactor", GRID_SCALAR, &law->intercept);
    read_statistic(stored, "power_law_worlds", &GRID_SCALAR, 0, &law->rows);
    read_statistic(stored, "power_law_r2", &GRID_SCALAR, 0, &law->r2);
    return check_read(stored, error);
}

bool stored_read_sobol(Stored *stored, SobolIndices *indices, Error *error) {
    Grid inputs = grid_of_list("input", stored->experiment.axis_count);
    read_fitted(stored, "sobol_first", inputs, indices->first);
    read_fitted(stored, "sobol_total", inputs, indices->total);
    read_statistic(stored, "sobol_rows", &GRID_SCALAR, 0, &indices->rows);
    return check_read(stored, error);
}

static bool work_out_averages(Stored *stored, int result, Average *averages, Error *error) {
    Arena arena = {0};
    double *values = ARENA_NEW(&arena, double, (size_t)stored->slot_count);
    Repeats repeats = repeats_of(&stored->experiment);
    bool is_read = stored_read_column(stored, result, values, error);
    repeats_average_all(&repeats, result, values, averages);
    arena_free(&arena);
    return is_read;
}

bool stored_read_averages(Stored *stored, int result, Average *averages, Error *error) {
    const Experiment *experiment = &stored->experiment;
    bool is_stored = false;
    for (int i = 0; i < experiment->statistics.summary.count; i++)
        is_stored = is_stored || experiment->statistics.summary.results[i] == result;
    if (!is_stored)
        return work_out_averages(stored, result, averages, error);
    Grid grid = grid_of_points(experiment);
    for (int part = 0; part < AVERAGE_PARTS; part++) {
        const char *name =
            average_name(&stored->arena, experiment_result_name(experiment, result), part);
        for (int64_t b = 0; b < grid.block_count; b++) {
            Block block = grid_block(&grid, b);
            double numbers[WORLDS_PER_BLOCK] = {0};
            read_statistic(stored, name, &grid, b, numbers);
            for (int64_t i = 0; i < block.size; i++)
                averages[block.first + i].parts[part] = numbers[i];
        }
    }
    return check_read(stored, error);
}

bool stored_read_convergence(Stored *stored, SeriesVisitor *visit, void *context, Error *error) {
    Grid grid = grid_of_series(&stored->experiment);
    int count = convergence_field_count(&stored->experiment);
    double *columns =
        ARENA_NEW(&stored->arena, double, (size_t)(CONVERGENCE_FIELDS * grid.block_size));
    for (int64_t b = 0; b < grid.block_count; b++) {
        Block block = grid_block(&grid, b);
        for (int f = 0; f < count; f++)
            read_statistic(stored, convergence_field_name(f), &grid, b,
                           &columns[f * grid.block_size]);
        for (int64_t i = 0; i < block.size && !stored->h5.failed; i++) {
            double fields[CONVERGENCE_FIELDS];
            for (int f = 0; f < CONVERGENCE_FIELDS; f++)
                fields[f] = f >= count ? NAN : columns[f * grid.block_size + i];
            visit(context, block.first + i, fields);
        }
    }
    return check_read(stored, error);
}
