#include "experiment/read/chance.h"

#include "base/numbers.h"
#include "stats/chance_root.h"

#include <inttypes.h>

enum { LEAST_OWN_SEEDS = 40, MOST_REPEATS = 1000000, MOST_POINTS_CHECKED = 1000 };

static const double RAREST = 1e-5;

static void remove_axis(Experiment *experiment, int number) {
    experiment->axis_count--;
    for (int i = number; i < experiment->axis_count; i++) {
        experiment->axes[i] = experiment->axes[i + 1];
        experiment->axes[i].number = i;
    }
}

static void draw_axis(Experiment *experiment, int number) {
    Axis *drawn = &experiment->drawn[experiment->drawn_count];
    *drawn = experiment->axes[number];
    drawn->number = experiment->drawn_count++;
    remove_axis(experiment, number);
}

/* Seeds that are listed become a listed sample. */
static void take_draws(Experiment *experiment) {
    const Axis *seeds = experiment_axis(experiment, PARAMETER_seed);
    if (experiment_is_sampled(experiment)) {
        while (experiment->axis_count > 0)
            draw_axis(experiment, 0);
    } else if (experiment->draws) {
        ParameterId draw = experiment->draws->id;
        experiment->schema.is_stored[draw] = experiment->is_given[draw] = false;
        remove_axis(experiment, experiment->draws->number);
        experiment->draws = NULL;
    } else if (seeds && seeds->count > 1) {
        experiment->sampling = (Sampling){.method = SAMPLE_LISTED, .count = seeds->count};
        draw_axis(experiment, seeds->number);
    }
    experiment->drawn_sources[0] = NO_PARAMETER;
    if (experiment->sampling.count > 0)
        experiment->world_count /= experiment->sampling.count;
}

/* The least chance of either way that a target gives, on a spread of the points. */
static double rarest_target(const Experiment *experiment) {
    int64_t count = smaller_of(experiment->world_count, MOST_POINTS_CHECKED);
    double rarest = 0.5;
    for (int64_t i = 0; i < count; i++) {
        Setup setup = experiment_setup(experiment, i * experiment->world_count / count);
        double target = amount_value(experiment->solve.wanted[0], &setup);
        rarest = isnan(target) ? 0 : fmin(rarest, fmin(target, 1 - target));
    }
    return rarest;
}

static bool is_target_drawn(const Experiment *experiment) {
    bool is_drawn[MOST_PARAMETERS] = {false}, follows = false;
    FOR_EACH_DRAWN(axis, experiment)
        is_drawn[axis->id] = true;
    for (const ParameterId *id = amount_sources(experiment->solve.wanted[0]); *id != NO_PARAMETER;
         id++)
        follows = follows || experiment_follows(experiment, *id, is_drawn);
    return follows;
}

bool take_repeats_for_chance(Experiment *experiment, const char *outcome, Place place,
                             Error *error) {
    const Axis *seeds = experiment_axis(experiment, PARAMETER_seed);
    if (experiment->statistics.sobol.is_wanted)
        return refuse(error, place,
                      "the search for a chance uses up the sample; leave out 'sobol'");
    if (map_get(map_get(experiment->root, "statistics"), "summary"))
        return refuse(error, place,
                      "the search for a chance keeps one world of each point; leave out 'summary'");
    if (experiment->draws && seeds && seeds->count > 1)
        return refuse(error, seeds->place,
                      "in the search for a chance, each draw takes a seed of its own; give one "
                      "seed, or add seed to the sample's 'over'");
    take_draws(experiment);
    int64_t given = experiment->sampling.count;
    if (given == 0 && (!scene_uses(experiment->scene, PARAMETER_seed) ||
                       experiment_links(experiment, PARAMETER_seed)))
        return refuse(error, place,
                      "nothing here is left to chance; draw some inputs with 'sample', or ask "
                      "where it changes, with '%s: true'",
                      outcome);
    if (is_target_drawn(experiment))
        return refuse(error, place,
                      "the chance that is wanted cannot be drawn; list the other inputs under the "
                      "sample's 'over'");
    double rarest = rarest_target(experiment);
    if (rarest < RAREST)
        return refuse(error, place, "the chance of %s must be from %g to %g %%", outcome,
                      100 * RAREST, 100 * (1 - RAREST));
    int64_t needed = chance_repeats_needed(rarest, 0);
    if (given > 0 && (given < needed || given > MOST_REPEATS))
        return refuse(error, place,
                      "this chance takes from %" PRId64 " to %d draws or seeds, not %" PRId64,
                      needed, MOST_REPEATS, given);
    experiment->solve.repeats =
        given > 0 ? given : larger_of(LEAST_OWN_SEEDS, chance_repeats_needed(rarest, 1));
    return true;
}
