/* Which columns of a laboratory's table hold the sizes and the shares, by their headings. */
#pragma once

#include "document/fields.h"
#include "table/records.h"

/* Of several columns in one table, the earliest sort here is read. */
typedef enum {
    SHARES_PASSING,
    SHARES_CUMULATIVE_RETAINED,
    SHARES_RETAINED,
    SHARES_NONE /* each row is one particle */
} ShareKind;

typedef struct {
    int size, share; /* `share` is -1 for particles */
    ShareKind kind;
} SieveColumns;

bool sieve_heading_is_expected(const Heading *heading);

/* Whether its name has one of the words in it. */
bool heading_mentions(const Heading *heading, NameAt *words);

/* `map` may choose with its keys `size_column`, `share_column` and `shares`. A table that could be
 * read in two ways is refused. */
bool sieve_columns_find(const Records *records, const Node *map, SieveColumns *columns,
                        Error *error);
