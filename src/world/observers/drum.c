/* Follows the bed of grains in a drum, once that has had time to build up. */
#include "world/grains/grains.h"

enum { MEAN, DEVIATION };

static const ResultColumn COLUMNS[] = {
    [MEAN] = {.name = "dynamic_angle",
              ANGLE,
              "dynamic angle",
              "Of the centre of mass from straight down, positive with the wall: the mean over the "
              "last two thirds of the time that it turns. NaN if there is no bed."},
    [DEVIATION] = {.name = "dynamic_angle_std",
                   ANGLE,
                   "standard deviation of the dynamic angle",
                   "Over the same time. It measures avalanches and sloshing, not an error."},
};

static void observe(void *notes, World *world) {
    drum_swing_see(notes, world);
}

static void report(void *notes, World *world, double *results) {
    (void)world;
    const DrumSwing *swing = notes;
    if (!drum_swing_has_bed(swing))
        return;
    results[MEAN] = swing->sum / swing->count;
    double variance = swing->sum_of_squares / swing->count - pow(results[MEAN], 2);
    results[DEVIATION] = variance < 0 ? 0 : sqrt(variance);
}

const Observer OBSERVER_DRUM = {OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(DrumSwing),
                                .observe = observe, .report = report};
