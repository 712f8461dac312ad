#include "calibrate/runs.h"

#include "calibrate/track_shape.h"

bool runs_read(Arena *arena, const Table *table, const RunOptions *options, Roll **rolls,
               size_t *count, Error *error) {
    Columns *runs;
    int run_count;
    if (!columns_choose(arena, table, &options->columns, &runs, &run_count, error))
        return false;
    for (int i = 0; i < run_count; i++) {
        Roll roll = {0};
        if (!measurement_read(arena, table, &runs[i], options->earliest, options->latest,
                              &roll.measurement, error) ||
            !roll_find(arena, &roll, error) || !track_shape_check(&roll, options->incline, error)) {
            if (runs[i].run)
                error_append(error, " (in run %d)", runs[i].run);
            return false;
        }
        (void)ARENA_PUSH(arena, *rolls, *count, roll);
    }
    return true;
}
