#include "study/verify.h"

#include "study/sweep.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Leaves `wanted` slots empty, chosen at random but the same each time (Knuth's algorithm S). */
static bool copy_all_but_sample(Stored *stored, const Sweep *sweep, int64_t wanted, Error *error) {
    unsigned short seed[3] = {1, 2, 3};
    for (int64_t slot = 0; slot < stored->slot_count; slot++) {
        if (erand48(seed) * (double)(stored->slot_count - slot) < (double)wanted)
            wanted--;
        else if (!control_goes_on(&sweep->control, stored->path, error) ||
                 !stored_copy_world(stored, slot, &sweep->journal, slot, error))
            return false;
    }
    return true;
}

static bool run_again(Stored *stored, Sweep *sweep, int64_t wanted, Error *error) {
    if (!sweep_open(sweep, error))
        return false;
    bool succeeded = copy_all_but_sample(stored, sweep, wanted, error) &&
                     sweep_run_worlds(sweep, stored->slot_count - wanted, error) &&
                     sweep_write(sweep, error);
    journal_close(&sweep->journal, false);
    return succeeded;
}

bool verify_results(Stored *stored, int64_t wanted, Tolerance tolerance, const Control *control,
                    Comparison *comparison, Error *error) {
    Arena *arena = &stored->arena;
    const char *temporary = getenv("TMPDIR");
    char *folder =
        arena_format(arena, "%s/rollsweep-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return fail_file(error, folder, "cannot create: %s; set TMPDIR", strerror(errno));

    Sweep sweep = {.path = arena_format(arena, "%s/again.h5", folder),
                   .experiment = &stored->experiment,
                   .shard = stored->shard,
                   .left_out = stored->slot_count - wanted,
                   .provenance = provenance_of_this_build(arena),
                   .control = *control,
                   .arena = arena};
    bool compared = run_again(stored, &sweep, wanted, error);
    if (compared) {
        Stored fresh;
        compared = stored_reopen(&fresh, sweep.path, error) &&
                   stored_compare(stored, &fresh, tolerance, comparison, error);
        stored_close(&fresh);
    }
    unlink(sweep.path);
    rmdir(folder);
    return compared;
}
