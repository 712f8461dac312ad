#include "study/merge.h"

#include "experiment/resolved.h"
#include "study/revision.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Stored *first;
    const char *identity;
    const char **paths; /* by shard number */
    Sweep *sweep;
} Merge;

static bool check_same_sweep(const Merge *merge, Stored *shard, Error *error) {
    const Stored *first = merge->first;
    if (strcmp(resolved_identity(&shard->experiment, &shard->arena), merge->identity) != 0)
        return refuse_file(error, shard->path,
                           "foreign shard: its experiment differs from that of %s", first->path);
    if (shard->shard.count != first->shard.count)
        return refuse_file(error, shard->path,
                           "foreign shard: it is one of %" PRId64 ", but %s is one of %" PRId64,
                           shard->shard.count, first->path, first->shard.count);
    int differing = provenance_difference(&shard->provenance, &first->provenance);
    return differing < 0 ||
           refuse_file(error, shard->path, "foreign shard: its %s is '%s', but that of %s is '%s'",
                       provenance_name(differing), provenance_value(&shard->provenance, differing),
                       first->path, provenance_value(&first->provenance, differing));
}

static bool enrol(Merge *merge, Stored *shard, Error *error) {
    if (!check_same_sweep(merge, shard, error))
        return false;
    const char **path = &merge->paths[shard->shard.index];
    if (*path)
        return refuse_file(error, shard->path, "repeated shard %" PRId64 "/%" PRId64 ": so is %s",
                           shard->shard.index, shard->shard.count, *path);
    *path = shard->path;
    return true;
}

static bool check_none_missing(const Merge *merge, Error *error) {
    int64_t count = merge->first->shard.count;
    Phrase missing = {""};
    for (int64_t i = 0; i < count; i++) {
        if (merge->paths[i])
            continue;
        int64_t start = i;
        while (i + 1 < count && !merge->paths[i + 1])
            i++;
        phrase_append(&missing, "%s%" PRId64, *missing.text ? "," : "", start);
        if (i > start)
            phrase_append(&missing, "-%" PRId64, i);
    }
    return !*missing.text ||
           refuse_file(error, merge->sweep->path,
                       "missing shard%s %s of %" PRId64 " (counted from 0)",
                       strpbrk(missing.text, ",-") ? "s" : "", missing.text, count);
}

static bool copy(Merge *merge, Stored *shard, Error *error) {
    Copier copier = copier_begin(shard, merge->sweep);
    for (int64_t slot = 0; slot < shard->slot_count; slot++)
        if (!copier_copy(&copier, slot, shard_world(shard->shard, slot), error))
            return false;
    return true;
}

/* One file is open at a time, however many there are. */
static bool for_each_shard(Merge *merge, const char *const *paths, int count,
                           bool (*open)(Stored *, const char *, Error *),
                           bool (*action)(Merge *, Stored *, Error *), Error *error) {
    bool succeeded = true;
    for (int i = 0; i < count && succeeded; i++) {
        Stored shard;
        succeeded = open(&shard, paths[i], error) && action(merge, &shard, error) &&
                    control_goes_on(&merge->sweep->control, merge->sweep->path, error);
        stored_close(&shard);
    }
    return succeeded;
}

bool merge_shards(Stored *first, const char *const *paths, int count, Sweep *sweep, Error *error) {
    sweep->shard = WHOLE_SWEEP;
    sweep->provenance = first->provenance;
    sweep->earlier_findings = first->findings;
    Merge merge = {.first = first,
                   .identity = resolved_identity(&first->experiment, sweep->arena),
                   .paths = ARENA_NEW(sweep->arena, const char *, (size_t)first->shard.count),
                   .sweep = sweep};
    if (!enrol(&merge, first, error) ||
        !for_each_shard(&merge, paths + 1, count - 1, stored_open, enrol, error) ||
        !check_none_missing(&merge, error) || !sweep_open(sweep, error))
        return false;

    bool had_work = !journal_is_empty(&sweep->journal); /* of a run to the same output */
    bool succeeded = for_each_shard(&merge, paths, count, stored_reopen, copy, error) &&
                     sweep_write(sweep, error);
    journal_close(&sweep->journal, had_work && !succeeded);
    return succeeded;
}
