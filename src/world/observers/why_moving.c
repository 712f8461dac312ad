/* Says why a world has not stopped, from how its bodies are at the end. */
#include "rolling/rollsweep.h"
#include "world/events.h"
#include "world/observers/observer.h"

static DEFINE_NAMES(unrest_name, "not_moving", "spinning", "slowing", "in_the_air", "no_resistance",
                    "model", "too_steep", "fell_off", "driven", "reached_gap", "pour_blocked",
                    "ended")

static const ResultColumn COLUMNS[] = {
    {.name = "why_moving",
     DIMENSIONLESS,
     "why it has not stopped",
     "Why the world has not stopped: 0 not_moving, 1 spinning, 2 slowing, 3 in_the_air, 4 "
     "no_resistance, 5 model, 6 too_steep, "
     "7 fell_off, 8 driven, 9 reached_gap, 10 pour_blocked, 11 ended.",
     COLUMN_FLAG,
     unrest_name,
     .is_diagnostic = true},
};

static Unrest unrest_on_track(const World *world, int index) {
    const BodyState *body = &world->state.bodies[index];
    Track track = motion_track(world->setup, world->stage, index, body);
    if (track.model->law == LAW_NONE)
        return UNREST_MODEL;
    if (vec_length(body->velocity) <
        ON_THE_SPOT * track.radius *
            fabs(vec_dot(body->angular_velocity, body->footing.normals[0])))
        return motion_brakes_spin(world->setup, world->stage, index, body) ? UNREST_SLOWING
                                                                           : UNREST_SPINNING;
    if (track.model->law == LAW_VISCOUS)
        return UNREST_MODEL;
    if (body->footing.obstacles[0] < world->stage->run_up_count)
        return UNREST_SLOWING; /* it has yet to reach the flat */
    const Body *start = &world->stage->bodies[index];
    if (track.model->sees_own_weight_only)
        track.coefficient *= start->mass / (start->mass + start->carried_mass);
    if (track.pressing <= 1e-9 * world->setup->gravity)
        return UNREST_IN_THE_AIR; /* beside a wall, or under a ceiling */
    double pull = hypot(track.driving, track.sideways);
    const Ground *ground = &world->stage->obstacles[body->footing.obstacles[0]].ground;
    double holding = fmin(track.coefficient / track.radius, track.friction);
    if (body->footing.is_stuck) /* as a slope, on which only the weight presses */
        holding *= track.pressing / fabs(vec_dot(world->stage->gravity, body->footing.normals[0]));
    bool can_settle = ground->surface &&
                      ground_leads_to_rest(ground, body->position, world->stage->gravity, holding);
    if (pull > 1e-9 * track.pressing && !can_settle &&
        (!theory_holds(track) || pull > track.friction * track.pressing / track.sine))
        return UNREST_TOO_STEEP;
    return track.coefficient > 0 && track.friction > 0 ? UNREST_SLOWING : UNREST_NO_RESISTANCE;
}

/* No closed form says whether a clump will stop, but one that slides or gathers speed will not. */
static Unrest unrest_of_clump(const World *world, int index) {
    const Body *start = &world->stage->bodies[index];
    const BodyState *body = &world->state.bodies[index];
    Track track = motion_track(world->setup, world->stage, index, body);
    double pull = hypot(track.driving, track.sideways), radius = start->solid.radius;
    double gained =
        motion_kinetic_energy(world->stage, &world->state, index) - motion_launch_energy(start);
    double toppling = 2 * start->mass * world->setup->gravity * solid_reach(&start->solid);
    if (track.pressing <= 1e-9 * world->setup->gravity)
        return UNREST_IN_THE_AIR;
    if (world->stage->obstacles[body->footing.obstacles[0]].kind->is_endless &&
        pull > 1e-9 * track.pressing &&
        (pull > track.friction * track.pressing ||
         (gained > toppling && pull * radius > track.coefficient * track.pressing)))
        return UNREST_TOO_STEEP;
    if (track.model->law != LAW_DRY)
        return UNREST_MODEL;
    if (motion_pivots(world->setup, world->stage, &world->state, index))
        return UNREST_SPINNING;
    double gripping = vec_square(body->angular_velocity) * radius * world->setup->timestep;
    if (sqrt(body->footing.slip_squared) > world->still.speed + gripping && track.friction > 0)
        return UNREST_SLOWING;
    return track.coefficient > 0 && track.friction > 0 ? UNREST_SLOWING : UNREST_NO_RESISTANCE;
}

/* It touches one surface, but only in passing. */
static bool is_bouncing(const World *world, const BodyState *body) {
    double pressing = world->stage->pressing + body->footing.bend * vec_square(body->velocity);
    return body->footing.surface_count == 1 &&
           fabs(vec_dot(body->velocity, body->footing.normals[0])) >
               pressing * world->setup->timestep;
}

static Unrest unrest_among_bodies(const World *world) {
    const Setup *setup = world->setup;
    if (setup->gravity == 0)
        return UNREST_IN_THE_AIR;
    if (rs_model_traits((int)setup->model)->law != LAW_DRY)
        return UNREST_MODEL;
    const Stage *stage = world->stage;
    for (int i = 0; i < stage->obstacle_count; i++) {
        const Material *wall = stage_wall(stage, stage->body_count - 1, i);
        if (material_lever(wall, 1) > 0 && wall->friction > 0)
            return UNREST_SLOWING;
    }
    return UNREST_NO_RESISTANCE;
}

static Unrest unrest_of(const World *world, int index) {
    const Body *body = &world->stage->bodies[index];
    const BodyState *state = &world->state.bodies[index];
    if (body->solid.outline == OUTLINE_FRAME || state->removed_by ||
        motion_has_stopped(world->setup, world->stage, index, state, world->still))
        return UNREST_NONE;
    if (events_have_lost(world->stage, &world->state, index))
        return UNREST_FELL_OFF;
    /* Among other bodies, no track says what one body will do. */
    if (world->stage->grain_count > 0 ||
        (world->state.is_iterative && state->footing.neighbour_count > 0))
        return unrest_among_bodies(world);
    if (body->solid.clump && state->footing.surface_count > 0)
        return unrest_of_clump(world, index);
    if (is_bouncing(world, state))
        return UNREST_IN_THE_AIR;
    if (state->footing.surface_count > 0)
        return unrest_on_track(world, index);
    return state->footing.neighbour_count > 0 ? UNREST_SLOWING : UNREST_IN_THE_AIR;
}

/* One that slows against its drive, and would then stay, has only run out of time. */
static bool is_driven(const World *world, int index) {
    const Body *body = &world->stage->bodies[index];
    const BodyState *state = &world->state.bodies[index];
    const Drive *drive = body->drive;
    if (!drive || state->removed_by || body->solid.outline == OUTLINE_FRAME)
        return false;
    if (drive->steady_from >= world->state.last_moment ||
        (drive_turns(drive, world->state.time, state->angular_velocity,
                     world->still.angular_speed) &&
         unrest_of(world, index) == UNREST_NONE))
        return true;
    if (vec_square(drive->last.force) + vec_square(drive->last.torque) == 0)
        return false;
    return state->footing.surface_count == 0 || state->footing.neighbour_count > 0 ||
           unrest_of(world, index) == UNREST_SPINNING ||
           !theory_holds(motion_track(world->setup, world->stage, index, state));
}

static void report(void *notes, World *world, double *results) {
    (void)notes;
    if (world->status != STATUS_MOVING)
        return;
    if (world->is_ended_early) {
        results[0] = UNREST_ENDED;
        return;
    }
    for (int i = 0; i < world->stage->body_count; i++)
        results[0] = fmax(results[0], unrest_of(world, i));
    if (results[0] != UNREST_FELL_OFF && events_drive(world->stage, &world->state))
        results[0] = UNREST_DRIVEN;
    for (int i = 0; i < stage_first_grain(world->stage); i++)
        if (results[0] != UNREST_FELL_OFF && is_driven(world, i))
            results[0] = UNREST_DRIVEN;
    if (world->has_reached_gap)
        results[0] = UNREST_REACHED_GAP;
    if (world->is_blocked)
        results[0] = UNREST_POUR_BLOCKED;
    if (results[0] == UNREST_NONE) /* it came to rest in the very last step */
        results[0] = UNREST_SLOWING;
}

const Observer OBSERVER_WHY_MOVING = {OBSERVER_COLUMNS(COLUMNS), .report = report};
