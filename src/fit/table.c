#include "fit/table.h"

#include "table/records.h"
#include "track/role.h"

#include <ctype.h>
#include <string.h>

static DEFINE_NAMES(error_word, "error", "err", "sd", "std", "stderr", "sigma", "uncertainty")

/* The column of each, or -1. */
typedef struct {
    Records records;
    int conditions[MOST_PARAMETERS];
    int *values, *errors; /* by result */
} Sheet;

/* What is left of a heading's name after `name`, whose other signs do not count; or NULL. */
static const char *after(const Heading *heading, const char *name) {
    size_t length = 0;
    for (; *name; name++)
        if (isalnum((unsigned char)*name) &&
            heading->name[length++] != tolower((unsigned char)*name))
            return NULL;
    return &heading->name[length];
}

static bool is_named(const Heading *heading, const char *name) {
    return after(heading, name) == heading->name + strlen(heading->name);
}

static ParameterId parameter_of(const Parameter *parameters, int count, const Heading *heading) {
    for (ParameterId id = 0; id < count; id++)
        if (is_named(heading, parameters[id].name) || is_named(heading, parameters[id].long_name))
            return id;
    return NO_PARAMETER;
}

static int result_of(const ResultColumn *results, int count, const Heading *heading) {
    for (int i = 0; i < count; i++)
        if (results[i].type == COLUMN_REAL && is_named(heading, results[i].name))
            return i;
    return -1;
}

/* A test of headings is given no context. */
static _Thread_local const ResultColumns *results_in_hand;

static bool is_result(const Heading *heading) {
    return result_of(results_in_hand->items, results_in_hand->count, heading) >= 0;
}

static bool is_expected(const Heading *heading) {
    for (int i = 0; scene_at(i); i++)
        for (const Observer *const *each = scene_at(i)->observers; *each; each++)
            if (result_of((*each)->columns, (*each)->column_count, heading) >= 0)
                return true;
    return role_of(heading) == ROLE_TIME || is_result(heading);
}

/* Call it before is_expected(). */
static Table take_in_hand(const Data *data, Table table) {
    results_in_hand = &data->in_hand->experiment->schema.results;
    header_find_lone_column(&table, is_result);
    return table;
}

bool table_is_path(const Data *data, const Table *table, bool *is_path, Error *error) {
    const ResultColumns *results = &data->in_hand->experiment->schema.results;
    Header header;
    Table taken = take_in_hand(data, *table);
    if (!header_find(data->arena, &taken, is_expected, &header, error))
        return false;
    bool has_time = false, has_result = false;
    for (const Heading *each = header.headings; each < header.headings + header.width; each++) {
        has_time |= role_of(each) == ROLE_TIME;
        has_result |=
            role_of(each) == ROLE_NONE && result_of(results->items, results->count, each) >= 0;
    }
    *is_path = has_time && !has_result;
    return true;
}

/* The measured result whose errors a column holds: the one that it names, or the one before it. */
static int errors_of(const Schema *schema, const Sheet *sheet, int column) {
    const Heading *heading = &sheet->records.header.headings[column];
    for (int i = 0; i < schema->results.count; i++) {
        const char *rest = after(heading, schema->results.items[i].name);
        if (sheet->values[i] >= 0 && (rest || sheet->values[i] == column - 1) &&
            name_index(error_word, rest ? rest : heading->name) >= 0)
            return i;
    }
    return -1;
}

static bool claim(const Sheet *sheet, int *slot, int column, Error *error) {
    const Header *header = &sheet->records.header;
    if (*slot >= 0)
        return refuse(error, header->place, "columns '%s' and '%s' give the same thing",
                      header->headings[*slot].title, header->headings[column].title);
    *slot = column;
    return true;
}

static bool sort_other_column(Data *data, Sheet *sheet, int column, Text *ignored, Error *error) {
    const Schema *schema = &data->in_hand->experiment->schema;
    const Header *header = &sheet->records.header;
    const Heading *heading = &header->headings[column];
    int result = errors_of(schema, sheet, column);
    if (result >= 0)
        return claim(sheet, &sheet->errors[result], column, error);
    ParameterId id = parameter_of(schema->parameters, schema->parameter_count, heading);
    if (id == NO_PARAMETER || !scene_uses(data->in_hand->experiment->scene, id)) {
        const char *ours = our_word_for(heading->name);
        if (*heading->title)
            text_join(ignored, ", ",
                      arena_format(data->arena, *ours ? "'%s' (did you mean %s?)" : "'%s'%s",
                                   heading->title, ours));
        return true;
    }
    ParameterId rival = parameter_rival(id);
    bool has_rival = rival != NO_PARAMETER && sheet->conditions[rival] >= 0;
    return data_check_free(data, id, "a column", header->place, error) &&
           claim(sheet, &sheet->conditions[has_rival ? rival : id], column, error);
}

static bool sort_columns(Data *data, Sheet *sheet, Error *error) {
    const ResultColumns *results = &data->in_hand->experiment->schema.results;
    const Header *header = &sheet->records.header;
    sheet->values = ARENA_NEW(data->arena, int, 2 * (size_t)results->count);
    sheet->errors = sheet->values + results->count;
    memset(sheet->values, -1, 2 * (size_t)results->count * sizeof(int));
    memset(sheet->conditions, -1, sizeof sheet->conditions);

    bool has_result = false;
    for (int column = 0; column < header->width; column++) {
        int result = result_of(results->items, results->count, &header->headings[column]);
        has_result |= result >= 0;
        if (result >= 0 && results->items[result].is_truth)
            return refuse(error, header->place,
                          "the outcome %s is true or false, which has no slope to fit by; give a "
                          "column of the result that it tests",
                          results->items[result].name);
        if (result >= 0 && !claim(sheet, &sheet->values[result], column, error))
            return false;
    }
    if (!has_result)
        return refuse(error, header->place,
                      "no column is named as a result of scene %s, such as '%s', and none holds "
                      "the times of a path; see `rollsweep help results`",
                      data->in_hand->experiment->scene->name,
                      schema_result(&data->in_hand->experiment->schema, "stop_distance") >= 0
                          ? "stop_distance"
                          : results->items[0].name);
    Text ignored = text_begin(data->arena);
    for (int column = 0; column < header->width; column++)
        if (result_of(results->items, results->count, &header->headings[column]) < 0 &&
            !sort_other_column(data, sheet, column, &ignored, error))
            return false;
    if (ignored.length > 0)
        data_add_note(data, arena_format(data->arena,
                                         "%s: ignored, as no parameter or result of this "
                                         "experiment: %s",
                                         header->place.source, ignored.text));
    return true;
}

/* The first table sets the conditions, and later ones must have the same. */
static bool check_conditions(Data *data, const Sheet *sheet, Error *error) {
    const Schema *schema = &data->in_hand->experiment->schema;
    for (ParameterId id = 0; id < schema->parameter_count; id++) {
        bool is_here = sheet->conditions[id] >= 0, was_there = false;
        for (int i = 0; i < data->in_hand->condition_count; i++)
            was_there |= data->in_hand->conditions[i] == id;
        if (!data->in_hand->first_table && is_here)
            data->in_hand->conditions[data->in_hand->condition_count++] = id;
        else if (is_here != was_there)
            return refuse(error, sheet->records.header.place,
                          "only one of this table and %s has a column for %s",
                          data->in_hand->first_table, schema->parameters[id].name);
    }
    return true;
}

static bool read_condition(const Data *data, const Sheet *sheet, int row, ParameterId id,
                           Setup *setup, Error *error) {
    const Parameter *parameter = &data->in_hand->experiment->schema.parameters[id];
    const Records *records = &sheet->records;
    int column = sheet->conditions[id];
    Node cell = {.place = records->rows[row].place, .text = records_text(records, row, column)};
    double value = NAN;
    if (!parameter->choices &&
        !records_quantity(records, row, column, parameter->dimension, &value, error))
        return false;
    if (!*cell.text || (!parameter->choices && isnan(value)))
        return refuse(error, cell.place, "the row has a measured value, but no %s",
                      parameter->name);
    Numeral number = number_text(value);
    cell.text = parameter->choices ? cell.text : number.text;
    if (!read_parameter_value(&cell, parameter, &value, error))
        return false;
    setup_set(setup, id, value);
    return true;
}

/* Rows with the same conditions share their worlds. */
static bool find_case(Data *data, const Sheet *sheet, int row, int *index, Error *error) {
    Case fresh = {.test = data->in_hand, .setup = data->in_hand->experiment->fixed};
    for (int i = 0; i < data->in_hand->condition_count; i++)
        if (!read_condition(data, sheet, row, data->in_hand->conditions[i], &fresh.setup, error))
            return false;
    for (*index = 0; *index < data->case_count; ++*index) {
        bool is_same = data->cases[*index].test == fresh.test;
        for (int i = 0; i < data->in_hand->condition_count && is_same; i++)
            is_same = data->cases[*index].setup.values[data->in_hand->conditions[i]] ==
                      fresh.setup.values[data->in_hand->conditions[i]];
        if (is_same)
            return true;
    }
    (void)ARENA_PUSH(data->arena, data->cases, data->case_count, fresh);
    return true;
}

/* A jam has no error of its own, so it takes the least in its column; NaN if there is none. */
static bool read_error_of_jam(const Sheet *sheet, int column, double *least, Error *error) {
    *least = NAN;
    for (int row = 0; row < sheet->records.count; row++) {
        double value;
        if (!records_quantity(&sheet->records, row, column, MASS_FLOW, &value, error))
            return false;
        *least = value > 0 ? fmin(*least, value) : *least;
    }
    return true;
}

static bool read_datum(Data *data, const Sheet *sheet, int row, int result, Error *error) {
    /* Far beyond any measurement, and safe to square and to divide by. */
    static const double LARGEST = 1e30;
    const Records *records = &sheet->records;
    const ResultColumn *column = &data->in_hand->experiment->schema.results.items[result];
    Datum datum = {.place = records->rows[row].place, .error = NAN, .time = NAN};
    if (!records_quantity(records, row, sheet->values[result], column->dimension, &datum.value,
                          error))
        return false;
    if (isnan(datum.value))
        return true;
    if (fabs(datum.value) > LARGEST || (datum.value != 0 && fabs(datum.value) < 1 / LARGEST))
        return refuse(error, datum.place, "the size of %s is out of range", column->name);
    if (sheet->errors[result] >= 0 && !records_quantity(records, row, sheet->errors[result],
                                                        column->dimension, &datum.error, error))
        return false;
    bool is_jam = column->dimension == MASS_FLOW && datum.value == 0;
    if (is_jam && sheet->errors[result] >= 0 && (datum.error == 0 || isnan(datum.error)) &&
        !read_error_of_jam(sheet, sheet->errors[result], &datum.error, error))
        return false;
    if (datum.error < 1 / LARGEST || datum.error > LARGEST)
        return refuse(error, datum.place, "the error of %s must be above zero, and in range",
                      column->name);
    if (data->count > 0 && data->has_errors == isnan(datum.error))
        return refuse(error, datum.place, "give an error for every measured value, or for none");
    data->has_errors = !isnan(datum.error);
    datum.quantity = data_quantity(
        data, (Quantity){NULL, column->name, column->long_name, column->dimension, result});
    if (!find_case(data, sheet, row, &datum.case_index, error))
        return false;
    data_add_datum(data, datum);
    return true;
}

static void share_unit(Data *data, Records *records, const int *columns, int count,
                       Dimension dimension) {
    Phrase note = records_share_unit(records, columns, count, dimension);
    if (*note.text)
        data_add_note(data,
                      arena_format(data->arena, "%s: %s", records->header.place.source, note.text));
}

/* Whether they are two coordinates of one place, as final_x and final_y are. */
static bool are_coordinates(const char *name, const char *other) {
    size_t stem = strlen(name) - 1;
    return stem > 0 && name[stem - 1] == '_' && strlen(other) == stem + 1 &&
           strncmp(name, other, stem) == 0 && strchr("xyz", name[stem]) &&
           strchr("xyz", other[stem]);
}

static void share_units(Data *data, Sheet *sheet) {
    const ResultColumns *results = &data->in_hand->experiment->schema.results;
    Records *records = &sheet->records;
    for (int i = 0; i < results->count; i++) {
        const ResultColumn *result = &results->items[i];
        int value = sheet->values[i], place[3], count = 0;
        if (value < 0)
            continue;
        for (int k = 0; k < results->count && count < COUNT_OF(place); k++)
            if (are_coordinates(result->name, results->items[k].name))
                place[count++] = sheet->values[k];
        share_unit(data, records, place, count, result->dimension);
        /* An error in per cent does not make a plain number one. */
        if (result->dimension != DIMENSIONLESS || *records_unit(records, value))
            share_unit(data, records, (int[]){value, sheet->errors[i]}, 2, result->dimension);
    }
}

/* A bare number is SI, which is easily forgotten of a column in centimetres. */
static void note_bare_column(Data *data, const Records *records, int column, Dimension dimension) {
    if (column < 0 || dimension == DIMENSIONLESS)
        return;
    const Heading *heading = &records->header.headings[column];
    if (!*records_unit(records, column))
        data_add_note(data, arena_format(data->arena, "%s: column '%s' has no unit; taking %s",
                                         records->header.place.source, heading->title,
                                         dimension_unit(dimension)));
}

bool table_add(Data *data, const Table *table, Error *error) {
    const Schema *schema = &data->in_hand->experiment->schema;
    Sheet sheet;
    Table taken = take_in_hand(data, *table);
    if (!records_read(data->arena, &taken, is_expected, &sheet.records, error) ||
        !sort_columns(data, &sheet, error) || !check_conditions(data, &sheet, error))
        return false;
    data->row_count += sheet.records.count;
    if (data->row_count > MOST_TABLE_ROWS)
        return refuse_file(error, table->path, "too many rows: the limit for a fit is %d",
                           MOST_TABLE_ROWS);
    share_units(data, &sheet);
    int before = data->count;
    for (int row = 0; row < sheet.records.count; row++)
        for (int result = 0; result < schema->results.count; result++)
            if (sheet.values[result] >= 0 && !read_datum(data, &sheet, row, result, error))
                return false;
    if (data->count == before)
        return refuse(error, sheet.records.header.place, "no row has a measured value");
    for (ParameterId id = 0; id < schema->parameter_count; id++)
        note_bare_column(data, &sheet.records, sheet.conditions[id],
                         schema->parameters[id].dimension);
    for (int i = 0; i < schema->results.count; i++)
        note_bare_column(data, &sheet.records, sheet.values[i], schema->results.items[i].dimension);
    return true;
}
