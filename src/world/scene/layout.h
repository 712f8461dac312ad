/* A scene as a file gives it: obstacles, bodies, grains and regions, whose
 * numbers may be formulas. */
#pragma once

#include "world/geometry/profile.h"
#include "world/grains/filling.h"

enum { MOST_OBSTACLES = 256, MOST_BODIES = 256, MOST_GROUPS = 16, MOST_REGIONS = 32 };

enum { MOST_SUBSTANCES = 16, MOST_PAIRS = MOST_SUBSTANCES * (MOST_SUBSTANCES + 1) / 2 };

/* The rows of one `repeat`; and the obstacles of a world, with all their copies. */
enum { MOST_REPEAT_ROWS = 4, MOST_PLACED_OBSTACLES = 10000 };

enum { MOST_CORNERS = 1000 }; /* of one revolved obstacle */

/* Parameters that have another value for one obstacle or body. */
typedef struct {
    int count;
    struct LocalValue {
        ParameterId id;
        Amount amount;
    } * items;
} LocalValues;

/* An entry of `materials`. Things name it by its number, which counts from 1. */
typedef struct {
    const char *name;
    LocalValues values;
} SubstanceLayout;

typedef struct {
    Place place;
    int between[2];
    LocalValues values;
} PairLayout;

typedef struct {
    Cue cue;
    Amount time;
} CueLayout;

/* Copies at equal steps, of all that the rows before it have made. */
typedef struct {
    Place place;
    Amount count, step[3];
} RowLayout;

typedef struct {
    bool is_given;
    Amount direction[3], mass, force[3], top_speed;
} SliderLayout;

typedef struct ObstacleLayout {
    Place place;
    const char *name; /* or NULL; several can share one */
    const ObstacleKind *kind;
    Amount position[3], size[3], radius, height;
    bool is_turned_by_normal;
    Amount direction[3], angle; /* the normal, or the axis and its angle */
    int substance;
    LocalValues values;
    SliderLayout slider;
    const Surface *surface; /* of a map, or of a profile whose points are no formulas */
    const Mesh *mesh;       /* upright, and about its pivot unless that varies */
    Amount pivot[3];        /* in the axes of its file */
    bool is_y_up;
    int row_count;
    RowLayout *rows;
    const char *checksum; /* of the numbers that it was made from */
    const char *format;   /* of its file, unless that is a plain grid or a profile */
    bool shares_unit;     /* a column of that file has taken its neighbour's */
    int corner_count;
    Amount *corners;      /* r and z of each, or x and z of a profile that has no surface */
    Place *corner_places; /* of that profile */
    Amount velocity[3], angular_velocity[3];
    int move_count;
    Move *moves;
    bool stays;
    CueLayout starts, stops, vanishes;
    Amount only_if, unless; /* each counts only if it varies */
} ObstacleLayout;

typedef struct {
    enum { ORIENTATION_NONE, ORIENTATION_GIVEN, ORIENTATION_RANDOM } kind;
    Amount axis[3], angle;
} OrientationLayout;

typedef struct {
    Place place;
    const char *name; /* or NULL */
    Amount position[3];
    OrientationLayout orientation;
    bool has_centre_of_mass, has_inertia;
    Amount centre_of_mass[3], inertia[3];
    const Clump *clump; /* or NULL */
    bool is_on_ground;  /* the position has no z */
    bool has_velocity, has_angular_velocity;
    Amount force[3], torque[3]; /* they may follow the time */
    Amount velocity[3], angular_velocity[3];
    int substance;
    LocalValues values;
} BodyLayout;

typedef struct {
    bool is_round;
    Amount position[3], size[3], radius, height, normal[3];
} VolumeLayout;

typedef struct {
    const char *name; /* or NULL */
    Place place;
    VolumeLayout fill;
    int sieve_count;
    Amount *sieves; /* the diameter and the share of each */
    Place *sieve_places;
    Amount rate; /* 0 unless they are poured */
    Amount velocity[3];
    const Clump *clump; /* or NULL */
    int substance;
    LocalValues values;
} GroupLayout;

typedef struct {
    const char *name;
    Place place;
    VolumeLayout volume;
    bool removes;
} RegionLayout;

/* Where a formula stands. */
typedef struct {
    Amount amount;
    const ObstacleLayout *obstacle; /* that it matters only with; or NULL */
    const BodyLayout *body;         /* whose own parameters it sees; or NULL */
} FormulaUse;

typedef enum {
    MEASURE_HEAP,
    MEASURE_DRUM,
    MEASURE_RAMP,
    MEASURE_COLLISION,
    MEASURE_MIXING,
    MEASURE_SHEAR,
    MEASURE_COUNT
} Measure;

const char *measure_name(int measure);

typedef struct Layout {
    int obstacle_count, body_count, group_count, region_count;
    ObstacleLayout *obstacles;
    BodyLayout *bodies;
    bool has_start; /* its one body was given as `start` */
    GroupLayout *groups;
    RegionLayout *regions;
    int substance_count, pair_count;
    SubstanceLayout *substances;
    PairLayout *pairs;
    int gauge_count; /* one for each name that obstacles have */
    const char **gauge_names;
    Place *gauge_places;
    bool measures[MEASURE_COUNT];
    int use_count;
    const FormulaUse *uses;
} Layout;

bool formula_use_check(FormulaUse use, const Layout *layout, const Setup *setup, Error *error);

bool layout_has_obstacle(const ObstacleLayout *obstacle, const Setup *setup);
/* With their copies, and even beyond the limit: of one, and of all that a world has. */
double layout_copy_count(const ObstacleLayout *obstacle, const Setup *setup);
double layout_placed_count(const Layout *layout, const Setup *setup);

/* From the axes of a mesh's file to those of the obstacle. */
static inline Vec3 layout_upright(const ObstacleLayout *mesh, Vec3 point) {
    return mesh->is_y_up ? (Vec3){point.x, -point.z, point.y} : point;
}

static inline bool layout_pivot_varies(const ObstacleLayout *mesh) {
    return amount_varies(mesh->pivot[0]) || amount_varies(mesh->pivot[1]) ||
           amount_varies(mesh->pivot[2]);
}

/* NO_GAUGE if no obstacle has this name, which may be NULL. */
int layout_gauge(const Layout *layout, const char *name);

/* A named group in a region, which has results of its own as REGION_GROUP_count. Such portions are
 * numbered by region and then by group. The name is NULL if the group has none. */
static inline int layout_portion_count(const Layout *layout) {
    return layout->region_count * layout->group_count;
}
const char *layout_portion_name(const Layout *layout, int portion, Arena *arena);

/* Whether an obstacle of that name slides. */
bool layout_gauge_slides(const Layout *layout, int gauge);
bool layout_has_slider(const Layout *layout);

bool layout_pours(const Layout *layout);
bool layout_waits_for_settling(const Layout *layout);

/* The parameters and variables that the counts and sizes of its grains come from. */
const ParameterId *layout_grain_sources(const Layout *layout, bool with_sizes, Arena *arena);

/* NULL if it has none of that parameter. */
const Amount *local_value(const LocalValues *values, ParameterId id);

static inline bool layout_is_ground(const ObstacleLayout *obstacle) {
    return obstacle->kind == &OBSTACLE_PROFILE || obstacle->kind == &OBSTACLE_HEIGHTMAP;
}

/* Of a profile that has `corner_places`. */
ProfilePoints layout_profile(const ObstacleLayout *profile, const Setup *setup, Arena *arena);

/* The arena is for what it makes of points that are formulas. */
Obstacle layout_obstacle(const ObstacleLayout *obstacle, const Setup *setup, Arena *arena);

GrainGroup layout_group(const GroupLayout *group, const Setup *setup);

/* The parameters, with the number of all the grains as `count`, the finest sort's `radius`, and the
 * most `restitution` of any material. */
Setup layout_grains_setup(const Layout *layout, const Setup *setup);

/* Whether one of its formulas names this parameter or variable. */
bool layout_names(const Layout *layout, ParameterId id);

/* The parameters as they apply to one of the bodies. */
Setup layout_body_setup(const Layout *layout, int body, const Setup *setup);

static inline bool layout_spreads_mass(const BodyLayout *body) {
    return body->has_centre_of_mass || body->has_inertia;
}

/* Both take the body's own setup. The first is its mass_fault(). */
const char *layout_mass_fault(const BodyLayout *written, const Setup *local);
Vec3 layout_orientation_axis(const BodyLayout *written, const Setup *local);

bool layout_turns_at_random(const Layout *layout);

/* Fills a stage that has begun. A body with no ground below it gets a height of -INFINITY. */
void layout_build(const Layout *layout, const Setup *setup, Stage *stage);
