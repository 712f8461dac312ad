/* The steps of `timestep: auto`. Each is as long as the timestep, unless something happens sooner:
 * then it ends at that instant. An impact has a very short step to itself, and a short one follows
 * every change, to see how the bodies now accelerate. */
#include "world/engine/internal.h"

#include "rolling/traits.h"
#include "world/events.h"
#include "world/observers/observer.h"

/* ---- Trends. How each body's motion was changing in the last step. Dry friction switches where a
 * slip, a roll or a spin dies out, so a step that ends there leaves no error. */

/* The three motions that dry friction works against, each as a speed of the rim. */
typedef struct {
    Vec3 slip, roll, spin;
} Rubbing;

static Rubbing rubbing_of(Vec3 velocity, Vec3 turning, Vec3 normal, double radius) {
    Vec3 rim = vec_scale(turning, radius), roll = vec_across(rim, normal);
    return (Rubbing){vec_add(vec_across(velocity, normal), vec_cross(normal, rim)), roll,
                     vec_sub(rim, roll)};
}

static Rubbing rubbing_on(const Pose *pose, Vec3 centre, Vec3 velocity, Vec3 turning, Vec3 normal,
                          double radius) {
    if (!pose->is_moving)
        return rubbing_of(velocity, turning, normal, radius);
    Vec3 carried = pose_velocity_at(pose, vec_add_scaled(centre, normal, -radius));
    /* The surface's turning counts toward the roll and the spin, and is in `carried` already. */
    Vec3 frame = vec_add_scaled(carried, vec_cross(pose->angular_velocity, normal), radius);
    return rubbing_of(vec_sub(velocity, frame), vec_sub(turning, pose->angular_velocity), normal,
                      radius);
}

/* In lengths of the last step; INFINITY if it is not heading for zero. */
static double steps_to_end(Vec3 before, Vec3 now) {
    Vec3 change = vec_sub(now, before);
    double size = vec_length(now), steps = -vec_dot(now, change) / vec_square(change);
    bool is_ending = steps > 0 && size > ENDED_SPEED + ENDED_SHARE * vec_length(change) &&
                     vec_length(vec_add_scaled(now, change, steps)) < size / 2;
    return is_ending ? steps : INFINITY;
}

static double time_to_switch(const Engine *engine, const State *state, int index) {
    const ShapeState *shape = &state->shapes[index];
    if (shape->footing.surface_count == 0 ||
        fabs(vec_dot(shape->axis, shape->footing.normals[0])) > LEVEL_ROD)
        return INFINITY;
    double radius = engine->stage->shapes[index].solid.radius;
    const Obstacle *ground = &engine->stage->obstacles[shape->footing.obstacles[0]];
    const Pose *pose = &state->poses[shape->footing.obstacles[0]];
    Vec3 normal = shape->footing.normals[0];
    Vec3 middle = vec_add_scaled(shape->last_position, shape->last_velocity, state->last_dt / 2);
    Rubbing now =
        rubbing_on(pose, middle, shape->velocity, shape->angular_velocity, normal, radius);
    Pose earlier;
    if (ground->course) {
        earlier = pose_half_way(ground, state->last_moment, state->last_dt, state->settled);
        pose = &earlier;
    }
    Rubbing before = rubbing_on(pose, middle, shape->last_velocity, shape->last_angular_velocity,
                                normal, radius);
    double steps = is_slip_of_course(engine, shape->footing.obstacles[0], vec_square(now.slip))
                       ? INFINITY
                       : steps_to_end(before.slip, now.slip);
    if (!rs_model_traits((int)engine->setup->model)->rocks) /* or it would for ever */
        steps = fmin(
            steps, fmin(steps_to_end(before.roll, now.roll), steps_to_end(before.spin, now.spin)));
    return steps * state->last_dt;
}

/* An acceleration that rounding and CFM can give. */
static double trends_noise(const Engine *engine) {
    return ENDED_SPEED / (PROBING_STEP * engine->substep);
}

static bool is_same_acceleration(const Engine *engine, const State *state, Vec3 a, Vec3 b) {
    double allowed = STEADY_CHANGE * vec_length(a) + trends_noise(engine);
    return vec_length(vec_sub(a, b)) * fmin(1, state->last_dt / engine->substep) <= allowed;
}

static void trends_note_unsteady(Engine *engine) {
    const Stage *stage = engine->stage;
    if (engine->effort.is_steady && stage->splitting)
        note_time_scale(engine, sqrt(stage_least_thickness(stage) / stage->pressing));
    engine->effort.is_steady = false;
}

static void follow_shape(Engine *engine, const State *state, int index) {
    const ShapeState *shape = &state->shapes[index];
    const Solid *solid = &engine->stage->shapes[index].solid;
    Trend *trend = &engine->trends[index];
    Vec3 before = trend->acceleration;
    trend->acceleration =
        vec_scale(vec_sub(shape->velocity, shape->last_velocity), 1 / state->last_dt);
    trend->change = vec_length(vec_sub(trend->acceleration, before));
    if (engine->is_probing)
        trend->first_acceleration = trend->acceleration;
    else if (engine->effort.is_steady &&
             !is_same_acceleration(engine, state, trend->first_acceleration, trend->acceleration))
        trends_note_unsteady(engine);
    if (solid->outline != OUTLINE_BALL)
        note_time_scale(engine, fmin(solid_reach(solid), TUMBLING_SCALE * solid_thickness(solid)) /
                                    tumbling_speed(solid, shape));
}

/* Its spheres are taken to go on as they accelerate, which holds for a small part of a turn. */
static void follow_clumps(Engine *engine, const State *state) {
    FOR_EACH(i, state->present_bodies) {
        const Solid *solid = &engine->stage->bodies[i].solid;
        double rate = vec_length(state->bodies[i].angular_velocity);
        if (!solid->clump || rate * solid->radius <= ENDED_SPEED)
            continue;
        trends_note_unsteady(engine);
        note_time_scale(engine, 1 / rate);
    }
}

/* After a change, when the last step is no guide to the next. */
static void trends_forget(Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    double stretch = fmax(state->moment - engine->stretch_start, LEAST_STRETCH * state->moment);
    if (engine->effort.is_steady && engine->step_kind == STEP_TO_SWITCH && !engine->is_probing)
        note_time_scale(engine, STRETCH_SCALE * stretch);
    engine->stretch_start = state->moment;
    FOR_EACH(i, state->present_shapes)
        engine->trends[i].acceleration = stage->gravity;
}

/* Sets the accelerations from the last step. Returns the time until a slip, roll or spin ends. */
static double trends_follow(Engine *engine, const State *state) {
    double soonest = INFINITY;
    if (engine->eccentric)
        follow_clumps(engine, state);
    FOR_EACH(i, state->present_shapes) {
        follow_shape(engine, state, i);
        double time = time_to_switch(engine, state, i);
        soonest = time < soonest ? time : soonest;
    }
    return soonest;
}

/* ---- Quiet stretches. A short event, such as a touch of a cup's rim, sets the timestep of a whole
 * world. Where balls only fly or roll on the flat, and nothing is near, several such steps are
 * taken as one. Their length still follows the timestep, so its error is seen when that is
 * shortened. */

/* Whether the ball will touch nothing of the obstacle at `ahead`, or the plane that it does now. */
static bool stays_as_it_is(const Engine *engine, const State *state, int index, int number,
                           Vec3 ahead) {
    const ShapeState *shape = &state->shapes[index];
    const Obstacle *obstacle = &engine->stage->obstacles[number];
    const Pose *pose = &state->poses[number];
    double radius = engine->reaches[index], reach = (1 + LONGEST_QUIET_WAY) * radius;
    if (pose->is_moving && (obstacle->course || obstacle_turns(obstacle)))
        return false;
    if (obstacle->kind->is_endless || !bounds_are_near(&pose->bounds, ahead, reach))
        return !pose->is_moving || obstacle->kind->is_endless;
    ClosestPoint points[MOST_CLOSEST];
    int count = pose_closest(obstacle, pose, ahead, VEC3_ZERO, reach, points);
    if (shape->footing.surface_count == 0 || shape->footing.obstacles[0] != number)
        return count == 0 && !pose->is_moving;
    return count == 1 && !pose->is_moving &&
           vec_length(vec_sub(points[0].normal, shape->footing.normals[0])) < SAME_PLANE &&
           fabs(points[0].distance - radius) < engine->sunk_depth;
}

static bool is_quiet(const Engine *engine, const State *state, int index, double dt) {
    const ShapeState *shape = &state->shapes[index];
    const Trend *trend = &engine->trends[index];
    Vec3 way = vec_scale(vec_add_scaled(shape->velocity, trend->acceleration, dt / 2), dt);
    if (engine->stage->shapes[index].solid.outline != OUTLINE_BALL || is_of_clump(engine, index) ||
        shape->footing.surface_count > 1 || shape->footing.neighbour_count > 0 ||
        shape->footing.bend != 0 ||
        trend->change > QUIET_CHANGE * vec_length(trend->acceleration) + trends_noise(engine) ||
        vec_length(way) > LONGEST_QUIET_WAY * engine->reaches[index])
        return false;
    for (int i = 0; i < engine->stage->obstacle_count; i++)
        if (!stays_as_it_is(engine, state, index, i, vec_add(shape->position, way)))
            return false;
    return true;
}

/* Longer than the timestep, if nothing is about to happen; otherwise 0. */
static double quiet_dt(const Engine *engine, const State *state) {
    /* A dt that was cut to a limit would be the same at the next timestep, and hide its error. */
    double longest = LONGEST_QUIET_STEP * engine->substep;
    if (longest > LONGEST_USUAL_STEP || state->longest_dt > 0 ||
        rs_model_traits((int)engine->setup->model)->rocks)
        return 0;
    FOR_EACH(i, state->present_shapes)
        if (!is_quiet(engine, state, i, longest))
            return 0;
    return fmin(fmin(2 * fmax(state->last_dt, engine->substep), longest),
                engine->setup->duration - state->moment);
}

/* ---- The length of a step */

static double spring_frequency(const Engine *engine, const Solid *solid, const Material *material) {
    return sqrt(material_lever(material, solid->radius) * engine->stage->pressing /
                (radians(engine->setup->spring_angle) * (1 + solid->k.z))) /
           solid->radius;
}

/* Grains take shorter steps for an obstacle that swings fast, or throws them harder than gravity.
 */
static void suit_grains_to_courses(Engine *engine) {
    const Stage *stage = engine->stage;
    double longest = INFINITY, timestep = engine->setup->timestep;
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        const Course *course = each->course;
        if (!course)
            continue;
        double farthest = 0;
        for (int i = 0; i < stage->body_count; i++)
            farthest =
                fmax(farthest, vec_length(vec_sub(stage->bodies[i].position, each->position)));
        double hardest =
            course->shift.acceleration + course->turn.acceleration * obstacle_arm(each, farthest);
        longest = fmin(longest, fmin(SHAKEN_STEP * sqrt(stage->grain_radius / hardest),
                                     SHAKEN_PHASE / course->frequency));
    }
    if (longest < engine->usual_step)
        engine->dt = engine->substep = engine->usual_step =
            timestep / fmin(ceil(timestep / longest), MOST_SHAKEN_STEPS);
}

void pacing_load(Engine *engine) {
    const Stage *stage = engine->stage;
    const Setup *setup = engine->setup;
    engine->step_kind = STEP_WHOLE;
    engine->trends =
        setup->has_auto_step ? ARENA_NEW(stage->arena, Trend, (size_t)stage->shape_count) : NULL;
    if (stage->grain_count > 0 && setup->has_default_timestep)
        suit_grains_to_courses(engine);
    if (!engine->trends)
        return;
    engine->step_kind = STEP_TO_TOUCH; /* a body may start on its way into something */
    engine->effort.is_steady = true;
    engine->stretch_start = engine->cuts_start = 0;
    engine->cut_count = 0;
    engine->arrival_scale = INFINITY;
    for (int i = 0; i < stage->body_count; i++)
        if (stage->bodies[i].drive)
            note_time_scale(engine, stage->bodies[i].drive->time_scale);
    engine->body_starts = ARENA_NEW(stage->arena, Placement, (size_t)stage->body_count);
    engine->shape_starts = ARENA_NEW(stage->arena, Placement, (size_t)stage->shape_count);
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        note_time_scale(engine, OBSTACLE_TURNING_SCALE / vec_length(each->angular_velocity));
        for (int i = 0; i < stage->shape_count && setup->model == RS_MODEL_SPRING; i++)
            note_time_scale(
                engine,
                SPRING_SCALE / spring_frequency(
                                   engine, &stage->shapes[i].solid,
                                   stage_material(stage, i, (int)(each - stage->obstacles), true)));
    }
}

/* Until the velocity of an obstacle jumps, if it does within `dt`. A course is never steady. */
static double follow_courses(Engine *engine, const State *state, double dt) {
    const Stage *stage = engine->stage;
    double soonest = INFINITY;
    for (int i = 0; i < stage->obstacle_count && stage->has_events; i++) {
        const Obstacle *each = &stage->obstacles[i];
        if (!each->course || state->poses[i].is_gone)
            continue;
        if (state->poses[i].is_moving) {
            trends_note_unsteady(engine);
            note_time_scale(engine,
                            SWING_SCALE / pose_frequency(each, state->moment, state->settled));
        }
        soonest = fmin(soonest, pose_next_corner(each, state->moment, dt, state->settled));
    }
    return soonest - state->moment;
}

/* Until an obstacle starts, stops or vanishes. */
static double time_to_cue(const Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    double soonest = INFINITY;
    for (int i = 0; i < stage->obstacle_count && stage->has_events; i++) {
        const Cue cues[] = {stage->obstacles[i].starts, stage->obstacles[i].stops,
                            stage->obstacles[i].vanishes};
        for (int k = 0; k < COUNT_OF(cues); k++)
            if (cues[k].kind == CUE_TIME && cues[k].time > state->moment)
                soonest = fmin(soonest, cues[k].time - state->moment);
    }
    return soonest;
}

/* Until a drive jumps, if it does within `dt`. */
static double time_to_jump(const Engine *engine, const State *state, double dt) {
    const Stage *stage = engine->stage;
    double soonest = INFINITY;
    for (int i = 0; i < stage->body_count && stage->has_drives; i++)
        if (stage->bodies[i].drive)
            soonest = fmin(soonest, drive_next_switch(stage->bodies[i].drive, state->moment,
                                                      state->moment + dt));
    return soonest - state->moment;
}

static bool may_cut(Engine *engine, const State *state) {
    if (state->moment - engine->cuts_start >= engine->substep) {
        engine->cuts_start = state->moment;
        engine->cut_count = 0;
    }
    /* Short steps that were asked for are no sign of events without end. */
    engine->cut_count += state->longest_dt == 0 || state->last_dt != state->longest_dt;
    return !engine->is_iterative &&
           engine->cut_count < MOST_CUTS + MOST_CUTS_PER_BODY * engine->stage->body_count;
}

static double step_of_kind(Engine *engine, StepKind kind, double dt) {
    engine->step_kind = kind;
    return dt;
}

/* A little late is safe, since the solver then finds the change for itself. */
static double just_after(const Engine *engine, double time) {
    return time + SHORTEST_STEP * engine->substep;
}

double pacing_dt(Engine *engine, const State *state, double dt) {
    const Stage *stage = engine->stage;
    StepKind last = engine->step_kind;
    bool has_changed = last != STEP_WHOLE || state->has_impact;
    engine->is_passing = false;
    if (!may_cut(engine, state)) {
        trends_note_unsteady(engine);
        follow_courses(engine, state, 0);
        return step_of_kind(engine, STEP_UNCUT,
                            stage->splitting ? lookahead_dt(engine, state, dt) : dt);
    }

    double until_switch = INFINITY;
    if (last != STEP_OF_IMPACT && state->step > 0)
        until_switch = trends_follow(engine, state);
    if (has_changed) {
        trends_forget(engine, state);
        if (stage->splitting && impacts_are_due(engine, state)) {
            trends_note_unsteady(engine);
            note_time_scale(engine, engine->arrival_scale);
            return step_of_kind(engine, STEP_OF_IMPACT, IMPACT_STEP * engine->substep);
        }
        dt = fmin(dt, PROBING_STEP * engine->substep);
        until_switch = INFINITY;
    } else if (stage->splitting && !engine->effort.is_steady) {
        dt = fmax(dt, quiet_dt(engine, state));
    }
    engine->is_probing = has_changed;

    StepKind kind = STEP_WHOLE;
    double until_cue = fmin(time_to_cue(engine, state), time_to_jump(engine, state, dt));
    until_cue = fmin(until_cue, follow_courses(engine, state, dt));
    if (fmin(until_switch, until_cue) <= dt) {
        kind = STEP_TO_SWITCH;
        dt = just_after(engine, fmin(until_switch, until_cue));
    }
    double until_range = stage->pull > 0 ? cohesion_time_to_switch(engine, state, dt) : INFINITY;
    if (until_range <= dt) {
        kind = STEP_TO_TOUCH;
        dt = just_after(engine, until_range);
    }
    if (!stage->splitting)
        return step_of_kind(engine, kind, dt);

    Arrival next = arrivals_next(engine, state, dt);
    engine->arrival_scale = next.time_scale;
    if (next.time < dt || next.is_touch)
        kind = next.is_touch ? STEP_TO_TOUCH : STEP_WHOLE;
    return step_of_kind(engine, kind, fmax(next.time, SHORTEST_STEP * engine->substep));
}

/* ---- The midpoint. ODE moves a body with the velocity that it has at the end of a step, which
 * leaves an error in proportion to the step. Here a body goes half way with its old velocity, meets
 * its contacts there, and goes on with the new one. That is exact for a steady acceleration. */

static void drift(const Engine *engine, int body, double time) {
    const dReal *velocity = dBodyGetLinearVel(engine->bodies[body]);
    const dReal *turning = dBodyGetAngularVel(engine->bodies[body]);
    objects_displace(engine, body, vec_scale(VEC3_FROM(velocity), time),
                     vec_scale(VEC3_FROM(turning), tumbles(engine, body) ? 0 : time));
}

static void keep_places(Placement *places, const BodyState *states, Roster roster) {
    FOR_EACH(i, roster) {
        places[i].position = states[i].position;
        places[i].axis = states[i].axis;
    }
}

static void put_back(BodyState *states, const Placement *places, Roster roster) {
    FOR_EACH(i, roster) {
        states[i].position = places[i].position;
        states[i].axis = places[i].axis;
    }
}

/* A clump's turning, and so the velocities of its spheres, are not the same half way. */
static void keep_swings(const Engine *engine, const State *state) {
    FOR_EACH(i, state->present_bodies) {
        engine->body_starts[i].angular_velocity = state->bodies[i].angular_velocity;
        dCopyVector4(engine->body_starts[i].orientation, state->orientations[i]);
    }
    FOR_EACH(i, state->present_shapes)
        engine->shape_starts[i].velocity = state->shapes[i].velocity;
}

static void put_back_swings(const Engine *engine, State *state) {
    FOR_EACH(i, state->present_bodies) {
        state->bodies[i].angular_velocity = engine->body_starts[i].angular_velocity;
        dCopyVector4(state->orientations[i], engine->body_starts[i].orientation);
    }
    FOR_EACH(i, state->present_shapes) {
        state->shapes[i].velocity = engine->shape_starts[i].velocity;
        state->shapes[i].angular_velocity =
            state->bodies[body_of_shape(engine, i)].angular_velocity;
    }
}

void midpoint_enter(Engine *engine, State *state) {
    keep_places(engine->body_starts, state->bodies, state->present_bodies);
    if (state->shapes != state->bodies)
        keep_places(engine->shape_starts, state->shapes, state->present_shapes);
    if (engine->eccentric)
        keep_swings(engine, state);
    FOR_EACH(i, state->present_bodies) {
        drift(engine, i, engine->dt / 2);
        if (engine->unturned && tumbles(engine, i))
            tumbling_turn(engine, i, engine->dt / 2);
        if (engine->eccentric)
            state->bodies[i].angular_velocity = VEC3_FROM(dBodyGetAngularVel(engine->bodies[i]));
        objects_read_place(engine, state, i);
    }
    if (!engine->stage->has_events)
        return;
    events_move_half_way(engine->stage, state, engine->dt);
    objects_follow_poses(engine, state, engine->dt / 2);
}

void midpoint_leave(const Engine *engine, State *state) {
    put_back(state->bodies, engine->body_starts, state->present_bodies);
    if (state->shapes != state->bodies)
        put_back(state->shapes, engine->shape_starts, state->present_shapes);
    if (engine->eccentric)
        put_back_swings(engine, state);
    if (engine->stage->has_events)
        events_move_obstacles(engine->stage, state, engine->dt);
}

void midpoint_finish(const Engine *engine, const State *state) {
    FOR_EACH(i, state->present_bodies)
        drift(engine, i, -engine->dt / 2);
}
