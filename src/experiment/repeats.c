#include "experiment/repeats.h"

Repeats repeats_over(const Experiment *experiment, AxisSet axes) {
    Repeats repeats = {experiment, .point_count = 1, .group_count = 1, .group_size = 1};
    if (experiment_is_sampled(experiment)) {
        repeats.group_count = experiment->sampling.count;
        repeats.group_size = experiment->world_count / repeats.group_count;
        return repeats;
    }
    FOR_EACH_AXIS(axis, experiment) {
        if (!(axes & axis_bit(axis))) {
            repeats.point_axes |= axis_bit(axis);
            repeats.point_count *= axis->count;
        } else if (!repeats.across || axis->count > repeats.across->count) {
            repeats.within = repeats.across;
            repeats.across = axis;
        } else {
            repeats.within = axis;
        }
    }
    repeats.group_count = repeats.across ? repeats.across->count : 1;
    repeats.group_size = repeats.within ? repeats.within->count : 1;
    return repeats;
}

int64_t repeats_world(const Repeats *repeats, int64_t point, int64_t repeat) {
    const Experiment *experiment = repeats->experiment;
    if (experiment_is_sampled(experiment))
        return repeat;
    return experiment_world_on(experiment, repeats->point_axes, point) +
           experiment_world_on(experiment, axis_bit(repeats->across),
                               repeat / repeats->group_size) +
           experiment_world_on(experiment, axis_bit(repeats->within), repeat % repeats->group_size);
}

Average repeats_average(const Repeats *repeats, int64_t point, const double *values, Scale scale,
                        double *scratch) {
    for (int64_t i = 0; i < repeats_size(repeats); i++)
        scratch[i] = values[repeats_world(repeats, point, i)];
    return average_of(scratch, repeats->group_count, repeats->group_size, scale);
}

Scale scale_of_result(const Experiment *experiment, int result) {
    const ResultColumn *column = &experiment->schema.results.items[result];
    return (Scale){experiment_range(experiment, experiment->schema.sources[result]),
                   .is_whole = column->is_truth || column->type == COLUMN_COUNT};
}

void repeats_average_all(const Repeats *repeats, int result, const double *values,
                         Average *averages) {
    Arena arena = {0};
    double *scratch = ARENA_NEW(&arena, double, (size_t)repeats_size(repeats));
    Scale scale = scale_of_result(repeats->experiment, result);
    for (int64_t point = 0; point < repeats->point_count; point++)
        averages[point] = repeats_average(repeats, point, values, scale, scratch);
    arena_free(&arena);
}
