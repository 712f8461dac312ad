#include "world/ending.h"

#include "world/events.h"

#include <string.h>

/* The end is placed within one of so many parts of a step. */
enum { FINE_PARTS = 256, BISECTIONS = 30 };

/* In steps: how far ahead the end is looked for. The next step can be twice as long as the last. */
static const double FORESIGHT = 3;

/* Of the time that seems to be left. Results bend, so the whole of it could overshoot. */
static const double APPROACH = 0.9;

/* As a share of the timestep: the last step ends this late, so that the condition does hold. */
static const double JUST_AFTER = 1e-5;

/* ---- When it ended */

static const ResultColumn COLUMNS[] = {
    {.name = "ended_at",
     TIME,
     "time of the end",
     "With ends_when: when that condition ended the world; NaN if it never did.",
     .is_live = true},
};

static void glance_at_clock(void *notes, World *world, double *results) {
    (void)notes;
    results[0] = world->state.time;
}

static void report_end(void *notes, World *world, double *results) {
    if (world->is_ended_early)
        glance_at_clock(notes, world, results);
}

const Observer OBSERVER_ENDING = {OBSERVER_COLUMNS(COLUMNS), .glance = glance_at_clock,
                                  .report = report_end};

/* ---- Whether it has */

Lookout lookout_begin(const Scene *scene, void *const *notes, Needs *needs, EndBracket bracket,
                      Arena *arena) {
    Lookout lookout = {scene, notes, needs, .bracket = bracket};
    if (scene->ending) {
        size_t count = (size_t)scene->ending->value_count;
        lookout.now = ARENA_NEW(arena, double, count);
        lookout.before = ARENA_NEW(arena, double, count);
        lookout.ahead = ARENA_NEW(arena, double, count);
    }
    return lookout;
}

/* The instance that has a result. `column` comes as its position, and leaves as its own column. */
static int instance_of(const Scene *scene, int *column) {
    int instance = 0;
    while (*column >= scene->instances[instance].observer->column_count)
        *column -= scene->instances[instance++].observer->column_count;
    return instance;
}

static void glance(const Lookout *lookout, World *world, double *values) {
    const Ending *ending = lookout->scene->ending;
    for (int i = 0; i < ending->result_count; i++) {
        int position = ending->results[i], column = position;
        int instance = instance_of(lookout->scene, &column);
        const Observer *observer = lookout->scene->instances[instance].observer;
        values[position] = observer->columns[column].type == COLUMN_REAL ? NAN : 0;
        (observer->glance ? observer->glance : observer->report)(lookout->notes[instance], world,
                                                                 values + position - column);
    }
}

static bool holds(const Ending *ending, const Setup *setup, double *values) {
    for (int i = 0; i < ending->part_count; i++)
        values[ending->parts[i].position] =
            result_formula_at(&ending->parts[i].formula, setup, values);
    return result_formula_at(&ending->condition, setup, values) == 1;
}

static bool needs_are_final(const Lookout *lookout, const World *world) {
    for (int i = 0; i < lookout->needs->count; i++) {
        int column = lookout->needs->positions[i], instance = instance_of(lookout->scene, &column);
        const Observer *observer = lookout->scene->instances[instance].observer;
        if (!observer->is_final || !observer->is_final(lookout->notes[instance], world, column))
            return false;
    }
    return true;
}

/* Such a world has come to its own end first, and only settles. */
static bool rests_for_good(const World *world) {
    return world->status == STATUS_STOPPED && events_are_over(world->stage, &world->state);
}

bool lookout_sees_end(Lookout *lookout, World *world) {
    if (lookout->needs && needs_are_final(lookout, world)) {
        lookout->needs->have_ended_world = true;
        return true;
    }
    if (!lookout->scene->ending || rests_for_good(world))
        return false;
    glance(lookout, world, lookout->now);
    return holds(lookout->scene->ending, world->setup, lookout->now);
}

/* ---- Closing in on it */

/* If each result goes on as it did in the last step. */
static bool would_hold(const Lookout *lookout, const World *world, double later) {
    const Ending *ending = lookout->scene->ending;
    double steps = later / world->state.last_dt;
    for (int i = 0; i < ending->result_count; i++) {
        int at = ending->results[i];
        lookout->ahead[at] = lookout->now[at] + steps * (lookout->now[at] - lookout->before[at]);
    }
    return holds(ending, world->setup, lookout->ahead);
}

/* INFINITY if the end is not in sight. */
static double time_left(const Lookout *lookout, const World *world) {
    double early = 0, late = FORESIGHT * fmax(world->state.last_dt, world->setup->timestep);
    if (world->state.step == 0 || rests_for_good(world) || !would_hold(lookout, world, late))
        return INFINITY;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (early + late) / 2;
        *(would_hold(lookout, world, middle) ? &late : &early) = middle;
    }
    return late;
}

double lookout_longest_dt(Lookout *lookout, World *world) {
    memcpy(lookout->before, lookout->now,
           (size_t)lookout->scene->ending->value_count * sizeof(double));
    glance(lookout, world, lookout->now);
    double timestep = world->setup->timestep, left = time_left(lookout, world);
    double dt = left > timestep / FINE_PARTS ? APPROACH * left : left + JUST_AFTER * timestep;

    /* Other steps give a slightly other path, so the end may now come a little later. */
    double from = lookout->bracket.from, length = lookout->bracket.to - from;
    bool is_in_bracket = world->state.time >= from && world->state.time < from + 2 * length;
    return is_in_bracket ? fmin(dt, fmax(length, timestep) / FINE_PARTS) : dt;
}

EndBracket lookout_bracket(const Lookout *lookout, const World *world) {
    const State *state = &world->state;
    bool is_vague = lookout->scene->ending && world->is_ended_early && state->step > 0 &&
                    state->last_dt > 2 * world->setup->timestep / FINE_PARTS;
    return is_vague ? (EndBracket){state->last_moment, state->moment} : (EndBracket){0};
}
