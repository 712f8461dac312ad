#include "experiment/read/support.h"

#include "base/numbers.h"
#include "experiment/read/unused.h"
#include "world/world.h"

/* Bodies and obstacles, summed over the worlds that are tried at once: a few tenths of a second. */
enum { MOST_PLACINGS = 100000 };

/* A grain takes as long to place as so many bodies. */
enum { PLACINGS_PER_GRAIN = 8 };

/* Beyond so many, parameters go to their extremes together with earlier ones. */
enum { MOST_MIXED = 12 };

/* Where a parameter was given; failing that, where the scene was. */
static Place place_of(const Experiment *experiment, ParameterId id) {
    const Node *node = map_get(map_get(experiment->root, "parameters"), parameter_name(id));
    if (!node && id == PARAMETER_count)
        node = map_get(experiment->root, "grains");
    if (!node)
        node = map_get(experiment->root, "scene");
    return (node ? node : experiment->root)->place;
}

static bool check_steps(const Experiment *experiment, double steps, Error *error) {
    if (steps <= MOST_STEPS)
        return true;
    bool blame_duration = !experiment->is_given[PARAMETER_timestep];
    return refuse(error,
                  place_of(experiment, blame_duration ? PARAMETER_duration : PARAMETER_timestep),
                  "too many steps: duration / timestep is %.3g, and the limit for a world is %g",
                  steps, MOST_STEPS);
}

static bool check_setup(const Experiment *experiment, const Setup *setup, Error *error) {
    Unsupported unsupported = scene_find_unsupported(experiment->scene, setup);
    if (!unsupported.cause)
        return true;
    ParameterId id = unsupported.parameter;
    return refuse(error, place_of(experiment, id), "scene %s does not support %s %s: %s",
                  experiment->scene->name, parameter_name(id),
                  parameter_text(&PARAMETERS[id], setup->values[id]).text, unsupported.cause);
}

/* Parameters that follow from others are only known world by world. */
static bool check_mixes(Experiment *experiment, const Setup ends[2], Error *error) {
    const ParameterId *always =
        PARAMETER_LIST(PARAMETER_timestep, PARAMETER_duration, PARAMETER_gravity, PARAMETER_shape,
                       PARAMETER_solver);
    ParameterId mixed[MOST_PARAMETERS];
    int count = 0;
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        if (ends[0].values[id] < ends[1].values[id] && !experiment_links(experiment, id) &&
            (parameter_is_listed(always, id) || experiment->variables[id].first_use.source ||
             parameter_is_listed(experiment->scene->checked_together, id)))
            mixed[count++] = id;
    experiment->longest_duration = ends[1].duration;
    for (unsigned mix = 0; mix < 1U << smaller_of(count, MOST_MIXED); mix++) {
        Setup setup = ends[0];
        for (int i = 0; i < count; i++)
            setup.values[mixed[i]] = ends[mix >> i % MOST_MIXED & 1].values[mixed[i]];
        experiment_complete(experiment, &setup);
        if (!check_setup(experiment, &setup, error) ||
            !check_steps(experiment, setup.duration / setup.timestep, error))
            return false;
        experiment->longest_duration = fmax(experiment->longest_duration, setup.duration);
    }
    return true;
}

static bool check_formulas(const Experiment *experiment, const Setup *setup, Error *error) {
    /* The links are read last, and a fault in one is the cause of any in what names it. */
    for (int i = experiment->use_count - 1; i >= 0; i--)
        if (!formula_use_check(experiment->uses[i], &experiment->layout, setup, error))
            return false;
    return true;
}

/* What is unsupported is a shape, or a shape with one parameter too high or too low. */
bool check_support(Experiment *experiment, Error *error) {
    const Axis *shapes = experiment_varied(experiment, PARAMETER_shape);
    Setup ends[2] = {experiment_extremes(experiment, false), experiment_extremes(experiment, true)};
    if (experiment_varied(experiment, PARAMETER_solver) && ends[1].solver == SOLVER_AUTO)
        return refuse(error, place_of(experiment, PARAMETER_solver),
                      "solver: auto is one of the other two; sweep [exact, iterative]");
    Setup first = experiment_setup(experiment, 0);
    Error fault;
    if (!experiment->stored && !check_formulas(experiment, &first, &fault) &&
        !check_layout(experiment, error))
        return false;
    if (experiment->scene->checked_together || experiment_links(experiment, PARAMETER_timestep))
        return check_mixes(experiment, ends, error);
    for (int64_t i = 0; i < (shapes ? shapes->count : 1); i++) {
        if (shapes)
            ends[0].shape = ends[1].shape = shapes->values[i];
        if (!check_setup(experiment, &ends[0], error) || !check_setup(experiment, &ends[1], error))
            return false;
    }
    experiment->longest_duration = ends[1].duration;
    return check_steps(experiment, ends[1].duration / fmin(ends[0].timestep, first.timestep),
                       error);
}

static AxisSet axes_of_layout(const Experiment *experiment) {
    const ParameterId *shaping = PARAMETER_LIST(
        PARAMETER_radius, PARAMETER_shape, PARAMETER_length, PARAMETER_heading, PARAMETER_spin,
        PARAMETER_cfm, PARAMETER_height, PARAMETER_count, PARAMETER_size_spread, PARAMETER_seed);
    AxisSet axes = 0;
    FOR_EACH_AXIS(axis, experiment)
        if (axis->id >= PARAMETER_COUNT || parameter_is_listed(shaping, axis->id))
            axes |= axis_bit(axis);
    for (int i = 0; i < experiment->layout.obstacle_count; i++)
        if (experiment->layout.obstacles[i].moves) /* it is checked for as long as it lasts */
            axes |= experiment_axes_of(experiment, PARAMETER_duration);
    for (ParameterId id = 0; id < PARAMETER_COUNT; id++)
        if (experiment->variables[id].first_use.source)
            axes |= experiment_axes_of(experiment, id);
    return axes;
}

bool check_world(const Experiment *experiment, Engine *engine, const Setup *setup, Error *error) {
    if (!check_formulas(experiment, setup, error) || !check_setup(experiment, setup, error) ||
        !check_steps(experiment, setup->duration / setup->timestep, error))
        return false;
    const Schema *schema = &experiment->schema;
    if ((schema_recording(schema, RECORD_TRAJECTORY) || schema_recording(schema, RECORD_FRAMES)) &&
        experiment_links(experiment, PARAMETER_duration) &&
        setup->duration > experiment->longest_duration)
        return refuse(
            error, place_of(experiment, PARAMETER_duration),
            "the longest duration cannot be foreseen, and `record` needs it; give a number");
    return world_check(engine, experiment->scene, setup, place_of(experiment, PARAMETER_height),
                       error);
}

bool check_layout_of_world(const Experiment *experiment, Engine *engine, int64_t world,
                           Error *error) {
    Setup setup = experiment_setup(experiment, world);
    if (check_world(experiment, engine, &setup, error))
        return true;
    Arena arena = {0};
    AxisSet axes = axes_of_layout(experiment);
    if (axes)
        error_append(error, " (at %s)", experiment_world_text(experiment, world, axes, &arena));
    arena_free(&arena);
    return false;
}

bool check_layout(Experiment *experiment, Error *error) {
    const Layout *layout = &experiment->layout;
    if (!world_needs_check(experiment->scene) && experiment->use_count == 0)
        return true;
    if (!check_axes_are_used(experiment, error))
        return false;
    AxisSet axes = axes_of_layout(experiment);
    bool is_list = axes && experiment_is_sampled(experiment);
    int64_t count = is_list ? experiment->world_count : 1;
    FOR_EACH_AXIS(axis, experiment)
        count *= !is_list && axes & axis_bit(axis) ? axis->count : 1;
    Setup most = experiment_extremes(experiment, true);
    int64_t obstacles =
        larger_of(layout->obstacle_count,
                  (int64_t)fmin(layout_placed_count(layout, &most), MOST_PLACED_OBSTACLES));
    int64_t placings = larger_of(3, layout->body_count * (1 + obstacles / 8) + obstacles);
    if (layout->group_count > 0)
        placings += PLACINGS_PER_GRAIN * (int64_t)layout_grains_setup(layout, &most).count;
    int64_t tried = smaller_of(count, larger_of(2, MOST_PLACINGS / placings));
    experiment->is_layout_checked = tried == count;

    Engine *engine = engine_create();
    bool valid = true;
    for (int64_t i = 0; i < tried && valid; i++) {
        int64_t element = i * (count - 1) / larger_of(1, tried - 1);
        int64_t world = is_list || !axes ? element : experiment_world_on(experiment, axes, element);
        valid = check_layout_of_world(experiment, engine, world, error);
        experiment->refused_world = valid ? 0 : world;
    }
    engine_destroy(engine);
    return valid;
}
