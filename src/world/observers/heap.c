/* Measures the column of grains when it has settled, and the heap once that is at rest. */
#include "world/flank.h"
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
    FLANK_OUTER,
    BULK_DENSITY
};

static const ResultColumn COLUMNS[] = {
    [REPOSE_ANGLE] = {.name = "repose_angle",
                      ANGLE,
                      "angle of repose",
                      "Of a cone fitted to the flank; NaN if the grains make no heap.",
                      .needs_rest = true},
    [REPOSE_ANGLE_STDERR] = {.name = "repose_angle_stderr",
                             ANGLE,
                             "standard error of the angle",
                             "Of that fit. Repeats over seed tell more.",
                             .needs_rest = true},
    [HEAP_HEIGHT] = {.name = "heap_height",
                     LENGTH,
                     "height of the heap",
                     "Of the top of the highest grain.",
                     .needs_rest = true},
    [CENTRE_HEIGHT] = {.name = "centre_height",
                       LENGTH,
                       "height of the centre of mass",
                       "Above the floor. It varies less from seed to seed than the angle does.",
                       .needs_rest = true},
    [PACKING_FRACTION] = {.name = "packing_fraction",
                          DIMENSIONLESS,
                          "packing fraction",
                          "In the tube, of a column twice as high as its centre of mass."},
    [RELEASE_TIME] =
        {.name = "release_time",
         TIME,
         "release time",
         "When the grains have settled, and the obstacles that wait for that start or vanish."},
    [REST_TIME] = {.name = "stop_time",
                   TIME,
                   "stop time",
                   "When the heap is found to be at rest.",
                   .needs_rest = true},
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
    [BULK_DENSITY] = {.name = "bulk_density",
                      DENSITY,
                      "bulk density",
                      "The mass of the grains over the volume of the column that gives "
                      "packing_fraction."},
};

enum { DIRECTIONS = 72 };

/* A column whose area changes by more than this share between two heights is in no upright tube. */
static const double UPRIGHT = 0.02;

/* How far the obstacles are along a straight line; INFINITY beyond `most`. */
static double distance_along(const World *world, Vec3 from, Vec3 direction, double most) {
    Cast cast = {from, direction, world->stage->grain_radius / 100, most};
    double nearest = INFINITY;
    /* The ground comes first, and a line along it is slow to follow for long. */
    for (int i = world->stage->obstacle_count - 1; i >= 0; i--) {
        Vec3 normal = vec_scale(direction, -1);
        cast.most = fmin(most, nearest + world->stage->grain_radius);
        double way = pose_cast(&world->stage->obstacles[i], &world->state.poses[i], cast, &normal);
        nearest = fmin(nearest, way - cast.radius / vec_dot(normal, direction));
    }
    return nearest;
}

/* Straight below the centre of mass. Where nothing is, it is under the lowest grain. */
static double floor_height(const World *world, Pile pile) {
    double depth = distance_along(world, pile.centre, (Vec3){0, 0, -1},
                                  pile.centre.z - pile.bottom + world->stage->grain_radius);
    return isfinite(depth) ? pile.centre.z - depth : pile.bottom;
}

static double area_within_walls(const World *world, Vec3 from) {
    double area = 0, most = 1e4 * world->stage->grain_radius;
    for (int i = 0; i < DIRECTIONS && isfinite(area); i++) {
        double angle = 2 * M_PI * (i + 0.5) / DIRECTIONS;
        area += M_PI / DIRECTIONS *
                pow(distance_along(world, from, (Vec3){cos(angle), sin(angle), 0}, most), 2);
    }
    return area;
}

static double column_volume(const World *world, Pile pile) {
    if (pile.count == 0)
        return NAN;
    double half_height = pile.centre.z - floor_height(world, pile);
    double lower =
        area_within_walls(world, vec_add_scaled(pile.centre, VEC3_UP, -half_height * 0.9));
    double upper =
        area_within_walls(world, vec_add_scaled(pile.centre, VEC3_UP, half_height * 0.9));
    return fabs(upper / lower - 1) < UPRIGHT ? (lower + upper) * half_height : NAN;
}

typedef struct {
    double fraction, density;
} Packing;

static void begin(void *notes, World *world, int subject) {
    (void)world, (void)subject;
    *(Packing *)notes = (Packing){NAN, NAN};
}

static void observe(void *notes, World *world) {
    if (world->settled_time != world->state.time)
        return;
    Pile pile = grains_pile(world);
    double volume = column_volume(world, pile);
    *(Packing *)notes = (Packing){pile.volume / volume, pile.mass / volume};
}

static void measure_flank(const World *world, double floor, double *results) {
    const Stage *stage = world->stage;
    Grain *grains = ARENA_NEW(stage->arena, Grain, (size_t)stage->grain_count);
    int count = 0;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        Vec3 place = world->state.bodies[i].position;
        if (!world->state.bodies[i].removed_by && place.z > floor)
            grains[count++] =
                (Grain){place.x, place.y, place.z - floor, stage->bodies[i].solid.radius};
    }
    Flank flank = flank_fit(grains, count, stage->arena);
    results[REPOSE_ANGLE] = flank.angle;
    results[REPOSE_ANGLE_STDERR] = flank.angle_stderr;
    results[FLANK_X] = flank.centre_x;
    results[FLANK_Y] = flank.centre_y;
    results[FLANK_APEX] = floor + flank.apex_height;
    results[FLANK_INNER] = flank.inner_radius;
    results[FLANK_OUTER] = flank.outer_radius;
}

static void report(void *notes, World *world, double *results) {
    const Packing *packing = notes;
    results[PACKING_FRACTION] = packing->fraction;
    results[BULK_DENSITY] = packing->density;
    results[RELEASE_TIME] = world->settled_time;
    results[REST_TIME] = world->status == STATUS_STOPPED ? world->state.time : NAN;
    Pile pile = grains_pile(world);
    if (pile.count == 0)
        return;
    double floor = floor_height(world, pile);
    results[HEAP_HEIGHT] = pile.top - floor;
    results[CENTRE_HEIGHT] = pile.centre.z - floor;
    if (world->status == STATUS_STOPPED) /* a pile that still flows has no angle of repose */
        measure_flank(world, floor, results);
}

const Observer OBSERVER_HEAP = {OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Packing),
                                .begin = begin, .observe = observe, .report = report};
