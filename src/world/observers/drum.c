/* Follows the bed of grains in a drum, once it has had a third of the duration to build up. */
#include "world/grains.h"

enum { MEAN, DEVIATION };

static const ResultColumn COLUMNS[] = {
    [MEAN] = {.name = "dynamic_angle",
              ANGLE,
              "dynamic angle",
              "Of the centre of mass from straight down, positive with the wall: the mean over the "
              "last two thirds of the duration."},
    [DEVIATION] = {.name = "dynamic_angle_std",
                   ANGLE,
                   "standard deviation of the dynamic angle",
                   "Over the same time. It measures avalanches and sloshing, not an error."},
};

typedef struct {
    double count, sum, sum_of_squares;
} Angles;

static void observe(void *notes, World *world) {
    Angles *angles = notes;
    if (world->state.time < world->setup->duration / 3)
        return;
    Vec3 centre = grains_centre_of_mass(world);
    double angle =
        atan2(world->stage->vessel.speed < 0 ? -centre.x : centre.x, -centre.z) / radians(1);
    angles->count++;
    angles->sum += angle;
    angles->sum_of_squares += angle * angle;
}

static void report(void *notes, World *world, double *results) {
    (void)world;
    const Angles *angles = notes;
    results[MEAN] = angles->sum / angles->count;
    results[DEVIATION] =
        sqrt(fmax(0, angles->sum_of_squares / angles->count - pow(results[MEAN], 2)));
}

const Observer OBSERVER_DRUM = {OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Angles),
                                .observe = observe, .report = report};
