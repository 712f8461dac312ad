#include "world/state.h"

#include <string.h>

const Region NOT_YET_POURED;

/* A tremor rolls the loosest grain this many times as fast as it shakes most, but past so many
 * radii a way is real. */
static const double LOOSEST_GRAIN = 10, LONGEST_TREMBLING_WAY = 0.5;

static Roster empty_roster(Arena *arena, int room) {
    return (Roster){0, ARENA_NEW(arena, int, (size_t)room)};
}

/* Where the number is, or would be. */
static int place_in(const Roster *roster, int number) {
    int low = 0, high = roster->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (roster->items[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void roster_add(Roster *roster, int number) {
    int place = place_in(roster, number);
    memmove(roster->items + place + 1, roster->items + place,
            (size_t)(roster->count++ - place) * sizeof number);
    roster->items[place] = number;
}

static void roster_drop(Roster *roster, int number) {
    int place = place_in(roster, number);
    memmove(roster->items + place, roster->items + place + 1,
            (size_t)(--roster->count - place) * sizeof number);
}

/* `absence` is NULL for a body that comes into the world. */
static void set_presence(const Stage *stage, State *state, int body, const Region *absence) {
    void (*change)(Roster *, int) = absence ? roster_drop : roster_add;
    const Body *own = &stage->bodies[body];
    state->bodies[body].removed_by = absence;
    change(&state->present_bodies, body);
    for (int shape = own->first_shape; shape < own->first_shape + own->shape_count; shape++) {
        state->shapes[shape].removed_by = absence;
        change(&state->present_shapes, shape);
    }
}

static bool bodies_are_shapes(const Stage *stage) {
    for (int i = 0; i < stage->body_count; i++)
        if (stage->bodies[i].shape_count != 1 || stage->bodies[i].solid.clump ||
            vec_square(stage->shapes[i].offset) > 0)
            return false;
    return true;
}

State state_at_start(const Stage *stage) {
    Arena *arena = stage->arena;
    State state = {.settled = INFINITY,
                   .bodies = ARENA_NEW(arena, BodyState, (size_t)stage->body_count),
                   .poses = ARENA_NEW(arena, Pose, (size_t)stage->obstacle_count),
                   .feeds = ARENA_NEW(arena, Feed, (size_t)stage->pour_count),
                   .removed = ARENA_NEW(arena, Holding, (size_t)stage->region_count),
                   .loads = ARENA_NEW(arena, Load, (size_t)stage->gauge_count),
                   .present_bodies = empty_roster(arena, stage->body_count),
                   .present_shapes = empty_roster(arena, stage->shape_count),
                   .leavers = empty_roster(arena, stage->body_count)};
    state.shapes = bodies_are_shapes(stage)
                       ? state.bodies
                       : ARENA_NEW(arena, ShapeState, (size_t)stage->shape_count);
    for (int i = 0; i < stage->body_count && !state.orientations; i++)
        if (stage->bodies[i].solid.clump)
            state.orientations =
                arena_allocate(arena, (size_t)stage->body_count, sizeof(double[4]));
    if (stage->has_sliders)
        state.slides = ARENA_NEW(arena, Slide, (size_t)stage->obstacle_count);
    for (int i = 0; i < stage->obstacle_count; i++)
        state.poses[i] = pose_at_start(&stage->obstacles[i]);
    for (int i = 0; i < stage->pour_count; i++) {
        const Pour *pour = &stage->pours[i];
        state.feeds[i] = (Feed){.last_entry = -INFINITY,
                                .blocked_since = INFINITY,
                                .seed = {pour->seed[0], pour->seed[1], pour->seed[2]}};
        for (int body = pour->first; body < pour->first + pour->count; body++)
            state.bodies[body].removed_by = &NOT_YET_POURED;
    }
    for (int i = 0; i < stage->body_count; i++) {
        state.bodies[i].position = stage->bodies[i].position;
        if (!body_is_waiting(&state.bodies[i]))
            set_presence(stage, &state, i, NULL);
    }
    for (int i = 0; state.shapes != state.bodies && i < stage->shape_count; i++)
        state.shapes[i].position = stage_shape_start(stage, &stage->shapes[i]);
    return state;
}

double state_travel(const Stage *stage, const State *state, int gauge) {
    for (int i = 0; state->slides && i < stage->obstacle_count; i++)
        if (stage->obstacles[i].gauge == gauge && obstacle_slides(&stage->obstacles[i]))
            return state->slides[i].travel;
    return NAN;
}

Pose state_pose_at(const State *state, const Obstacle *obstacle, int number, double time,
                   double dt) {
    Pose pose = pose_at(obstacle, time, dt, state->settled);
    if (obstacle_slides(obstacle))
        pose_add_slide(&pose, obstacle, &state->slides[number], time);
    return pose;
}

void state_admit(const Stage *stage, State *state, int body, Vec3 place) {
    Vec3 velocity = stage->bodies[body].velocity;
    state->bodies[body] = (BodyState){
        .position = place, .velocity = velocity, .last_position = place, .last_velocity = velocity};
    set_presence(stage, state, body, NULL);
}

void state_remove(const Stage *stage, State *state, int body, const Region *by) {
    set_presence(stage, state, body, by);
    state->bodies[body].footing = (Footing){0};
    roster_add(&state->leavers, body);
    state->removed[by - stage->regions].count++;
    state->removed[by - stage->regions].mass += stage->bodies[body].mass;
}

void state_stop_leavers(State *state) {
    FOR_EACH(i, state->leavers) {
        BodyState *body = &state->bodies[i];
        *body = (BodyState){.position = body->position,
                            .axis = body->axis,
                            .last_position = body->position,
                            .removed_by = body->removed_by};
    }
    state->leavers.count = 0;
}

double state_trembling_way(const Stage *stage, const State *state, double time, double least) {
    return clamped(LOOSEST_GRAIN * state->tremor * time / stage->grain_radius, least,
                   LONGEST_TREMBLING_WAY);
}

Holding region_holding(const Region *region, const Stage *stage, const State *state) {
    Holding held = state->removed[region - stage->regions];
    FOR_EACH(i, state->present_bodies)
        if (volume_holds(&region->volume, state->bodies[i].position)) {
            held.count++;
            held.mass += stage->bodies[i].mass;
        }
    return held;
}

Holding portion_holding(int portion, const Stage *stage, const State *state) {
    const Region *region = &stage->regions[portion / stage->group_count];
    int group = portion % stage->group_count;
    Holding held = {0};
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        const BodyState *grain = &state->bodies[i];
        if (stage->bodies[i].group == group &&
            (grain->removed_by ? grain->removed_by == region
                               : volume_holds(&region->volume, grain->position))) {
            held.count++;
            held.mass += stage->bodies[i].mass;
        }
    }
    return held;
}
