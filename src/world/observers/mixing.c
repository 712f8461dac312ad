/* The index is one less the assortativity of the network of neighbours: Newman, Physical Review E
 * 67 (2003) 026126. Chance leaves each grain its number of neighbours, so it does not count as
 * order that a large grain has more of them. */
#include "world/observers/mixing.h"

#include "world/engine/broad_phase.h"
#include "world/scene/layout.h"

/* Over the sum of the two radii. It takes in the first shell of a bed that flows or is loose, so
 * the index does not hang on which grains just touch, and stays short of the second at sqrt(2). */
static const double NEIGHBOURHOOD = 1.25;

/* The ways to draw two ends of pairs that belong to different owners. */
static double ways_to_differ(const double *ends, int owner_count) {
    double sum = 0, squares = 0;
    for (int i = 0; i < owner_count; i++) {
        sum += ends[i];
        squares += ends[i] * ends[i];
    }
    return sum * sum - squares;
}

double mixing_index(const Stage *stage, const State *state) {
    Arena arena = {0};
    Neighbours near = neighbours_of_grains(stage, state, NEIGHBOURHOOD - 1, 0, &arena);
    double *grain_ends = ARENA_NEW(&arena, double, (size_t)stage->body_count);
    double group_ends[MOST_GROUPS] = {0}, unlike = 0;
    for (size_t i = 0; i < near.count; i++) {
        Pair pair = near.pairs[i];
        int one = stage->bodies[pair.first].group, other = stage->bodies[pair.second].group;
        grain_ends[pair.first]++;
        grain_ends[pair.second]++;
        group_ends[one]++;
        group_ends[other]++;
        unlike += one != other;
    }
    double of_groups = ways_to_differ(group_ends, MOST_GROUPS);
    double of_grains = ways_to_differ(grain_ends, stage->body_count);
    arena_free(&arena);
    return of_groups > 0 ? unlike / (double)near.count * of_grains / of_groups : NAN;
}

static const ResultColumn COLUMNS[] = {
    {.name = "mixing_index",
     DIMENSIONLESS,
     "mixing index",
     "With measure: [mixing]: the share of neighbouring grains that are of different groups, over "
     "that by chance. It is 0 for groups that lie apart, and 1 for a random mixture.",
     .is_size = true,
     .is_live = true},
};

static void report_mixing(void *notes, World *world, double *results) {
    (void)notes;
    results[0] = mixing_index(world->stage, &world->state);
}

static bool is_asked_for(const Layout *layout) {
    return layout->measures[MEASURE_MIXING];
}

const Observer OBSERVER_MIXING = {OBSERVER_COLUMNS(COLUMNS), .applies_to = is_asked_for,
                                  .report = report_mixing};
