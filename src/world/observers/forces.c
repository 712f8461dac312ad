/* The force, the torque and the power at each obstacle that has a name. */
#include "world/observers/forces.h"

#include <string.h>

/* ---- Means over time */

static Mark new_mark(Arena *arena, int width) {
    return (Mark){NAN, ARENA_NEW(arena, double, (size_t)width)};
}

Averager averager_create(Arena *arena, int width) {
    return (Averager){width, new_mark(arena, width), new_mark(arena, width), new_mark(arena, width),
                      new_mark(arena, width)};
}

static void set_mark(const Averager *averager, Mark *mark, double time, const double *sums) {
    mark->time = time;
    memcpy(mark->sums, sums, (size_t)averager->width * sizeof *sums);
}

/* It moves on once, if an obstacle starts when the grains have settled. */
static double measured_from(const World *world) {
    const Stage *stage = world->stage;
    double latest = 0, end = world->setup->duration;
    for (int i = 0; stage->has_events && i < stage->obstacle_count; i++) {
        double start = cue_time(stage->obstacles[i].starts, world->state.settled, 0);
        latest = start > latest && start < end ? start : latest;
    }
    return setup_measures_from(world->setup, latest, end);
}

void averager_see(Averager *averager, const World *world, const double *sums) {
    Mark earlier = averager->last;
    averager->last = averager->before_last;
    averager->before_last = earlier;
    set_mark(averager, &averager->last, world->state.time, sums);
    if (earlier.time == world->calm_since)
        set_mark(averager, &averager->calm, earlier.time, earlier.sums);

    double from = measured_from(world), now = world->state.time;
    if (now < from)
        averager->start.time = NAN;
    if (now < from || !isnan(averager->start.time) || isnan(earlier.time))
        return;
    double share = (from - earlier.time) / (now - earlier.time);
    averager->start.time = from;
    for (int i = 0; i < averager->width; i++)
        averager->start.sums[i] = earlier.sums[i] + share * (sums[i] - earlier.sums[i]);
}

void averager_pool(Averager *averager, double *sums, int from, int to) {
    double *all[] = {sums, averager->before_last.sums, averager->last.sums, averager->start.sums,
                     averager->calm.sums};
    for (int i = 0; i < COUNT_OF(all); i++) {
        all[i][to] += all[i][from];
        all[i][from] = 0;
    }
}

void averager_means(const Averager *averager, const World *world, double *means) {
    const Mark *end = &averager->last, *first = &averager->start;
    bool is_as_asked = !isnan(world->setup->measure_from) && first->time < end->time;
    if ((world->is_over || world->status == STATUS_STOPPED) && !is_as_asked)
        first = averager->calm.time == world->calm_since ? &averager->calm : &averager->before_last;
    for (int i = 0; i < averager->width; i++)
        means[i] = first->time < end->time
                       ? (end->sums[i] - first->sums[i]) / (end->time - first->time)
                       : NAN;
}

/* ---- The results */

const ResultColumn LOAD_COLUMNS[LOAD_FIELD_COUNT] = {
    {.name = "force_x",
     FORCE,
     "force along x",
     "The mean force that bodies and grains exert on the obstacle NAME, along x, with impacts. See "
     "measure_from."},
    {.name = "force_y", FORCE, "force along y", "The mean force on the obstacle NAME along y."},
    {.name = "force_z",
     FORCE,
     "force along z",
     "The mean force on the obstacle NAME along z. A weight that rests on it is negative."},
    {.name = "torque_x",
     TORQUE,
     "torque about x",
     "The mean torque on the obstacle NAME, about the x axis through its position."},
    {.name = "torque_y",
     TORQUE,
     "torque about y",
     "The mean torque on the obstacle NAME, about the y axis through its position."},
    {.name = "torque_z",
     TORQUE,
     "torque about z",
     "The mean torque on the obstacle NAME, about the z axis through its position."},
    {.name = "power",
     POWER,
     "power",
     "The mean power that the motion of the obstacle NAME puts into what touches it."},
};

typedef struct {
    int gauge;
    Averager averager;
} Reading;

static void begin(void *notes, World *world, int subject) {
    *(Reading *)notes = (Reading){subject, averager_create(world->stage->arena, LOAD_FIELD_COUNT)};
}

static void observe(void *notes, World *world) {
    Reading *reading = notes;
    averager_see(&reading->averager, world, world->state.loads[reading->gauge].fields);
}

static void report(void *notes, World *world, double *results) {
    const Reading *reading = notes;
    if (world->stage->gauge_obstacles[reading->gauge] >= 0)
        averager_means(&reading->averager, world, results);
}

const Observer OBSERVER_FORCES = {OBSERVER_COLUMNS(LOAD_COLUMNS),
                                  .subject = OF_EACH_OBSTACLE_NAME,
                                  .notes_size = sizeof(Reading),
                                  .begin = begin,
                                  .observe = observe,
                                  .report = report};
