#include "store/statistics.h"
#include "store/writer.h"

/* Where a statistic goes, and which result it is of. */
typedef struct {
    H5 *h5;
    hid_t group;
    const ResultColumn *result;
    Arena *arena;
} Destination;

static hid_t create(const Destination *to, const char *name, const Grid *grid,
                    const char *long_name, Dimension dimension) {
    hid_t dataset = h5_create_dataset(to->h5, to->group, name, STORE_REAL, grid, long_name,
                                      dimension_unit(dimension));
    h5_write_label(to->h5, dataset, "result", to->result->name);
    return dataset;
}

static void write_numbers(const Destination *to, const char *name, const Grid *grid,
                          const char *long_name, double *numbers) {
    Block block = grid_block(grid, 0);
    h5_write_reals(to->h5, create(to, name, grid, long_name, DIMENSIONLESS), grid, &block, numbers);
}

static void write_fitted(const Destination *to, const char *name, const Grid *grid,
                         const char *long_name, Fitted *fitted) {
    static const char *const prefixes[FITTED_PARTS] = {"", "standard error of the ",
                                                       "low end of the 95 % interval of the ",
                                                       "high end of the 95 % interval of the "};
    for (int part = 0; part < FITTED_PARTS; part++) {
        double numbers[MOST_AXES];
        for (int64_t i = 0; i < grid->block_size; i++)
            numbers[i] = *fitted_part(&fitted[i], part);
        write_numbers(to, fitted_part_name(to->arena, name, part), grid,
                      arena_format(to->arena, "%s%s", prefixes[part], long_name), numbers);
    }
}

static Grid write_names(const Destination *to, const char *dimension, const Axis *const *axes,
                        int count) {
    Grid grid = grid_of_list(dimension, count);
    const char *names[MOST_AXES];
    for (int i = 0; i < count; i++)
        names[i] = axes[i]->parameter->name;
    hid_t dataset =
        h5_create_dataset(to->h5, to->group, dimension, STORE_TEXT, &grid, dimension, NULL);
    Block block = grid_block(&grid, 0);
    h5_write_block(to->h5, dataset, &grid, &block, to->h5->text_type, names);
    return grid;
}

static void write_power_law(const Destination *to, const StatisticsRequest *wanted, Plane *plane) {
    Grid grid =
        write_names(to, "factor", wanted->power_law.factors, wanted->power_law.factor_count);
    write_fitted(to, "exponent", &grid, "exponent", plane->slopes);
    write_fitted(to, "log_prefactor", &GRID_SCALAR, "natural logarithm of the prefactor",
                 &plane->intercept);
    write_numbers(to, "power_law_r2", &GRID_SCALAR, "R squared of the logarithms", &plane->r2);
    write_numbers(to, "power_law_worlds", &GRID_SCALAR, "worlds with a positive result",
                  &plane->rows);
}

static void write_sobol(const Destination *to, const Experiment *experiment, SobolIndices indices) {
    const Axis *inputs[MOST_AXES];
    FOR_EACH_AXIS(axis, experiment)
        inputs[axis->number] = axis;
    Grid grid = write_names(to, "input", inputs, experiment->axis_count);
    write_fitted(to, "sobol_first", &grid, "first-order Sobol index", indices.first);
    write_fitted(to, "sobol_total", &grid, "total Sobol index", indices.total);
    write_numbers(to, "sobol_rows", &GRID_SCALAR, "rows in which every world has the result",
                  &indices.rows);
}

static void write_convergence(const Destination *to, Writer *writer) {
    const Experiment *experiment = writer->source->experiment;
    Grid grid = grid_of_series(experiment);
    for (int i = 0; i < grid.rank; i++)
        h5_share(to->h5, to->group, grid.names[i]);
    const struct {
        const char *long_name;
        Dimension dimension;
    } fields[CONVERGENCE_FIELDS] = {
        [CONVERGENCE_ORDER] = {"observed order of convergence", DIMENSIONLESS},
        [EXTRAPOLATED] = {"result at a timestep of zero", to->result->dimension},
        [LARGEST_TIMESTEP] = {"largest swept timestep within the tolerance", TIME},
        [NEEDED_TIMESTEP] = {"timestep whose error would equal the tolerance", TIME},
        [FINEST_VALUE] = {"result at the finest timestep", to->result->dimension},
        [SCATTER_MARGIN] = {"difference that the seeds' scatter can hide", to->result->dimension},
    };
    int count = convergence_field_count(experiment);
    hid_t datasets[CONVERGENCE_FIELDS];
    for (int f = 0; f < count; f++)
        datasets[f] =
            create(to, convergence_field_name(f), &grid, fields[f].long_name, fields[f].dimension);
    write_numbers(to, "tolerance", &GRID_SCALAR, "relative tolerance",
                  &(double){experiment->statistics.convergence.tolerance});

    const Statistics *statistics = writer->source->statistics;
    double *columns =
        ARENA_NEW(&writer->arena, double, (size_t)(CONVERGENCE_FIELDS * grid.block_size));
    for (int64_t b = 0; b < grid.block_count && writer_goes_on(writer); b++) {
        Block block = grid_block(&grid, b);
        for (int64_t i = 0; i < block.size; i++) {
            double found[CONVERGENCE_FIELDS];
            writer->journal_failed = !statistics->find_convergence(
                statistics->context, block.first + i, found, writer->error);
            if (writer->journal_failed)
                return;
            for (int f = 0; f < count; f++)
                columns[f * grid.block_size + i] = found[f];
        }
        for (int f = 0; f < count; f++)
            h5_write_reals(to->h5, datasets[f], &grid, &block, &columns[f * grid.block_size]);
    }
}

static void write_averages(const Destination *to, const Grid *grid, const Average *averages) {
    static const char *const MEANINGS[AVERAGE_PARTS] = {"mean",
                                                        "low end of the 95 % interval of the mean",
                                                        "high end of the 95 % interval of the mean",
                                                        "standard deviation",
                                                        "5th percentile",
                                                        "median",
                                                        "95th percentile",
                                                        "number of values"};
    const ResultColumn *result = to->result;
    for (int part = 0; part < AVERAGE_PARTS; part++) {
        const char *meaning =
            part == AVERAGE_MEAN && result->is_truth ? "probability" : MEANINGS[part];
        hid_t dataset = h5_create_dataset(
            to->h5, to->group, average_name(to->arena, result->name, part), STORE_REAL, grid,
            arena_format(to->arena, "%s of %s", meaning, result->long_name),
            part == AVERAGE_N ? "1" : column_unit(result));
        h5_write_label(to->h5, dataset, "result", result->name);
        for (int64_t b = 0; b < grid->block_count; b++) {
            Block block = grid_block(grid, b);
            double numbers[WORLDS_PER_BLOCK];
            for (int64_t i = 0; i < block.size; i++)
                numbers[i] = averages[block.first + i].parts[part];
            h5_write_reals(to->h5, dataset, grid, &block, numbers);
        }
    }
}

static void write_summary(Destination to, Writer *writer) {
    const Experiment *experiment = writer->source->experiment;
    const Statistics *statistics = writer->source->statistics;
    Grid grid = grid_of_points(experiment);
    for (int i = 0; i < grid.rank; i++)
        if (H5Lexists(to.group, grid.names[i], H5P_DEFAULT) <= 0)
            h5_share(to.h5, to.group, grid.names[i]);
    Average *averages = ARENA_NEW(to.arena, Average, (size_t)repeats_of(experiment).point_count);
    for (int i = 0; i < experiment->statistics.summary.count && writer_goes_on(writer); i++) {
        int result = experiment->statistics.summary.results[i];
        to.result = &experiment->schema.results.items[result];
        writer->journal_failed =
            !statistics->find_averages(statistics->context, result, averages, writer->error);
        if (!writer->journal_failed)
            write_averages(&to, &grid, averages);
    }
}

void write_statistics(Writer *writer) {
    const Experiment *experiment = writer->source->experiment;
    const StatisticsRequest *wanted = &experiment->statistics;
    const ResultColumn *results = experiment->schema.results.items;
    if (!wanted->power_law.factor_count && !wanted->sobol.is_wanted &&
        !wanted->convergence.timesteps && !wanted->summary.count)
        return;

    Statistics found = *writer->source->statistics;
    Destination to = {&writer->h5, h5_create_group(&writer->h5, "statistics"), NULL,
                      &writer->arena};
    to.result = &results[wanted->power_law.result];
    if (wanted->power_law.factor_count > 0)
        write_power_law(&to, wanted, &found.power_law);
    to.result = &results[wanted->sobol.result];
    if (wanted->sobol.is_wanted)
        write_sobol(&to, experiment, found.sobol);
    to.result = &results[wanted->convergence.result];
    if (wanted->convergence.timesteps)
        write_convergence(&to, writer);
    if (wanted->summary.count > 0)
        write_summary(to, writer);
}
