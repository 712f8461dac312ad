#include "table/table.h"

#ifdef WITHOUT_LIBCSV

bool table_walk(const Table *table, RowVisitor *visit, void *context, Error *error) {
    (void)visit, (void)context;
    return fail_file(error, table->path,
                     "cannot read CSV: this rollsweep was built without libcsv");
}

#else

#include <csv.h>
#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Table *table;
    RowVisitor *visit;
    void *context;
    bool ended, too_wide;
    int next_column;
    Row row;
} Walk;

static void take_cell(void *bytes, size_t size, void *context) {
    Walk *walk = context;
    const char *text = bytes;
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

static void take_row(int terminator, void *context) {
    (void)terminator;
    Walk *walk = context;
    if (!walk->ended && !walk->too_wide && walk->row.count > 0 &&
        (walk->table->shows_comments || !row_is_comment(&walk->row)))
        walk->ended = !walk->visit(walk->context, &walk->row);
    walk->row.count = walk->next_column = 0;
}

static int is_plain_space(unsigned char letter) {
    return letter == ' ';
}

/* libcsv takes one separator, so among spaces a tab is handed over as a space. */
static void parse_line(struct csv_parser *parser, const char *line, size_t length, Walk *walk) {
    for (const char *tab; walk->table->separator == ' ' && (tab = memchr(line, '\t', length));) {
        csv_parse(parser, line, (size_t)(tab - line), take_cell, take_row, walk);
        csv_parse(parser, " ", 1, take_cell, take_row, walk);
        length -= (size_t)(tab + 1 - line);
        line = tab + 1;
    }
    csv_parse(parser, line, length, take_cell, take_row, walk);
}

/* libcsv counts no lines, so it is fed one at a time. */
bool table_walk(const Table *table, RowVisitor *visit, void *context, Error *error) {
    Arena arena = {0};
    Walk *walk = ARENA_NEW(&arena, Walk, 1);
    walk->arena = &arena;
    walk->table = table;
    walk->visit = visit;
    walk->context = context;
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)table->separator);
    csv_set_space_func(&parser, is_plain_space);
    csv_set_blk_size(&parser, 256 + table->size / 16); /* it grows its buffer by this much */

    Place place = {table->path, 0};
    for (size_t done = 0; done < table->size && !walk->ended && !walk->too_wide;) {
        const char *line = table->text + done;
        size_t length = strcspn(line, "\r\n");
        length += line[length] == '\r' && line[length + 1] == '\n' ? 2 : line[length] != '\0';
        place.line++;
        if (walk->next_column == 0 && parser.entry_pos == 0) {
            walk->row.place = place;
            walk->row.line = line;
        }
        parse_line(&parser, line, length, walk);
        done += length;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = walk->ended || csv_fini(&parser, take_cell, take_row, walk) == 0;
    csv_free(&parser);
    place = walk->row.place;
    bool too_wide = walk->too_wide;
    arena_free(&arena);
    if (too_wide)
        return refuse(error, place, "too many columns: the limit is %d", TABLE_MOST_COLUMNS);
    return closed || refuse(error, place, "a quotation mark is never closed");
}

#endif
