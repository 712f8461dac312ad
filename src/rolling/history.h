/* Records that last for as long as they are touched in every step. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The head of a record. Its key is a number and two pointers, in either order. */
typedef struct Entry {
    void *first, *second;
    int number;
    bool touched; /* in the current step */
    struct Entry *next_in_bucket, *next_in_list;
    void *storage; /* for the owner to allocate; it passes to the next record in this place */
    size_t storage_size;
} Entry;

/* Records never move, so that others may point into them. Start with only `record_size` set. */
typedef struct {
    size_t record_size;
    Entry **buckets;
    size_t bucket_count, count;
    Entry *live, *spare;
} History;

/* Finds a record, or starts a blank one with the pointers in the order given. It is the caller
 * who sets `touched`. NULL: out of memory. */
void *rs_history_find(History *history, void *first, void *second, int number);

/* Drops every record that has not been touched since the last call. */
void rs_history_age(History *history);

void rs_history_free(History *history);
