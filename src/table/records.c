#include "table/records.h"

#include "table/cell.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Table *table;
    Records *records;
    Notation notation;
    Error *error;
    bool failed;
} Reader;

static Record record_of(Arena *arena, const Row *row) {
    size_t size = 0;
    for (int i = 0; i < row->count; i++)
        size += strlen(row->cells[i]) + 1;
    Record record = {row->place, row->count, ARENA_NEW(arena, const char *, (size_t)row->count)};
    char *text = ARENA_NEW(arena, char, size);
    for (int i = 0; i < row->count; i++) {
        record.cells[i] = text;
        text = stpcpy(text, row->cells[i]) + 1;
    }
    return record;
}

static bool store(Reader *reader, const Row *row) {
    Records *records = reader->records;
    if (records->count == TABLE_MOST_ROWS)
        return refuse(reader->error, row->place, "too many rows: the limit is %d", TABLE_MOST_ROWS);
    if (!header_check_width(&records->header, row, reader->error))
        return false;
    if (reader->table->separator == ' ' && row->count < records->header.count)
        return refuse(reader->error, row->place,
                      "a cell is missing, and spaces do not show which; write NaN in its place");
    for (int i = 0; i < row->count; i++)
        if (!notation_see(&reader->notation, row->cells[i], row->place, reader->error))
            return false;
    (void)ARENA_PUSH(reader->arena, records->rows, records->count, record_of(reader->arena, row));
    return true;
}

static bool visit(void *context, const Row *row) {
    Reader *reader = context;
    reader->failed = row->place.line >= reader->records->header.first_line && !store(reader, row);
    return !reader->failed;
}

bool records_read(Arena *arena, const Table *table, HeadingTest *is_expected, Records *records,
                  Error *error) {
    *records = (Records){0};
    Reader reader = {.arena = arena, .table = table, .records = records, .error = error};
    if (!header_find(arena, table, is_expected, &records->header, error) ||
        !table_walk(table, visit, &reader, error) || reader.failed ||
        !notation_settle(&reader.notation, table->path, error))
        return false;
    records->mark = reader.notation.mark;
    return true;
}

const char *records_text(const Records *records, int row, int column) {
    return column < records->rows[row].count ? records->rows[row].cells[column] : "";
}

bool records_quantity(const Records *records, int row, int column, Dimension dimension,
                      double *value, Error *error) {
    const Heading *heading = &records->header.headings[column];
    const char *cell = records_text(records, row, column), *unit;
    Place place = records->rows[row].place;
    *value = NAN;
    if (cell_is_blank(cell))
        return true;
    if (!cell_read(cell, records->mark, value, &unit))
        return refuse(error, place, "'%s' in column '%s' is not a number", cell, heading->title);
    if (!*unit) {
        unit = cell_is_blank(heading->unit) || strcmp(heading->unit, "1") == 0 ? "" : heading->unit;
        place = *unit ? records->header.place : place;
    }
    Phrase quantity = {""};
    phrase_append(&quantity, "%s %s", number_text(*value).text, unit);
    return quantity_parse(quantity.text, dimension, heading->title, place, value, error);
}
