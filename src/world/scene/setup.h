/* The parameters of one world, and the table that describes them. */
#pragma once

#include "base/amount.h"

#include <stdint.h>

/* An experiment's own variables are numbered on from PARAMETER_COUNT. */
typedef int ParameterId;

enum {
    NO_PARAMETER = -1,
#define NUMBER(name, ...) PARAMETER_##name,
#define SCENE_NUMBER NUMBER
#define SCENE_WHOLE NUMBER
#define CHOICE NUMBER
#define SCENE_CHOICE NUMBER
#include "world/scene/parameters.def"
#undef NUMBER
#undef SCENE_NUMBER
#undef SCENE_WHOLE
#undef CHOICE
#undef SCENE_CHOICE
    PARAMETER_COUNT,
    MOST_VARIABLES = 32,
    FIRST_SCENE_VARIABLE = PARAMETER_COUNT + MOST_VARIABLES, /* of a built-in scene's own file */
    MOST_PARAMETERS = FIRST_SCENE_VARIABLE + 8
};

typedef enum {
    SHAPE_SPHERE,
    SHAPE_SHELL,
    SHAPE_CYLINDER,
    SHAPE_HOOP,
    SHAPE_CAPSULE,
    SHAPE_COUNT
} ShapeId;

const char *shape_name(int id);

enum { SOLVER_EXACT, SOLVER_ITERATIVE, SOLVER_AUTO };
enum { WALL_PLAIN, WALL_ROUGH };
enum { FILLING_LOOSE, FILLING_TAMPED };
enum { SLEEP_OFF, SLEEP_ON };
enum { CONTACT_LAW_PILE, CONTACT_LAW_PRECISE };

#define PARAMETER_LIST(...) ((const ParameterId[]){__VA_ARGS__, NO_PARAMETER})

/* Of every scene with a layout of its own, or with grains. */
#define MATERIAL_PARAMETERS                                                                        \
    PARAMETER_wall_friction, PARAMETER_wall_crr, PARAMETER_cohesion, PARAMETER_bond_number,        \
        PARAMETER_cohesion_range

/* `list` may be NULL. */
bool parameter_is_listed(const ParameterId *list, ParameterId id);

/* In the units of the results file: SI, with angles in degrees. A choice is its index. */
typedef struct {
    union {
        struct {
#define NUMBER(name, ...) double name;
#define SCENE_NUMBER NUMBER
#define SCENE_WHOLE NUMBER
#define CHOICE NUMBER
#define SCENE_CHOICE NUMBER
#include "world/scene/parameters.def"
#undef NUMBER
#undef SCENE_NUMBER
#undef SCENE_WHOLE
#undef CHOICE
#undef SCENE_CHOICE
        };
        double values[MOST_PARAMETERS];
    };
    bool has_default_cfm; /* which follows each body's mass and size */
    bool has_default_erp;
    bool has_default_timestep, has_default_iterations; /* grains then take what they need */
    bool has_auto_solver; /* `solver` is then the one that it starts with */
    bool has_auto_step;   /* of bodies; until one is chosen, `timestep` is only what formulas see */
    double chosen_step;   /* under `timestep: auto`, if it is not to be searched for; otherwise 0 */
    Amount timed_drive_torque; /* the formula of `drive_torque`, if that follows the time; or 0 */
} Setup;

/* A user who gives an `erp` or a `cfm` wants to see what ODE does with it. */
static inline bool setup_lifts_out(const Setup *setup) {
    return setup->has_default_erp && setup->has_default_cfm;
}

/* At a given step, bodies that bounce are left to part by themselves. To move them would open gaps
 * in a row that an impact has yet to pass along. */
static inline bool setup_parts_bodies(const Setup *setup) {
    return setup_lifts_out(setup) && (setup->has_auto_step || setup->restitution == 0);
}

/* When the means begin, of something that goes on between these two times. */
static inline double setup_measures_from(const Setup *setup, double start, double end) {
    return isnan(setup->measure_from) ? start + (end - start) / 3 : setup->measure_from;
}

static inline double amount_value(Amount amount, const Setup *setup) {
    return amount_at(amount, setup->values);
}

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of its table. */
typedef struct {
    const char *name, *long_name, *meaning;
    Dimension dimension;
    double preset, least, most;
    NameAt *choices; /* NULL for a number */
    bool is_for_some_scenes, is_whole;
    bool takes_time; /* its formula may name `time`; see amount_in_world() */
} Parameter;

extern const Parameter PARAMETERS[PARAMETER_COUNT];

/* NULL past the last. */
const char *parameter_name(int id);

/* A name for a choice, or a number with its unit. */
Numeral parameter_text(const Parameter *parameter, double value);

/* The parameter that says the same another way, as crr does for coefficient; or NO_PARAMETER. */
ParameterId parameter_rival(ParameterId id);

/* Sets a parameter, and takes its rival away. */
void setup_set(Setup *setup, ParameterId id, double value);

/* The number of whole steps that cover `time`. */
double setup_steps(const Setup *setup, double time);

typedef struct {
    const char *cause; /* NULL if the world can be simulated */
    ParameterId parameter;
} Unsupported;
