#include "history.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static Entry **bucket_of(const History *history, const void *first, const void *second) {
    /* A sum, so that the order of the two does not matter. */
    uint64_t hash = ((uint64_t)(uintptr_t)first + (uintptr_t)second) * 0x9e3779b97f4a7c15U;
    return &history->buckets[(hash >> 32) & (history->bucket_count - 1)];
}

static void enter_in_bucket(History *history, Entry *entry) {
    Entry **bucket = bucket_of(history, entry->first, entry->second);
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

static bool grow(History *history) {
    size_t bucket_count = history->bucket_count ? 2 * history->bucket_count : 16;
    Entry **buckets = calloc(bucket_count, sizeof(Entry *));
    if (!buckets)
        return false;
    free(history->buckets);
    history->buckets = buckets;
    history->bucket_count = bucket_count;
    for (Entry *entry = history->live; entry; entry = entry->next_in_list)
        enter_in_bucket(history, entry);
    return true;
}

static bool is_pair(const Entry *entry, const void *first, const void *second) {
    return (entry->first == first && entry->second == second) ||
           (entry->first == second && entry->second == first);
}

static Entry *blank_entry(History *history) {
    Entry *entry = history->spare;
    if (!entry)
        return calloc(1, history->record_size);
    history->spare = entry->next_in_list;
    memset(entry + 1, 0, history->record_size - sizeof *entry);
    return entry;
}

void *rs_history_find(History *history, void *first, void *second, int number) {
    if (history->count == history->bucket_count && !grow(history))
        return NULL;
    for (Entry *entry = *bucket_of(history, first, second); entry; entry = entry->next_in_bucket)
        if (is_pair(entry, first, second) && entry->number == number)
            return entry;

    Entry *entry = blank_entry(history);
    if (!entry)
        return NULL;
    entry->first = first;
    entry->second = second;
    entry->number = number;
    entry->next_in_list = history->live;
    history->live = entry;
    history->count++;
    enter_in_bucket(history, entry);
    return entry;
}

void rs_history_age(History *history) {
    for (Entry **link = &history->live; *link;) {
        Entry *entry = *link;
        if (entry->touched) {
            entry->touched = false;
            link = &entry->next_in_list;
            continue;
        }
        Entry **in_bucket = bucket_of(history, entry->first, entry->second);
        while (*in_bucket != entry)
            in_bucket = &(*in_bucket)->next_in_bucket;
        *in_bucket = entry->next_in_bucket;
        *link = entry->next_in_list;
        entry->next_in_list = history->spare;
        history->spare = entry;
        history->count--;
    }
}

static void free_list(Entry *entry) {
    while (entry) {
        Entry *next = entry->next_in_list;
        free(entry->storage);
        free(entry);
        entry = next;
    }
}

void rs_history_free(History *history) {
    free_list(history->live);
    free_list(history->spare);
    free(history->buckets);
}
