#include "study/reuse.h"

#include "base/files.h"
#include "experiment/cache_match.h"
#include "experiment/resolved.h"
#include "study/revision.h"

#include <inttypes.h>
#include <string.h>

/* ---- Keeping a whole file */

static bool check_same_worlds(const Sweep *sweep, Stored *stored, Error *error) {
    int differing = provenance_difference(&stored->provenance, &sweep->provenance);
    if (differing != PROVENANCE_ENGINE &&
        strcmp(resolved_worlds(&stored->experiment, sweep->arena),
               resolved_worlds(sweep->experiment, sweep->arena)) != 0)
        return refuse_file(error, sweep->path,
                           "cannot be reused: it is of another experiment, or of this one before "
                           "a change");
    if (stored->shard.index != sweep->shard.index || stored->shard.count != sweep->shard.count)
        return refuse_file(error, sweep->path, "cannot be reused: it is shard %" PRId64 "/%" PRId64,
                           stored->shard.index, stored->shard.count);
    return differing < 0 ||
           refuse_file(error, sweep->path,
                       "cannot be reused: its %s is '%s', but that of this %s is '%s'",
                       provenance_name(differing), provenance_value(&stored->provenance, differing),
                       differing < PROVENANCE_COUNT ? "build" : "run",
                       provenance_value(&sweep->provenance, differing));
}

static bool is_up_to_date(const Sweep *sweep, Stored *stored) {
    const char *resolved = h5_read_text(&stored->h5, "resolved", sweep->arena);
    return resolved && strcmp(resolved, resolved_text(sweep->experiment, sweep->arena)) == 0 &&
           strcmp(stored->experiment.text, sweep->experiment->text) == 0 &&
           strcmp(stored->experiment.overrides, sweep->experiment->overrides) == 0;
}

static void take_findings(Sweep *sweep, const Stored *stored) {
    sweep->findings = (Findings){.arena = sweep->arena};
    for (int i = 0; stored->findings && i < stored->findings->count; i++) {
        const Finding *each = &stored->findings->items[i];
        findings_add(&sweep->findings, each->kind, each->worlds, "%s", each->message);
    }
}

static bool write_anew(Sweep *sweep, Stored *stored, Error *error) {
    sweep->replaces = true;
    input_forget(sweep->path);
    return sweep_write_copy(sweep, stored, error);
}

bool sweep_keep(Sweep *sweep, Error *error) {
    Stored stored;
    bool succeeded =
        stored_open(&stored, sweep->path, error) && check_same_worlds(sweep, &stored, error);
    if (succeeded && is_up_to_date(sweep, &stored))
        take_findings(sweep, &stored);
    else if (succeeded)
        succeeded = write_anew(sweep, &stored, error);
    stored_close(&stored);
    return succeeded;
}

/* ---- Copying its worlds */

/* Counts the worlds that this sweep wants; and copies them, if `copies`. */
static bool take_worlds(Sweep *sweep, Stored *stored, bool copies, int64_t *count, Error *error) {
    int differing = provenance_difference(&stored->provenance, &sweep->provenance);
    if (differing >= 0)
        return refuse_file(
            error, stored->path, "cannot be reused: its %s is '%s', but that of this %s is '%s'",
            provenance_name(differing), provenance_value(&stored->provenance, differing),
            differing < PROVENANCE_COUNT ? "build" : "run",
            provenance_value(&sweep->provenance, differing));
    CacheMatch match;
    if (!cache_match_find(&match, &stored->experiment, sweep->experiment, stored->path,
                          &stored->arena, error))
        return false;
    Copier copier = copier_begin(stored, sweep);
    *count = 0;
    for (int64_t slot = 0; slot < stored->slot_count; slot++) {
        int64_t world = cache_match_later_world(&match, shard_world(stored->shard, slot));
        int64_t own_slot = world < 0 ? -1 : shard_slot(sweep->shard, world);
        *count += own_slot >= 0;
        if (!control_goes_on(&sweep->control, sweep->path, error) ||
            (copies && own_slot >= 0 && !copier_copy(&copier, slot, own_slot, error)))
            return false;
    }
    return true;
}

bool reuse_check(Sweep *sweep, const char *path, int64_t *count, Error *error) {
    Stored stored;
    bool fits =
        stored_open(&stored, path, error) && take_worlds(sweep, &stored, false, count, error);
    /* A file may grow in place, since nothing in it is lost. */
    if (fits && path_same_file(path, sweep->path)) {
        fits = *count == stored.slot_count ||
               refuse_file(error, path,
                           "it is an input, with worlds that this sweep would drop; choose another "
                           "output");
        sweep->replaces = true;
        input_forget(path);
    }
    stored_close(&stored);
    return fits;
}

bool reuse_copy(Sweep *sweep, const char *path, Error *error) {
    Stored stored;
    int64_t count;
    bool copied =
        stored_reopen(&stored, path, error) && take_worlds(sweep, &stored, true, &count, error);
    stored_close(&stored);
    return copied;
}
