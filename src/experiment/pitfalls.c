#include "experiment/pitfalls.h"

#include "base/numbers.h"
#include "experiment/group_pitfalls.h"
#include "experiment/read/ground.h"
#include "experiment/read/unused.h"
#include "world/grains/grains.h"
#include "world/scene/placing.h"

/* As a share of the radius: a body this near to its seat lies on it. */
static const double SEATED = 0.01;

/* In radians. The angle is averaged after a third of it, and a bed needs about that to rise. */
static const double LEAST_TURN = 0.75 * M_PI;

/* A floor with these gives a heap within about 5 % of the height that a rough one does. A friction
 * of 0.25 lowers it by 15 to 25 %, and a crr of 0.1 by 25 to 35 %. Measured on 300 grains with a
 * friction of 0.5, and a crr of 0.08 and of 0.3. */
static const double GRIPPING_FRICTION = 0.5, GRIPPING_CRR = 0.4;

/* In radii of a body. Millimetres that are read as metres give more than this. */
static const double WIDEST_USUAL_WALL = 1500;

/* In radii of a body, of a mesh's longest side. A golf ball has a green of 100 m before it meets
 * the first. */
static const double LONGEST_USUAL_MESH = 5000, SHORTEST_USUAL_MESH = 2;

enum { MOST_WORLDS_TRIED = 64, FEWEST_USUAL_GRAINS = 400 };

static double smallest_radius(const Experiment *experiment) {
    Setup least = experiment_extremes(experiment, false);
    double radius = experiment->scene->has_layout && !scene_has_grains(experiment->scene)
                        ? INFINITY
                        : layout_grains_setup(&experiment->layout, &least).radius;
    for (int i = 0; i < experiment->layout.body_count; i++)
        radius = fmin(radius, layout_body_setup(&experiment->layout, i, &least).radius);
    return radius;
}

static const char *pitfall_of_lever(const Experiment *experiment, Arena *arena) {
    if (why_unused(experiment, PARAMETER_coefficient))
        return NULL;
    double lever = experiment_most(experiment, PARAMETER_coefficient);
    double crr = experiment_most(experiment, PARAMETER_crr), radius = smallest_radius(experiment);
    if (isnan(crr))
        crr = lever / radius;
    if (experiment->is_given[PARAMETER_crr])
        return crr > 1 && unknown_position(&experiment->solve.unknowns, PARAMETER_crr) < 0
                   ? arena_format(arena,
                                  "the crr reaches %.3g, which puts the load beyond the body. For "
                                  "a per cent, write its sign.",
                                  crr)
                   : NULL;
    /* A lever arm beyond the radius is nearly always millimetres read as metres, or f/r as f. */
    return crr > 1 ? arena_format(arena,
                                  "the coefficient reaches %.3g times the radius. It is a length "
                                  "in metres; for f/r, give crr.",
                                  crr)
                   : NULL;
}

static bool lies_still(const Stage *stage, const Body *body) {
    double radius = body->solid.radius;
    Seat seat = stage_highest_seat(stage, body->position, radius);
    return !body->turn && vec_square(body->velocity) == 0 &&
           vec_square(body->angular_velocity) == 0 &&
           fabs(body->position.z - seat.centre_height) <= SEATED * radius &&
           vec_square(vec_cross(seat.normal, stage->gravity)) == 0;
}

static int64_t worlds_tried(const Experiment *experiment) {
    return smaller_of(experiment->world_count, MOST_WORLDS_TRIED);
}

/* They are spread evenly over the sweep. */
static Setup setup_tried(const Experiment *experiment, int64_t i) {
    int64_t gaps = larger_of(1, worlds_tried(experiment) - 1);
    return experiment_setup(experiment, i * (experiment->world_count - 1) / gaps);
}

static const char *pitfall_of_stillness(const Experiment *experiment, Arena *unused) {
    (void)unused;
    bool is_still = experiment->scene->has_layout && !scene_has_grains(experiment->scene);
    for (int64_t i = 0; i < worlds_tried(experiment) && is_still; i++) {
        Arena arena = {0};
        Setup setup = setup_tried(experiment, i);
        Stage stage = scene_build(experiment->scene, &setup, &arena);
        is_still = !stage.has_events;
        for (int body = 0; body < stage.body_count && is_still; body++)
            is_still = lies_still(&stage, &stage.bodies[body]);
        arena_free(&arena);
    }
    return is_still ? "nothing is launched, and every body rests on level ground, so nothing will "
                      "move. In scene custom, speed is 0 unless you give it."
                    : NULL;
}

const char *pitfall_of_mesh_unit(const Experiment *experiment, Arena *arena) {
    const Layout *layout = &experiment->layout;
    for (int i = 0; i < layout->obstacle_count; i++) {
        if (!layout->obstacles[i].mesh)
            continue;
        double length = bounds_longest_side(layout->obstacles[i].mesh->bounds);
        double radius = smallest_radius(experiment);
        if (length > LONGEST_USUAL_MESH * radius || length < SHORTEST_USUAL_MESH * radius)
            return arena_format(
                arena,
                "obstacle %d is a mesh %.3g m long, beside bodies of %.3g m in radius. "
                "Its file is read in metres unless it has a 'unit', such as mm.",
                i + 1, length, radius);
    }
    return NULL;
}

static const char *pitfall_of_scale(const Experiment *experiment, Arena *arena) {
    const Layout *layout = &experiment->layout;
    Setup most = experiment_extremes(experiment, true);
    double radius = smallest_radius(experiment);
    for (int i = 0; i < layout->obstacle_count; i++) {
        Obstacle wall = layout_obstacle(&layout->obstacles[i], &most, arena);
        for (int k = 0; k < wall.corner_count; k++)
            if (wall.corners[k].r > WIDEST_USUAL_WALL * radius)
                return arena_format(arena,
                                    "obstacle %d is %.3g m in radius, around bodies of %.3g m. Its "
                                    "bare points are in metres unless it has a 'unit', and a bare "
                                    "variable always is.",
                                    i + 1, wall.corners[k].r, radius);
    }
    return pitfall_of_mesh_unit(experiment, arena);
}

static const char *note_of_fast_drum(const Setup *setup, Arena *arena) {
    double speed = fabs(setup->drum_speed), critical = sqrt(setup->gravity / setup->drum_radius);
    if (speed >= critical)
        return arena_format(
            arena,
            "at %.3g rpm the grains cling to the drum's wall, and their angle means "
            "nothing; that begins near %.3g rpm. A bare drum_speed is in rad/s.",
            speed * 30 / M_PI, critical * 30 / M_PI);
    return NULL;
}

static const char *note_of_short_turn(const Setup *setup, Arena *arena) {
    double speed = fabs(setup->drum_speed), turn = speed * setup->duration;
    return speed > 0 && turn < LEAST_TURN
               ? arena_format(
                     arena,
                     "the drum turns by only %.3g degrees, so the grains are still on their "
                     "way up, and the angle is too low. Let it turn for %.2g s or more.",
                     turn * 180 / M_PI, 1.05 * LEAST_TURN / speed)
               : NULL;
}

/* Of the obstacle that a custom scene turns, as if it were the built-in drum. */
static void take_drum_from(const Layout *layout, Setup *setup) {
    Arena arena = {0};
    double duration = setup->duration;
    for (int i = layout->obstacle_count - 1; i >= 0; i--) {
        Obstacle each = layout_obstacle(&layout->obstacles[i], setup, &arena);
        if (vec_square(each.angular_velocity) == 0)
            continue;
        setup->drum_speed = vec_length(each.angular_velocity);
        setup->duration = duration - cue_time(each.starts, 0, 0); /* in which it turns */
        setup->drum_radius = 0;
        for (int k = 0; k < each.corner_count; k++)
            setup->drum_radius = fmax(setup->drum_radius, each.corners[k].r);
    }
    arena_free(&arena);
}

static const char *pitfall_of_heap(const Experiment *experiment, Arena *unused) {
    (void)unused;
    const Schema *schema = &experiment->schema;
    Setup least = experiment_extremes(experiment, false);
    if (schema_result(schema, "repose_angle") >= 0 &&
        layout_grains_setup(&experiment->layout, &least).count < FEWEST_USUAL_GRAINS)
        return "a heap of under 400 grains has an angle that depends on its count, by up to 6 "
               "degrees. Calibrate with 500 or more, or with the count of your own test.";
    return NULL;
}

typedef const char *DrumNote(const Setup *setup, Arena *arena);

static const char *first_drum_note(const Experiment *experiment, DrumNote *note_of, Arena *arena) {
    const char *note = NULL;
    bool has_drum = schema_result(&experiment->schema, "dynamic_angle") >= 0;
    for (int64_t i = 0; has_drum && i < worlds_tried(experiment) && !note; i++) {
        Setup setup = setup_tried(experiment, i);
        take_drum_from(&experiment->layout, &setup);
        note = note_of(&setup, arena);
    }
    return note;
}

static const char *pitfall_of_fast_drum(const Experiment *experiment, Arena *arena) {
    return first_drum_note(experiment, note_of_fast_drum, arena);
}

static const char *pitfall_of_short_turn(const Experiment *experiment, Arena *arena) {
    return first_drum_note(experiment, note_of_short_turn, arena);
}

/* Of one whose points are formulas, at both ends of the sweep. Others are noted as they are read.
 */
static const char *pitfall_of_profile(const Experiment *experiment, Arena *arena) {
    const Layout *layout = &experiment->layout;
    for (int i = 0; i < layout->obstacle_count; i++)
        for (int end = 0; end < 2 && layout->obstacles[i].corner_places; end++) {
            Setup setup = experiment_extremes(experiment, end);
            Obstacle profile = layout_obstacle(&layout->obstacles[i], &setup, arena);
            const char *note = overshoot_of_profile(profile.ground.surface, arena);
            if (note)
                return arena_format(arena, "in obstacle %d, %s", i + 1, note);
        }
    return NULL;
}

static double floor_friction(const Setup *setup) {
    return isnan(setup->wall_friction) ? setup->friction : setup->wall_friction;
}

static double floor_crr(const Setup *setup) {
    return isnan(setup->wall_crr) ? setup->coefficient / setup->radius : setup->wall_crr;
}

bool floor_sets_result(const Experiment *experiment, const Setup *answer,
                       const ResultColumn *result) {
    return experiment->scene->file == SCENE_HEAP.file && !result->is_live &&
           answer->heap_floor == WALL_PLAIN &&
           (floor_friction(answer) < GRIPPING_FRICTION || floor_crr(answer) < GRIPPING_CRR);
}

const char *pitfall_of_floor(const Setup *answer, Arena *arena) {
    return arena_format(
        arena,
        "the floor sets the heap: at the answer it has a friction of %.2g and a crr of %.2g, so "
        "the grains slide or roll out over it, and the values that were found may be the floor's "
        "and not theirs; glue a layer of grains to your floor, and give it `heap_floor: rough`",
        floor_friction(answer), floor_crr(answer));
}

Pitfalls pitfalls_of(const Experiment *experiment, Arena *arena) {
    static const struct {
        const char *kind;
        const char *(*find)(const Experiment *experiment, Arena *arena);
    } checks[] = {
        {"unusual_resistance", pitfall_of_lever},    {"nothing_moves", pitfall_of_stillness},
        {"unusual_scale", pitfall_of_scale},         {"small_heap", pitfall_of_heap},
        {"drum_too_fast", pitfall_of_fast_drum},     {"drum_turns_little", pitfall_of_short_turn},
        {"sieve_has_pan", pitfall_of_pan},           {"sieve_too_few_grains", pitfall_of_sample},
        {"pour_outlasts_duration", pitfall_of_pour}, {"profile_overshoots", pitfall_of_profile},
    };
    Pitfalls pitfalls = {0};
    for (int i = 0; i < COUNT_OF(checks); i++) {
        Pitfall pitfall = {checks[i].kind, checks[i].find(experiment, arena)};
        if (pitfall.words)
            (void)ARENA_PUSH(arena, pitfalls.items, pitfalls.count, pitfall);
    }
    return pitfalls;
}
