#include "deck/make.h"

#include "deck/parts.h"
#include "experiment/read/support.h"
#include "world/grains/grains.h"

/* In a window. A crowded fill needs frequent tries, and a ball's path costs little to follow. */
enum { TICKS_FOR_GRAINS = 8, TICKS_FOR_POURS = 24, TICKS_FOR_BALLS = 32, WEIGHTLESS_WINDOWS = 100 };

/* LIGGGHTS counts the steps of one run in 32 bits. */
static const double LONGEST_TICK = 1e9;

static void find_sizes(Deck *deck) {
    const Stage *stage = &deck->stage;
    deck->start = NO_BOUNDS;
    deck->smallest = INFINITY;
    for (const Body *body = stage->bodies; body < stage->bodies + stage->body_count; body++) {
        deck->start = bounds_joined(deck->start, bounds_around(body->position, VEC3_ZERO));
        deck->smallest = fmin(deck->smallest, solid_thickness(&body->solid));
        deck->largest = fmax(deck->largest, solid_reach(&body->solid));
    }
    for (int i = 0; i < stage->pour_count; i++)
        deck->start = bounds_joined(deck->start, volume_bounds(&stage->pours[i].fill));
    deck->start = bounds_grown(deck->start, deck->largest);
    deck->yardstick = stage->grain_count > 0 ? stage->grain_radius : deck->smallest;
}

static void find_materials(Deck *deck) {
    const Stage *stage = &deck->stage;
    bool is_found[1 + MOST_SUBSTANCES] = {false};
    for (int body = 0; body < stage->body_count; body++) {
        if (is_found[stage->bodies[body].substance])
            continue;
        is_found[stage->bodies[body].substance] = true;
        (void)ARENA_PUSH(deck->arena, deck->samples, deck->sample_count, body);
        for (int i = 0; i < deck->sample_count; i++)
            (void)ARENA_PUSH(deck->arena, deck->materials, deck->material_count,
                             *stage_between(stage, body, deck->samples[i]));
        for (int i = 0; i < stage->obstacle_count; i++)
            (void)ARENA_PUSH(deck->arena, deck->materials, deck->material_count,
                             *stage_wall(stage, body, i));
    }
}

static bool plan_ticks(Deck *deck, Error *error) {
    const Stage *stage = &deck->stage;
    const Setup *setup = &deck->setup;
    double window = setup->gravity > 0 ? REST_WINDOW * sqrt(deck->yardstick / setup->gravity)
                                       : setup->duration / WEIGHTLESS_WINDOWS;
    bool is_watched = stage->region_count > 0 || stage->pour_count > 0 ||
                      scene_lists(deck->experiment->scene, &OBSERVER_DRUM);
    int ticks = !is_watched               ? 1
                : stage->grain_count == 0 ? TICKS_FOR_BALLS
                : stage->pour_count > 0   ? TICKS_FOR_POURS
                                          : TICKS_FOR_GRAINS;
    deck->tick = (int64_t)clamped(round(window / ticks / deck->timestep), 1, LONGEST_TICK);
    deck->window = ticks * deck->tick;
    deck->last = deck_step_at(deck, setup->duration);
    return setup->duration / deck->timestep < MOST_DECK_STEPS ||
           refuse(error, place_of_parameter(deck, "duration"),
                  "LIGGGHTS would need over %g steps for this duration", MOST_DECK_STEPS);
}

static bool check_start(const Experiment *experiment, int64_t world, Error *error) {
    if (experiment->solve.unknowns.count > 0)
        return refuse(error, map_get(experiment->root, "solve")->place,
                      "LIGGGHTS cannot solve for unknowns; take out `solve`, and give their "
                      "values. To find them, sweep them and give the results file to `fit`");
    if (experiment->scene->ending)
        return refuse(
            error, map_get(experiment->root, "ends_when")->place,
            "LIGGGHTS cannot end a run by `ends_when`; take that out, and give a duration");
    Engine *engine = engine_create();
    bool can_start = check_layout_of_world(experiment, engine, world, error);
    engine_destroy(engine);
    return can_start;
}

bool deck_make(Deck *deck, const Experiment *experiment, int64_t world, DeckOptions options,
               Arena *arena, Error *error) {
    return check_start(experiment, world, error) &&
           deck_make_again(deck, experiment, world, options, arena, error);
}

bool deck_make_again(Deck *deck, const Experiment *experiment, int64_t world, DeckOptions options,
                     Arena *arena, Error *error) {
    *deck = (Deck){.arena = arena, .experiment = experiment, .world = world, .options = options};
    deck->setup = experiment_setup(experiment, world);
    deck->stage = scene_build(experiment->scene, &deck->setup, arena);
    deck->walls = ARENA_NEW(arena, Wall, (size_t)deck->stage.obstacle_count);
    find_sizes(deck);
    clumps_plan(deck);
    find_materials(deck);
    if (!support_check(deck, error) || !contacts_plan(deck, error) || !plan_ticks(deck, error) ||
        !walls_plan(deck, error) || !pours_plan(deck, error))
        return false;
    script_write(deck);
    return true;
}
