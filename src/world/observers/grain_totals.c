/* What any world of grains has at its end. */
#include "world/engine/broad_phase.h"
#include "world/grains/grains.h"
#include "world/grains/pouring.h"
#include "world/observers/observer.h"
#include "world/scene/layout.h"

/* ---- Times, counts and distances */

static const ResultColumn TIME_COLUMNS[] = {
    {.name = "release_time",
     TIME,
     "release time",
     "When the grains have settled, and the obstacles that wait for that start or vanish.",
     .is_live = true},
    {.name = "stop_time",
     TIME,
     "stop time",
     "When all grains and bodies are found to be at rest.",
     .needs_rest = true},
};

static void report_times(void *notes, World *world, double *results) {
    (void)notes;
    results[0] = world->settled_time;
    results[1] = world_outcome(world) == STATUS_STOPPED ? world->state.time : NAN;
}

static bool is_final_time(const void *notes, const World *world, int column) {
    (void)notes;
    return column == 0 && !isnan(world->settled_time);
}

const Observer OBSERVER_GRAIN_TIMES = {OBSERVER_COLUMNS(TIME_COLUMNS), .is_final = is_final_time,
                                       .report = report_times};

static const ResultColumn LEFT_COLUMNS[] = {
    {.name = "grains_left",
     DIMENSIONLESS,
     "grains left",
     "The grains that no region has removed by the end.",
     COLUMN_COUNT,
     .needs_rest = true,
     .is_live = true},
};

static void report_left(void *notes, World *world, double *results) {
    (void)notes;
    results[0] = grains_pile(world).count;
}

const Observer OBSERVER_GRAINS_LEFT = {OBSERVER_COLUMNS(LEFT_COLUMNS), .report = report_left};

static const ResultColumn STOP_COLUMNS[] = {
    {.name = "stop_distance",
     LENGTH,
     "stop distance",
     "Among grains: where the first body is once all is at rest, straight from its launch.",
     .needs_rest = true,
     .is_size = true},
};

static void report_stop(void *notes, World *world, double *results) {
    (void)notes;
    if (world_outcome(world) == STATUS_STOPPED)
        results[0] = stage_distance(world->stage, world->state.bodies[0].position);
}

const Observer OBSERVER_STOP_AMONG_GRAINS = {OBSERVER_COLUMNS(STOP_COLUMNS), .report = report_stop};

/* ---- Overlap */

/* How far the iterative solver has let the grains sink into each other. */

static const ResultColumn OVERLAP_COLUMNS[] = {
    {.name = "overlap",
     DIMENSIONLESS,
     "deepest overlap",
     "The deepest overlap at the end, over the radius of the smaller of the two that touch.",
     .is_solver_error = true,
     .is_of_method = true},
};

static double into_obstacles(const World *world, Vec3 centre, double radius) {
    double deepest = 0;
    for (int i = 0; i < world->stage->obstacle_count; i++) {
        ClosestPoint points[MOST_CLOSEST];
        if (pose_closest(&world->stage->obstacles[i], &world->state.poses[i], centre, VEC3_ZERO,
                         radius, points))
            deepest = fmax(deepest, radius - points[0].distance);
    }
    return deepest;
}

static void report_overlap(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    const ShapeState *shapes = world->state.shapes;
    double *radii = ARENA_NEW(stage->arena, double, (size_t)stage->shape_count), deepest = 0;
    FOR_EACH(i, world->state.present_shapes) {
        radii[i] = solid_thickness(&stage->shapes[i].solid);
        deepest = fmax(deepest, into_obstacles(world, shapes[i].position, radii[i]) /
                                    stage_overlap_radius(stage, radii[i], INFINITY));
    }
    Neighbours near = {stage->arena, stage->shape_count, radii, .stage = stage};
    neighbours_find(&near, shapes, world->state.present_shapes);
    for (const Pair *pair = near.pairs; pair && pair < near.pairs + near.count; pair++) {
        double own = radii[pair->first], other = radii[pair->second];
        double apart =
            vec_length(vec_sub(shapes[pair->first].position, shapes[pair->second].position));
        deepest = fmax(deepest, (own + other - apart) / stage_overlap_radius(stage, own, other));
    }
    results[0] = deepest;
}

const Observer OBSERVER_OVERLAP = {OBSERVER_COLUMNS(OVERLAP_COLUMNS), .report = report_overlap};

/* ---- What the solver has taken */

static const ResultColumn STIFFNESS_COLUMNS[] = {
    {.name = "mean_timestep",
     TIME,
     "mean timestep",
     "The mean length of the steps that grains took. They divide each timestep, which steps "
     "counts, where their load or "
     "their speed asks for it.",
     .is_diagnostic = true,
     .is_of_method = true,
     .is_solver_error = true},
    {.name = "mean_iterations",
     DIMENSIONLESS,
     "mean iterations",
     "The mean number of the solver's iterations in a step of grains.",
     .is_diagnostic = true,
     .is_of_method = true,
     .is_solver_error = true},
};

static void report_stiffness(void *notes, World *world, double *results) {
    (void)notes;
    if (world->effort.solves == 0)
        return;
    results[0] = world->state.time / (double)world->effort.solves;
    results[1] = (double)world->effort.iterations / (double)world->effort.solves;
}

const Observer OBSERVER_STIFFNESS = {OBSERVER_COLUMNS(STIFFNESS_COLUMNS),
                                     .report = report_stiffness};

/* ---- Contacts */

static const ResultColumn COORDINATION_COLUMNS[] = {
    {.name = "coordination",
     DIMENSIONLESS,
     "coordination number",
     "The mean number of contacts of a grain at the end, with grains, bodies and obstacles. A "
     "clump counts each of those once, however many of its spheres touch."},
};

/* Whether other spheres of the same two touch too, from `first` on. */
static bool is_counted(const Stage *stage, const Contact *first, const Contact *own) {
    for (const Contact *each = first; each < own; each++)
        if (contact_is_closed(each) && contact_party(stage, each) == contact_party(stage, own) &&
            (each->shape != own->shape || each->other != own->other))
            return true;
    return false;
}

static void report_coordination(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    const Contact *contacts = world->state.contacts;
    double count = 0;
    for (int first = 0, end; first < world->state.contact_count; first = end) {
        end = contacts_run_end(stage, contacts, first, world->state.contact_count);
        for (const Contact *each = contacts + first; each < contacts + end; each++)
            if (contact_is_closed(each) && !is_counted(stage, contacts + first, each))
                count += (stage->shapes[each->shape].body >= stage_first_grain(stage)) +
                         (!each->is_with_obstacle &&
                          stage->shapes[each->other].body >= stage_first_grain(stage));
    }
    results[0] = count / grains_pile(world).count;
}

const Observer OBSERVER_COORDINATION = {OBSERVER_COLUMNS(COORDINATION_COLUMNS),
                                        .report = report_coordination};

/* ---- Pours */

/* How far the grains that are poured have got, and whether they kept to their rate. */

enum { WAITING, POURED_MASS, POURED_RATE, SHORTFALL, END_TIME };

static const ResultColumn POUR_COLUMNS[] = {
    [WAITING] = {.name = "grains_waiting",
                 DIMENSIONLESS,
                 "grains waiting",
                 "The number of grains to be poured that have not entered by the end. They are not "
                 "among grains_left.",
                 COLUMN_COUNT,
                 .is_live = true},
    [POURED_MASS] = {.name = "poured_mass",
                     MASS,
                     "poured mass",
                     "The mass of the poured grains that have entered.",
                     .is_live = true},
    [POURED_RATE] = {.name = "poured_rate",
                     MASS_FLOW,
                     "rate of pouring",
                     "The mean rate that each group of grains reached while it was poured, summed "
                     "over the groups."},
    [SHORTFALL] =
        {.name = "pour_shortfall",
         DIMENSIONLESS,
         "shortfall of the pour",
         "The share of its rate that a poured group missed for want of room in its fill; the "
         "worst of them."},
    [END_TIME] = {.name = "pour_end_time",
                  TIME,
                  "end of the pour",
                  "When the last grain enters; NaN if some still wait.",
                  .is_live = true},
};

static void report_pour(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    results[WAITING] = pouring_waiting_count(stage, &world->state);
    results[POURED_MASS] = results[POURED_RATE] = results[SHORTFALL] = 0;
    for (int i = 0; i < stage->pour_count; i++) {
        const Feed *feed = &world->state.feeds[i];
        double rate = pouring_rate(&stage->pours[i], feed);
        results[POURED_MASS] += feed->mass;
        results[POURED_RATE] += rate;
        results[SHORTFALL] = fmax(results[SHORTFALL], 1 - rate / stage->pours[i].rate);
    }
    if (results[WAITING] == 0)
        results[END_TIME] = pouring_last_entry(stage, &world->state);
}

const Observer OBSERVER_POUR = {OBSERVER_COLUMNS(POUR_COLUMNS), .applies_to = layout_pours,
                                .report = report_pour};
