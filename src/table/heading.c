#include "table/heading.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

double unit_size(const char *unit, Dimension dimension) {
    Phrase text = {""};
    phrase_append(&text, "%s%s", isdigit((unsigned char)*unit) || *unit == '.' ? "" : "1 ", unit);
    double size;
    Error ignored;
    bool known = *unit && quantity_parse(text.text, dimension, "", (Place){"", 0}, &size, &ignored);
    return known && size > 0 ? size : NAN;
}

/* Copies out the unit, and returns the length of what stands before it. */
static size_t split_unit(const char *text, char unit[LONGEST_CELL]) {
    size_t length = strlen(text);
    const char *open = length > 0 && text[length - 1] == ')'   ? strrchr(text, '(')
                       : length > 0 && text[length - 1] == ']' ? strrchr(text, '[')
                                                               : NULL;
    if (open) {
        snprintf(unit, LONGEST_CELL, "%.*s", (int)strlen(open) - 2, open + 1);
        return (size_t)(open - text);
    }
    for (const char *gap = strpbrk(text, "/_, "); gap; gap = strpbrk(gap + 1, "/_, ")) {
        snprintf(unit, LONGEST_CELL, "%s", gap + 1 + strspn(gap + 1, " "));
        for (char *letter = strchr(unit, '_'); letter; letter = strchr(letter, '_'))
            *letter = '/'; /* speed_m_s */
        if (unit_is_known(unit))
            return (size_t)(gap - text) -
                   (gap - text > 3 && strncmp(gap - 3, " in", 3) == 0 ? 3 : 0);
    }
    *unit = '\0';
    return length;
}

bool heading_is_unit(const char *cell) {
    char unit[LONGEST_CELL];
    return unit_is_known(cell) || (split_unit(cell, unit) == 0 && unit_is_known(unit));
}

static void append_plainly(char name[LONGEST_TITLE], const char *text, size_t size) {
    size_t length = strlen(name);
    for (size_t i = 0; i < size && length + 1 < LONGEST_TITLE; i++)
        if (isalnum((unsigned char)text[i]))
            name[length++] = (char)tolower((unsigned char)text[i]);
    name[length] = '\0';
}

/* Moves "Run #2" or "trial_2", wherever it stands, from the text to the heading's data set. */
static void take_run(char *text, Heading *heading) {
    static const char *const words[] = {"run", "trial", "lauf", "versuch", "messung", "essai"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        char *start = strcasestr(text, words[i]);
        if (!start || (start > text && isalpha((unsigned char)start[-1])))
            continue;
        char *number = start + strlen(words[i]);
        number += strspn(number, " #_");
        char *end = number + strspn(number, "0123456789");
        if (end == number)
            continue;
        append_plainly(heading->set, start, (size_t)(end - start));
        heading->is_of_run = true;
        if (start > text && strchr("([", start[-1]) && *end && strchr(")]", *end))
            start--, end++;
        while (start > text && strchr(" _,-", start[-1]))
            start--;
        end += start == text ? strspn(end, " _,-:") : 0;
        memmove(start, end, strlen(end) + 1);
        return;
    }
}

/* East Asian keyboards type wide brackets. */
static void copy_with_narrow_brackets(char copy[LONGEST_CELL], const char *text) {
    static const char *const wide[] = {"\uff08", "\uff09", "\uff3b", "\uff3d"};
    size_t length = 0;
    for (; *text && length + 1 < LONGEST_CELL; length++) {
        int k = 0;
        while (k < COUNT_OF(wide) && strncmp(text, wide[k], strlen(wide[k])) != 0)
            k++;
        copy[length] = *(k < COUNT_OF(wide) ? &"()[]"[k] : text);
        text += k < COUNT_OF(wide) ? strlen(wide[k]) : 1;
    }
    copy[length] = '\0';
}

Heading heading_read(const char *cell, const char *below) {
    Heading heading = {0};
    char text[LONGEST_TITLE];
    copy_with_narrow_brackets(text, cell);
    take_run(text, &heading);
    size_t length = strlen(text);
    if (split_unit(text, heading.unit) < length)
        below = "";
    bool needs_brackets = *below && !strchr("([", *below);
    snprintf(heading.title, sizeof heading.title, needs_brackets ? "%s (%s)" : "%s%s", cell, below);
    snprintf(text + length, sizeof text - length, needs_brackets ? " (%s)" : "%s", below);

    size_t end = split_unit(text, heading.unit), start = 0;
    while (end > 0 && text[end - 1] == ' ')
        end--;
    if (strchr(heading.unit, ':'))
        *heading.unit = '\0'; /* h:mm:ss is a format, and the cells show it */
    for (size_t i = 0; i + 1 < end; i++)
        start = text[i] == ':' ? i + 1 : start; /* Logger Pro puts the data set's name first */
    append_plainly(heading.set, text, start);
    while (start < end && text[start] == ' ')
        start++;
    snprintf(heading.label, sizeof heading.label, "%.*s", (int)(end - start), text + start);
    append_plainly(heading.name, text + start, end - start);
    return heading;
}
