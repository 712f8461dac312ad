#include "history.h"

#include <stdint.h>
#include <stdlib.h>

static ContactRecord **bucket_of(const History *history, dGeomID first, dGeomID second) {
    /* A sum, so that the order of the two does not matter. */
    uint64_t hash = ((uint64_t)(uintptr_t)first + (uintptr_t)second) * 0x9e3779b97f4a7c15U;
    return &history->buckets[(hash >> 32) & (history->bucket_count - 1)];
}

static void enter_in_bucket(History *history, ContactRecord *record) {
    ContactRecord **bucket = bucket_of(history, record->first, record->second);
    record->next_in_bucket = *bucket;
    *bucket = record;
}

static bool grow(History *history) {
    size_t bucket_count = history->bucket_count ? 2 * history->bucket_count : 16;
    ContactRecord **buckets = calloc(bucket_count, sizeof(ContactRecord *));
    if (!buckets)
        return false;
    free(history->buckets);
    history->buckets = buckets;
    history->bucket_count = bucket_count;
    for (ContactRecord *record = history->live; record; record = record->next_in_list)
        enter_in_bucket(history, record);
    return true;
}

static bool is_pair(const ContactRecord *record, dGeomID first, dGeomID second) {
    return (record->first == first && record->second == second) ||
           (record->first == second && record->second == first);
}

ContactRecord *rs_history_touch(History *history, dGeomID first, dGeomID second, int patch_number) {
    if (history->count == history->bucket_count && !grow(history))
        return NULL;
    ContactRecord *record = *bucket_of(history, first, second);
    for (; record; record = record->next_in_bucket) {
        if (is_pair(record, first, second) && record->patch_number == patch_number) {
            record->touched = true;
            return record;
        }
    }

    record = history->spare;
    if (record)
        history->spare = record->next_in_list;
    else
        record = malloc(sizeof *record);
    if (!record)
        return NULL;
    *record = (ContactRecord){.first = first,
                              .second = second,
                              .patch_number = patch_number,
                              .touched = true,
                              .next_in_list = history->live};
    history->live = record;
    history->count++;
    enter_in_bucket(history, record);
    return record;
}

void rs_history_age(History *history) {
    for (ContactRecord **link = &history->live; *link;) {
        ContactRecord *record = *link;
        if (record->touched) {
            record->touched = false;
            link = &record->next_in_list;
            continue;
        }
        ContactRecord **entry = bucket_of(history, record->first, record->second);
        while (*entry != record)
            entry = &(*entry)->next_in_bucket;
        *entry = record->next_in_bucket;
        *link = record->next_in_list;
        record->next_in_list = history->spare;
        history->spare = record;
        history->count--;
    }
}

static void free_list(ContactRecord *record) {
    while (record) {
        ContactRecord *next = record->next_in_list;
        free(record);
        record = next;
    }
}

void rs_history_free(History *history) {
    free_list(history->live);
    free_list(history->spare);
    free(history->buckets);
}
