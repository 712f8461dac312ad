/* Obstacles that slide. Once one is free, its carrier is a body with a mass, so that its speed and
 * the forces of its contacts are solved together. An explicit update from the last step's forces
 * would be unstable under a light lid. A motor holds the carrier to the obstacle's own motion
 * across the slide, and it has too much inertia to be turned. */
#include "world/engine/internal.h"

static const Slider *slider_of(const Engine *engine, int obstacle) {
    return &engine->stage->obstacles[obstacle].slider;
}

static double push_of(const Engine *engine, int obstacle) {
    return slider_push(slider_of(engine, obstacle), engine->stage->gravity);
}

void sliders_load(Engine *engine) {
    const Stage *stage = engine->stage;
    engine->sliders = (Roster){0};
    for (int i = 0; i < stage->obstacle_count; i++) {
        if (!obstacle_slides(&stage->obstacles[i]))
            continue;
        (void)ARENA_PUSH(stage->arena, engine->sliders.items, engine->sliders.count, i);
        engine->fixtures[i].bearing = (Bearing){.since = NAN};
        engine->effort.is_steady = false;  /* trends follow only the bodies */
        engine->may_change_solver = false; /* only among grains is the other one made stiff */
        for (int k = 0; k < stage->body_count && stage->grain_count == 0; k++)
            engine->sag = fmax(engine->sag, 4 * stage->bodies[k].cfm * stage->slider_load *
                                                engine->setup->timestep / engine->setup->erp);
    }
}

/* ---- Before the step */

void sliders_release(const Engine *engine, State *state) {
    FOR_EACH(i, engine->sliders) {
        const Obstacle *obstacle = &engine->stage->obstacles[i];
        Slide *slide = &state->slides[i];
        double now = state->moment * (1 + 1e-12); /* rounding may leave it a hair short */
        bool was_free = slide->is_free;
        slide->is_free = now >= cue_time(obstacle->starts, state->settled, 0) &&
                         now < cue_time(obstacle->stops, state->settled, INFINITY) &&
                         now < cue_time(obstacle->vanishes, state->settled, INFINITY);
        slide->moment = state->moment;
        if (!slide->is_free)
            slide->speed = slide->acceleration = 0;
        else if (!was_free)
            slide->acceleration = push_of(engine, i) / obstacle->slider.mass;
    }
}

/* Half of the push is a force, and the motor adds or takes the other half. So at its top speed it
 * is pushed by anything from nothing to all, as by a press with a pump. */
static void add_push(const Engine *engine, int obstacle, dJointID motor) {
    const Slider *slider = slider_of(engine, obstacle);
    double push = push_of(engine, obstacle) / engine->mass_unit;
    if (isfinite(slider->top_speed)) {
        push /= 2;
        dJointSetLMotorParam(motor, dParamVel3, copysign(slider->top_speed, push));
        dJointSetLMotorParam(motor, dParamFMax3, fabs(push));
    }
    dBodyAddForce(engine->fixtures[obstacle].carrier, VEC3_XYZ(vec_scale(slider->direction, push)));
}

static void guide(const Engine *engine, int obstacle) {
    const Slider *slider = slider_of(engine, obstacle);
    dBodyID carrier = engine->fixtures[obstacle].carrier;
    Vec3 velocity = VEC3_FROM(dBodyGetLinearVel(carrier));
    dVector3 axes[3] = {[2] = {VEC3_XYZ(slider->direction)}};
    dPlaneSpace(axes[2], axes[0], axes[1]);
    dJointID motor = dJointCreateLMotor(engine->world, engine->joints);
    dJointAttach(motor, carrier, NULL);
    dJointSetLMotorNumAxes(motor, 3);
    for (int i = 0; i < 3; i++) {
        int group = i * dParamGroup;
        dJointSetLMotorAxis(motor, i, 0, axes[i][0], axes[i][1], axes[i][2]);
        dJointSetLMotorParam(motor, dParamCFM + group,
                             default_cfm(slider->mass) * engine->mass_unit);
        dJointSetLMotorParam(motor, dParamVel + group, vec_dot(velocity, VEC3_FROM(axes[i])));
        dJointSetLMotorParam(motor, dParamFMax + group, i < 2 ? dInfinity : 0);
    }
    add_push(engine, obstacle, motor);
}

static void give_mass(const Engine *engine, int obstacle) {
    dBodyID carrier = engine->fixtures[obstacle].carrier;
    double mass = slider_of(engine, obstacle)->mass / engine->mass_unit;
    double moment = mass * UNTURNED_RADIUS * UNTURNED_RADIUS;
    dMass whole;
    dMassSetParameters(&whole, mass, 0, 0, 0, moment, moment, moment, 0, 0, 0);
    dBodySetMass(carrier, &whole);
    dBodySetGravityMode(carrier, 0);
}

void sliders_apply(Engine *engine, const State *state) {
    FOR_EACH(i, engine->sliders) {
        Fixture *fixture = &engine->fixtures[i];
        if (!state->slides[i].is_free || fixture->bearing.is_asleep) {
            dBodySetKinematic(fixture->carrier);
            continue;
        }
        if (dBodyIsKinematic(fixture->carrier))
            give_mass(engine, i);
        guide(engine, i);
        fixture->bearing.start_speed = vec_dot(VEC3_FROM(dBodyGetLinearVel(fixture->carrier)),
                                               slider_of(engine, i)->direction);
    }
}

/* ---- After the step */

static void weigh_contacts(Engine *engine, const State *state) {
    FOR_EACH(i, engine->sliders) {
        engine->fixtures[i].bearing.force = 0;
        engine->fixtures[i].bearing.contact_count = 0;
    }
    for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
         each++) {
        if (!each->is_with_obstacle || !state->slides[each->other].is_free)
            continue;
        Bearing *bearing = &engine->fixtures[each->other].bearing;
        bearing->force -= vec_dot(each->force, slider_of(engine, each->other)->direction);
        bearing->contact_count++;
    }
}

static bool can_sleep(const Engine *engine, int obstacle) {
    return engine->sleepers && engine->setup->gravity > 0 &&
           engine->fixtures[obstacle].bearing.contact_count > 0 &&
           !obstacle_is_driven(&engine->stage->obstacles[obstacle]);
}

static bool has_any_vanished(const Stage *stage, const State *state, double from, double to) {
    for (int i = 0; i < stage->obstacle_count; i++) {
        double time = cue_time(stage->obstacles[i].vanishes, state->settled, INFINITY);
        if (time >= from && time <= to)
            return true;
    }
    return false;
}

/* It trembles with the grains, so it is judged over a while, by its way and its mean force. */
static void watch_for_rest(Engine *engine, State *state, int obstacle) {
    const Stage *stage = engine->stage;
    Bearing *bearing = &engine->fixtures[obstacle].bearing;
    Slide *slide = &state->slides[obstacle];
    double radius = stage_least_size(stage), push = push_of(engine, obstacle);
    double time = slide->moment - bearing->since;
    bearing->impulse += bearing->force * engine->dt;
    bool has_moved = !(fabs(slide->travel - bearing->anchor) <=
                       radius * (stage->grain_count > 0 ? SLIDER_NEAR_ON_GRAINS : SLIDER_NEAR));
    /* Grains that have just lost their floor must have time to show it, or would sleep in the air.
     */
    has_moved |= can_sleep(engine, obstacle) &&
                 has_any_vanished(stage, state, bearing->since, slide->moment);
    double drowse = engine->setup->gravity > 0
                        ? SLIDER_DROWSE * sqrt(radius / engine->setup->gravity)
                        : engine->setup->timestep;
    if (!has_moved && time < drowse)
        return;
    bearing->is_steady =
        !has_moved && time > 0 &&
        (push == 0 || fabs(bearing->impulse / time + push) <= SLIDER_BALANCE * fabs(push));
    /* Until the grains sleep, they creep and their forces drift. A driven body keeps them awake. */
    slide->rests = bearing->is_steady && (!can_sleep(engine, obstacle) || stage->has_drives);
    bearing->since = slide->moment;
    bearing->anchor = slide->travel;
    bearing->impulse = 0;
}

static void add_speed(const Engine *engine, State *state, int obstacle, double speed) {
    Pose *pose = &state->poses[obstacle];
    pose->velocity = vec_add_scaled(pose->velocity, slider_of(engine, obstacle)->direction, speed);
}

void sliders_read(Engine *engine, State *state) {
    weigh_contacts(engine, state);
    FOR_EACH(i, engine->sliders) {
        Slide *slide = &state->slides[i];
        const Slider *slider = slider_of(engine, i);
        const Fixture *fixture = &engine->fixtures[i];
        if (!slide->is_free || fixture->bearing.is_asleep)
            continue;
        double gained = vec_dot(VEC3_FROM(dBodyGetLinearVel(fixture->carrier)), slider->direction) -
                        fixture->bearing.start_speed;
        slide->moment = state->moment + engine->dt;
        slide->speed += gained;
        slide->travel += (slide->speed - (midpoint_is_used(engine) ? gained / 2 : 0)) * engine->dt;
        slide->acceleration = engine->step_kind == STEP_OF_IMPACT
                                  ? push_of(engine, i) / slider->mass
                                  : gained / engine->dt;
        /* Work is done at the mean speed, and the iterative solver is judged by the last. */
        add_speed(engine, state, i, engine->is_iterative ? gained : gained / 2);
        watch_for_rest(engine, state, i);
    }
}

/* ---- Sleep */

bool sliders_is_drowsy(const Engine *engine, const State *state, int obstacle) {
    const Bearing *bearing = &engine->fixtures[obstacle].bearing;
    double push = push_of(engine, obstacle);
    double load =
        push != 0 ? fabs(push) : slider_of(engine, obstacle)->mass * engine->setup->gravity;
    return can_sleep(engine, obstacle) && bearing->is_steady && !state->is_too_soft &&
           fabs(bearing->force + push) <= IN_BALANCE * load;
}

void sliders_set_asleep(Engine *engine, State *state, int obstacle, bool is_asleep) {
    Bearing *bearing = &engine->fixtures[obstacle].bearing;
    Slide *slide = &state->slides[obstacle];
    bearing->is_asleep = bearing->is_steady = slide->rests = is_asleep;
    bearing->since = NAN;
    state->lies_still = false;
    if (is_asleep)
        slide->speed = slide->acceleration = 0;
}

/* ---- What the rest of the engine asks */

double sliders_longest_dt(const Engine *engine, const State *state) {
    double longest = INFINITY;
    FOR_EACH(i, engine->sliders) {
        const Slide *slide = &state->slides[i];
        const Slider *slider = slider_of(engine, i);
        if (!slide->is_free)
            continue;
        bool touches = engine->fixtures[i].bearing.contact_count > 0;
        double way = stage_least_size(engine->stage) * (touches ? PRESSING_WAY : UNFORESEEN_WAY);
        double speed = touches ? fabs(slide->speed) : 0; /* in the open, the look ahead knows it */
        double pull = fabs(touches ? slide->acceleration : push_of(engine, i) / slider->mass);
        double dt = 2 * way / (speed + sqrt(speed * speed + 4 * pull * way));
        longest = fmin(longest, fmax(dt, way / fmax(slider->top_speed, speed)));
    }
    return longest;
}

double sliders_squeeze(const Engine *engine) {
    const Stage *stage = engine->stage;
    const Body *grain = &stage->bodies[stage_first_grain(stage)];
    double mass = grain->mass * pow(stage->grain_radius / grain->solid.radius, 3), most = 0;
    FOR_EACH(i, engine->sliders) {
        const Bearing *bearing = &engine->fixtures[i].bearing;
        double load = fmin(fabs(bearing->force), fabs(push_of(engine, i)));
        if (bearing->contact_count > 0)
            most = fmax(most, load / (USUAL_COLUMN * mass * bearing->contact_count));
    }
    return most;
}

double sliders_acceleration(const Engine *engine) {
    double least = INFINITY;
    FOR_EACH(i, engine->sliders)
        least = fmin(least, fabs(push_of(engine, i)) / slider_of(engine, i)->mass);
    return least;
}

double sliders_throw(const Engine *engine, const State *state) {
    double most = 0;
    FOR_EACH(i, engine->sliders) {
        double push = push_of(engine, i), speed = state->slides[i].speed;
        double gentle = GENTLE_PUSH *
                        sqrt(fabs(push) / slider_of(engine, i)->mass * engine->stage->grain_radius);
        if (speed * push < 0 && fabs(speed) > gentle)
            most = fmax(most, -engine->fixtures[i].bearing.force / push);
    }
    return most;
}

bool sliders_give_way(Engine *engine, State *state, int obstacle, Vec3 normal, double depth) {
    Vec3 direction = slider_of(engine, obstacle)->direction;
    double facing = vec_dot(direction, normal);
    if (!state_slides(state, obstacle) || fabs(facing) < SLIDER_FACING)
        return false;
    state->slides[obstacle].travel -= depth / facing;
    pose_shift(&state->poses[obstacle], vec_scale(direction, -depth / facing));
    objects_carry(engine, state, obstacle);
    return true;
}
