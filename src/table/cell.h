/* Numbers as spreadsheets write them: with either decimal mark, and perhaps grouped. */
#pragma once

#include "base/error.h"

/* Empty, or a word for a missing value such as NaN, #N/A or #DIV/0!. */
bool cell_is_blank(const char *cell);

/* `mark` is the decimal mark, '.' or ','. The other may group thousands. `unit` is set to what
 * follows the number: "", or a known unit. A clock time, such as 1:02.5, 0:01:02.5 or 0:01:02:50,
 * is read as seconds. */
bool cell_read(const char *cell, char mark, double *value, const char **unit);

bool cell_is_number(const char *cell);

bool unit_is_known(const char *unit);

/* How a table writes its numbers, which no single cell need show: 1,234 could have either decimal
 * mark. Start from zeros, let it see every cell that will be read, and then settle it. */
typedef struct {
    char mark; /* decimal */
    int mark_line, doubtful_line;
    int clock_line;                           /* of the first time written as h:mm:ss:ff */
    double least_fraction, greatest_fraction; /* of those, above zero */
} Notation;

bool notation_see(Notation *notation, const char *cell, Place place, Error *error);
bool notation_settle(Notation *notation, const char *path, Error *error);
