/* An experiment, read and checked. It never changes afterwards, so threads share it. */
#pragma once

#include "experiment/attachments.h"
#include "experiment/axis.h"
#include "experiment/requests.h"
#include "experiment/schema.h"
#include "experiment/unknowns.h"
#include "stats/sampling.h"
#include "world/observers/result_formula.h"
#include "world/scene/scene.h"

#define MOST_WORLDS 100000000
#define MOST_STEPS 1e9         /* in one world */
#define MOST_RECORDED_ROWS 1e8 /* in one world */

/* What is known of a variable while the experiment is read. */
typedef struct {
    Place first_use;
    Place settled; /* the use that fixed its dimension; until then that is a guess */
    bool is_typed; /* its own values show its dimension */
    Powers powers;
    const Formula *formula; /* that it is set to; or NULL */
} Variable;

/* How the file of a height map or a profile was read when its worlds ran. */
typedef struct {
    const char *format;
    bool shares_unit; /* a column without one took its neighbour's */
} GroundReading;

/* Something that the user should know, though it is no error. */
typedef struct {
    const char *text;  /* it starts with the file and the line */
    const char *doubt; /* the same without the file's name, if it bears on the results; or NULL */
} Note;

/* A result that the user defines. */
typedef struct {
    const char *name, *text;
    int position; /* in what a world measures */
    ResultFormula formula;
    Powers powers;
    ShownUnit unit; /* that its formula is typed in */
} Outcome;

typedef struct {
    Arena arena;
    const char *text;      /* as written */
    const char *overrides; /* KEY=VALUE lines */
    Node *root;            /* with the overrides applied */
    bool differs_from_text;
    /* `resolved`, while a results file is being read back; or NULL. Such an experiment has run, so
     * it is not held to checks that may have come after it. */
    struct json_t *stored;
    int ground_reading_count;
    GroundReading *ground_readings; /* of a results file, for each obstacle */
    Attachments attachments;

    const char *title;
    Scene *scene;
    Layout layout;
    bool is_layout_checked; /* for every world; otherwise each is checked before it runs */
    int64_t refused_world;  /* after an error of placing */
    Schema schema;
    double longest_duration;

    bool is_given[MOST_PARAMETERS];
    Amount links[MOST_PARAMETERS]; /* they vary for those that are set to a formula */
    Setup link_ends[2];            /* the least and the most of those */
    Variable variables[MOST_PARAMETERS];
    bool is_built_in; /* it is a scene's own file, whose formulas need no bounds */
    int use_count;
    FormulaUse *uses; /* those of the layout come first */
    Setup fixed;      /* the parameters that are no axis, before any is derived */
    int axis_count;
    Axis axes[MOST_AXES];
    int64_t world_count;     /* a grid is numbered with its last axis changing fastest */
    bool has_old_recordings; /* its file lists only the grains that are left, with no
                                `grain_radius`, and has no forces over time */
    bool lacks_grain_groups; /* its file does not record each grain's `group` */
    Sampling sampling;
    /* A sample that is crossed with a grid is one more axis of it: a variable that numbers the
     * draws. The inputs that are drawn get their values from that. A search for a chance takes
     * the draws itself, and so has no such axis. */
    const Axis *draws; /* or NULL */
    int drawn_count;
    Axis drawn[MOST_AXES];
    ParameterId drawn_sources[2];
    int outcome_count;
    Outcome *outcomes; /* each comes after those that it names */
    Solve solve;
    Unknowns fit;            /* what `rollsweep fit` is to find */
    const char *fit_outcome; /* JSON, if these are the worlds that it found; or NULL */

    StatisticsRequest statistics;
    int figure_count;
    Figure *figures;
    int note_count;
    Note *notes;
} Experiment;

#define FOR_EACH_AXIS(axis, experiment)                                                            \
    for (const Axis *(axis) = (experiment)->axes;                                                  \
         (axis) < (experiment)->axes + (experiment)->axis_count; (axis)++)

#define FOR_EACH_DRAWN(axis, experiment)                                                           \
    for (const Axis *(axis) = (experiment)->drawn;                                                 \
         (axis) < (experiment)->drawn + (experiment)->drawn_count; (axis)++)

/* Whether all its axes are drawn, so that its worlds are a list, and no grid. */
static inline bool experiment_is_sampled(const Experiment *experiment) {
    return experiment->sampling.count > 0 && experiment->drawn_count == 0;
}

static inline const char *experiment_result_name(const Experiment *experiment, int result) {
    return experiment->schema.results.items[result].name;
}

/* The first is about a figure. The second is about the worlds, and so becomes a finding. */
void experiment_add_note(Experiment *experiment, const char *note);
void experiment_note_at(Experiment *experiment, Place place, const char *text);

/* NULL if the parameter is no axis. */
const Axis *experiment_axis(const Experiment *experiment, ParameterId id);

/* The same, or the values that it is drawn from. */
const Axis *experiment_varied(const Experiment *experiment, ParameterId id);

/* In a grid, the axes `draw` and `seed`, along which worlds differ only by chance. */
AxisSet experiment_repeats(const Experiment *experiment);

static inline bool experiment_links(const Experiment *experiment, ParameterId id) {
    return amount_varies(experiment->links[id]);
}

/* What it gets its value from, by a formula or a default. The list may be empty. */
const ParameterId *experiment_sources(const Experiment *experiment, ParameterId id);

/* Whether it is one of these, or gets its value from one. */
bool experiment_follows(const Experiment *experiment, ParameterId id, const bool *ids);

/* Whether it was not given, and gets its value from others. */
bool experiment_derives(const Experiment *experiment, ParameterId id);

/* Whether it has bodies under `timestep: auto`, which find their step by running. */
static inline bool experiment_chooses_steps(const Experiment *experiment) {
    return experiment_derives(experiment, PARAMETER_timestep) &&
           !scene_has_grains(experiment->scene);
}

/* The axes that a parameter changes along: itself, or those that it gets its value from. */
AxisSet experiment_axes_of(const Experiment *experiment, ParameterId id);

Setup experiment_setup(const Experiment *experiment, int64_t world);

/* With these values of the unknowns of `solve`. */
Setup experiment_setup_solved(const Experiment *experiment, int64_t world, const double *unknowns);

/* One of the repeats that a search for a chance tries there. The first is the world above. */
Setup experiment_setup_repeat(const Experiment *experiment, int64_t world, const double *unknowns,
                              int64_t repeat);

/* The world that gave these stored results. */
Setup experiment_setup_of_results(const Experiment *experiment, int64_t world,
                                  const double *results);

/* Works out the outcomes among what a world measures. A world that failed has none. */
void experiment_fill_outcomes(const Experiment *experiment, const Setup *setup, double *measured);

/* NULL unless this position in what a world measures is an outcome. */
const Outcome *experiment_outcome(const Experiment *experiment, int position);

/* `is_marked` is by those positions. It adds all that the marked outcomes are made of. */
void experiment_mark_ingredients(const Experiment *experiment, bool *is_marked);

/* What the value at such a position can never leave. */
Range experiment_range(const Experiment *experiment, int position);
Range experiment_parameter_range(const Experiment *experiment, ParameterId id);

/* Fills in the parameters that follow from others, once each axis has its value. */
void experiment_complete(const Experiment *experiment, Setup *setup);

/* "radius=0.1 m, model=clamped": where a world is on some of the axes. */
const char *experiment_world_text(const Experiment *experiment, int64_t world, AxisSet axes,
                                  Arena *arena);

/* The same for a picture or an answer: rounded, and in the units that were typed. */
const char *experiment_world_label(const Experiment *experiment, int64_t world, AxisSet axes,
                                   Arena *arena);

/* Of a parameter, a variable or the bounds of an unknown, if it was typed with one. */
ShownUnit experiment_typed_unit(const Experiment *experiment, const char *name,
                                Dimension dimension);

/* In a grid: the world at one element of the smaller grid of `axes`, and first on the others. */
int64_t experiment_world_on(const Experiment *experiment, AxisSet axes, int64_t element);

/* The first world that has these values. */
int64_t experiment_world_at(const Experiment *experiment, const Selection *selection);
bool experiment_selects(const Experiment *experiment, const Selection *selection,
                        const Setup *setup);

/* Sets `link_ends`, once the axes and the unknowns are known. */
void experiment_find_link_ends(Experiment *experiment);

/* The least and the most that a parameter takes; NaN if it is derived. */
double experiment_least(const Experiment *experiment, ParameterId id);
double experiment_most(const Experiment *experiment, ParameterId id);

/* Every parameter and variable at its most, or at its least. */
Setup experiment_extremes(const Experiment *experiment, bool is_most);

/* In any one world. */
int64_t experiment_most_grains(const Experiment *experiment);
