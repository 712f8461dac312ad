/* The warnings about a sweep's results, as the root attribute `findings` holds them. */
#pragma once

#include "document/json.h"

#include <stdint.h>

typedef struct {
    const char *kind;    /* a name that programs rely on, so a released one never changes */
    const char *message; /* whole sentences; a line break comes before each of several details */
    int64_t worlds;      /* how many it concerns */
} Finding;

typedef struct {
    Arena *arena;
    int count;
    Finding *items;
} Findings;

/* Gives the message a capital and a full stop, so it must not start with a parameter's name. */
void findings_add(Findings *findings, const char *kind, int64_t worlds, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

json_t *findings_to_json(const Findings *findings);

/* False if the text is not such a list. */
bool findings_parse(Findings *findings, const char *text);
