#include "study/verify.h"

#include <stdlib.h>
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

static bool write_and_compare(Stored *stored, Sweep *sweep, Comparison *comparison, Error *error) {
    if (!sweep_write(sweep, error))
        return false;
    Stored fresh;
    bool compared = stored_reopen(&fresh, sweep->path, error) &&
                    stored_compare(stored, &fresh, comparison, error);
    stored_close(&fresh);
    unlink(sweep->path);
    return compared;
}

static bool run_and_compare(Stored *stored, Sweep *sweep, Verification *verification,
                            Error *error) {
    Comparison *comparison = &verification->comparison;
    *comparison = comparison_begin(stored, verification->tolerance);
    verification->scatter = (ScatterCheck){0};
    if (!copy_all_but_sample(stored, sweep, verification->wanted, error) ||
        !sweep_run_worlds(sweep, sweep->left_out, error) ||
        !write_and_compare(stored, sweep, comparison, error))
        return false;
    if (!verification->allows_scatter || comparison->value_count == 0)
        return true;
    Comparison strict = *comparison;
    *comparison = comparison_begin(stored, verification->tolerance);
    comparison->inexact_count = strict.inexact_count;
    return scatter_check(stored, sweep, verification->wanted, &strict, comparison,
                         &verification->scatter, error) &&
           write_and_compare(stored, sweep, comparison, error);
}

bool verify_results(Stored *stored, const Control *control, Verification *verification,
                    Error *error) {
    Arena *arena = &stored->arena;
    Sweep sweep = {.path = temporary_path(arena, "again.h5", error),
                   .experiment = &stored->experiment,
                   .shard = stored->shard,
                   .left_out = stored->slot_count - verification->wanted,
                   .provenance = provenance_of_this_build(arena),
                   .control = *control,
                   .arena = arena};
    if (!sweep.path)
        return false;
    bool compared = sweep_open(&sweep, error);
    if (compared) {
        compared = run_and_compare(stored, &sweep, verification, error);
        journal_close(&sweep.journal, false);
    }
    temporary_remove(arena, sweep.path);
    return compared;
}
