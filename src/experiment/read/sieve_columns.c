#include "experiment/read/sieve_columns.h"

#include "table/cell.h"

#include <string.h>
#include <strings.h>

static DEFINE_NAMES(share_kind_name, "passing", "cumulative_retained", "retained", "none")

/* A heading's name has only ASCII letters, so "Rückstand" ends in "ckstand". */
static DEFINE_NAMES(passing_word, "pass", "finer", "undersize", "durchgang", "tamisat")
static DEFINE_NAMES(retained_word, "retain", "retention", "residue", "ckstand", "refus")
static DEFINE_NAMES(oversize_word, "oversize", "coarser")
static DEFINE_NAMES(cumulative_word, "cum", "kum", "sum", "total")
static DEFINE_NAMES(limit_word, "spec", "limit", "min", "max", "target", "lower", "upper")
static DEFINE_NAMES(vessel_word, "empty", "tare", "gross", "sieveand", "sieveplus", "withsieve")
static DEFINE_NAMES(sieve_word, "sieve", "screen", "opening", "aperture", "mesh", "sieb", "masche",
                    "tamis")
static DEFINE_NAMES(particle_word, "size", "diam", "radius", "radii", "feret", "durchmesser",
                    "korn")
static DEFINE_NAMES(size_name, "d", "size", "sizes", "diameter", "diameters", "radius", "sieve",
                    "sievesize", "particlesize", "grainsize", "opening", "aperture")
static DEFINE_NAMES(serial_name, "", "id", "no", "nr", "n", "number", "index", "particle",
                    "particleid", "grain")

bool heading_mentions(const Heading *heading, NameAt *words) {
    for (int i = 0; words(i); i++)
        if (strstr(heading->name, words(i)))
            return true;
    return false;
}

/* A specification's limits, and a mass that includes the sieve's own, are no shares. */
static ShareKind kind_of(const Heading *heading) {
    if (heading_mentions(heading, limit_word) || heading_mentions(heading, vessel_word) ||
        strchr(heading->title, '+') || unit_size(heading->unit, LENGTH) > 0)
        return SHARES_NONE;
    if (heading_mentions(heading, passing_word) || strncmp(heading->label, "Q3", 2) == 0)
        return SHARES_PASSING;
    if (heading_mentions(heading, oversize_word))
        return SHARES_CUMULATIVE_RETAINED;
    if (!heading_mentions(heading, retained_word))
        return SHARES_NONE;
    return heading_mentions(heading, cumulative_word) || strstr(heading->title, "umulative")
               ? SHARES_CUMULATIVE_RETAINED
               : SHARES_RETAINED;
}

static bool names_size(const Heading *heading) {
    return heading_mentions(heading, sieve_word) || heading_mentions(heading, particle_word) ||
           strcmp(heading->name, "d") == 0;
}

bool sieve_heading_is_expected(const Heading *heading) {
    return kind_of(heading) != SHARES_NONE || name_index(size_name, heading->name) >= 0 ||
           (names_size(heading) && unit_size(heading->unit, LENGTH) > 0);
}

/* Each ranks a column for its part. The highest is taken, and 0 never is. */
typedef int ColumnRank(const Records *records, int column, int wanted_kind);

static int rank_size(const Records *records, int column, int wanted_kind) {
    (void)wanted_kind;
    const Heading *heading = &records->header.headings[column];
    if (unit_size(records_unit(records, column), LENGTH) > 0)
        return 2 + (unit_size(heading->unit, LENGTH) > 0);
    return names_size(heading) && kind_of(heading) == SHARES_NONE && !*heading->unit;
}

/* Weighed masses on the sieves are finer than their rounded per cents. Of sums, only a share shows
 * what the whole is. */
static int rank_share(const Records *records, int column, int wanted_kind) {
    ShareKind kind = kind_of(&records->header.headings[column]);
    bool is_mass = unit_size(records_unit(records, column), MASS) > 0;
    if (kind == SHARES_NONE || (wanted_kind >= 0 && (int)kind != wanted_kind))
        return 0;
    if (kind == SHARES_RETAINED)
        return 2 + is_mass;
    return is_mass ? 1 : 5 - (int)kind;
}

/* Leaves -1 if no column has a rank. */
static bool find_column(const Records *records, const Node *map, const char *key, ColumnRank *rank,
                        int wanted_kind, int *found, Error *error) {
    const Header *header = &records->header;
    const char *asked = NULL;
    double number = 0;
    if (!read_text(map_get(map, key), key, &asked, error))
        return false;
    int best = 0, rival = -1;
    *found = -1;
    for (int i = 0; i < header->count; i++) {
        const Heading *heading = &header->headings[i];
        int own = !asked ? rank(records, i, wanted_kind)
                  : strcasecmp(asked, heading->title) == 0
                      ? 2
                      : strcasecmp(asked, heading->label) == 0 ||
                            (number_parse(asked, &number) && number == i + 1);
        rival = own > best ? -1 : own == best && own > 0 ? i : rival;
        *found = own > best ? i : *found;
        best = own > best ? own : best;
    }
    if (rival >= 0)
        return refuse(error, header->place,
                      "both '%s' and '%s' could be meant; choose with %s: %d or %d",
                      header->headings[*found].title, header->headings[rival].title, key,
                      *found + 1, rival + 1);
    return *found >= 0 || !asked ||
           refuse(error, map_get(map, key)->place, "%s has no column '%.100s'",
                  header->place.source, asked);
}

/* It only numbers the rows, in steps of one. */
static bool is_serial(const Records *records, int column) {
    double number, last = NAN;
    for (int row = 0; row < records->count; row++) {
        if (!number_parse(records_text(records, row, column), &number) ||
            (row > 0 && number != last + 1))
            return false;
        last = number;
    }
    return name_index(serial_name, records->header.headings[column].name) >= 0;
}

/* A few sizes in order are likelier to be sieves that have lost their shares. */
static bool looks_like_stack(const Records *records, int column) {
    enum { MOST_IN_A_STACK = 30 };
    int rises = 0, falls = 0;
    double size, last = NAN;
    const char *unit;
    for (int row = 0; row < records->count; row++) {
        if (!cell_read(records_text(records, row, column), records->mark, &size, &unit))
            continue;
        rises += size >= last;
        falls += size <= last;
        last = size;
    }
    return records->count <= MOST_IN_A_STACK && (rises == 0 || falls == 0);
}

/* Any other column of numbers might say how much there is of each size. */
static bool is_list_of_particles(const Records *records, int size) {
    for (int column = 0; column < records->header.count; column++) {
        if (column == size || is_serial(records, column))
            continue;
        for (int row = 0; row < records->count; row++)
            if (cell_is_number(records_text(records, row, column)))
                return false;
    }
    return !heading_mentions(&records->header.headings[size], sieve_word) &&
           !looks_like_stack(records, size);
}

bool sieve_columns_find(const Records *records, const Node *map, SieveColumns *columns,
                        Error *error) {
    const Header *header = &records->header;
    int kind = -1;
    if (!read_choice(map_get(map, "shares"), "shares", NAMES(share_kind_name), &kind, error) ||
        !find_column(records, map, "size_column", rank_size, kind, &columns->size, error) ||
        !find_column(records, map, "share_column", rank_share, kind, &columns->share, error))
        return false;
    if (columns->size < 0 && kind >= 0 && header->count <= 2)
        columns->size = columns->share == 0 && header->count == 2;
    if (columns->size < 0)
        return refuse(error, header->place,
                      "no column holds the sizes; head one as 'size (mm)', or give size_column");
    if (columns->share < 0 && kind >= 0 && header->count == 2)
        columns->share = 1 - columns->size;
    if (kind < 0 && columns->share >= 0)
        kind = (int)kind_of(&header->headings[columns->share]);
    bool is_declared = map_get(map, "shares");
    columns->kind = kind < 0 ? SHARES_NONE : (ShareKind)kind;
    if (columns->kind != SHARES_NONE)
        return (columns->share >= 0 && columns->share != columns->size) ||
               refuse(error, header->place, "no column holds those shares; give share_column");
    bool has_particles =
        is_declared || (columns->share < 0 && is_list_of_particles(records, columns->size));
    columns->share = -1;
    return has_particles ||
           refuse(error, header->place,
                  "the headings do not say what passes or is retained; give shares: passing, "
                  "retained or cumulative_retained, or none if each row is one particle");
}
