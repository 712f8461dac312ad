/* What one cell of a header says: "Latest: Position (cm)", "t/s", "x_mm", "Time (s) Run #2". */
#pragma once

#include "base/units.h"
#include "table/cell.h"
#include "table/table.h"

enum { LONGEST_TITLE = 2 * LONGEST_CELL + 4 };

typedef struct {
    char title[LONGEST_TITLE]; /* as written */
    char label[LONGEST_TITLE]; /* without unit or data set: "Spin_coefficient" */
    char name[LONGEST_TITLE];  /* the label in lower case, letters and digits only */
    char set[LONGEST_TITLE];   /* the data set that it names, in the same form: "run2"; or "" */
    bool is_of_run;            /* the data set is a numbered run or trial */
    char unit[LONGEST_CELL];
} Heading;

/* `below` is the cell under it where the units have a row of their own, and otherwise "". */
Heading heading_read(const char *cell, const char *below);

/* Whether a cell is nothing but a unit, perhaps in brackets. */
bool heading_is_unit(const char *cell);

/* The size in SI of a unit such as "cm" or "0.42mm"; NaN if it is none of that dimension. */
double unit_size(const char *unit, Dimension dimension);
