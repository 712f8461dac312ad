#include "study/perturbation.h"

static const double GOLDEN_SHARE = 0.6180339887498949;

static void replace(Experiment *alone, ParameterId id, double value) {
    alone->fixed.values[id] = value;
    alone->links[id] = amount_of(0);
}

/* Far from the small seeds that people choose. Worlds that share a seed go on sharing one. */
static void take_other_seed(Experiment *alone, const Setup *setup, int run) {
    double seed_count = PARAMETERS[PARAMETER_seed].most + 1;
    replace(alone, PARAMETER_seed,
            fmod(setup->seed + run * floor(GOLDEN_SHARE * seed_count), seed_count));
}

/* Between -1 and 1, and evenly spread however many runs there are. It is 0 for run 0. */
static double spread_of(int run) {
    return 2 * fmod(0.5 + run * GOLDEN_SHARE, 1) - 1;
}

static double other_last_digits(double value, int run) {
    return value * (1 + 1e-13 * spread_of(run));
}

static void round_step_otherwise(Experiment *alone, const Setup *setup, int run) {
    if (setup->has_auto_step)
        alone->fixed.chosen_step = other_last_digits(setup->chosen_step, run);
    else
        replace(alone, PARAMETER_timestep, other_last_digits(setup->timestep, run));
}

/* The worlds of a search each find a step, and only the last is stored. */
static void let_steps_differ(Experiment *alone, const Setup *setup, int run) {
    replace(alone, PARAMETER_accuracy, setup->accuracy * exp2(spread_of(run)));
    alone->fixed.gravity = other_last_digits(setup->gravity, run);
}

const Perturbation *perturbation_of(const Experiment *experiment) {
    static const Perturbation OF_GRAINS = {"seeds", "since grains are chaotic", take_other_seed,
                                           .slack = 0.03, .changes_course = true};
    static const Perturbation OF_BODIES = {"roundings", "which excuses results that are only noise",
                                           round_step_otherwise, .slack = 0};
    static const Perturbation OF_SEARCHES = {"steps", "since the worlds of a search choose theirs",
                                             let_steps_differ, .changes_steps = true};
    if (scene_has_grains(experiment->scene))
        return &OF_GRAINS;
    return experiment_chooses_steps(experiment) && experiment->solve.unknowns.count > 0
               ? &OF_SEARCHES
               : &OF_BODIES;
}

Experiment perturbed_experiment(const Experiment *experiment, int64_t world, double chosen_step,
                                int run) {
    Setup setup = experiment_setup(experiment, world);
    Experiment alone = *experiment;
    for (ParameterId id = 0; id < experiment->schema.parameter_count; id++)
        if (experiment_varied(experiment, id))
            alone.fixed.values[id] = setup.values[id];
    alone.axis_count = alone.drawn_count = 0;
    FOR_EACH_DRAWN(axis, experiment) /* a search for a chance keeps its draws, but not its seeds */
        if (experiment->solve.repeats > 0 && axis->id != PARAMETER_seed)
            alone.drawn[alone.drawn_count++] = *axis;
    alone.is_layout_checked = true; /* when it ran undisturbed */

    setup.chosen_step = chosen_step;
    perturbation_of(experiment)->disturb(&alone, &setup, run);
    return alone;
}
