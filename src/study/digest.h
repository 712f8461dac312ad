/* A finished world as a short list of numbers that can be compared between disturbed runs: its
 * results, and the number, mean and spread of the rows of each recording but its trajectory. */
#pragma once

#include "store/journal.h"

typedef enum { DIGEST_RESULT, DIGEST_ROW_COUNT, DIGEST_MOMENT } DigestPart;

typedef struct {
    ResultColumn column;
    DigestPart part;
} DigestItem;

typedef struct {
    int count;
    DigestItem *items; /* the results come first, in their order */
} Digest;

Digest digest_of_schema(const Schema *schema, Arena *arena);

/* Fills `values` from one slot. */
bool digest_read(const Journal *journal, int64_t slot, double *values, Error *error);
