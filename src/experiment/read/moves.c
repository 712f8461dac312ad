#include "experiment/read/moves.h"

#include "document/fields.h"
#include "experiment/read/amounts.h"
#include "table/records.h"

static DEFINE_NAMES(move_key, "shift", "turn", "about", "file")

/* ---- A table */

enum { TIME_ROLE = MOVE_PARTS, ROLE_COUNT };

static DEFINE_NAMES(x_name, "x", "shiftx", "dx")
static DEFINE_NAMES(y_name, "y", "shifty", "dy")
static DEFINE_NAMES(z_name, "z", "shiftz", "dz")
static DEFINE_NAMES(turn_name, "turn", "angle")
static DEFINE_NAMES(time_name, "time", "t")

static NameAt *const COLUMN_NAMES[ROLE_COUNT] = {x_name, y_name, z_name, turn_name, time_name};
static const Dimension COLUMN_DIMENSIONS[ROLE_COUNT] = {LENGTH, LENGTH, LENGTH, ANGLE, TIME};

/* -1 if it is none of them. */
static int role_of(const Heading *heading) {
    for (int role = 0; role < ROLE_COUNT; role++)
        if (name_index(COLUMN_NAMES[role], heading->name) >= 0)
            return role;
    return -1;
}

static bool has_role(const Heading *heading) {
    return role_of(heading) >= 0;
}

static bool choose_columns(Experiment *experiment, Place place, const Header *header,
                           int columns[ROLE_COUNT], Error *error) {
    int count = 0;
    for (int role = 0; role < ROLE_COUNT; role++)
        columns[role] = -1;
    for (int i = 0; i < header->width; i++) {
        const Heading *heading = &header->headings[i];
        int role = role_of(heading);
        if (role < 0 && *heading->title)
            experiment_note_at(experiment, place,
                               arena_format(&experiment->arena,
                                            "column '%s' is left out of the motion, which takes "
                                            "time, x, y, z and turn",
                                            heading->title));
        if (role < 0)
            continue;
        if (columns[role] >= 0)
            return refuse(error, header->place, "two columns give %s: '%s' and '%s'",
                          COLUMN_NAMES[role](0), header->headings[columns[role]].title,
                          heading->title);
        columns[role] = i;
        count++;
    }
    return (columns[TIME_ROLE] >= 0 && count > 1) ||
           refuse(error, header->place,
                  "a table of motion needs a header that names the column time, and one or more of "
                  "x, y, z and turn");
}

static bool read_column(const Records *records, int column, Dimension dimension, double *values,
                        Error *error) {
    for (int row = 0; row < records->count; row++) {
        if (!records_quantity(records, row, column, dimension, &values[row], error))
            return false;
        if (!(fabs(values[row]) <= FARTHEST_PLACE))
            return refuse(error, records->rows[row].place, "column '%s' has %s here",
                          records->header.headings[column].title,
                          isnan(values[row]) ? "no number" : "a number over the limit of 1e6");
    }
    return true;
}

/* In seconds. Rows that are closer would be a jump. */
static const double CLOSEST_ROWS = 1e-9;

static bool check_times(const Records *records, const double *times, Error *error) {
    for (int row = 1; row < records->count; row++) {
        Place place = records->rows[row].place;
        if (fabs(times[row] - times[row - 1]) < CLOSEST_ROWS)
            return refuse(error, place,
                          "two rows have the time %g s, and a motion cannot jump; give each row a "
                          "later time than the one before",
                          times[row]);
        if (times[row] < times[row - 1])
            return refuse(error, place, "the times must rise, but %g s follows %g s", times[row],
                          times[row - 1]);
    }
    double first = times[0], last = times[records->count - 1];
    return (first <= last - first && last > 0) ||
           refuse(error, records->rows[0].place,
                  "the times run from %g to %g s, but they count from the start of the motion; "
                  "begin at 0, and put it off with 'starts'",
                  first, last);
}

static bool read_records(Experiment *experiment, Records *records, Move *move, Error *error) {
    Arena *arena = &experiment->arena;
    int columns[ROLE_COUNT];
    if (!choose_columns(experiment, move->place, &records->header, columns, error))
        return false;
    if (records->count < 2)
        return refuse(error, records->header.place, "a table of motion needs at least two rows");
    Phrase shared = records_share_unit(records, columns, MOVE_TURN, LENGTH);
    if (*shared.text)
        experiment_note_at(experiment, move->place, shared.text);
    size_t rows = (size_t)records->count;
    double *cells = ARENA_NEW(arena, double, ROLE_COUNT *rows), *times = cells + TIME_ROLE * rows;
    for (size_t role = 0; role < ROLE_COUNT; role++)
        if (columns[role] >= 0 && !read_column(records, columns[role], COLUMN_DIMENSIONS[role],
                                               cells + role * rows, error))
            return false;
    if (!check_times(records, times, error))
        return false;
    for (size_t part = 0; part < MOVE_PARTS; part++)
        if (columns[part] >= 0)
            move->tables[part] =
                timetable_create(times, cells + part * rows, records->count, arena);
    move->checksum = checksum_text(arena, cells, ROLE_COUNT * rows * sizeof *cells);
    return true;
}

static bool read_table(Experiment *experiment, Node *name, Move *move, Error *error) {
    Arena scratch = {0};
    Attachment file;
    Table table;
    Records records;
    bool is_read =
        attachments_get(&experiment->attachments, &experiment->arena, name, &file, error) &&
        table_from_bytes(&scratch, file.path, file.bytes, file.size, &table, error) &&
        records_read(&scratch, &table, has_role, &records, error) &&
        read_records(experiment, &records, move, error);
    arena_free(&scratch);
    return is_read;
}

/* ---- The entries */

static bool read_move(Experiment *experiment, const Node *node, Move *move, Error *error) {
    if (!expect_map(node, "a motion", NAMES(move_key), error))
        return false;
    *move = (Move){.place = node->place};
    Node *file = map_get(node, "file");
    const Node *shift = map_get(node, "shift"), *turn = map_get(node, "turn");
    const Node *about = map_get(node, "about");
    if (!file == !(shift || turn))
        return refuse(error, node->place, "a motion needs 'shift' or 'turn', or else a 'file'%s",
                      file ? ", and not both; to combine them, make a list of motions" : "");
    Parameter angle = timed_role("turn", ANGLE);
    if ((file && !read_table(experiment, file, move, error)) ||
        !read_vector(experiment, shift, timed_role("shift", LENGTH), 3, move->formulas, error) ||
        !read_amount(experiment, turn, &angle, &move->formulas[MOVE_TURN], error) ||
        !read_direction(experiment, about, "about", move->about, error))
        return false;
    if (turn || move->tables[MOVE_TURN])
        return about || refuse(error, node->place,
                               "a motion that turns needs 'about', the [x, y, z] of its axis");
    return !about ||
           refuse(error, about->place, "'about' is the axis of a turn, but this motion has none");
}

bool read_moves(Experiment *experiment, const Node *node, ObstacleLayout *obstacle, Error *error) {
    if (!node)
        return true;
    bool is_list = node->kind == NODE_LIST;
    if (is_list && !check_list(node, "motions", MOST_MOVES, error))
        return false;
    obstacle->move_count = is_list ? node->count : 1;
    obstacle->moves = ARENA_NEW(&experiment->arena, Move, (size_t)obstacle->move_count);
    for (int i = 0; i < obstacle->move_count; i++)
        if (!read_move(experiment, is_list ? node->items[i] : node, &obstacle->moves[i], error))
            return false;
    return true;
}
