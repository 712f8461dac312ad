#include "track/runs.h"

#include "track/bend.h"
#include "track/slide.h"
#include "track/track_shape.h"

/* A dip can look like a slide, so a side view is recognised first. */
static bool find_roll(Arena *arena, const RunOptions *options, Roll *roll, Error *error) {
    if (options->is_level)
        bend_follow(arena, &roll->measurement);
    if (!roll_find(arena, roll, error) || !track_shape_check_waves(roll, error))
        return false;
    size_t first = options->leaves_out_slide ? slide_end(roll, options->incline, options->air) : 0;
    return (first == 0 || roll_after_slide(roll, first, error)) &&
           track_shape_check(roll, options->incline, error) &&
           roll_remove_air(roll, options->air, error);
}

bool runs_visit(Arena *arena, const Table *table, const RunOptions *options, RunVisitor visit,
                void *context, Error *error) {
    Columns *runs;
    int run_count;
    if (!columns_choose(arena, table, &options->columns, &runs, &run_count, error))
        return false;
    for (int i = 0; i < run_count; i++) {
        Measurement measurement = {0};
        if (measurement_read(arena, table, &runs[i], options->earliest, options->latest,
                             &measurement, error) &&
            visit(context, &measurement, error))
            continue;
        if (runs[i].run)
            error_append(error, " (in run %d)", runs[i].run);
        return false;
    }
    return true;
}

typedef struct {
    Arena *arena;
    const RunOptions *options;
    Roll **rolls;
    size_t *count;
} RollList;

static bool add_roll(void *context, const Measurement *measurement, Error *error) {
    const RollList *list = context;
    Roll roll = {.measurement = *measurement};
    if (!find_roll(list->arena, list->options, &roll, error))
        return false;
    (void)ARENA_PUSH(list->arena, *list->rolls, *list->count, roll);
    return true;
}

bool runs_read(Arena *arena, const Table *table, const RunOptions *options, Roll **rolls,
               size_t *count, Error *error) {
    return runs_visit(arena, table, options, add_roll, &(RollList){arena, options, rolls, count},
                      error);
}
