#include "fit/logbook.h"

#include "base/numbers.h"
#include "experiment/resolved.h"
#include "store/read.h"

#include <limits.h>
#include <string.h>

struct Logbook {
    Journal journal;
    Schema schema; /* with room for the results of any test */
    int64_t entry_count;
};

static bool add_test(Text *job, const Test *test, Logbook *logbook) {
    const Experiment *experiment = test->experiment;
    int *room = &logbook->schema.results.count;
    *room = (int)larger_of(*room, experiment->schema.results.count);
    text_append(job, "%s\nseed %d\n", resolved_identity(experiment, job->arena),
                experiment->is_given[PARAMETER_seed]);
    for (int i = 0; test->sweep && i < provenance_count(&test->sweep->provenance); i++)
        text_append(job, "%s\n", test->sweep->provenance.values[i]);
    return test_is_chaotic(test) && !test->sweep;
}

static void add_data(Text *job, const Data *data) {
    Provenance build = provenance_of_this_build(data->arena);
    for (int i = 0; i < PROVENANCE_COUNT; i++)
        text_append(job, "%s\n", build.values[i]);
    for (int j = 0; j < data->unknowns.count; j++)
        text_append(job, "%s %a %a\n", data_unknown(data, j)->name, data->unknowns.lows[j],
                    data->unknowns.highs[j]);
    for (int i = 0; i < data->files.count; i++)
        text_append(
            job, "%s\n",
            checksum_text(data->arena, data->files.items[i].bytes, data->files.items[i].size));
    for (const Datum *each = data->items; each < data->items + data->count; each++)
        text_append(job, "%d %a %a\n", (int)(data->cases[each->case_index].test - data->tests),
                    each->value, each->time);
}

Logbook *logbook_open(const Data *data, const char *stem) {
    Arena *arena = data->arena;
    Logbook *logbook = ARENA_NEW(arena, Logbook, 1);
    Text job = text_begin(arena);
    bool is_slow = data->predicted && add_test(&job, data->predicted, logbook);
    for (int t = 0; t < data->test_count; t++)
        is_slow |= add_test(&job, &data->tests[t], logbook);
    if (!is_slow)
        return NULL;
    add_data(&job, data);
    const char *name = checksum_text(arena, job.text, job.length);
    Error error;
    if (!journal_open(&logbook->journal, arena, arena_format(arena, "%s-%.8s", stem, name), &error))
        return NULL;
    if (journal_start(&logbook->journal, name, (Cover){0}, &logbook->schema, INT_MAX, false,
                      &error))
        return logbook;
    journal_close(&logbook->journal, !journal_is_empty(&logbook->journal));
    return NULL;
}

void logbook_close(Logbook *logbook, bool keep) {
    if (logbook)
        journal_close(&logbook->journal, keep && !journal_is_empty(&logbook->journal));
}

int64_t logbook_next(Logbook *logbook) {
    return logbook ? logbook->entry_count++ : 0;
}

bool logbook_read(const Logbook *logbook, int64_t entry, double *values, int count) {
    if (!logbook)
        return false;
    Arena arena = {0};
    Error error;
    Record *record = journal_new_records(&logbook->journal, &arena, 1);
    bool is_there = journal_read(&logbook->journal, entry, 1, record, &error);
    memcpy(values, record->results, (size_t)count * sizeof *values);
    arena_free(&arena);
    return is_there;
}

/* A full disk costs only the chance to resume. */
void logbook_write(const Logbook *logbook, int64_t entry, const double *values, int count) {
    if (!logbook)
        return;
    Arena arena = {0};
    Error error;
    Record *record = journal_new_records(&logbook->journal, &arena, 1);
    memcpy(record->results, values, (size_t)count * sizeof *values);
    journal_seal(&logbook->journal, entry, record, &error);
    arena_free(&arena);
}
