/* A table as people save it, whatever its separator and decimal mark. Open it with table_load or
 * table_from_bytes. Then take it as a grid of numbers (grid.h), as named columns (records.h), or
 * row by row (table_walk, with header.h and cell.h). */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum {
    TABLE_MOST_BYTES = 64 << 20,
    TABLE_MOST_ROWS = 1000000,
    TABLE_MOST_COLUMNS = 4096,
    LONGEST_CELL = 120
};

typedef struct {
    const char *path, *text;
    size_t size;
    char separator; /* a space stands for any run of spaces and tabs */
    bool shows_comments;
} Table;

typedef struct {
    Place place;
    const char *line; /* where the row starts in the table's text */
    int count;        /* up to the last cell that is not empty */
    int room;
    char (*cells)[LONGEST_CELL];
} Row;

/* Returning false ends the walk. */
typedef bool RowVisitor(void *context, const Row *row);

bool table_load(Arena *arena, const char *path, Table *table, Error *error);

/* For text in memory, which must have a NUL after it and outlive the table. `path` names it in
 * messages. */
bool table_from_bytes(Arena *arena, const char *path, const char *bytes, size_t size, Table *table,
                      Error *error);

/* Visits every row but empty ones and # comments. Fails only if the text is not CSV. */
bool table_walk(const Table *table, RowVisitor *visit, void *context, Error *error);

/* Makes room for at least `count` cells, and keeps those that the row has. */
void row_make_room(Arena *arena, Row *row, int count);

/* "" past the end of the row. */
const char *row_cell(const Row *row, int column);
int row_number_count(const Row *row);
bool row_is_comment(const Row *row);
