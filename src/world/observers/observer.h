/* An observer measures one thing about a world, and has result columns of its own. It is defined in
 * the file of its subject and declared at the end of this one; a scene lists those that it wants.
 */
#pragma once

#include "base/units.h"
#include "stats/thinned_fit.h"
#include "world/observers/motion.h"

/* ---- Result columns */

/* One result of a world, or one field of a recording. A row of these gives the dataset in the
 * results file, the column of `export`, `rollsweep help results` and the reference. */

/* A real result that does not apply is NaN. Counts and flags are exact in a double. */
typedef enum { COLUMN_REAL, COLUMN_COUNT, COLUMN_FLAG } ColumnType;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of its tables. */
typedef struct {
    const char *name;
    Dimension dimension;
    const char *long_name, *meaning;
    ColumnType type;
    NameAt *flags;      /* the meaning of each value of a flag */
    bool needs_rest;    /* in a world that is cut off in motion, it tells only of `duration` */
    bool is_diagnostic; /* of the computation, or with an error of its own: `accuracy` is not for it
                         */
    bool is_of_method;  /* it tells of the measuring or the theory, and not of the apparatus */
    bool is_solver_error;   /* of grains, so another build may well have less or more of it */
    bool is_extreme;        /* one grain sets it, so now and then it is far out */
    bool is_size, is_share; /* it is never negative; and it is from 0 to 1 */
    bool counts_bodies;     /* so it is never more than there are */
    bool is_truth;          /* a real that is 1 or 0, so that it can be NaN too */
    bool is_live;           /* it can be read while the world runs, as if that ended there */
    const char *unit;       /* where no dimension fits; or NULL */
} ResultColumn;

static inline const char *column_unit(const ResultColumn *column) {
    return column->unit ? column->unit : dimension_unit(column->dimension);
}

typedef struct {
    int count;
    ResultColumn *items;
} ResultColumns;

static inline Names column_names(const ResultColumns *columns) {
    return NAMES_OF(columns->items, columns->count);
}

/* With a `subject`, such as a body or a region, each is named SUBJECT_NAME. */
void columns_add(Arena *arena, ResultColumns *columns, const ResultColumn *added, int count,
                 const char *subject);

/* ---- How a world ended */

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

/* It takes any number, since files hold the status as one. */
static inline bool status_has_results(double status) {
    return status == STATUS_STOPPED || status == STATUS_MOVING || status == STATUS_LEFT;
}

/* ---- Why it has not stopped, and why grains have not flowed */

/* Results files store these values. Of several bodies, the one with the latest here counts. */
typedef enum {
    UNREST_NONE,
    UNREST_SPINNING,
    UNREST_SLOWING,
    UNREST_IN_THE_AIR,
    UNREST_NO_RESISTANCE,
    UNREST_MODEL,
    UNREST_TOO_STEEP,
    UNREST_FELL_OFF,
    UNREST_DRIVEN, /* it gives way to a fall */
    UNREST_REACHED_GAP,
    UNREST_POUR_BLOCKED,
    UNREST_ENDED, /* early, as it was asked to */
    UNREST_COUNT
} Unrest;

/* Why a region has a rate, or has none. Results files store these values too. */
typedef enum {
    FLOW_NOT_MEASURED,
    FLOW_STEADY,
    FLOW_JAMMED,
    FLOW_OUT_OF_TIME,
    FLOW_TOO_SUDDEN,
    FLOW_MISSED,
    FLOW_JAMMED_LATE, /* it has a rate all the same */
    FLOW_DRAINED,     /* at rest too soon, but with no arch over the way out */
    FLOW_SORTED,      /* its rate is that of a few heavy grains */
    FLOW_ENDED,       /* the world was ended before it had its share */
    FLOW_COUNT
} Flow;

const char *flow_name(int flow);

/* ---- How its timestep came about */

/* In seconds: films and paths need this much, unless the bodies are large enough to look slow. */
#define LONGEST_USUAL_STEP 0.01

enum { STEP_RESULT_TIMESTEP, STEP_RESULT_ERROR, STEP_RESULT_BASIS };

/* Results files store these values. */
typedef enum {
    BASIS_GIVEN,
    BASIS_STEADY,  /* each acceleration was steady between events, so any such step is exact */
    BASIS_SETTLED, /* a step twice as long gave the same results */
    BASIS_CHAOTIC,
    BASIS_UNSETTLED
} StepBasis;

/* ---- Observers */

/* A world under way. */
typedef struct {
    const Setup *setup;
    const Stage *stage;
    State state;
    StillSpeeds still;
    Effort effort;        /* once it has ended */
    bool has_reached_gap; /* in a height map, which ends it */
    bool is_ended_early;  /* as it was asked to; see ending.h */

    /* Observers may set these, and nothing else. The stage acts on them between steps. */
    Status status; /* moving, until one finds that it has stopped */
    bool is_over;
    double stop_time;    /* once it has stopped */
    double calm_since;   /* if it ends at rest, it has been seen to be so since then */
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
    enum {
        OF_THE_WORLD,
        OF_EACH_NAMED_BODY,
        OF_EACH_REGION,
        OF_EACH_OBSTACLE_NAME,
        OF_EACH_SLIDER_NAME,
        OF_EACH_PORTION
    } subject;
    bool (*applies_to)(const struct Layout *layout); /* optional; any other scene leaves it out */

    /* All the rest is optional. `notes` is its own memory, of `notes_size` bytes, zeroed.
     * `results` points at its first column, and starts blank. */
    size_t notes_size;
    void (*begin)(void *notes, World *world, int subject);
    /* After the contacts are found, before each step and once after the last. */
    void (*observe)(void *notes, World *world);
    /* Between the substeps of a split step, when `step` and `time` are still its start. */
    void (*observe_substep)(void *notes, World *world);
    /* Only for a world that ran to its end. */
    void (*report)(void *notes, World *world, double *results);
    /* The live columns, at any step. It is needed only if `report` is costly or changes anything.
     */
    void (*glance)(void *notes, World *world, double *results);
    /* Whether `report` would give that column the same value now as at any later step. */
    bool (*is_final)(const void *notes, const World *world, int column);
    /* For every world, after all reports: what is known even if nothing could be measured. */
    void (*conclude)(const World *world, double *results);
} Observer;

typedef struct {
    const Observer *observer;
    const char *name; /* of its subject; NULL for the world */
    int subject;      /* the number of that body, region, gauge or portion */
} ObserverInstance;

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
extern const Observer OBSERVER_PORTION;
extern const Observer OBSERVER_MIXING;
extern const Observer OBSERVER_BEVERLOO;
extern const Observer OBSERVER_IMPACT_CHECKS;
extern const Observer OBSERVER_WALL_SLIP;
extern const Observer OBSERVER_POUR;
extern const Observer OBSERVER_SOLVER_CHANGE;
extern const Observer OBSERVER_ROLLING_BODIES;
extern const Observer OBSERVER_BED_FLOW;
extern const Observer OBSERVER_FINAL_SPIN;
extern const Observer OBSERVER_STEP;
extern const Observer OBSERVER_STIFFNESS;
extern const Observer OBSERVER_ENDING;
extern const Observer OBSERVER_FORCES;
extern const Observer OBSERVER_SLIDE;
extern const Observer OBSERVER_SHEAR;
extern const Observer OBSERVER_COORDINATION;
