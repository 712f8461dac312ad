#include "study/digest.h"

#include "base/numbers.h"
#include "base/text.h"

#include <gsl/gsl_rstat.h>
#include <string.h>

enum { ROWS_PER_READ = 4096 };

static bool is_path(const Recording *recording) {
    return recording->kind == RECORD_TRAJECTORY;
}

static void add_moments(Digest *digest, const Recording *recording, const char *prefix,
                        Arena *arena) {
    for (int i = 0; i < recording->fields.count; i++) {
        DigestItem item = {recording->fields.items[i], DIGEST_MOMENT};
        item.column.name =
            arena_format(arena, "%s%s/%s", prefix, recording->group, item.column.name);
        (void)ARENA_PUSH(arena, digest->items, digest->count, item);
    }
}

Digest digest_of_schema(const Schema *schema, Arena *arena) {
    Digest digest = {0};
    for (int i = 0; i < schema->results.count; i++)
        (void)ARENA_PUSH(arena, digest.items, digest.count,
                         ((DigestItem){schema->results.items[i], DIGEST_RESULT}));
    for (int i = 0; i < schema->recording_count; i++) {
        const Recording *recording = &schema->recordings[i];
        if (is_path(recording))
            continue;
        ResultColumn rows = {.name = arena_format(arena, "the number of %s", recording->group),
                             .type = COLUMN_COUNT};
        (void)ARENA_PUSH(arena, digest.items, digest.count, ((DigestItem){rows, DIGEST_ROW_COUNT}));
        add_moments(&digest, recording, "the mean of ", arena);
        add_moments(&digest, recording, "the spread of ", arena);
    }
    return digest;
}

static bool read_moments(const Journal *journal, int64_t slot, int index, int64_t row_count,
                         double **values, Arena *arena, Error *error) {
    const Recording *recording = &journal->schema->recordings[index];
    int fields = recording->fields.count;
    double *rows = arena_allocate(arena, ROWS_PER_READ, row_size(recording));
    bool is_read = true;
    double *placed_count = (*values)++; /* a grain that has left keeps its row, but has no place */
    gsl_rstat_workspace *moments = gsl_rstat_alloc();
    for (int field = 0; field < fields; field++) {
        gsl_rstat_reset(moments);
        for (int64_t first = 0; first < row_count && is_read; first += ROWS_PER_READ) {
            int64_t count = smaller_of(ROWS_PER_READ, row_count - first);
            is_read = journal_read_rows(journal, slot, index, first, count, rows, error);
            for (int64_t i = 0; i < count; i++)
                if (!isnan(rows[i * fields + field]))
                    gsl_rstat_add(rows[i * fields + field], moments);
        }
        if (field == 0)
            *placed_count = (double)gsl_rstat_n(moments);
        (*values)[field] = gsl_rstat_n(moments) > 0 ? gsl_rstat_mean(moments) : NAN;
        (*values)[fields + field] = gsl_rstat_n(moments) > 1 ? gsl_rstat_sd(moments) : NAN;
    }
    gsl_rstat_free(moments);
    *values += fields + fields;
    return is_read;
}

bool digest_read(const Journal *journal, int64_t slot, double *values, Error *error) {
    const Schema *schema = journal->schema;
    Arena arena = {0};
    Record *record = journal_new_records(journal, &arena, 1);
    bool is_read = journal_read(journal, slot, 1, record, error);
    memcpy(values, record->results, (size_t)schema->results.count * sizeof *values);
    values += schema->results.count;
    for (int i = 0; i < schema->recording_count && is_read; i++)
        if (!is_path(&schema->recordings[i]))
            is_read = read_moments(journal, slot, i, record->row_counts[i], &values, &arena, error);
    arena_free(&arena);
    return is_read;
}
