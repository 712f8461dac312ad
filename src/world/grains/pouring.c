/* A grain is due when the rate has paid for the grains before it. It is then tried at random places
 * in the fill, and the others queue behind it, so that the fine cannot overtake the coarse. A
 * clump enters where the ball of its volume could be in the fill, so its ends may stand out. */
#include "world/grains/pouring.h"

#include "world/grains/clearance.h"

#include <stdlib.h>

enum { TRIES_PER_STEP = 32, TRIES_AT_START = 2000 };

/* A clump keeps an orientation in which it finds room within so many. */
enum { TRIES_PER_TURN = 4 };

Vec3 pouring_random_place(const Pour *pour, double radius, unsigned short seed[3]) {
    Volume room;
    volume_shrink(&pour->fill, radius, &room);
    double shares[3];
    for (int i = 0; i < COUNT_OF(shares); i++)
        shares[i] = erand48(seed);
    return volume_point(&room, shares);
}

static bool is_clear_of_obstacles(const Stage *stage, const Pose *poses, const Pour *pour,
                                  Vec3 place, double radius) {
    return clearance_rise(stage, poses, place, radius) == 0 &&
           !(pour->keeps_inside &&
             clearance_is_walled_off(stage, poses, place, volume_centre(&pour->fill), radius));
}

bool pouring_fits(const Stage *stage, const Pose *poses, const Pour *pour, Vec3 place,
                  double radius) {
    Volume room;
    return volume_shrink(&pour->fill, radius, &room) && volume_holds(&room, place) &&
           is_clear_of_obstacles(stage, poses, pour, place, radius);
}

static bool posture_is_clear(const Stage *stage, const Pose *poses, const Pour *pour, Vec3 place,
                             const Posture *posture) {
    for (const Sphere *each = posture->spheres; each < posture->spheres + posture->count; each++)
        if (!is_clear_of_obstacles(stage, poses, pour, vec_add(place, each->centre), each->radius))
            return false;
    return true;
}

/* A clump is turned until it has. */
static bool has_room(const Stage *stage, const Pose *poses, Pour *pour, Body *grain) {
    Arena arena = {0};
    Posture posture = posture_of(grain, &arena);
    bool is_clear = false;
    for (int i = 0; i < TRIES_AT_START && !is_clear; i++) {
        if (i % TRIES_PER_TURN == 0)
            posture_turn_at_random(&posture, &grain->solid, pour->seed);
        Vec3 place = pouring_random_place(pour, grain->solid.radius, pour->seed);
        is_clear = posture_is_clear(stage, poses, pour, place, &posture);
    }
    posture_give(&posture, grain, stage->arena);
    arena_free(&arena);
    return is_clear;
}

/* Of balls, the largest stands for all. */
static bool all_have_room(const Stage *stage, const Pose *poses, Pour *pour, Body *largest) {
    Body *grains = stage->bodies + pour->first;
    for (Body *each = grains; each < grains + pour->count; each++)
        if ((each == largest || each->solid.clump) && !has_room(stage, poses, pour, each))
            return false;
    return true;
}

bool pouring_prepare(Stage *stage, Pour *pour) {
    Body *grains = stage->bodies + pour->first, *largest = grains;
    for (int i = 0; i < pour->count; i++)
        largest = grains[i].solid.radius > largest->solid.radius ? &grains[i] : largest;
    pour->largest = largest->solid.radius;
    Volume room;
    if (!volume_shrink(&pour->fill, pour->largest, &room))
        return false;
    for (int i = 0; i < pour->count; i++)
        grains[i].position = pouring_random_place(pour, grains[i].solid.radius, pour->seed);
    Pose *lasting = ARENA_NEW(stage->arena, Pose, (size_t)stage->obstacle_count);
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Obstacle *each = &stage->obstacles[i];
        lasting[i] = pose_at_start(each);
        lasting[i].is_gone |=
            each->vanishes.kind != CUE_NONE || (obstacle_can_move(each) && !each->stays);
    }
    pour->keeps_inside = true;
    if (all_have_room(stage, lasting, pour, largest))
        return true;
    pour->keeps_inside = false;
    return all_have_room(stage, lasting, pour, largest);
}

/* The bodies that reach into a fill. */
typedef struct {
    int count;
    int *bodies;
} Occupants;

static Occupants occupants_of(const Stage *stage, const State *state, const Pour *pour,
                              Arena *arena) {
    Occupants occupants = {0};
    const Solid *sort = &stage->bodies[pour->first].solid;
    Bounds bounds = bounds_grown(volume_bounds(&pour->fill),
                                 pour->largest * (solid_reach(sort) / sort->radius - 1));
    FOR_EACH(i, state->present_bodies)
        if (bounds_are_near(&bounds, state->bodies[i].position,
                            solid_reach(&stage->bodies[i].solid)))
            (void)ARENA_PUSH(arena, occupants.bodies, occupants.count, i);
    return occupants;
}

static bool is_clear_of_body(const Stage *stage, const State *state, const Body *body, Vec3 place,
                             const Posture *posture) {
    for (int i = body->first_shape; i < body->first_shape + body->shape_count; i++) {
        const ShapeState *other = &state->shapes[i];
        for (const Sphere *own = posture->spheres; own < posture->spheres + posture->count; own++)
            if (solid_closest(&stage->shapes[i].solid, other->position, other->axis,
                              vec_add(place, own->centre))
                    .distance < own->radius)
                return false;
    }
    return true;
}

static bool is_clear_of_occupants(const Stage *stage, const State *state, Occupants occupants,
                                  Vec3 place, double reach, const Posture *posture) {
    for (const int *each = occupants.bodies; each < occupants.bodies + occupants.count; each++) {
        const Body *body = &stage->bodies[*each];
        if (vec_length(vec_sub(state->bodies[*each].position, place)) <=
                reach + solid_reach(&body->solid) &&
            !is_clear_of_body(stage, state, body, place, posture))
            return false;
    }
    return true;
}

static bool enter(const Stage *stage, State *state, int number, Occupants occupants, int body,
                  Arena *arena) {
    const Pour *pour = &stage->pours[number];
    const Solid *solid = &stage->bodies[body].solid;
    Posture posture = posture_of(&stage->bodies[body], arena);
    for (int i = 0; i < TRIES_PER_STEP; i++) {
        Vec3 place = pouring_random_place(pour, solid->radius, state->feeds[number].seed);
        if (is_clear_of_occupants(stage, state, occupants, place, solid_reach(solid), &posture) &&
            posture_is_clear(stage, state->poses, pour, place, &posture)) {
            state_admit(stage, state, body, place);
            return true;
        }
    }
    return false;
}

double pouring_clearing_time(const Stage *stage, const Pour *pour) {
    Bounds bounds = volume_bounds(&pour->fill);
    return fmin(sqrt(2 * (bounds.high.z - bounds.low.z) / vec_length(stage->gravity)),
                bounds_longest_side(bounds) / vec_length(stage->bodies[pour->first].velocity));
}

static bool has_waiting(const Pour *pour, const Feed *feed) {
    return feed->count < pour->count;
}

static double due_time(const Pour *pour, const Feed *feed) {
    return feed->mass / pour->rate + feed->lost_time;
}

void pouring_advance(const Stage *stage, State *state, double timestep,
                     void (*admit)(void *context, int body), void *context) {
    for (int number = 0; number < stage->pour_count; number++) {
        const Pour *pour = &stage->pours[number];
        Feed *feed = &state->feeds[number];
        Arena arena = {0};
        Occupants occupants = {0};
        while (has_waiting(pour, feed) && due_time(pour, feed) <= state->time) {
            if (!occupants.bodies)
                occupants = occupants_of(stage, state, pour, &arena);
            feed->delay = fmax(0, state->time - timestep - feed->mass / pour->rate);
            feed->lost_time =
                fmax(feed->lost_time, feed->delay - pouring_clearing_time(stage, pour));
            int body = pour->first + feed->count;
            if (!enter(stage, state, number, occupants, body, &arena)) {
                feed->blocked_since = fmin(feed->blocked_since, state->time);
                break;
            }
            (void)ARENA_PUSH(&arena, occupants.bodies, occupants.count, body);
            feed->count++;
            feed->mass += stage->bodies[body].mass;
            feed->last_entry = state->time;
            feed->blocked_since = INFINITY;
            admit(context, body);
        }
        arena_free(&arena);
    }
}

int pouring_waiting_count(const Stage *stage, const State *state) {
    int count = 0;
    for (int i = 0; i < stage->pour_count; i++)
        count += stage->pours[i].count - state->feeds[i].count;
    return count;
}

double pouring_last_entry(const Stage *stage, const State *state) {
    double last = -INFINITY;
    for (int i = 0; i < stage->pour_count; i++)
        last = fmax(last, state->feeds[i].last_entry);
    return last;
}

bool pouring_is_blocked(const Stage *stage, const State *state, double since) {
    for (int i = 0; i < stage->pour_count; i++)
        if (has_waiting(&stage->pours[i], &state->feeds[i]) &&
            state->feeds[i].blocked_since > since)
            return false;
    return pouring_waiting_count(stage, state) > 0;
}

double pouring_rate(const Pour *pour, const Feed *feed) {
    return feed->mass > 0 ? pour->rate / (1 + feed->delay * pour->rate / feed->mass) : 0;
}
