#include "world/events.h"

void events_move_obstacles(const Stage *stage, State *state, double dt) {
    for (int i = 0; i < stage->obstacle_count; i++)
        if (obstacle_changes(&stage->obstacles[i]))
            state->poses[i] = state_pose_at(state, &stage->obstacles[i], i, state->moment, dt);
}

void events_move_half_way(const Stage *stage, State *state, double dt) {
    State middle = *state;
    middle.moment += dt / 2;
    events_move_obstacles(stage, &middle, dt / 2);
    for (int i = 0; i < stage->obstacle_count; i++)
        if (stage->obstacles[i].course)
            state->poses[i] =
                pose_half_way(&stage->obstacles[i], state->moment, dt, state->settled);
}

const Region *events_remover(const Stage *stage, const BodyState *body) {
    const Region *first = NULL;
    double earliest = INFINITY;
    for (const Region *each = stage->regions; each < stage->regions + stage->region_count; each++) {
        double share = each->removes ? region_entry(each, body) : NAN;
        if (share < earliest) {
            earliest = share;
            first = each;
        }
    }
    return first;
}

static bool is_left_behind(double low, double high, double speed, double place, double reach) {
    return (speed >= 0 && place + reach < low) || (speed <= 0 && place - reach > high);
}

/* Whether it could ever touch the body, if that stayed where it is. */
static bool can_reach(const Obstacle *obstacle, const Pose *pose, Vec3 at, double reach) {
    if (obstacle_slides(obstacle))
        return true;
    if (obstacle_turns(obstacle) && obstacle_moves_steadily(obstacle) && !obstacle->stays)
        return true;
    reach += obstacle_range(obstacle);
    Vec3 low = pose->bounds.low, high = pose->bounds.high;
    Vec3 velocity = obstacle->stays ? VEC3_ZERO : obstacle->velocity;
    return !is_left_behind(low.x, high.x, velocity.x, at.x, reach) &&
           !is_left_behind(low.y, high.y, velocity.y, at.y, reach) &&
           !is_left_behind(low.z, high.z, velocity.z, at.z, reach);
}

bool events_drive(const Stage *stage, const State *state) {
    for (int o = 0; o < stage->obstacle_count; o++) {
        if (!state->poses[o].is_moving || (state_slides(state, o) && state->slides[o].rests &&
                                           !obstacle_is_driven(&stage->obstacles[o])))
            continue;
        FOR_EACH(b, state->present_bodies)
            if (can_reach(&stage->obstacles[o], &state->poses[o], state->bodies[b].position,
                          solid_reach(&stage->bodies[b].solid)))
                return true;
    }
    return false;
}

static bool drives_will_change(const Stage *stage, const State *state) {
    for (int i = 0; stage->has_drives && i < stage_first_grain(stage); i++)
        if (stage->bodies[i].drive && !state->bodies[i].removed_by &&
            state->moment <= stage->bodies[i].drive->steady_from)
            return true;
    return false;
}

bool events_are_over(const Stage *stage, const State *state) {
    for (int i = 0; i < stage->obstacle_count; i++)
        if (state->poses[i].is_waiting)
            return false;
    return !events_drive(stage, state) && !drives_will_change(stage, state);
}

bool events_are_stalled(const Stage *stage, const State *state) {
    for (int i = 0; i < stage->obstacle_count; i++)
        if (state->poses[i].is_waiting &&
            pose_at(&stage->obstacles[i], state->moment, 1, 0).is_waiting)
            return false;
    return !events_drive(stage, state) && !drives_will_change(stage, state);
}

bool events_have_lost(const Stage *stage, const State *state, int body) {
    const BodyState *own = &state->bodies[body];
    Vec3 down = vec_unit_or(stage->gravity, VEC3_ZERO);
    double reach = solid_reach(&stage->bodies[body].solid);
    /* One that sticks to others may hang below all the obstacles, but does not go fast there. */
    double hanging = !own->footing.is_stuck           ? 0
                     : own->footing.surface_count > 0 ? INFINITY
                                                      : sqrt(vec_length(stage->gravity) * reach);
    const Drive *drive = stage->bodies[body].drive; /* which may bring it back */
    if (vec_dot(own->velocity, down) <= hanging || (drive && vec_square(drive->most.force) > 0))
        return false;
    double top = vec_dot(own->position, down) - reach;
    for (int i = 0; i < stage->obstacle_count; i++)
        if (pose_bottom(&stage->obstacles[i], &state->poses[i], down) +
                obstacle_range(&stage->obstacles[i]) >
            top)
            return false;
    for (int i = 0; i < stage->region_count; i++)
        if (bounds_farthest(&stage->regions[i].bounds, down) > top)
            return false;
    return true;
}

/* Where the point would be if it and the obstacle went back to where that was placed. */
static Vec3 as_placed(const Obstacle *obstacle, const Pose *pose, Vec3 point) {
    if (!pose->is_displaced)
        return point;
    return vec_add(obstacle->position,
                   rotate_back(&pose->rotation, vec_sub(point, pose->position)));
}

bool events_reach_gap(const Stage *stage, const State *state) {
    for (int o = 0; o < stage->obstacle_count; o++) {
        const Obstacle *map = &stage->obstacles[o];
        const Pose *pose = &state->poses[o];
        if (!map->ground.surface || pose->is_gone)
            continue;
        FOR_EACH(b, state->present_bodies) {
            const BodyState *body = &state->bodies[b];
            Vec3 from =
                vec_add_scaled(body->last_position, pose_approach_at(map, pose, body->position),
                               state->moment - state->last_moment);
            if (ground_meets_gap(&map->ground, as_placed(map, pose, from),
                                 as_placed(map, pose, body->position),
                                 stage->bodies[b].solid.radius))
                return true;
        }
    }
    return false;
}
