#include "track/measurement.h"

#include "table/cell.h"
#include "track/lost_frames.h"

#include <string.h>
#include <strings.h>

/* Far beyond any roll, and safe to square. */
static const double LARGEST_VALUE = 1e15;

typedef struct {
    const Table *table;
    Measurement *measurement;
    double earliest, latest;
    Error *error;
    bool failed;

    Notation notation;
    size_t capacity;
    const Column *last_blank;
    int trailing_gaps; /* since the last complete row */
} Reader;

#define refuse_row(reader, row, ...)                                                               \
    ((reader)->failed = true, refuse((reader)->error, (row)->place, __VA_ARGS__))

static bool survey_row(void *context, const Row *row) {
    Reader *reader = context;
    const Columns *chosen = &reader->measurement->columns;
    if (row->place.line < chosen->header.first_line ||
        !cell_is_number(row_cell(row, chosen->columns[0].index)))
        return true;
    if (++reader->capacity > TABLE_MOST_ROWS)
        return refuse_row(reader, row, "too many rows: the limit is %d", TABLE_MOST_ROWS);
    reader->failed = !header_check_width(&chosen->header, row, reader->error);
    for (int i = 0; i < chosen->count && !reader->failed; i++)
        reader->failed = !notation_see(&reader->notation, row_cell(row, chosen->columns[i].index),
                                       row->place, reader->error);
    return !reader->failed;
}

static bool is_repeated_header(const Reader *reader, const char *time_cell) {
    return strcasecmp(time_cell, reader->measurement->columns.columns[0].title) == 0;
}

static bool is_wanted(const Reader *reader, double time) {
    return time >= reader->earliest && time <= reader->latest;
}

/* Rows that are not wanted show only what else the body did, so disorder there is no error. */
static bool store_row(Reader *reader, const Row *row, const double *values) {
    Samples *all = &reader->measurement->all;
    if (all->count > 0) {
        size_t last = all->count - 1;
        double before = all->time[last];
        bool is_repeat = values[0] == before;
        for (size_t i = 0; i < all->dimensions; i++)
            is_repeat = is_repeat && values[1 + i] == all->motion[i][last];
        if (is_repeat || (values[0] <= before && !is_wanted(reader, values[0])))
            return true;
        while (all->count > 0 && all->time[all->count - 1] >= values[0] &&
               !is_wanted(reader, all->time[all->count - 1]))
            all->count--;
        if (all->count > 0 && values[0] <= all->time[all->count - 1])
            return refuse_row(reader, row, "time %s: %.10g s follows %.10g s on line %d",
                              values[0] < before ? "runs backwards" : "stands still", values[0],
                              before, all->lines[last]);
    }
    all->lines[all->count] = row->place.line;
    all->time[all->count] = values[0];
    for (size_t i = 0; i < all->dimensions; i++)
        all->motion[i][all->count] = values[1 + i];
    all->count++;
    return true;
}

static bool count_gap(Reader *reader) {
    reader->measurement->gap_count++;
    reader->trailing_gaps++;
    return true;
}

static bool read_cell(Reader *reader, const Row *row, Column *column, double *value) {
    const char *cell = row_cell(row, column->index), *unit;
    if (!cell_read(cell, reader->notation.mark, value, &unit))
        return refuse_row(reader, row, "'%s' in column '%s' is not a number", cell, column->title);
    *value *= *unit ? unit_size(unit, column->dimension) : column->unit;
    column->is_unit_assumed = column->is_unit_assumed && !*unit;
    return fabs(*value) < LARGEST_VALUE ||
           refuse_row(reader, row, "'%s' in column '%s' is %s", cell, column->title,
                      isnan(*value) ? "in the wrong unit" : "too large");
}

static bool read_row(void *context, const Row *row) {
    Reader *reader = context;
    Measurement *measurement = reader->measurement;
    Columns *chosen = &measurement->columns;
    const char *time_cell = row_cell(row, chosen->columns[0].index);
    if (row->place.line < chosen->header.first_line || is_repeated_header(reader, time_cell))
        return true;
    if (cell_is_blank(time_cell))
        return count_gap(reader);
    if (!cell_is_number(time_cell)) {
        if (!measurement->first_footer_line) /* an error, unless no data follows */
            error_set(reader->error, EXIT_BAD_INPUT, row->place,
                      "'%s' in column '%s' is not a number", time_cell, chosen->columns[0].title);
        measurement->first_footer_line =
            measurement->first_footer_line ? measurement->first_footer_line : row->place.line;
        return true;
    }
    reader->failed = measurement->first_footer_line > 0;
    if (reader->failed)
        return false;

    /* Spaces do not show which cell is missing. */
    if (reader->table->separator == ' ' && row->count < chosen->header.count)
        return count_gap(reader);
    double values[1 + MOST_MOTION_COLUMNS] = {0};
    for (int i = 0; i < chosen->count; i++) {
        if (cell_is_blank(row_cell(row, chosen->columns[i].index))) {
            reader->last_blank = &chosen->columns[i];
            return count_gap(reader);
        }
        if (!read_cell(reader, row, &chosen->columns[i], &values[i]))
            return false;
    }
    reader->trailing_gaps = 0;
    return store_row(reader, row, values);
}

static bool walk(Reader *reader, RowVisitor *visit) {
    Error malformed;
    if (!table_walk(reader->table, visit, reader, &malformed)) {
        *reader->error = malformed;
        return false;
    }
    return !reader->failed;
}

static bool read_samples(Arena *arena, Reader *reader) {
    Measurement *measurement = reader->measurement;
    Samples *all = &measurement->all;
    if (!walk(reader, survey_row) ||
        !notation_settle(&reader->notation, reader->table->path, reader->error))
        return false;
    all->dimensions = (size_t)measurement->columns.count - 1;
    all->lines = ARENA_NEW(arena, int, reader->capacity);
    all->time = ARENA_NEW(arena, double, reader->capacity);
    for (size_t i = 0; i < all->dimensions; i++)
        all->motion[i] = ARENA_NEW(arena, double, reader->capacity);
    if (!walk(reader, read_row) || (all->count == 0 && measurement->first_footer_line))
        return false;
    if (measurement->columns.run && all->count > 0)
        measurement->gap_count -= reader->trailing_gaps; /* another run is longer */
    lost_frames_remove(all, measurement);
    return true;
}

static void project(Arena *arena, Measurement *measurement, size_t count) {
    const Samples *all = &measurement->all;
    size_t first = measurement->first_sample;
    bool is_speed = measurement->columns.is_speed;
    double *columns[MOST_MOTION_COLUMNS] = {ARENA_NEW(arena, double, count)};
    memcpy(columns[0], all->motion[0] + first, count * sizeof(double));
    for (size_t i = 1; i < all->dimensions; i++)
        columns[i] = all->motion[i] + first;
    if (all->dimensions > 1)
        measurement->off_line = project_on_main_axis(columns, all->dimensions, count, !is_speed);
    measurement->series = (Series){is_speed, count, all->time + first, columns[0]};
}

bool measurement_read(Arena *arena, const Table *table, const Columns *run, double earliest,
                      double latest, Measurement *measurement, Error *error) {
    *measurement = (Measurement){
        .path = run->run ? arena_format(arena, "%s, run %d", table->path, run->run) : table->path,
        .place = {table->path, run->header.first_line},
        .columns = *run};
    Reader reader = {.table = table,
                     .measurement = measurement,
                     .earliest = earliest,
                     .latest = latest,
                     .error = error};
    if (!read_samples(arena, &reader))
        return false;

    size_t count = 0, fewest = series_fewest(run->is_speed);
    for (size_t i = 0; i < measurement->all.count; i++) {
        measurement->first_sample += measurement->all.time[i] < earliest;
        count += is_wanted(&reader, measurement->all.time[i]);
    }
    if (count < fewest) {
        error_set(error, EXIT_BAD_INPUT, measurement->place,
                  "too few rows: %zu are complete, %d have a blank cell, and a fit needs %zu",
                  count, measurement->gap_count, fewest);
        if (reader.last_blank)
            error_append(error, "; column '%s' has blanks", reader.last_blank->title);
        return false;
    }
    project(arena, measurement, count);
    return true;
}

double *measurement_positions(Arena *arena, const Measurement *measurement, size_t dimension) {
    const Samples *all = &measurement->all;
    const double *values = all->motion[dimension];
    double *positions = ARENA_NEW(arena, double, all->count);
    if (!measurement->series.is_speed)
        return memcpy(positions, values, all->count * sizeof *values);
    for (size_t i = 1; i < all->count; i++)
        positions[i] =
            positions[i - 1] + (values[i] + values[i - 1]) / 2 * (all->time[i] - all->time[i - 1]);
    return positions;
}
