#include "store/writer.h"

/* For Octave, which cannot read a dataset of strings. */
static void write_labels(Writer *writer, hid_t dataset, const char *const *names, int64_t count) {
    Text labels = text_begin(&writer->arena);
    for (int64_t i = 0; i < count; i++)
        text_join(&labels, " ", names[i]);
    h5_write_label(&writer->h5, dataset, "labels", labels.text);
}

static void write_parameter_as(Writer *writer, ParameterId id, hid_t group, const char *name) {
    const Experiment *experiment = writer->source->experiment;
    const Parameter *parameter = &experiment->schema.parameters[id];
    H5 *h5 = &writer->h5;
    AxisSet axes = experiment_axes_of(experiment, id);
    bool is_list = axes && grid_is_list(experiment, writer->source->shard);
    Grid grid = is_list ? writer->worlds : grid_of_axes(experiment, axes);
    if (name != parameter->name)
        grid.names[0] = name;
    hid_t dataset = h5_create_dataset(
        h5, group, name, parameter->choices ? STORE_TEXT : STORE_REAL, &grid, parameter->long_name,
        parameter->choices ? NULL : dimension_unit(parameter->dimension));

    double numbers[WORLDS_PER_BLOCK];
    const char *names[WORLDS_PER_BLOCK];
    for (int64_t b = 0; b < grid.block_count && writer_goes_on(writer); b++) {
        Block block = grid_block(&grid, b);
        for (int64_t i = 0; i < block.size; i++) {
            int64_t world = is_list ? shard_world(writer->source->shard, block.first + i)
                                    : experiment_world_on(experiment, axes, block.first + i);
            numbers[i] = experiment_setup(experiment, world).values[id];
            names[i] = parameter->choices ? parameter->choices((int)numbers[i]) : NULL;
        }
        if (parameter->choices)
            h5_write_block(h5, dataset, &grid, &block, h5->text_type, names);
        else
            h5_write_block(h5, dataset, &grid, &block, H5T_NATIVE_DOUBLE, numbers);
        if (parameter->choices && grid.block_count == 1)
            write_labels(writer, dataset, names, block.size);
    }
}

static void write_parameter(Writer *writer, ParameterId id) {
    write_parameter_as(writer, id, writer->h5.file,
                       writer->source->experiment->schema.parameters[id].name);
}

static void write_world_numbers(Writer *writer) {
    H5 *h5 = &writer->h5;
    hid_t dataset = h5_create_dataset(h5, h5->file, "world", STORE_COUNT, &writer->worlds,
                                      "number of the world in its sweep", "1");
    int64_t numbers[WORLDS_PER_BLOCK];
    for (int64_t b = 0; b < writer->worlds.block_count && writer_goes_on(writer); b++) {
        Block block = grid_block(&writer->worlds, b);
        for (int64_t i = 0; i < block.size; i++)
            numbers[i] = shard_world(writer->source->shard, block.first + i);
        h5_write_block(h5, dataset, &writer->worlds, &block, H5T_NATIVE_INT64, numbers);
    }
}

static bool is_plain_coordinate(const Writer *writer, ParameterId id) {
    const Experiment *experiment = writer->source->experiment;
    return experiment->schema.is_stored[id] &&
           (grid_is_list(experiment, writer->source->shard) || !experiment_axis(experiment, id));
}

void write_coordinates(Writer *writer) {
    const Experiment *experiment = writer->source->experiment;
    if (grid_is_list(experiment, writer->source->shard))
        write_world_numbers(writer);
    else
        for (int i = 0; i < experiment->axis_count; i++)
            write_parameter(writer, experiment->axes[i].id);

    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++) {
        if (is_plain_coordinate(writer, id)) {
            write_parameter(writer, id);
            text_join(&writer->coordinates, " ", experiment->schema.parameters[id].name);
        }
    }
    /* It follows a selection as a timestep that is given does. */
    if (experiment_chooses_steps(experiment) && schema_result(&experiment->schema, "timestep") >= 0)
        text_join(&writer->coordinates, " ", "timestep");
}

const char *share_coordinates(Writer *writer, hid_t group, const Recording *recording, Grid *grid) {
    const Experiment *experiment = writer->source->experiment;
    const Schema *schema = &experiment->schema;
    Names fields = column_names(&recording->fields);
    AxisSet renamed = 0;
    *grid = writer->worlds;
    for (int i = 0; i < grid->rank; i++) {
        if (names_find(fields, grid->names[i]) < 0) {
            h5_share(&writer->h5, group, grid->names[i]);
            continue;
        }
        grid->names[i] = arena_format(&writer->arena, "mean_%s", grid->names[i]);
        write_parameter_as(writer, experiment->axes[i].id, group, grid->names[i]);
        renamed |= axis_bit(&experiment->axes[i]);
    }
    Text shared = text_begin(&writer->arena);
    for (ParameterId id = 0; id < schema->parameter_count; id++) {
        const char *name = schema->parameters[id].name;
        if (is_plain_coordinate(writer, id) && names_find(fields, name) < 0 &&
            !(experiment_axes_of(experiment, id) & renamed)) {
            h5_share(&writer->h5, group, name);
            text_join(&shared, " ", name);
        }
    }
    return shared.text;
}
