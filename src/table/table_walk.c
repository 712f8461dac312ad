/* Splits text into cells, as RFC 4180 does. No CSV library is packaged by both Debian and
 * conda-forge. */
#include "table/table.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Table *table;
    RowVisitor *visit;
    void *context;
    bool ended, too_wide;
    int next_column;
    const char *next, *end;
    Place place; /* of the next letter */
    Row row;
} Walk;

static void take_cell(Walk *walk, const char *text, size_t size) {
    while (size > 0 && isspace((unsigned char)text[size - 1]))
        size--;
    for (; size > 0 && isspace((unsigned char)*text); size--)
        text++;
    if (size == 0 && walk->table->separator == ' ')
        return;
    if (walk->next_column == TABLE_MOST_COLUMNS) {
        walk->too_wide = walk->too_wide || size > 0;
        return;
    }
    row_make_room(walk->arena, &walk->row, walk->next_column + 1);
    char *cell = walk->row.cells[walk->next_column++];
    size = size < LONGEST_CELL ? size : LONGEST_CELL - 1;
    if (size > 0) {
        memcpy(cell, text, size);
        walk->row.count = walk->next_column;
    }
    cell[size] = '\0';
}

static void take_row(Walk *walk) {
    if (!walk->ended && !walk->too_wide && walk->row.count > 0 &&
        (walk->table->shows_comments || !row_is_comment(&walk->row)))
        walk->ended = !walk->visit(walk->context, &walk->row);
    walk->row.count = walk->next_column = 0;
}

static bool is_separator(const Walk *walk, char letter) {
    return letter == walk->table->separator || (letter == '\t' && walk->table->separator == ' ');
}

static bool ends_cell(const Walk *walk, const char *at) {
    return at == walk->end || *at == '\r' || *at == '\n' || is_separator(walk, *at);
}

static const char *past_spaces(const Walk *walk, const char *at) {
    while (!ends_cell(walk, at) && *at == ' ')
        at++;
    return at;
}

static char take_letter(Walk *walk) {
    char letter = *walk->next++;
    if (letter == '\n' || (letter == '\r' && (walk->next == walk->end || *walk->next != '\n')))
        walk->place.line++;
    return letter;
}

/* A quotation mark closes the cell only at its end, and two stand for one. False: it never does. */
static bool read_quoted_cell(Walk *walk) {
    char cell[LONGEST_CELL];
    size_t size = 0;
    for (walk->next++; walk->next < walk->end;) {
        char letter = take_letter(walk);
        if (letter == '"' && ends_cell(walk, past_spaces(walk, walk->next))) {
            walk->next = past_spaces(walk, walk->next);
            take_cell(walk, cell, size);
            return true;
        }
        walk->next += letter == '"' && *walk->next == '"';
        if (size < sizeof cell && (size > 0 || !isspace((unsigned char)letter)))
            cell[size++] = letter;
    }
    return false;
}

static bool read_cell(Walk *walk) {
    const char *start = walk->next = past_spaces(walk, walk->next);
    if (start < walk->end && *start == '"')
        return read_quoted_cell(walk);
    while (!ends_cell(walk, walk->next))
        walk->next++;
    take_cell(walk, start, (size_t)(walk->next - start));
    return true;
}

static bool read_row(Walk *walk) {
    walk->row.place = walk->place;
    walk->row.line = walk->next;
    do {
        if (!read_cell(walk))
            return false;
    } while (walk->next < walk->end && is_separator(walk, take_letter(walk)));
    take_row(walk);
    return true;
}

bool table_walk(const Table *table, RowVisitor *visit, void *context, Error *error) {
    Arena arena = {0};
    Walk walk = {.arena = &arena,
                 .table = table,
                 .visit = visit,
                 .context = context,
                 .next = table->text,
                 .end = table->text + table->size,
                 .place = {table->path, 1}};
    bool closed = true;
    while (walk.next < walk.end && closed && !walk.ended && !walk.too_wide)
        closed = read_row(&walk);
    arena_free(&arena);
    if (walk.too_wide)
        return refuse(error, walk.row.place, "too many columns: the limit is %d",
                      TABLE_MOST_COLUMNS);
    return closed || refuse(error, walk.row.place, "a quotation mark is never closed");
}
