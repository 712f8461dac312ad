/* How far the grains that are poured have got, and whether they kept to their rate. */
#include "world/grains/pouring.h"
#include "world/observers/observer.h"
#include "world/scene/layout.h"

enum { WAITING, POURED_MASS, POURED_RATE, SHORTFALL, END_TIME };

static const ResultColumn COLUMNS[] = {
    [WAITING] = {.name = "grains_waiting",
                 DIMENSIONLESS,
                 "grains waiting",
                 "Where grains are poured: those that have not entered by the end. They are not "
                 "among grains_left.",
                 COLUMN_COUNT},
    [POURED_MASS] = {.name = "poured_mass", MASS, "poured mass", "Of those that have entered."},
    [POURED_RATE] = {.name = "poured_rate",
                     MASS_FLOW,
                     "rate of pouring",
                     "The mean that each group reached while it was poured, summed over them."},
    [SHORTFALL] = {.name = "pour_shortfall",
                   DIMENSIONLESS,
                   "shortfall of the pour",
                   "The share of its rate that a group missed for want of room in its fill; the "
                   "worst of them."},
    [END_TIME] = {.name = "pour_end_time",
                  TIME,
                  "end of the pour",
                  "When the last grain enters; NaN if some still wait."},
};

static void report(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    results[WAITING] = pouring_waiting_count(stage, &world->state);
    results[POURED_MASS] = results[POURED_RATE] = results[SHORTFALL] = 0;
    for (int i = 0; i < stage->pour_count; i++) {
        const Feed *feed = &world->state.feeds[i];
        double rate = pouring_rate(&stage->pours[i], feed);
        results[POURED_MASS] += feed->mass;
        results[POURED_RATE] += rate;
        results[SHORTFALL] = fmax(results[SHORTFALL], 1 - rate / stage->pours[i].rate);
    }
    if (results[WAITING] == 0)
        results[END_TIME] = pouring_last_entry(stage, &world->state);
}

const Observer OBSERVER_POUR = {OBSERVER_COLUMNS(COLUMNS), .applies_to = layout_pours,
                                .report = report};
