/* What the scenes with grains share. */
#pragma once

#include "world/grains/filling.h"
#include "world/observers/observer.h"

#define GRAIN_PARAMETERS                                                                           \
    PARAMETER_count, PARAMETER_size_spread, PARAMETER_seed, PARAMETER_iterations,                  \
        PARAMETER_ball_friction, PARAMETER_ball_crr, PARAMETER_solver, PARAMETER_sleep,            \
        PARAMETER_contact_law, PARAMETER_filling, PARAMETER_aspect_ratio, MATERIAL_PARAMETERS

#define LAUNCH_PARAMETERS                                                                          \
    PARAMETER_speed, PARAMETER_heading, PARAMETER_slip, PARAMETER_spin, PARAMETER_length

#define NOT_FOR_GRAINS                                                                             \
    PARAMETER_LIST(LAUNCH_PARAMETERS, PARAMETER_incline, PARAMETER_settle, PARAMETER_accuracy,     \
                   PARAMETER_drag_coefficient, PARAMETER_air_density, PARAMETER_crr_per_speed)

#define GRAIN_SIZES PARAMETER_count, PARAMETER_radius, PARAMETER_size_spread, PARAMETER_aspect_ratio

/* Solids over the volume of a settled column, roughly. */
#define USUAL_PACKING 0.55

/* Above this `wall_slip`, a drum's wall sets its angle. */
#define MOST_WALL_SLIP 0.3

/* The last observers of every scene with grains. */
#define GRAIN_OBSERVERS                                                                            \
    &OBSERVER_OVERLAP, &OBSERVER_COORDINATION, &OBSERVER_OUTCOME, &OBSERVER_WHY_MOVING,            \
        &OBSERVER_EFFORT, &OBSERVER_STIFFNESS

/* Everything that grains do takes a multiple of this. */
static inline double grain_time(const Setup *setup) {
    return sqrt(setup->radius / setup->gravity);
}

static inline double largest_radius(const Setup *setup) {
    return setup->radius * (1 + setup->size_spread);
}

/* From the middle of the largest grain to its end. A row of spheres is taken as a capsule. */
static inline double largest_reach(const Setup *setup) {
    return largest_radius(setup) * setup->aspect_ratio / cbrt(1.5 * setup->aspect_ratio - 0.5);
}

/* Of all the grains together, on average. */
double grains_volume(const Setup *setup);

/* Of the column that they make in a tube of `tube_radius`, roughly. */
double grains_column_height(const Setup *setup);

void grains_change_defaults(Setup *defaults);

/* Too narrow a tube, or too high a column in it. */
Unsupported grains_check_tube(const Setup *setup);

/* The grains that the parameters describe. */
GrainGroup grain_group(const Setup *setup, Volume fill);

/* Completes a stage that has its obstacles and its other bodies. */
void grains_add(Stage *stage, const Setup *setup, const GrainGroup *groups, int group_count);

/* The first obstacle that turns, or else the first thin one, which is a drum that stands still; or
 * -1. */
int grains_drum(const Stage *stage);

/* A drum is measured over the last two thirds of the time in which it turns, once its bed has built
 * up. This goes from 0 to 1 meanwhile. It is NaN at any other time, or if there is no drum. */
double grains_drum_progress(const World *world);

typedef struct {
    Vec3 centre, axis;
    Vec3 down, rising; /* both across the axis; the wall goes up on the second side */
} DrumFrame;

/* False if there is no drum, or it stands upright. */
bool grains_drum_frame(const World *world, DrumFrame *frame);

/* How a drum's grains have swung about its axis. Start with zero. */
typedef struct {
    double count, sum, sum_of_squares; /* of the angle of their centre of mass, in degrees */
    double last, least, most;          /* of that angle, which goes on past a whole turn */
    double first_time, turn;           /* how far the drum has turned meanwhile */
} DrumSwing;

/* At any time: it notes only those at which the drum is measured. */
void drum_swing_see(DrumSwing *swing, const World *world);

/* Whether the grains stayed low on one side, while the wall went by. */
bool drum_swing_has_bed(const DrumSwing *swing);

/* Totals of some grains. The centre is NaN if there are none. */
typedef struct {
    int count;
    double volume, mass;
    Vec3 centre; /* of mass */
    double bottom, top;
} Pile;

#define EMPTY_PILE ((Pile){.bottom = INFINITY, .top = -INFINITY})

/* Until it is finished, its centre is only a sum. */
void pile_add(Pile *pile, const World *world, int grain);
Pile pile_finished(Pile pile);

/* The totals of the grains that are still in the world. */
Pile grains_pile(const World *world);

/* ---- When grains count as settled, and as at rest */

/* In this many grain times, settled grains sink by less than the first share of their height, and
 * none goes as far as the second number of radii. At rest, none goes as far as the third. */
static const double REST_WINDOW = 2, SETTLED_SINKING = 0.005, SETTLED_MOVE = 3, AT_REST = 0.02;
