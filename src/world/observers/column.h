/* One result of a world, or one field of a recording. A row of these gives the dataset in the
 * results file, the column of `export`, `rollsweep help results` and the reference. */
#pragma once

#include "base/units.h"

/* A real result that does not apply is NaN. Counts and flags are exact in a double. */
typedef enum { COLUMN_REAL, COLUMN_COUNT, COLUMN_FLAG } ColumnType;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of its tables. */
typedef struct {
    const char *name;
    Dimension dimension;
    const char *long_name, *meaning;
    ColumnType type;
    NameAt *flags;      /* the meaning of each value of a flag */
    bool needs_rest;    /* in a world that is cut off in motion, it tells only of `duration` */
    bool is_diagnostic; /* of the computation, or with an error of its own: `accuracy` is not for it
                         */
    bool is_solver_error; /* of grains, so another build may well have less or more of it */
} ResultColumn;

typedef struct {
    int count;
    ResultColumn *items;
} ResultColumns;

static inline Names column_names(const ResultColumns *columns) {
    return NAMES_OF(columns->items, columns->count);
}

/* With a `subject`, a body or a region, each is named SUBJECT_NAME. */
void columns_add(Arena *arena, ResultColumns *columns, const ResultColumn *added, int count,
                 const char *subject);
