/* An observer measures one thing about a world, and has result columns of its own. It is one
 * file in observers/ and one row at the end of this file; a scene lists those that it wants. */
#pragma once

#include "stats/thinned_fit.h"
#include "world/observers/column.h"
#include "world/observers/motion.h"

typedef enum {
    STATUS_NOT_RUN,
    STATUS_STOPPED,
    STATUS_MOVING,
    STATUS_DIVERGED,
    STATUS_UNRESOLVED, /* a body may have passed through something */
    STATUS_LEFT,       /* a region has removed the first body; while it runs, a world has one of the
                          others */
    STATUS_COUNT
} Status;

const char *status_name(int status);

static inline bool status_has_results(Status status) {
    return status == STATUS_STOPPED || status == STATUS_MOVING || status == STATUS_LEFT;
}

/* A world under way. */
typedef struct {
    const Setup *setup;
    const Stage *stage;
    State state;
    StillSpeeds still;
    Effort effort;        /* once it has ended */
    bool has_reached_gap; /* in a height map, which ends it */

    /* Observers may set these, and nothing else. The stage acts on them between steps. */
    Status status; /* moving, until one finds that it has stopped */
    bool is_over;
    double stop_time;    /* once it has stopped */
    double rests_until;  /* nothing will move before then; or 0 */
    bool is_blocked;     /* it is over because a pour finds no room, and never will */
    double settled_time; /* the event that obstacles can wait for; NaN until it is raised */
    bool has_prediction; /* from the scene; otherwise it comes from where the fit was made */
    Prediction prediction;
    Parabola quadratic_law; /* deceleration against speed */
    const struct Bed *bed;  /* of a drum; or NULL */
} World;

static inline bool world_has_lost_first(const World *world) {
    return stage_first_grain(world->stage) > 0 && world->state.bodies[0].removed_by;
}

/* Once it has ended. */
static inline Status world_outcome(const World *world) {
    return status_has_results(world->status) && world_has_lost_first(world) ? STATUS_LEFT
                                                                            : world->status;
}

struct Layout;

typedef struct {
    const ResultColumn *columns;
    int column_count;
    /* There is an instance for each subject, and the subject's name goes before its columns. */
    enum { OF_THE_WORLD, OF_EACH_NAMED_BODY, OF_EACH_REGION } subject;
    bool (*applies_to)(const struct Layout *layout); /* optional; any other scene leaves it out */

    /* All the rest is optional. `notes` is its own memory, of `notes_size` bytes, zeroed.
     * `results` points at its first column, and starts blank. */
    size_t notes_size;
    void (*begin)(void *notes, World *world, int subject);
    /* After the contacts are found, before each step and once after the last. */
    void (*observe)(void *notes, World *world);
    /* The same between the parts of a split step, when `step` and `time` are still its start. */
    void (*observe_part)(void *notes, World *world);
    /* Only for a world that ran to its end. */
    void (*report)(void *notes, World *world, double *results);
    /* For every world, after all reports: what is known even if nothing could be measured. */
    void (*conclude)(const World *world, double *results);
} Observer;

typedef struct {
    const Observer *observer;
    const char *name; /* of its subject; NULL for the world */
    int subject;      /* the number of that body or region */
} ObserverInstance;

#define CLOSED_FORM "The closed form, where there is one."
#define OBSERVER_COLUMNS(table) .columns = (table), .column_count = COUNT_OF(table)
#define OBSERVER_LIST(...) ((const Observer *const[]){__VA_ARGS__, NULL})

extern const Observer OBSERVER_FIT;
extern const Observer OBSERVER_STOP;
extern const Observer OBSERVER_TRAVEL;
extern const Observer OBSERVER_IMPACT;
extern const Observer OBSERVER_OUTCOME;
extern const Observer OBSERVER_FINAL_POSITION;
extern const Observer OBSERVER_NAMED_BODIES;
extern const Observer OBSERVER_WHY_MOVING;
extern const Observer OBSERVER_ENERGY;
extern const Observer OBSERVER_EFFORT;
extern const Observer OBSERVER_QUADRATIC_LAW;
extern const Observer OBSERVER_HEAP;
extern const Observer OBSERVER_DRUM;
extern const Observer OBSERVER_OVERLAP;
extern const Observer OBSERVER_REST;
extern const Observer OBSERVER_GRAIN_TIMES;
extern const Observer OBSERVER_GRAINS_LEFT;
extern const Observer OBSERVER_STOP_AMONG_GRAINS;
extern const Observer OBSERVER_REGION;
extern const Observer OBSERVER_BEVERLOO;
extern const Observer OBSERVER_IMPACT_CHECKS;
extern const Observer OBSERVER_WALL_SLIP;
extern const Observer OBSERVER_POUR;
extern const Observer OBSERVER_SOLVER_CHANGE;
extern const Observer OBSERVER_ROLLING_BODIES;
extern const Observer OBSERVER_BED_FLOW;
extern const Observer OBSERVER_FINAL_SPIN;
extern const Observer OBSERVER_STEP;
