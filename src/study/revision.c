#include "study/revision.h"

#include "base/files.h"
#include "experiment/load.h"
#include "experiment/resolved.h"

#include <string.h>

Copier copier_begin(Stored *stored, const Sweep *sweep) {
    const Schema *schema = &sweep->experiment->schema;
    Arena *arena = &stored->arena;
    Copier copier = {stored, sweep, ARENA_NEW(arena, int, (size_t)schema->results.count),
                     ARENA_NEW(arena, double, (size_t)schema->measured_count),
                     ARENA_NEW(arena, double, (size_t)schema->results.count)};
    for (int i = 0; i < schema->results.count; i++)
        copier.sources[i] =
            experiment_outcome(sweep->experiment, schema->sources[i])
                ? -1
                : schema_result(&stored->experiment.schema, schema->results.items[i].name);
    return copier;
}

bool copier_copy(const Copier *copier, int64_t slot, int64_t own_slot, Error *error) {
    const Sweep *sweep = copier->sweep;
    const Experiment *experiment = sweep->experiment;
    const Schema *schema = &experiment->schema;
    const double *stored;
    if (!control_goes_on(&sweep->control, sweep->path, error) ||
        !stored_read(copier->stored, slot, &stored, error))
        return false;
    for (int i = 0; i < schema->results.count; i++)
        copier->results[i] = copier->measured[schema->sources[i]] =
            result_or_nan(stored, copier->sources[i]);
    if (experiment->outcome_count > 0) {
        Setup setup = experiment_setup_of_results(experiment, shard_world(sweep->shard, own_slot),
                                                  copier->results);
        experiment_fill_outcomes(experiment, &setup, copier->measured);
    }
    for (int i = 0; i < schema->results.count; i++)
        copier->results[i] = copier->measured[schema->sources[i]];
    return stored_copy_world_as(copier->stored, slot, copier->results, &sweep->journal, own_slot,
                                error);
}

bool sweep_write_copy(Sweep *sweep, Stored *stored, Error *error) {
    if (!sweep_open(sweep, error))
        return false;
    Copier copier = copier_begin(stored, sweep);
    bool is_written = true;
    for (int64_t slot = 0; slot < stored->slot_count && is_written; slot++)
        is_written = copier_copy(&copier, slot, slot, error);
    is_written = is_written && sweep_write(sweep, error);
    journal_close(&sweep->journal, false);
    return is_written;
}

bool revise_experiment(Experiment *revised, Stored *stored, const char *config, Error *error) {
    if (!experiment_borrow_outcomes(revised, &stored->experiment,
                                    h5_read_text(&stored->h5, "resolved", &stored->arena),
                                    &stored->attachments, config, error))
        return false;
    revised->schema.is_foreign = stored->experiment.schema.is_foreign;
    return strcmp(resolved_worlds(revised, &stored->arena),
                  resolved_worlds(&stored->experiment, &stored->arena)) == 0 ||
           refuse_file(error, config,
                       "it changes an outcome that the worlds of %s were solved for or ended by; "
                       "give the new one another name, or run again",
                       stored->path);
}

static bool write_copy(Stored *copy, Stored *stored, const Experiment *revised, Error *error) {
    static atomic_int never;
    Arena *arena = &stored->arena;
    Sweep sweep = {.path = temporary_path(arena, stored->path, error),
                   .experiment = revised,
                   .shard = stored->shard,
                   .provenance = stored->provenance,
                   .earlier_findings = stored->findings,
                   .control = {.thread_count = 1, .interrupt = &never},
                   .arena = arena};
    copy->file = sweep.path;
    return sweep.path && sweep_write_copy(&sweep, stored, error) &&
           stored_reopen(copy, sweep.path, error);
}

bool revision_open(Stored *copy, Stored *stored, const char *config, Error *error) {
    *copy = (Stored){.h5.file = H5I_INVALID_HID};
    Experiment revised;
    bool is_open = revise_experiment(&revised, stored, config, error);
    if (is_open && strcmp(revised.overrides, stored->experiment.overrides) != 0)
        is_open = stored->finished
                      ? refuse_file(error, config,
                                    "outcomes and a summary can be added only to a finished sweep")
                      : write_copy(copy, stored, &revised, error);
    copy->path = stored->path;
    experiment_free(&revised);
    return is_open;
}
