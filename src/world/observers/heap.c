/* Waits for the grains to settle, lifts the tube, and measures the heap once that is at rest. */
#include "stats/flank.h"
#include "world/grains.h"

enum {
    REPOSE_ANGLE,
    REPOSE_ANGLE_STDERR,
    HEAP_HEIGHT,
    CENTRE_HEIGHT,
    PACKING_FRACTION,
    RELEASE_TIME,
    REST_TIME,
    FLANK_X,
    FLANK_Y,
    FLANK_APEX,
    FLANK_INNER,
    FLANK_OUTER
};

static const ResultColumn COLUMNS[] = {
    [REPOSE_ANGLE] = {.name = "repose_angle",
                      ANGLE,
                      "angle of repose",
                      "Of a cone fitted to the flank; NaN if the grains make no heap."},
    [REPOSE_ANGLE_STDERR] = {.name = "repose_angle_stderr",
                             ANGLE,
                             "standard error of the angle",
                             "Of that fit. Repeats over seed tell more."},
    [HEAP_HEIGHT] = {.name = "heap_height",
                     LENGTH,
                     "height of the heap",
                     "Of the top of the highest grain."},
    [CENTRE_HEIGHT] = {.name = "centre_height",
                       LENGTH,
                       "height of the centre of mass",
                       "Above the floor. It varies less from seed to seed than the angle does."},
    [PACKING_FRACTION] = {.name = "packing_fraction",
                          DIMENSIONLESS,
                          "packing fraction",
                          "In the tube, of a column twice as high as its centre of mass."},
    [RELEASE_TIME] = {.name = "release_time",
                      TIME,
                      "release time",
                      "When the grains have settled, and the tube starts to rise."},
    [REST_TIME] = {.name = "stop_time", TIME, "stop time", "When the heap is found to be at rest."},
    [FLANK_X] = {.name = "flank_x", LENGTH, "x of the cone", "Of the axis of the fitted cone."},
    [FLANK_Y] = {.name = "flank_y", LENGTH, "y of the cone", "The same, in y."},
    [FLANK_APEX] = {.name = "flank_apex", LENGTH, "apex of the cone", "Its height on that axis."},
    [FLANK_INNER] = {.name = "flank_inner",
                     LENGTH,
                     "start of the flank",
                     "From that axis to where the fit begins."},
    [FLANK_OUTER] = {.name = "flank_outer",
                     LENGTH,
                     "end of the flank",
                     "From that axis to where the fit ends."},
};

/* Grains tremble under the iterative solver, and may spin for ever, so rest is judged by how far
 * they go. In this many grain times, a settled column sinks by less than the first share of its
 * height, and no grain of a heap at rest moves by the second share of a radius. */
static const double WATCH = 2, SETTLED = 0.005, AT_REST = 0.02;

typedef struct {
    double since; /* when the watch began */
    Vec3 *places; /* of the grains then */
    double centre_height;
    double release_time, packing_fraction;
} Watch;

static void start_watch(Watch *watch, const World *world) {
    watch->since = world->state.time;
    watch->centre_height = grains_centre_of_mass(world).z;
    for (int i = 0; i < world->stage->body_count; i++)
        watch->places[i] = world->state.bodies[i].position;
}

static void begin(void *notes, World *world) {
    Watch *watch = notes;
    watch->places = ARENA_NEW(world->stage->arena, Vec3, (size_t)world->stage->body_count);
    watch->since = watch->release_time = watch->packing_fraction = NAN;
}

static void release(Watch *watch, const World *world) {
    double volume = 0, height = 2 * grains_centre_of_mass(world).z;
    for (int i = 0; i < world->stage->body_count; i++)
        volume += world->stage->bodies[i].solid.volume;
    watch->packing_fraction = volume / (M_PI * pow(world->stage->vessel.radius, 2) * height);
    watch->release_time = world->state.time;
}

static double top_of_grains(const World *world) {
    double top = 0;
    for (int i = 0; i < world->stage->body_count; i++)
        top = fmax(top, world->state.bodies[i].position.z + world->stage->bodies[i].solid.radius);
    return top;
}

static bool is_at_rest(const Watch *watch, const World *world) {
    double limit = AT_REST * world->setup->radius;
    for (int i = 0; i < world->stage->body_count; i++)
        if (vec_square(vec_sub(world->state.bodies[i].position, watch->places[i])) > limit * limit)
            return false;
    return world->state.tube_lift > top_of_grains(world);
}

static void observe(void *notes, World *world) {
    Watch *watch = notes;
    State *state = &world->state;
    if (isnan(watch->since)) {
        start_watch(watch, world);
    } else if (state->time - watch->since >= WATCH * grain_time(world->setup) * (1 - 1e-9)) {
        double sunk = fabs(watch->centre_height - grains_centre_of_mass(world).z);
        if (isnan(watch->release_time) && sunk < SETTLED * watch->centre_height)
            release(watch, world);
        else if (is_at_rest(watch, world))
            world->status = STATUS_STOPPED;
        start_watch(watch, world);
    }
    world->is_over = world->status == STATUS_STOPPED;
    if (!isnan(watch->release_time))
        state->tube_lift = world->stage->vessel.speed *
                           (state->time + world->setup->timestep - watch->release_time);
}

static void measure_flank(const World *world, double *results) {
    const Stage *stage = world->stage;
    Grain *grains = ARENA_NEW(stage->arena, Grain, (size_t)stage->body_count);
    for (int i = 0; i < stage->body_count; i++)
        grains[i] =
            (Grain){VEC3_XYZ(world->state.bodies[i].position), stage->bodies[i].solid.radius};
    Flank flank = flank_fit(grains, stage->body_count, stage->arena);
    results[REPOSE_ANGLE] = flank.angle;
    results[REPOSE_ANGLE_STDERR] = flank.angle_stderr;
    results[FLANK_X] = flank.centre_x;
    results[FLANK_Y] = flank.centre_y;
    results[FLANK_APEX] = flank.apex_height;
    results[FLANK_INNER] = flank.inner_radius;
    results[FLANK_OUTER] = flank.outer_radius;
}

static void report(void *notes, World *world, double *results) {
    const Watch *watch = notes;
    results[HEAP_HEIGHT] = top_of_grains(world);
    results[CENTRE_HEIGHT] = grains_centre_of_mass(world).z;
    results[PACKING_FRACTION] = watch->packing_fraction;
    results[RELEASE_TIME] = watch->release_time;
    if (world->status == STATUS_STOPPED) { /* a pile that still flows has no angle of repose */
        results[REST_TIME] = world->state.time;
        measure_flank(world, results);
    }
}

const Observer OBSERVER_HEAP = {OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Watch),
                                .begin = begin, .observe = observe, .report = report};
