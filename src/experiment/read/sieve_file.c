#include "experiment/read/sieve_file.h"

#include "experiment/read/ground.h"
#include "experiment/read/sieve_columns.h"
#include "table/cell.h"

#include <ctype.h>
#include <string.h>

static DEFINE_NAMES(file_key, "file", "unit", "shares", "size_column", "share_column")
static DEFINE_NAMES(pan_name, "pan", "bottom", "bottompan", "receiver", "base", "boden", "schale",
                    "fond")
static DEFINE_NAMES(total_name, "total", "totals", "sum", "summe", "gesamt")
static DEFINE_NAMES(summary_name, "mean", "average", "median", "sd", "stddev", "min", "max")
static DEFINE_NAMES(mass_word, "mass", "weight", "wt", "gewicht")
static DEFINE_NAMES(radius_word, "radius", "radii")

/* Retained shares may miss their whole by so much, through rounding and lost dust. */
static const double LOSS = 0.02;

typedef struct {
    Place place;
    double diameter; /* 0 for the pan */
    double share;
} Point;

typedef struct {
    Arena scratch;
    const Node *map; /* NULL for a bare name */
    Records records;
    SieveColumns columns;
    double unit; /* of bare sizes; NaN if nothing gives one */
    int count;
    Point *points;
    Place without_size; /* of a particle that is left out; or line 0 */
    bool failed;
    Error *error;
} Reader;

/* A row that starts with an American sieve's number, as "#4" does, is no comment. */
static bool open_table(Reader *reader, const Attachment *file, Table *table) {
    if (!table_from_bytes(&reader->scratch, file->path, file->bytes, file->size, table,
                          reader->error))
        return false;
    char *text = arena_format(&reader->scratch, "%s", table->text);
    for (char *sign = strchr(text, '#'); sign; sign = strchr(sign + 1, '#')) {
        const char *number = sign + 1 + strspn(sign + 1, " ");
        const char *end = number + strspn(number, "0123456789");
        end += strspn(end, " ");
        if (isdigit((unsigned char)*number) && *end && strchr(",;|\t\"0123456789", *end))
            *sign = 'N';
    }
    if (!table_from_bytes(&reader->scratch, file->path, text, strlen(text), table, reader->error))
        return false;
    header_find_lone_column(table, sieve_heading_is_expected);
    return true;
}

static bool row_has_word(const Record *row, NameAt *words) {
    for (int i = 0; i < row->count; i++)
        if (name_index(words, heading_read(row->cells[i], "").name) >= 0)
            return true;
    return false;
}

static bool row_has_number(const Record *row) {
    for (int i = 0; i < row->count; i++)
        if (isdigit((unsigned char)*row->cells[i]) || cell_is_number(row->cells[i]))
            return true;
    return false;
}

static bool choose_unit(Reader *reader) {
    const Header *header = &reader->records.header;
    const char *named = header->headings[reader->columns.size].unit;
    reader->unit = NAN;
    if (reader->map && !read_length_unit(reader->map, &reader->unit, reader->error))
        return false;
    if (cell_is_blank(named))
        return true;
    double given = reader->unit;
    reader->unit = unit_size(named, LENGTH);
    if (isnan(reader->unit))
        return refuse(reader->error, header->place, "'%s' is no unit of length", named);
    return isnan(given) || given == reader->unit ||
           refuse(reader->error, header->place,
                  "the file gives its unit as %s, but the experiment as %s", named,
                  map_get(reader->map, "unit")->text);
}

static bool read_diameter(const Reader *reader, int row, double *diameter) {
    const Records *records = &reader->records;
    int column = reader->columns.size;
    const char *cell = records_text(records, row, column), *own;
    Place place = records->rows[row].place;
    bool has_sieves = reader->columns.kind != SHARES_NONE;
    *diameter = 0;
    if (has_sieves && (*cell == '<' || row_has_word(&records->rows[row], pan_name)))
        return true;
    if (!cell_read(cell, records->mark, diameter, &own))
        return refuse(reader->error, place, "'%s' is no size%s", cell,
                      has_sieves ? "; give the sieve's opening as a length, or write pan" : "");
    if (*own && !records_quantity(records, row, column, LENGTH, diameter, reader->error))
        return false;
    if (!*own && *diameter != 0)
        *diameter = round_to_15_digits(*diameter * reader->unit);
    if (isnan(*diameter))
        return refuse(reader->error, place,
                      "the size %s has no unit; head its column as 'size (mm)', or give unit",
                      cell);
    *diameter *= heading_mentions(&records->header.headings[column], radius_word) ? 2 : 1;
    const Parameter *radius = &PARAMETERS[PARAMETER_radius];
    return (has_sieves && *diameter == 0) ||
           (*diameter >= 2 * radius->least && *diameter <= 2 * radius->most) ||
           refuse(reader->error, place, "a grain cannot have the size %s", cell);
}

/* As it is written, in the one unit of its column. */
static bool read_share(const Reader *reader, int row, double *share) {
    const Records *records = &reader->records;
    const char *cell = records_text(records, row, reader->columns.share), *own;
    Place place = records->rows[row].place;
    if (!cell_read(cell, records->mark, share, &own) || *share < 0)
        return refuse(reader->error, place, "'%s' is no share of the mass; write 0 for none", cell);
    return !*own || strcmp(own, records_unit(records, reader->columns.share)) == 0 ||
           strcmp(own, "%") == 0 ||
           refuse(reader->error, place, "'%s' is not in the unit of its column", cell);
}

/* Below the data, any words are a footer. Among them, a row must say that it has no size. */
static bool is_left_out(Reader *reader, int row, int end_of_data) {
    const Record *own = &reader->records.rows[row];
    const char *size = records_text(&reader->records, row, reader->columns.size);
    if (row_has_word(own, total_name) || row_has_word(own, summary_name))
        return true;
    if (row_has_number(own) || (row < end_of_data && !cell_is_blank(size)))
        return false;
    if (*size && reader->columns.kind == SHARES_NONE)
        reader->without_size = own->place;
    return true;
}

/* The records start at the first number, so a first particle that is none would go unseen. */
static bool see_row_under_header(void *context, const Row *row) {
    Reader *reader = context;
    const Header *header = &reader->records.header;
    const char *size = row_cell(row, reader->columns.size);
    if (row->place.line >= header->first_line)
        return false;
    if (row->place.line <= header->place.line || !size[strspn(size, "-=")] || heading_is_unit(size))
        return true;
    if (cell_is_blank(size))
        reader->without_size = row->place;
    else
        reader->failed = !refuse(reader->error, row->place, "'%s' is no size", size);
    return !reader->failed;
}

static bool check_first_particle(Reader *reader, const Table *table) {
    return reader->columns.kind != SHARES_NONE ||
           (table_walk(table, see_row_under_header, reader, reader->error) && !reader->failed);
}

static bool read_points(Reader *reader) {
    const Records *records = &reader->records;
    ShareKind kind = reader->columns.kind;
    reader->points = ARENA_NEW(&reader->scratch, Point, (size_t)records->count + 1);
    int end_of_data = records->count;
    while (end_of_data > 0 && !row_has_number(&records->rows[end_of_data - 1]))
        end_of_data--;
    for (int row = 0; row < records->count; row++) {
        const Record *own = &records->rows[row];
        if (is_left_out(reader, row, end_of_data))
            continue;
        Point point = {.place = own->place};
        if (!read_diameter(reader, row, &point.diameter))
            return false;
        if (point.diameter == 0 && kind != SHARES_RETAINED)
            continue; /* the sums have the pan in them */
        if (kind != SHARES_NONE && !read_share(reader, row, &point.share))
            return false;
        reader->points[reader->count++] = point;
    }
    return true;
}

/* Leaves the finest first, and the pans before it. Their order is otherwise the file's. */
static void turn_to_rise(Reader *reader) {
    Point *rising = ARENA_NEW(&reader->scratch, Point, (size_t)reader->count + 1), *next = rising;
    double first = 0, last = 0;
    for (const Point *each = reader->points; each < reader->points + reader->count; each++) {
        if (each->diameter == 0)
            *next++ = *each;
        first = first > 0 ? first : each->diameter;
        last = each->diameter > 0 ? each->diameter : last;
    }
    for (int i = 0; i < reader->count; i++) {
        Point point = reader->points[first > last ? reader->count - 1 - i : i];
        if (point.diameter > 0)
            *next++ = point;
    }
    reader->points = rising;
}

static bool check_order(const Reader *reader) {
    for (const Point *each = reader->points + 1; each < reader->points + reader->count; each++)
        if (each->diameter <= each[-1].diameter)
            return refuse(reader->error, each->place,
                          "the sizes must all rise or all fall, and %s here",
                          each->diameter == each[-1].diameter ? "one is repeated" : "they turn");
    return true;
}

static bool is_marked_per_cent(const Reader *reader) {
    const Heading *heading = &reader->records.header.headings[reader->columns.share];
    return strchr(heading->title, '%') || strstr(heading->name, "percent") ||
           strcmp(records_unit(&reader->records, reader->columns.share), "%") == 0;
}

static bool is_weighed(const Reader *reader) {
    const Heading *heading = &reader->records.header.headings[reader->columns.share];
    return !is_marked_per_cent(reader) &&
           (unit_size(records_unit(&reader->records, reader->columns.share), MASS) > 0 ||
            (heading_mentions(heading, mass_word) && !strstr(heading->name, "fraction")));
}

/* Nothing falls from one sieve to the next finer one. */
static bool looks_cumulative(const Reader *reader) {
    for (int i = 1; i < reader->count; i++)
        if (reader->points[i].share > reader->points[i - 1].share)
            return false;
    return reader->count > 3 && reader->points[1].share > 0;
}

static bool pass_the_retained(Reader *reader) {
    Place place = reader->records.header.place;
    double total = 0, finer = 0;
    for (int i = 0; i < reader->count; i++)
        total += reader->points[i].share;
    double whole = is_marked_per_cent(reader) || total > 10 ? 100 : 1;
    if (!(total > 0) || !isfinite(total))
        return refuse(reader->error, place, "the retained shares add up to %g", total);
    if (!is_weighed(reader) && fabs(total / whole - 1) > LOSS)
        return refuse(reader->error, place,
                      "the retained shares add up to %g, and not %g; add a row for the pan, head "
                      "masses as 'retained (g)', or give shares: cumulative_retained",
                      total, whole);
    if (is_weighed(reader) && looks_cumulative(reader) && !map_get(reader->map, "shares"))
        return refuse(reader->error, place,
                      "these masses only grow towards the pan, as sums do; if each is that on one "
                      "sieve, give shares: retained");
    for (Point *each = reader->points; each < reader->points + reader->count; each++) {
        double retained = each->share;
        each->share = finer / total;
        finer += retained;
    }
    if (reader->points->diameter == 0)
        reader->points++, reader->count--;
    return true;
}

static bool pass_the_sums(Reader *reader) {
    if (is_weighed(reader))
        return refuse(reader->error, reader->records.header.place,
                      "summed masses do not show the whole; give them in per cent, or give the "
                      "mass that each sieve retains");
    double whole = is_marked_per_cent(reader) ? 100 : 1;
    for (int i = 0; i < reader->count; i++)
        whole = reader->points[i].share > 1 ? 100 : whole;
    for (Point *each = reader->points; each < reader->points + reader->count; each++) {
        if (each->share > whole * (1 + 1e-9))
            return refuse(reader->error, each->place, "a share cannot be %g %%", each->share);
        each->share =
            fmin(1, (reader->columns.kind == SHARES_PASSING ? each->share : whole - each->share) /
                        whole);
        each->share = fmax(0, each->share);
    }
    return true;
}

/* As many points as a curve can have, evenly spaced in the logarithm. */
static void space_evenly(Sieve *sieve, double finest, double coarsest) {
    sieve->count = MOST_SIEVES;
    for (int i = 0; i < MOST_SIEVES; i++)
        sieve->diameters[i] = finest * pow(coarsest / finest, i / (MOST_SIEVES - 1.0));
    sieve->diameters[MOST_SIEVES - 1] = coarsest;
}

/* The particles are weighed as spheres of one density, and sieved. */
static bool sieve_particles(const Reader *reader, Sieve *sieve) {
    double finest = INFINITY, coarsest = 0;
    for (int i = 0; i < reader->count; i++) {
        finest = fmin(finest, reader->points[i].diameter);
        coarsest = fmax(coarsest, reader->points[i].diameter);
    }
    if (!(coarsest > finest * (1 + 1e-6)))
        return refuse(reader->error, reader->records.header.place,
                      "a sieve needs two sizes or more; for one size, give radius");
    space_evenly(sieve, finest, coarsest);
    for (const Point *each = reader->points; each < reader->points + reader->count; each++)
        for (int i = MOST_SIEVES - 1; i > 0 && each->diameter <= sieve->diameters[i]; i--)
            sieve->shares[i] += each->diameter * each->diameter * each->diameter;
    for (int i = 0; i < MOST_SIEVES; i++)
        sieve->shares[i] /= sieve->shares[MOST_SIEVES - 1];
    return true;
}

/* A laser's table has a hundred classes or more, most of them empty. */
static bool resample(const Reader *reader, Sieve *sieve, Place *places) {
    const Point *first = reader->points, *last = first + reader->count - 1;
    for (const Point *each = first + 1; each <= last; each++)
        if (each->share < each[-1].share)
            return refuse(reader->error, each->place, "less passes this size than a finer one");
    while (first + 1 < last && first[1].share == 0)
        first++;
    while (first + 1 < last && last[-1].share == last->share)
        last--;
    space_evenly(sieve, first->diameter, last->diameter);
    for (int i = 0; i < MOST_SIEVES; i++) {
        while (first + 1 < last && first[1].diameter < sieve->diameters[i])
            first++;
        double along =
            log(sieve->diameters[i] / first->diameter) / log(first[1].diameter / first->diameter);
        sieve->shares[i] = first->share + along * (first[1].share - first->share);
        places[i] = first[1].place;
    }
    return true;
}

static bool make_curve(Reader *reader, Sieve *sieve, Place *places) {
    Place heading = reader->records.header.place;
    for (int i = 0; i < MOST_SIEVES; i++)
        places[i] = heading;
    if (reader->columns.kind == SHARES_NONE)
        return sieve_particles(reader, sieve);
    turn_to_rise(reader);
    if (!check_order(reader) ||
        !(reader->columns.kind == SHARES_RETAINED ? pass_the_retained : pass_the_sums)(reader))
        return false;
    if (reader->count < 2)
        return refuse(reader->error, heading,
                      "a sieve needs two sizes or more; for one size, give radius");
    if (reader->count > MOST_SIEVES)
        return resample(reader, sieve, places);
    for (sieve->count = 0; sieve->count < reader->count; sieve->count++) {
        const Point *point = &reader->points[sieve->count];
        sieve->diameters[sieve->count] = point->diameter;
        sieve->shares[sieve->count] = point->share;
        places[sieve->count] = point->place;
    }
    return true;
}

bool read_sieve_file(Experiment *experiment, Node *node, Sieve *sieve, Place places[MOST_SIEVES],
                     Error *error) {
    Reader reader = {.map = node->kind == NODE_MAP ? node : NULL, .error = error};
    Attachment file;
    Table table;
    *sieve = (Sieve){0};
    bool succeeded =
        (!reader.map || (expect_map(node, "a sieve", NAMES(file_key), error) &&
                         expect_key(node, "a sieve", "file", error))) &&
        attachments_get(&experiment->attachments, &experiment->arena,
                        reader.map ? map_get(node, "file") : node, &file, error) &&
        open_table(&reader, &file, &table) &&
        records_read(&reader.scratch, &table, sieve_heading_is_expected, &reader.records, error) &&
        sieve_columns_find(&reader.records, reader.map, &reader.columns, error) &&
        choose_unit(&reader) && check_first_particle(&reader, &table) && read_points(&reader) &&
        make_curve(&reader, sieve, places);
    if (succeeded && reader.without_size.line > 0)
        experiment_note_at(experiment, reader.without_size,
                           "this row has no size, so it is left out, with any others like it");
    arena_free(&reader.scratch);
    return succeeded;
}
