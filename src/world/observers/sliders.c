/* What an obstacle that slides has done: its travel, and the friction of the grains under it. */
#include "world/observers/forces.h"
#include "world/scene/layout.h"

/* ---- Travel */

static const ResultColumn TRAVEL_COLUMNS[] = {
    {.name = "travel",
     LENGTH,
     "travel",
     "How far the obstacle NAME has gone by the end, in the direction that it slides.",
     .needs_rest = true,
     .is_live = true},
};

static void begin_travel(void *notes, World *world, int subject) {
    (void)world;
    *(int *)notes = subject;
}

static void report_travel(void *notes, World *world, double *results) {
    results[0] = state_travel(world->stage, &world->state, *(int *)notes);
}

const Observer OBSERVER_SLIDE = {OBSERVER_COLUMNS(TRAVEL_COLUMNS), .subject = OF_EACH_SLIDER_NAME,
                                 .notes_size = sizeof(int), .begin = begin_travel,
                                 .report = report_travel};

/* ---- Shear. Both forces count by the speed of the shear at their place, so that a ring, whose
 * outer side goes faster, gives the same ratio as a box. */

static const ResultColumn SHEAR_COLUMNS[] = {
    {.name = "shear_friction",
     DIMENSIONLESS,
     "shear friction",
     "The mean shear stress over the mean normal stress on the obstacle that slides, and on all of "
     "its name, while another shears the grains. See measure_from.",
     .is_size = true},
};

enum { SHEARING, PRESSING, SUM_COUNT };

typedef struct {
    int lid, driver; /* or -1 */
    double sums[SUM_COUNT];
    Averager averager;
} Shear;

static void begin_shear(void *notes, World *world, int subject) {
    (void)subject;
    const Stage *stage = world->stage;
    Shear *shear = notes;
    *shear = (Shear){-1, -1, .averager = averager_create(stage->arena, SUM_COUNT)};
    for (int i = stage->obstacle_count - 1; i >= 0; i--) {
        shear->lid = obstacle_slides(&stage->obstacles[i]) ? i : shear->lid;
        shear->driver = obstacle_is_driven(&stage->obstacles[i]) ? i : shear->driver;
    }
}

/* The contacts still have the forces of the step before. */
static void add_last_step(void *notes, World *world) {
    Shear *shear = notes;
    const State *state = &world->state;
    const Obstacle *obstacles = world->stage->obstacles;
    if (shear->lid < 0 || shear->driver < 0)
        return;
    Vec3 normal = obstacles[shear->lid].slider.direction;
    double dt = state->moment - state->last_moment;
    for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
         each++) {
        if (!each->is_with_obstacle || obstacles[each->other].gauge != obstacles[shear->lid].gauge)
            continue;
        Vec3 velocity =
            vec_across(pose_velocity_at(&state->poses[shear->driver], each->point), normal);
        shear->sums[SHEARING] += dt * vec_dot(each->force, velocity);
        shear->sums[PRESSING] += dt * vec_dot(each->force, normal) * vec_length(velocity);
    }
}

static void observe_shear(void *notes, World *world) {
    Shear *shear = notes;
    add_last_step(notes, world);
    averager_see(&shear->averager, world, shear->sums);
}

static void report_shear(void *notes, World *world, double *results) {
    double means[SUM_COUNT];
    averager_means(&((Shear *)notes)->averager, world, means);
    results[0] = means[PRESSING] != 0 ? fabs(means[SHEARING] / means[PRESSING]) : NAN;
}

static bool measures_shear(const Layout *layout) {
    return layout->measures[MEASURE_SHEAR];
}

const Observer OBSERVER_SHEAR = {OBSERVER_COLUMNS(SHEAR_COLUMNS), .applies_to = measures_shear,
                                 .notes_size = sizeof(Shear),     .begin = begin_shear,
                                 .observe = observe_shear,        .observe_substep = add_last_step,
                                 .report = report_shear};
