/* What a sweep says, as tables for people: in their units, and with the digits that count. */
#pragma once

#include "store/read.h"

typedef struct {
    const char *caption;
    int column_count, row_count; /* the first row is the header; there are none if too many */
    const char **cells;
    const char *remark; /* sentences to go below it; or "" */
} PaperTable;

typedef struct {
    int count;
    PaperTable *items;
} PaperTables;

typedef struct {
    int count;
    int *items; /* positions in the schema */
} MainResults;

/* Those of its summary; or else its outcomes; or else those that it draws and counts. */
MainResults main_results(const Experiment *experiment, Arena *arena);

/* Of a whole sweep. A solved one has none unless it asks for a summary. */
bool tables_of_file(Stored *stored, int most_rows, PaperTables *tables, Error *error);
