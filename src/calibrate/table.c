#include "calibrate/table.h"

#include "base/files.h"
#include "base/names.h"
#include "calibrate/cell.h"

#include <string.h>

enum { BYTES_TO_JUDGE_SEPARATOR = 256 << 10 };

const char *row_cell(const Row *row, int column) {
    return column < row->count ? row->cells[column] : "";
}

int row_number_count(const Row *row) {
    int count = 0;
    for (int i = 0; i < row->count; i++)
        count += cell_is_number(row->cells[i]);
    return count;
}

static bool count_row_of_numbers(void *context, const Row *row) {
    *(int *)context += row_number_count(row) >= 2;
    return true;
}

/* The comma is tried last, because decimal commas split a row into numbers too. */
static char choose_separator(Table table) {
    static const char separators[] = {'\t', ';', '|', ','};
    int scores[COUNT_OF(separators)] = {0}, best = 0;
    table.size = table.size < BYTES_TO_JUDGE_SEPARATOR ? table.size : BYTES_TO_JUDGE_SEPARATOR;
    for (int i = 0; i < COUNT_OF(separators); i++) {
        Error ignored;
        table.separator = separators[i];
        table_walk(&table, count_row_of_numbers, &scores[i], &ignored);
        best = scores[i] > best ? scores[i] : best;
    }
    for (int i = 0; i < COUNT_OF(separators); i++)
        if (scores[i] > 0 && 2 * scores[i] >= best)
            return separators[i];
    return ',';
}

bool table_from_bytes(Arena *arena, const char *path, const char *bytes, size_t size, Table *table,
                      Error *error) {
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        bytes = text_from(arena, "UTF-16", bytes, size);
        size = bytes ? strlen(bytes) : 0;
    }
    if (!bytes || strlen(bytes) != size)
        return refuse(error, ((Place){path, 1}),
                      "this is not a text file; export the table as CSV");
    size_t mark = strncmp(bytes, "\ufeff", 3) == 0 ? 3 : 0;
    *table = (Table){path, bytes + mark, size - mark, ','};
    table->separator = choose_separator(*table);
    return true;
}

bool table_load(Arena *arena, const char *path, Table *table, Error *error) {
    const char *bytes;
    size_t size;
    return file_read(arena, path, TABLE_MOST_BYTES, &bytes, &size, error) &&
           table_from_bytes(arena, path, bytes, size, table, error);
}
