#include "table/cell.h"

#include "base/units.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static DEFINE_NAMES(word_for_blank, "", "-", "\u2013", "\u2014", "nan", "na", "n/a", "#n/a", "null",
                    "none", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")

/* In a table, a t is the time and never a tonne. */
bool unit_is_known(const char *unit) {
    return unit_dimension(unit) != DIMENSION_COUNT && strcasecmp(unit, "t") != 0;
}

bool cell_is_blank(const char *cell) {
    return name_index(word_for_blank, cell) >= 0;
}

static size_t group_mark_length(const char *text, char mark) {
    const char *const marks[] = {mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (int i = 0; i < COUNT_OF(marks); i++)
        if (strncmp(text, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

static const char DIGITS[] = "0123456789";

enum { MOST_CLOCK_DIGITS = 9 };

/* `counted` is set to the fraction of a second if a colon stands before it, and otherwise to NaN.
 */
static bool read_clock(const char *cell, char mark, double *seconds, double *counted) {
    int fields = 0;
    *seconds = 0;
    *counted = NAN;
    do {
        cell += fields > 0;
        size_t length = strspn(cell, DIGITS);
        double field = (double)strtol(cell, NULL, 10);
        if (length == 0 || length > MOST_CLOCK_DIGITS ||
            (fields > 0 && (length > 2 || field >= 60)))
            return false;
        *seconds = 60 * *seconds + field;
        cell += length;
    } while (++fields < 3 && *cell == ':');
    if (!*cell)
        return true;
    size_t length = strspn(cell + 1, DIGITS);
    if ((*cell != mark && *cell != ':') || length == 0 || length > MOST_CLOCK_DIGITS ||
        cell[1 + length])
        return false;
    double fraction = (double)strtol(cell + 1, NULL, 10) / pow(10, (double)length);
    *counted = *cell == ':' ? fraction : NAN;
    *seconds += fraction;
    return true;
}

bool cell_read(const char *cell, char mark, double *value, const char **unit) {
    if (strchr(cell, ':')) {
        double counted;
        *unit = "s";
        return read_clock(cell, mark, value, &counted);
    }
    char plain[128];
    size_t sign = strcspn(cell, "0123456789.,"), lead = strspn(cell + sign, DIGITS),
           used = sign + lead;
    if (strlen(cell) >= sizeof plain)
        return false;
    memcpy(plain, cell, used);
    const char *rest = cell + used;

    bool may_group = lead >= 1 && lead <= 3 && cell[sign] != '0';
    for (size_t gap;
         may_group && (gap = group_mark_length(rest, mark)) && strspn(rest + gap, DIGITS) == 3;) {
        memcpy(plain + used, rest + gap, 3);
        used += 3;
        rest += gap + 3;
    }
    if (*rest == mark) {
        plain[used++] = '.';
        rest++;
    }
    size_t tail = strspn(rest, "0123456789eE+-");
    memcpy(plain + used, rest, tail);
    plain[used + tail] = '\0';
    *unit = rest + tail + strspn(rest + tail, " ");
    return number_parse(plain, value) && (!**unit || unit_is_known(*unit));
}

static bool reads_with(const char *cell, char mark) {
    double value;
    const char *unit;
    return cell_read(cell, mark, &value, &unit);
}

bool cell_is_number(const char *cell) {
    return reads_with(cell, '.') || reads_with(cell, ',');
}

/* The only mark that the cell can be read with, or 0. */
static char decimal_mark_of(const char *cell) {
    bool with_point = reads_with(cell, '.'), with_comma = reads_with(cell, ',');
    if (with_point == with_comma)
        return 0;
    return with_point ? '.' : ',';
}

bool notation_see(Notation *notation, const char *cell, Place place, Error *error) {
    double seconds, fraction;
    if (strchr(cell, ':') && read_clock(cell, '.', &seconds, &fraction) && fraction > 0) {
        notation->least_fraction =
            notation->clock_line ? fmin(notation->least_fraction, fraction) : fraction;
        notation->greatest_fraction = fmax(notation->greatest_fraction, fraction);
        notation->clock_line = notation->clock_line ? notation->clock_line : place.line;
    }
    if (!strpbrk(cell, ".,") ||
        (notation->mark && !strchr(cell, notation->mark == '.' ? ',' : '.')))
        return true;
    char mark = decimal_mark_of(cell);
    if (mark && notation->mark && mark != notation->mark)
        return refuse(error, place, "'%s' has another decimal mark than line %d", cell,
                      notation->mark_line);
    if (mark && !notation->mark) {
        notation->mark = mark;
        notation->mark_line = place.line;
    }
    if (!mark && strchr(cell, ',') && cell_is_number(cell) && !notation->doubtful_line)
        notation->doubtful_line = place.line;
    return true;
}

/* A video's time code counts frames, up to 59, where a stopwatch fills the second. */
static bool may_count_frames(const Notation *notation) {
    return notation->clock_line && notation->greatest_fraction < 0.6 &&
           notation->greatest_fraction + notation->least_fraction < 0.9;
}

bool notation_settle(Notation *notation, const char *path, Error *error) {
    if (may_count_frames(notation))
        return refuse(error, ((Place){path, notation->clock_line}),
                      "the last part of these times could count frames or hundredths of a second; "
                      "export the times in seconds");
    if (!notation->mark && notation->doubtful_line)
        return refuse(error, ((Place){path, notation->doubtful_line}),
                      "a comma before three digits could mark decimals or thousands, and no other "
                      "number tells; save the file with decimal points and no grouping");
    if (!notation->mark)
        notation->mark = '.';
    return true;
}
