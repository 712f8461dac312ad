#include "table/table.h"

#include "base/files.h"
#include "base/names.h"
#include "table/cell.h"

#include <string.h>

enum { BYTES_TO_JUDGE_SEPARATOR = 256 << 10 };

void row_make_room(Arena *arena, Row *row, int count) {
    if (count <= row->room)
        return;
    void *cells = arena_allocate(arena, 2 * (size_t)count, LONGEST_CELL);
    if (row->room > 0)
        memcpy(cells, row->cells, (size_t)row->room * LONGEST_CELL);
    row->cells = cells;
    row->room = 2 * count;
}

const char *row_cell(const Row *row, int column) {
    return column < row->count ? row->cells[column] : "";
}

int row_number_count(const Row *row) {
    int count = 0;
    for (int i = 0; i < row->count; i++)
        count += cell_is_number(row->cells[i]);
    return count;
}

bool row_is_comment(const Row *row) {
    return row->cells[0][0] == '#' && !cell_is_blank(row->cells[0]); /* #N/A is a cell */
}

/* How many rows a separator splits into two cells or more, with: */
typedef struct {
    int two_numbers, only_numbers, one_number;
} Score;

static bool score_row(void *context, const Row *row) {
    Score *score = context;
    int numbers = 0, others = 0;
    for (int i = 0; i < row->count; i++) {
        const char *cell = row->cells[i];
        bool is_number = cell_is_number(cell) && cell[strlen(cell) - 1] != ',';
        numbers += is_number;
        others += !is_number && !cell_is_blank(cell);
    }
    score->two_numbers += numbers >= 2;
    score->only_numbers += numbers >= 2 && others == 0;
    score->one_number += numbers >= 1 && row->count >= 2;
    return true;
}

/* The comma and the space come last, because they also stand within numbers. */
static char choose_separator(Table table) {
    enum { COMMA = 3, SPACE, SEPARATOR_COUNT };
    static const char separators[] = {'\t', ';', '|', [COMMA] = ',', [SPACE] = ' '};
    Score scores[SEPARATOR_COUNT] = {0};
    int best = 0, fallback = COMMA;
    table.size = table.size < BYTES_TO_JUDGE_SEPARATOR ? table.size : BYTES_TO_JUDGE_SEPARATOR;
    for (int i = 0; i < SEPARATOR_COUNT; i++) {
        Error ignored;
        table.separator = separators[i];
        table_walk(&table, score_row, &scores[i], &ignored);
        int score = i == SPACE ? scores[i].only_numbers : scores[i].two_numbers;
        best = score > best ? score : best;
    }
    if (scores[SPACE].only_numbers > scores[COMMA].only_numbers &&
        2 * scores[SPACE].only_numbers >= scores[COMMA].two_numbers)
        scores[COMMA].two_numbers = 0;
    for (int i = 0; i < SEPARATOR_COUNT; i++)
        if (scores[i].two_numbers > 0 && 2 * scores[i].two_numbers >= best &&
            (i != SPACE || 2 * scores[i].two_numbers > scores[fallback].one_number))
            return separators[i];
        else if (i < COMMA && scores[i].one_number >= scores[fallback].one_number &&
                 scores[i].one_number > 0)
            fallback = i;
    return separators[scores[SPACE].one_number > 2 * scores[fallback].one_number ? SPACE
                                                                                 : fallback];
}

/* What a file is, if it is of a kind that people mistake for a table. */
static const char *foreign_kind(const char *bytes, size_t size) {
    if (strncmp(bytes, "PK\3\4", 4) == 0 || strncmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0)
        return "a text file, but a spreadsheet or an archive";
    if (strlen(bytes) != size)
        return "a text file";
    while (size > 0 && strchr(" \t\r\n", bytes[size - 1]))
        size--;
    char first = bytes[strspn(bytes, " \t\r\n")], last = bytes[size ? size - 1 : 0];
    if (first == '<' && last == '>')
        return "a table, but XML or HTML";
    if ((first == '{' && last == '}') || (first == '[' && last == ']'))
        return "a table, but JSON or RTF";
    return NULL;
}

bool table_from_bytes(Arena *arena, const char *path, const char *bytes, size_t size, Table *table,
                      Error *error) {
    if (size > TABLE_MOST_BYTES)
        return refuse_file(error, path, "too large: the limit is %d MiB", TABLE_MOST_BYTES >> 20);
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        bytes = text_from(arena, "UTF-16", bytes, size);
        size = bytes ? strlen(bytes) : 0;
    }
    size_t mark = bytes && strncmp(bytes, "\ufeff", 3) == 0 ? 3 : 0;
    const char *kind = bytes ? foreign_kind(bytes + mark, size - mark) : "a text file";
    if (kind)
        return refuse(error, ((Place){path, 1}), "this is not %s; export the table as CSV", kind);
    *table = (Table){.path = path, .text = bytes + mark, .size = size - mark};
    table->separator = choose_separator(*table);
    return true;
}

bool table_load(Arena *arena, const char *path, Table *table, Error *error) {
    const char *bytes;
    size_t size;
    return file_read(arena, path, TABLE_MOST_BYTES, &bytes, &size, error) &&
           table_from_bytes(arena, path, bytes, size, table, error);
}
