#include "study/summary.h"

Summary summary_begin(const Experiment *experiment, Arena *arena) {
    const Schema *schema = &experiment->schema;
    Summary summary = {.experiment = experiment,
                       .schema = schema,
                       .least = ARENA_NEW(arena, double, (size_t)schema->results.count),
                       .most = ARENA_NEW(arena, double, (size_t)schema->results.count),
                       .counts = ARENA_NEW(arena, int64_t, (size_t)schema->results.count),
                       .tallies = world_tallies_begin(experiment, arena),
                       .diverged.result = schema->status,
                       .by_error.result = schema_result(schema, "deceleration_error"),
                       .by_residual_speed.result = schema_result(schema, "residual_speed"),
                       .why_moving = schema_result(schema, "why_moving"),
                       .split_steps = schema_result(schema, "split_steps"),
                       .whole_timestep = schema_result(schema, "whole_timestep")};
    for (int i = 0; i < schema->results.count; i++)
        summary.least[i] = summary.most[i] = NAN;
    return summary;
}

static void rank(Ranking *ranking, int64_t world, const double *results) {
    double value = result_or_nan(results, ranking->result);
    if (isnan(value))
        return;
    int place = ranking->count;
    for (; place > 0 && fabs(value) > fabs(ranking->values[place - 1]); place--) {
        ranking->worlds[place] = ranking->worlds[place - 1];
        ranking->values[place] = ranking->values[place - 1];
    }
    ranking->worlds[place] = world;
    ranking->values[place] = value;
    ranking->count += ranking->count < WORLDS_RANKED;
}

void summary_add(Summary *summary, int64_t world, const double *results) {
    Status status = (Status)results[summary->schema->status];
    summary->world_count++;
    if (summary->experiment->solve.unknowns.count > 0)
        solve_summary_add(&summary->solve, summary->experiment, world, results);
    summary->by_status[status]++;
    world_tallies_add(&summary->tallies, world, results);
    double unrest = result_or_nan(results, summary->why_moving);
    if (unrest >= 0 && unrest < UNREST_COUNT)
        summary->by_unrest[(int)unrest]++;
    summary->split_count += result_or_nan(results, summary->split_steps) > 0;
    for (int i = 0; i < summary->schema->results.count; i++) {
        if (isnan(results[i]))
            continue;
        summary->counts[i]++;
        if (!(results[i] >= summary->least[i]))
            summary->least[i] = results[i];
        if (!(results[i] <= summary->most[i]))
            summary->most[i] = results[i];
    }
    if (status == STATUS_DIVERGED)
        rank(&summary->diverged, world, results);
    rank(&summary->by_error, world, results);
    rank(&summary->by_residual_speed, world, results);
}

bool summary_of_file(Stored *stored, Summary *summary, Error *error) {
    *summary = summary_begin(&stored->experiment, &stored->arena);
    for (int64_t slot = 0; slot < stored->slot_count; slot++) {
        const double *results;
        if (!stored_read(stored, slot, &results, error))
            return false;
        if (stored_has(stored, slot))
            summary_add(summary, shard_world(stored->shard, slot), results);
    }
    return true;
}
