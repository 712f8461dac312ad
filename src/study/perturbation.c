#include "study/perturbation.h"

static const double GOLDEN_SHARE = 0.6180339887498949;

/* Far from the small seeds that people choose. Worlds that share a seed go on sharing one. */
static double other_seed(double seed, int run) {
    double seed_count = PARAMETERS[PARAMETER_seed].most + 1;
    return fmod(seed + run * floor(GOLDEN_SHARE * seed_count), seed_count);
}

/* Between -1 and 1, and evenly spread however many runs there are. */
static double spread_of(int run) {
    return 2 * fmod(0.5 + run * GOLDEN_SHARE, 1) - 1;
}

static double other_last_digits(double timestep, int run) {
    return timestep * (1 + 1e-13 * spread_of(run));
}

const Perturbation *perturbation_of(const Experiment *experiment) {
    static const Perturbation OF_GRAINS = {"seeds",        "since grains are chaotic",
                                           PARAMETER_seed, other_seed,
                                           .slack = 0.03,  .changes_course = true};
    static const Perturbation OF_BODIES = {"roundings", "which excuses results that are only noise",
                                           PARAMETER_timestep, other_last_digits, .slack = 0};
    return scene_has_grains(experiment->scene) ? &OF_GRAINS : &OF_BODIES;
}

Experiment perturbed_experiment(const Experiment *experiment, int64_t world,
                                const Perturbation *perturbation, int run) {
    Setup setup = experiment_setup(experiment, world);
    Experiment alone = *experiment;
    FOR_EACH_AXIS(axis, experiment)
        alone.fixed.values[axis->id] = setup.values[axis->id];
    alone.axis_count = 0;
    alone.is_layout_checked = true; /* when it ran undisturbed */

    ParameterId id = perturbation->parameter;
    alone.fixed.values[id] = perturbation->disturb(setup.values[id], run);
    alone.links[id] = amount_of(0);
    return alone;
}
