/* Measures the column of grains when it has settled, and the heap once that is at rest. */
#include "world/grains/heap.h"
#include "world/grains/core.h"
#include "world/grains/flank.h"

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
    BULK_DENSITY,
    HEAP_FORM,
    HEAP_BASE,
    HEAP_GRAINS,
    JAMMED_GRAINS,
    FLANK_HEADING,
    CORE_BULK_DENSITY
};

static const ResultColumn COLUMNS[] = {
    [REPOSE_ANGLE] = {.name = "repose_angle",
                      ANGLE,
                      "angle of repose",
                      "The slope of the flank of the form in heap_form; NaN if the heap has none.",
                      .needs_rest = true},
    [REPOSE_ANGLE_STDERR] = {.name = "repose_angle_stderr",
                             ANGLE,
                             "standard error of the angle",
                             "The standard error of the fit that gives repose_angle. Repeats over "
                             "seed tell more.",
                             .needs_rest = true,
                             .is_of_method = true},
    [HEAP_HEIGHT] = {.name = "heap_height",
                     LENGTH,
                     "height of the heap",
                     "From heap_base to the top of the heap's highest grain.",
                     .needs_rest = true,
                     .is_extreme = true,
                     .is_size = true},
    [CENTRE_HEIGHT] = {.name = "centre_height",
                       LENGTH,
                       "height of the centre of mass",
                       "The height of the heap's centre of mass above heap_base. It varies "
                       "less from seed to seed than the angle does.",
                       .needs_rest = true,
                       .is_size = true},
    [PACKING_FRACTION] = {.name = "packing_fraction",
                          DIMENSIONLESS,
                          "packing fraction",
                          "The share of the settled column that its grains fill. The column is "
                          "taken to be twice as high as its centre of mass.",
                          .is_live = true},
    [RELEASE_TIME] =
        {.name = "release_time",
         TIME,
         "release time",
         "When the grains have settled, and the obstacles that wait for that start or vanish.",
         .is_live = true},
    [REST_TIME] = {.name = "stop_time",
                   TIME,
                   "stop time",
                   "When the heap is found to be at rest.",
                   .needs_rest = true},
    [FLANK_X] = {.name = "flank_x",
                 LENGTH,
                 "x of the flank",
                 "The x of the axis of a cone or crater, the crest of a ridge, or the "
                 "back of a ledge.",
                 .is_of_method = true},
    [FLANK_Y] = {.name = "flank_y",
                 LENGTH,
                 "y of the flank",
                 "The y of the axis of a cone or crater, the crest of a ridge, or the "
                 "back of a ledge.",
                 .is_of_method = true},
    [FLANK_APEX] = {.name = "flank_apex",
                    LENGTH,
                    "apex of the flank",
                    "The z of the fitted line at flank_x and flank_y.",
                    .is_of_method = true},
    [FLANK_INNER] = {.name = "flank_inner",
                     LENGTH,
                     "start of the flank",
                     "From flank_x and flank_y to the near end of the fit.",
                     .is_of_method = true},
    [FLANK_OUTER] = {.name = "flank_outer",
                     LENGTH,
                     "end of the flank",
                     "From flank_x and flank_y to the far end of the fit.",
                     .is_of_method = true},
    [BULK_DENSITY] = {.name = "bulk_density",
                      DENSITY,
                      "bulk density",
                      "The mass of the grains over the volume of the column that gives "
                      "packing_fraction.",
                      .is_live = true},
    [HEAP_FORM] = {.name = "heap_form",
                   DIMENSIONLESS,
                   "form of the heap",
                   "The form of the heap: 0 none, if it is too small or flat or not at rest; 1 "
                   "cone, 2 ridge, 3 ledge, "
                   "4 crater, 5 irregular.",
                   COLUMN_FLAG,
                   form_name,
                   .needs_rest = true},
    [HEAP_BASE] = {.name = "heap_base",
                   LENGTH,
                   "base of the heap",
                   "The z of what carries the heap, below its centre of mass.",
                   .is_of_method = true},
    [HEAP_GRAINS] = {.name = "heap_grains",
                     DIMENSIONLESS,
                     "grains in the heap",
                     "The grains that count in centre_height.",
                     COLUMN_COUNT,
                     .needs_rest = true,
                     .is_of_method = true},
    [JAMMED_GRAINS] = {.name = "jammed_grains",
                       DIMENSIONLESS,
                       "jammed grains",
                       "The grains that came to rest in a funnel, and so are no part of the heap.",
                       COLUMN_COUNT,
                       .needs_rest = true,
                       .is_of_method = true},
    [FLANK_HEADING] =
        {.name = "flank_heading",
         ANGLE,
         "heading of the flank",
         "The direction in which a straight flank falls, from x toward y; NaN for a round one.",
         .is_of_method = true},
    [CORE_BULK_DENSITY] =
        {.name = "core_bulk_density",
         DENSITY,
         "bulk density of the core",
         "The bulk density of the settled column, three radii or more from its walls, floor and "
         "top, as in a wide vessel; NaN if it has no such core.",
         .is_live = true},
};

enum { DIRECTIONS = 72 };

/* A column whose area changes by more than this share between two heights is in no upright tube. */
static const double UPRIGHT = 0.02;

typedef struct {
    double area, nearest_wall;
} Section;

static Section section_within_walls(const World *world, Vec3 from) {
    Section section = {0, INFINITY};
    double most = 1e4 * world->stage->grain_radius;
    for (int i = 0; i < DIRECTIONS && isfinite(section.area); i++) {
        double angle = 2 * M_PI * (i + 0.5) / DIRECTIONS;
        double wall = distance_to_obstacles(world, from, (Vec3){cos(angle), sin(angle), 0}, most);
        section.area += M_PI / DIRECTIONS * pow(wall, 2);
        section.nearest_wall = fmin(section.nearest_wall, wall);
    }
    return section;
}

typedef struct {
    double fraction, density, core_density;
} Packing;

static const Packing NO_PACKING = {NAN, NAN, NAN};

static Packing packing_of(const World *world, Pile pile, double base) {
    if (pile.count == 0)
        return NO_PACKING;
    double half_height = pile.centre.z - base;
    Section lower =
        section_within_walls(world, vec_add_scaled(pile.centre, VEC3_UP, -half_height * 0.9));
    Section upper =
        section_within_walls(world, vec_add_scaled(pile.centre, VEC3_UP, half_height * 0.9));
    if (!(fabs(upper.area / lower.area - 1) < UPRIGHT))
        return NO_PACKING;
    double volume = (lower.area + upper.area) * half_height;
    Cylinder column = {{pile.centre.x, pile.centre.y, base},
                       fmin(lower.nearest_wall, upper.nearest_wall),
                       2 * half_height};
    return (Packing){pile.volume / volume, pile.mass / volume, core_density(world, column)};
}

static void begin(void *notes, World *world, int subject) {
    (void)world, (void)subject;
    *(Packing *)notes = NO_PACKING;
}

static void observe(void *notes, World *world) {
    if (world->settled_time != world->state.time)
        return;
    Heap column = heap_find(world);
    *(Packing *)notes = packing_of(world, column.pile, column.base);
}

static void measure_flank(const Heap *heap, Arena *arena, double *results) {
    Flank flank = flank_fit(heap->grains, heap->grain_count, arena);
    results[HEAP_FORM] = flank.form;
    results[FLANK_HEADING] = flank.heading;
    results[REPOSE_ANGLE] = flank.angle;
    results[REPOSE_ANGLE_STDERR] = flank.angle_stderr;
    results[FLANK_X] = flank.centre_x;
    results[FLANK_Y] = flank.centre_y;
    results[FLANK_APEX] = heap->base + flank.apex_height;
    results[FLANK_INNER] = flank.inner;
    results[FLANK_OUTER] = flank.outer;
}

static void glance(void *notes, World *world, double *results) {
    const Packing *packing = notes;
    results[PACKING_FRACTION] = packing->fraction;
    results[BULK_DENSITY] = packing->density;
    results[CORE_BULK_DENSITY] = packing->core_density;
    results[RELEASE_TIME] = world->settled_time;
}

/* All that a glance gives is of the column, as it was when it settled. */
static bool is_final(const void *notes, const World *world, int column) {
    (void)notes;
    return COLUMNS[column].is_live && !isnan(world->settled_time);
}

static void report(void *notes, World *world, double *results) {
    glance(notes, world, results);
    results[REST_TIME] = world_outcome(world) == STATUS_STOPPED ? world->state.time : NAN;
    Heap heap = heap_find(world);
    results[HEAP_BASE] = heap.base;
    results[HEAP_GRAINS] = heap.pile.count;
    results[HEAP_HEIGHT] = heap.pile.top - heap.base;
    results[CENTRE_HEIGHT] = heap.pile.centre.z - heap.base;
    /* A pile that still flows has no angle of repose. Strays may fall for ever past one at rest. */
    if (!world->is_over)
        return;
    results[JAMMED_GRAINS] = heap.jammed_count;
    if (!world->is_blocked)
        measure_flank(&heap, world->stage->arena, results);
}

const Observer OBSERVER_HEAP = {
    OBSERVER_COLUMNS(COLUMNS), .notes_size = sizeof(Packing), .begin = begin,  .observe = observe,
    .glance = glance,          .is_final = is_final,          .report = report};
