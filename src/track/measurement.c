#include "track/measurement.h"

#include "table/cell.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>
#include <strings.h>

/* ---- Lost frames */

/* Rows in which a tracker that had lost the body wrote a placeholder, or another place. A body may
 * truly start at zero, pass it or stop there. So a stretch of placeholders counts as lost only if
 * the body would have had to jump to get there. */

/* In the file's own unit, in every column of the motion. */
static const double PLACEHOLDERS[] = {0, -1, -999, 999, -9999, 9999};

/* A jump is this many times the longest of the steps beside it, and this share of the whole motion,
 * so that a flicker of one pixel at rest is none. */
static const double JUMP_IN_STEPS = 2, JUMP_IN_RANGE = 0.01;
enum { STEPS_COMPARED = 5, MOST_ROWS_SKIPPED = 100 };

/* A glitch is off the path by so many times the usual detour of a row, and so many times the
 * detours of the rows beside it, which are as large at a bounce. */
static const double GLITCH_IN_USUAL = 10, GLITCH_IN_NEIGHBOURS = 4, GLITCH_IN_RANGE = 0.005;

/* A short recording does not show what is usual, and nor does one that is full of glitches. */
enum { LONGEST_GLITCH = 3, FEWEST_ROWS_FOR_GLITCHES = 50, ROWS_PER_GLITCH = 10 };

/* One far glitch hides smaller ones, since it widens the range. */
enum { GLITCH_PASSES = 2 };

typedef struct {
    const Samples *samples;
    const Columns *columns;
    double least_jump;
} Track;

static bool is_placeholder(const Track *track, size_t row) {
    for (int k = 0; k < COUNT_OF(PLACEHOLDERS); k++) {
        bool matches = true;
        for (size_t i = 0; i < track->samples->dimensions; i++)
            matches = matches && track->samples->motion[i][row] ==
                                     PLACEHOLDERS[k] * track->columns->columns[1 + i].unit;
        if (matches)
            return true;
    }
    return false;
}

static double distance(const Samples *samples, size_t from, size_t to) {
    double sum = 0;
    for (size_t i = 0; i < samples->dimensions; i++)
        sum += pow(samples->motion[i][to] - samples->motion[i][from], 2);
    return sqrt(sum);
}

static double pace(const Samples *samples, size_t from, size_t to) {
    return distance(samples, from, to) / fabs(samples->time[to] - samples->time[from]);
}

/* Between the placeholder at `edge` and the row beside it. Going below row 0 wraps past the end. */
static bool jumps(const Track *track, size_t edge, ptrdiff_t outwards) {
    const Samples *samples = track->samples;
    size_t beside = edge + (size_t)outwards, last = beside, row = beside + (size_t)outwards;
    if (beside >= samples->count || distance(samples, edge, beside) <= track->least_jump)
        return false;
    double fastest = 0;
    int steps = 0, skipped = 0;
    for (; row < samples->count && steps < STEPS_COMPARED && skipped < MOST_ROWS_SKIPPED;
         row += (size_t)outwards) {
        if (is_placeholder(track, row)) {
            skipped++;
            continue;
        }
        fastest = fmax(fastest, pace(samples, last, row));
        last = row;
        steps++;
    }
    return steps > 0 && pace(samples, edge, beside) > JUMP_IN_STEPS * fastest;
}

static bool is_lost(const Track *track, size_t first, size_t end) {
    bool before = jumps(track, first, -1), after = jumps(track, end - 1, 1);
    /* A speed does jump from zero at the launch, and to zero at a catch. */
    if (track->columns->is_speed && track->samples->motion[0][first] == 0)
        return first > 0 && end < track->samples->count && before &&
               distance(track->samples, end - 1, end) > track->least_jump;
    return before || after;
}

static double range_of(const Track *track) {
    double range = 0;
    size_t first = 0, count = track->samples->count;
    while (first < count && is_placeholder(track, first))
        first++;
    for (size_t row = first; row < count; row++)
        if (!is_placeholder(track, row))
            range = fmax(range, distance(track->samples, first, row));
    return range;
}

static void mark_placeholders(Track track, bool *lost) {
    const Samples *samples = track.samples;
    track.least_jump = JUMP_IN_RANGE * range_of(&track);
    for (size_t first = 0, end; first < samples->count; first = end) {
        end = first + 1;
        if (!is_placeholder(&track, first))
            continue;
        while (end < samples->count && distance(samples, first, end) == 0)
            end++;
        bool verdict = is_lost(&track, first, end);
        for (size_t row = first; row < end; row++)
            lost[row] = verdict;
    }
}

/* How far a row is from the steady motion between two others. */
static double detour(const Samples *samples, size_t from, size_t row, size_t to) {
    const double *time = samples->time;
    double share = (time[row] - time[from]) / (time[to] - time[from]), size = 0;
    for (size_t i = 0; i < samples->dimensions; i++) {
        const double *values = samples->motion[i];
        size = hypot(size, values[row] - values[from] - share * (values[to] - values[from]));
    }
    return size;
}

/* Whether all the rows between these two are off a path that is smooth without them. */
static bool is_glitch(const Track *track, size_t before, size_t after, size_t earlier) {
    const Samples *samples = track->samples;
    double beside = earlier < before ? detour(samples, earlier, before, after) : 0;
    if (after + 1 < samples->count)
        beside = fmax(beside, detour(samples, before, after, after + 1));
    for (size_t row = before + 1; row < after; row++)
        if (detour(samples, before, row, after) <=
            fmax(track->least_jump, GLITCH_IN_NEIGHBOURS * beside))
            return false;
    return true;
}

/* Returns how many rows it marked. */
static size_t mark_glitches(Arena *arena, Track track, bool *lost) {
    const Samples *samples = track.samples;
    size_t count = samples->count, marked = 0;
    double *detours = ARENA_NEW(arena, double, count);
    for (size_t row = 1; row + 1 < count; row++)
        detours[row] = detour(samples, row - 1, row, row + 1);
    track.least_jump = fmax(GLITCH_IN_USUAL * gsl_stats_median(detours, 1, count),
                            GLITCH_IN_RANGE * range_of(&track));
    for (size_t earlier = 0, before = 0, next; before + 2 < count;
         earlier = before, before = next) {
        next = before + 1;
        for (size_t after = before + 2; after <= before + 1 + LONGEST_GLITCH && after < count;
             after++) {
            if (is_glitch(&track, before, after, earlier)) {
                next = after;
                break;
            }
        }
        for (size_t row = before + 1; row < next; row++, marked++)
            lost[row] = true;
    }
    return marked;
}

static void remove_rows(Samples *samples, const bool *lost, int *lost_count, int *first_line) {
    size_t kept = 0;
    for (size_t row = 0; row < samples->count; row++) {
        if (lost[row]) {
            if ((*lost_count)++ == 0 || samples->lines[row] < *first_line)
                *first_line = samples->lines[row];
            continue;
        }
        samples->lines[kept] = samples->lines[row];
        samples->time[kept] = samples->time[row];
        for (size_t i = 0; i < samples->dimensions; i++)
            samples->motion[i][kept] = samples->motion[i][row];
        kept++;
    }
    samples->count = kept;
}

/* Takes them out of the samples, and counts them in the measurement. */
static void lost_frames_remove(Samples *samples, Measurement *measurement) {
    Track track = {samples, &measurement->columns, 0};
    Arena scratch = {0};
    bool *lost = ARENA_NEW(&scratch, bool, samples->count);
    mark_placeholders(track, lost);
    remove_rows(samples, lost, &measurement->lost_count, &measurement->first_lost_line);
    for (int pass = 0; pass < GLITCH_PASSES && samples->count >= FEWEST_ROWS_FOR_GLITCHES; pass++) {
        lost = ARENA_NEW(&scratch, bool, samples->count);
        if (mark_glitches(&scratch, track, lost) <= samples->count / ROWS_PER_GLITCH)
            remove_rows(samples, lost, &measurement->glitch_count, &measurement->first_glitch_line);
    }
    arena_free(&scratch);
}

/* ---- Reading a run */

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
