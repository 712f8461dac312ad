/* Lists of words that users choose from, in any letter case. */
#pragma once

#include "base/text.h"

/* A fixed list. Returns NULL past the last. */
typedef const char *NameAt(int index);

/* Defines a NameAt function over the given words. */
#define DEFINE_NAMES(function, ...)                                                                \
    const char *function(int index) {                                                              \
        static const char *const words[] = {__VA_ARGS__};                                          \
        return index >= 0 && index < COUNT_OF(words) ? words[index] : NULL;                        \
    }

/* A fixed list, or the names of a table's rows. */
typedef struct {
    NameAt *fixed;
    const void *rows; /* each starts with its name */
    size_t row_size;
    int row_count;
} Names;

#define NAMES(function) ((Names){.fixed = (function)})
#define NAMES_OF(table, count) ((Names){NULL, (table), sizeof *(table), (count)})

/* NULL past the last. */
const char *names_at(Names names, int index);

/* -1 if it is not there. */
int names_find(Names names, const char *name);

static inline int name_index(NameAt *names, const char *name) {
    return names_find(NAMES(names), name);
}

Phrase names_text(Names names);

/* "did you mean 'radius'?" if a name is close, or else the list. */
Phrase name_hint(Names names, const char *unknown);

/* Our name for a common word, or "". Some are no equivalents, so offer it and never take it. */
const char *our_word_for(const char *word);
