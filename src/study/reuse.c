#include "study/reuse.h"

#include "base/files.h"
#include "experiment/cache_match.h"

/* Counts the worlds that this sweep wants; and copies them, if `copies`. */
static bool take_worlds(Sweep *sweep, Stored *stored, bool copies, int64_t *count, Error *error) {
    int differing = provenance_difference(&stored->provenance, &sweep->provenance);
    if (differing >= 0)
        return refuse_file(error, stored->path,
                           "cannot be reused: its %s is '%s', but that of this build is '%s'",
                           provenance_name(differing), stored->provenance.values[differing],
                           sweep->provenance.values[differing]);
    CacheMatch match;
    if (!cache_match_find(&match, &stored->experiment, sweep->experiment, stored->path,
                          &stored->arena, error))
        return false;
    *count = 0;
    for (int64_t slot = 0; slot < stored->slot_count; slot++) {
        int64_t world = cache_match_later_world(&match, shard_world(stored->shard, slot));
        int64_t own_slot = world < 0 ? -1 : shard_slot(sweep->shard, world);
        *count += own_slot >= 0;
        if (!control_goes_on(&sweep->control, sweep->path, error) ||
            (copies && own_slot >= 0 &&
             !stored_copy_world(stored, slot, &sweep->journal, own_slot, error)))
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
