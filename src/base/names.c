#include "base/names.h"

#include <string.h>
#include <strings.h>

const char *names_at(Names names, int index) {
    if (names.fixed)
        return names.fixed(index);
    if (index >= names.row_count)
        return NULL;
    return *(const char *const *)((const char *)names.rows + (size_t)index * names.row_size);
}

int names_find(Names names, const char *name) {
    const char *known;
    for (int i = 0; (known = names_at(names, i)); i++)
        if (strcasecmp(known, name) == 0)
            return i;
    return -1;
}

Phrase names_text(Names names) {
    Phrase phrase = {""};
    for (int i = 0; names_at(names, i); i++)
        phrase_append(&phrase, "%s%s", i ? ", " : "", names_at(names, i));
    return phrase;
}

enum { LONGEST_NAME = 40 };

/* Levenshtein's. */
static int edit_distance(const char *a, const char *b) {
    int a_length = (int)strnlen(a, LONGEST_NAME), b_length = (int)strnlen(b, LONGEST_NAME);
    int row[LONGEST_NAME + 1] = {0};
    for (int j = 0; j <= b_length; j++)
        row[j] = j;
    for (int i = 1; i <= a_length; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int change = diagonal + (strncasecmp(a + i - 1, b + j - 1, 1) != 0);
            int gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = change < gap ? change : gap;
        }
    }
    return row[b_length];
}

Phrase name_hint(Names names, const char *unknown) {
    const char *closest = NULL;
    int length = (int)strnlen(unknown, LONGEST_NAME);
    int least = length < 4 ? 2 : 3 + length / 8;
    for (int i = 0; names_at(names, i); i++) {
        int distance = edit_distance(unknown, names_at(names, i));
        if (distance < least && distance < length) {
            least = distance;
            closest = names_at(names, i);
        }
    }
    Phrase phrase = {""};
    if (closest)
        phrase_append(&phrase, "did you mean '%s'?", closest);
    else
        phrase_append(&phrase, "choose from %s", names_text(names).text);
    return phrase;
}
