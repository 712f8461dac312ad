/* Counts the bodies that enter a region, fits the rate at which it takes the grains, and gives the
 * rate that a hopper should have. */
#include "stats/line_fit.h"
#include "world/events.h"
#include "world/grains/grains.h"
#include "world/observers/observer.h"

#include <gsl/gsl_sort.h>

/* ---- Arches */

/* These tell whether grains at rest have jammed: they span an opening in a floor or in a wall. */

/* In radii of the grain: from its centre down, so much is clear under an arch. */
static const double HOLLOW = 3;

/* In radii: a grain that leans on an upright wall meets it within this, in one of the directions.
 */
static const double LEANING = 1.2;

/* In radii. No arch of dry grains is twice as wide as this. */
enum { WIDEST = 8, DIRECTIONS = 8 };

static const Vec3 DOWN = {0, 0, -1};

static Vec3 direction_of(int number) {
    return (Vec3){cos(2 * M_PI * number / DIRECTIONS), sin(2 * M_PI * number / DIRECTIONS), 0};
}

static bool meets_obstacle(const World *world, Vec3 from, Vec3 direction, double radius,
                           double radii) {
    Cast cast = {from, direction, radius / 100, radii * radius};
    Vec3 normal;
    for (int i = 0; i < world->stage->obstacle_count; i++)
        if (isfinite(pose_cast(&world->stage->obstacles[i], &world->state.poses[i], cast, &normal)))
            return true;
    return false;
}

typedef enum { SIDE_OPEN, SIDE_WALL, SIDE_FLOOR } Side;

static Side side_toward(const World *world, Vec3 from, Vec3 direction, double radius) {
    for (int radii = 1; radii <= WIDEST; radii++) {
        if (meets_obstacle(world, vec_add_scaled(from, direction, (radii - 1) * radius), DOWN,
                           radius, HOLLOW + 1))
            return SIDE_FLOOR;
        if (meets_obstacle(world, from, direction, radius, radii))
            return SIDE_WALL;
    }
    return SIDE_OPEN;
}

/* A grain that overhangs an edge has nothing below it either, but nothing faces that edge. Between
 * two walls, a hollow may be a mere void in a bed, so it must be open down to the height `outlet`.
 */
static bool is_over_opening(const World *world, Vec3 place, double radius, double outlet) {
    if (meets_obstacle(world, place, DOWN, radius, HOLLOW + 1))
        return false;
    bool is_enclosed = false, is_shaft = false;
    for (int i = 0; i < DIRECTIONS / 2; i++) {
        Side one = side_toward(world, place, direction_of(i), radius);
        Side other = side_toward(world, place, direction_of(i + DIRECTIONS / 2), radius);
        if ((one == SIDE_OPEN && other == SIDE_FLOOR) || (one == SIDE_FLOOR && other == SIDE_OPEN))
            return false;
        is_enclosed |= one == SIDE_FLOOR || other == SIDE_FLOOR;
        is_shaft |= one == SIDE_WALL && other == SIDE_WALL;
    }
    return is_enclosed || (is_shaft && !meets_obstacle(world, place, DOWN, radius,
                                                       fmax(0, place.z - outlet) / radius));
}

/* An outlet can be so narrow that it lies under the rim of a grain alone. */
static bool covers_opening(const World *world, Vec3 centre, double radius, double outlet) {
    bool covers = is_over_opening(world, centre, radius, outlet);
    for (int i = 0; i < DIRECTIONS && !covers; i++)
        covers = is_over_opening(world, vec_add_scaled(centre, direction_of(i), 0.9 * radius),
                                 radius, outlet);
    return covers;
}

/* Whether the grain leans on an upright wall that has an opening further down. Had the grains
 * drained through that, none would lie so high. */
static bool leans_over_opening(const World *world, Vec3 centre, double radius) {
    for (int i = 0; i < DIRECTIONS; i++) {
        Vec3 out = direction_of(i);
        if (!meets_obstacle(world, centre, out, radius, LEANING) ||
            !meets_obstacle(world, vec_add_scaled(centre, DOWN, -2 * radius), out, radius, LEANING))
            continue;
        int open = 0;
        for (int radii = 1; radii <= WIDEST && !meets_obstacle(world, centre, DOWN, radius, radii);
             radii++) {
            Vec3 lower = vec_add_scaled(centre, DOWN, radii * radius);
            open = meets_obstacle(world, lower, out, radius, HOLLOW + 1) ? 0 : open + 1;
            if (open == 2) /* one could be a crack between the wall and the floor */
                return true;
        }
    }
    return false;
}

/* `rising` has the bodies from the lowest up, and the grain is at `rank` in it. */
static bool has_grain_below(const World *world, const size_t *rising, size_t rank) {
    const BodyState *bodies = world->state.bodies;
    Vec3 centre = bodies[rising[rank]].position;
    double radius = world->stage->bodies[rising[rank]].solid.radius;
    while (rank-- > 0 && centre.z - bodies[rising[rank]].position.z < 2 * HOLLOW * radius) {
        const BodyState *other = &bodies[rising[rank]];
        if (!other->removed_by && level_distance(other->position, centre) <
                                      world->stage->bodies[rising[rank]].solid.radius + radius / 2)
            return true;
    }
    return false;
}

static bool arch_is_above(const World *world, Bounds region) {
    const Stage *stage = world->stage;
    size_t count = (size_t)stage->body_count, *rising = ARENA_NEW(stage->arena, size_t, count);
    double *heights = ARENA_NEW(stage->arena, double, count);
    for (size_t i = 0; i < count; i++)
        heights[i] = world->state.bodies[i].position.z;
    gsl_sort_index(rising, heights, 1, count);
    for (size_t rank = 0; rank < count; rank++) {
        int i = (int)rising[rank];
        const BodyState *grain = &world->state.bodies[i];
        double radius = stage->bodies[i].solid.radius;
        if (grain->removed_by || grain->position.z <= region.low.z ||
            events_have_lost(stage, &world->state, i))
            continue;
        if (has_grain_below(world, rising, rank)
                ? leans_over_opening(world, grain->position, radius)
                : covers_opening(world, grain->position, radius, region.high.z))
            return true;
    }
    return false;
}

/* ---- Entries and the rate of flow */

DEFINE_NAMES(flow_name, "not_measured", "flowed", "jammed", "out_of_time", "too_sudden", "missed",
             "jammed_late", "drained", "sorted", "ended")

static DEFINE_NAMES(visit_name, "missed", "stayed", "came_out")

enum { VISIT_MISSED, VISIT_STAYED, VISIT_CAME_OUT };

enum { COUNT, HELD_MASS, ENTRY_TIME, ENTRY_SPEED, MASS_RATE, SHARE, FLOW, VISIT };

static const ResultColumn REGION_COLUMNS[] = {
    [COUNT] = {.name = "count",
               DIMENSIONLESS,
               "count",
               "The number of bodies that the region NAME holds at the end, or has "
               "removed.",
               COLUMN_COUNT,
               .needs_rest = true,
               .counts_bodies = true,
               .is_live = true},
    [HELD_MASS] = {.name = "mass",
                   MASS,
                   "mass",
                   "The mass of the bodies that the region NAME holds at the end, or has"
                   " removed.",
                   .needs_rest = true,
                   .is_live = true},
    [ENTRY_TIME] = {.name = "time",
                    TIME,
                    "entry time",
                    "When a body first enters the region NAME; NaN if none does.",
                    .is_live = true},
    [ENTRY_SPEED] = {.name = "entry_speed",
                     SPEED,
                     "entry speed",
                     "The speed of the first body to enter the region NAME, as it enters.",
                     .is_size = true,
                     .is_live = true},
    [MASS_RATE] = {.name = "rate",
                   MASS_FLOW,
                   "rate",
                   "The rate at which grains enter the region NAME. It is fitted while the region "
                   "takes from 10 to 60 % of the grains' mass. If more than the "
                   "rest go elsewhere, it is fitted from 10 to 90 % of what it does take."},
    [SHARE] = {.name = "share",
               DIMENSIONLESS,
               "share of the grains",
               "The share of the grains' mass that has entered the region NAME by "
               "the end, whether or not it has stayed.",
               .needs_rest = true,
               .is_share = true,
               .is_live = true},
    [FLOW] = {.name = "flow",
              DIMENSIONLESS,
              "flow",
              "Why the region NAME has a rate or none: 0 not_measured, 1 flowed, 2 jammed, 3 "
              "out_of_time, "
              "4 too_sudden, 5 missed, 6 jammed_late, 7 drained, 8 sorted, 9 ended.",
              COLUMN_FLAG,
              flow_name},
    [VISIT] = {.name = "visit",
               DIMENSIONLESS,
               "visit",
               "What happened at the region NAME: 0 missed, if no body entered; 1 stayed, if it "
               "has one at the end; 2 came_out.",
               COLUMN_FLAG,
               visit_name,
               .needs_rest = true,
               .is_live = true},
};

/* Shares of the grains' mass. The flow is steady between them. */
static const double FIT_FROM = 0.1, FIT_TO = 0.6;

/* As a share of what it takes, for a region that gets only a part of a stream. */
static const double FIT_OF_SHARE_TO = 0.9;

/* Of the number of mean grains that would make up the mass that is fitted. */
static const double LEAST_FITTED = 0.3;

enum { FEWEST_STEPS = 5, FEWEST_GRAINS = 20 };

/* A look by which more grains had entered. Looks come at even times. */
typedef struct {
    int64_t look;
    double time, taken;
    int grain_count;
} Rise;

typedef struct {
    const Region *region;
    bool *has_entered;

    double entry_time, entry_speed;
    double all_grains, taken; /* masses */
    int grain_count;          /* that it has taken */
    int64_t look_count;
    int rise_count;
    Rise *rises;
} Tally;

static void begin_region(void *notes, World *world, int subject) {
    Tally *tally = notes;
    const Stage *stage = world->stage;
    tally->region = &stage->regions[subject];
    tally->has_entered = ARENA_NEW(stage->arena, bool, (size_t)stage->body_count);

    tally->entry_time = tally->entry_speed = NAN;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        tally->all_grains += stage->bodies[i].mass;
}

/* A body is followed along its whole way, so that no region is too thin to see it. */
static void note_entry(Tally *tally, const World *world, int number) {
    const State *state = &world->state;
    const BodyState *body = &state->bodies[number];
    double share = tally->has_entered[number] ? NAN : region_entry(tally->region, body);
    if (isnan(share) || (body->removed_by && share > region_entry(body->removed_by, body)))
        return;
    tally->has_entered[number] = true;
    double mass = number < stage_first_grain(world->stage) ? 0 : world->stage->bodies[number].mass;
    tally->grain_count += mass > 0;
    tally->taken += mass;
    double time = state->last_moment + share * (state->moment - state->last_moment);
    if (!(time >= tally->entry_time)) {
        tally->entry_time = time;
        tally->entry_speed = vec_length(body->velocity);
    }
}

static void note_entries(void *notes, World *world) {
    Tally *tally = notes;
    const State *state = &world->state;
    for (int i = 0; !tally->region->removes && i < state->present_bodies.count; i++)
        note_entry(tally, world, state->present_bodies.items[i]);
    FOR_EACH(i, state->leavers)
        if (!tally->region->removes || state->bodies[i].removed_by == tally->region)
            note_entry(tally, world, i);
}

static void observe_region(void *notes, World *world) {
    Tally *tally = notes;
    note_entries(tally, world);
    tally->look_count++;
    if (tally->taken > (tally->rise_count ? tally->rises[tally->rise_count - 1].taken : 0))
        (void)ARENA_PUSH(
            world->stage->arena, tally->rises, tally->rise_count,
            ((Rise){tally->look_count, world->state.time, tally->taken, tally->grain_count}));
}

/* Whether it could still get its share, from the grains that are neither removed nor lost. */
static bool has_enough_left(const Tally *tally, const World *world) {
    double mass = tally->taken;
    for (int i = stage_first_grain(world->stage); i < world->stage->body_count; i++)
        if (body_is_waiting(&world->state.bodies[i]) ||
            (!tally->has_entered[i] && !world->state.bodies[i].removed_by &&
             !events_have_lost(world->stage, &world->state, i)))
            mass += world->stage->bodies[i].mass;
    return mass >= FIT_TO * tally->all_grains;
}

/* Grains at rest lie over an opening, above where the others came in. */
static bool has_jammed(const Tally *tally, const World *world) {
    return world->is_over && arch_is_above(world, tally->region->bounds);
}

/* The mass that it has taken against time, at each look while that is between these two. */
static Flow fit_rate(const Tally *tally, const World *world, double from, double to, double *rate) {
    LineFit fit;
    line_fit_reset(&fit);
    int before = 0, after = 0;
    for (const Rise *rise = tally->rises; rise < tally->rises + tally->rise_count; rise++) {
        before = rise->taken < from ? rise->grain_count : before;
        after = rise->grain_count;
        if (rise->taken >= to)
            break;
        double looks = (double)(rise[1].look - rise->look);
        for (int look = 0; rise->taken >= from && look < looks; look++)
            line_fit_add(&fit, rise->time + (rise[1].time - rise->time) * look / looks,
                         rise->taken);
    }
    Line line = line_fit_finish(&fit);
    if (line_fit_count(&fit) < FEWEST_STEPS || !(line.slope > 0))
        return FLOW_TOO_SUDDEN;
    *rate = line.slope;
    double usual = world->stage->grain_count * (to - from) / tally->all_grains;
    if (after - before < LEAST_FITTED * usual)
        return FLOW_SORTED;
    return has_jammed(tally, world) ? FLOW_JAMMED_LATE : FLOW_STEADY;
}

static Flow judge_flow(const Tally *tally, const World *world, double *rate) {
    double all = tally->all_grains, own = tally->taken;
    if (own >= FIT_TO * all)
        return fit_rate(tally, world, FIT_FROM * all, FIT_TO * all, rate);
    if (world->is_ended_early)
        return FLOW_ENDED;
    if (!has_enough_left(tally, world)) /* the others went elsewhere */
        return tally->grain_count < FEWEST_GRAINS
                   ? FLOW_MISSED
                   : fit_rate(tally, world, FIT_FROM * own, FIT_OF_SHARE_TO * own, rate);
    if (!world->is_over)
        return FLOW_OUT_OF_TIME;
    return has_jammed(tally, world) ? FLOW_JAMMED : FLOW_DRAINED;
}

static void glance_at_region(void *notes, World *world, double *results) {
    Tally *tally = notes;
    Holding held = region_holding(tally->region, world->stage, &world->state);
    results[COUNT] = held.count;
    results[HELD_MASS] = held.mass;
    results[ENTRY_TIME] = tally->entry_time;
    results[ENTRY_SPEED] = tally->entry_speed;
    results[VISIT] = results[COUNT] > 0         ? VISIT_STAYED
                     : isnan(tally->entry_time) ? VISIT_MISSED
                                                : VISIT_CAME_OUT;
    if (world->stage->grain_count > 0)
        results[SHARE] = fmin(1, tally->taken / tally->all_grains);
}

static void report_region(void *notes, World *world, double *results) {
    glance_at_region(notes, world, results);
    if (world->stage->grain_count > 0)
        results[FLOW] = judge_flow(notes, world, &results[MASS_RATE]);
}

static bool is_final_in_region(const void *notes, const World *world, int column) {
    const Tally *tally = notes;
    if (column == MASS_RATE)
        return world->stage->grain_count > 0 && tally->taken >= FIT_TO * tally->all_grains;
    return (column == ENTRY_TIME || column == ENTRY_SPEED) && !isnan(tally->entry_time);
}

const Observer OBSERVER_REGION = {
    OBSERVER_COLUMNS(REGION_COLUMNS), .subject = OF_EACH_REGION,
    .notes_size = sizeof(Tally),      .begin = begin_region,
    .observe_substep = note_entries,  .observe = observe_region,
    .glance = glance_at_region,       .is_final = is_final_in_region,
    .report = report_region,
};

/* ---- What a region has of each named group */

static const ResultColumn PORTION_COLUMNS[] = {
    [COUNT] =
        {.name = "count",
         DIMENSIONLESS,
         "count",
         "The number of grains of that group which the region holds at the end, or has removed.",
         COLUMN_COUNT,
         .needs_rest = true,
         .counts_bodies = true,
         .is_live = true},
    [HELD_MASS] =
        {.name = "mass",
         MASS,
         "mass",
         "The mass of the grains of that group which the region holds at the end, or has removed.",
         .needs_rest = true,
         .is_live = true},
};

static void begin_portion(void *notes, World *world, int subject) {
    (void)world;
    *(int *)notes = subject;
}

static void report_portion(void *notes, World *world, double *results) {
    Holding held = portion_holding(*(int *)notes, world->stage, &world->state);
    results[COUNT] = held.count;
    results[HELD_MASS] = held.mass;
}

const Observer OBSERVER_PORTION = {OBSERVER_COLUMNS(PORTION_COLUMNS), .subject = OF_EACH_PORTION,
                                   .notes_size = sizeof(int), .begin = begin_portion,
                                   .report = report_portion};

/* ---- Beverloo's law */

/* The law of Beverloo, Leniger and van de Velde, Chemical Engineering Science 15 (1961) 260-269: W
 * = C rho sqrt(g) (D - k d)^2.5, for a bulk density rho, an outlet D and grains d wide. */

static const ResultColumn BEVERLOO_COLUMNS[] = {
    {.name = "discharge_rate_theory",
     MASS_FLOW,
     "rate by Beverloo's law",
     "Beverloo's law with C = 0.58, k = 1.4 and a packing of 0.55. It is "
     "an empirical law, for round grains and floors up to 45 degrees.",
     .is_of_method = true},
};

static const double BEVERLOO_C = 0.58, BEVERLOO_K = 1.4, STEEPEST_FLOOR = 45;

static void conclude_beverloo(const World *world, double *results) {
    const Setup *setup = world->setup;
    double opening = 2 * (setup->outlet_radius - BEVERLOO_K * setup->radius);
    double bulk_density = USUAL_PACKING * setup->mass / solid_of(setup).volume;
    if (setup->floor_slope <= STEEPEST_FLOOR)
        results[0] = BEVERLOO_C * bulk_density * sqrt(setup->gravity) * pow(fmax(0, opening), 2.5);
}

const Observer OBSERVER_BEVERLOO = {OBSERVER_COLUMNS(BEVERLOO_COLUMNS),
                                    .conclude = conclude_beverloo};
