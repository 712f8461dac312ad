/* Cohesion: a constant force that draws two things together while their gap is within its range, as
 * a bridge of liquid does. ODE's contacts cannot pull, so it is a force on the two bodies. The
 * contact then carries that as well as its load, and bounds friction and the roll by both. */
#include "world/engine/internal.h"

double cohesion_range(const Engine *engine, int shape) {
    if (engine->stage->pull == 0)
        return 0;
    double given = engine->setup->cohesion_range;
    return isnan(given)
               ? USUAL_RANGE * engine->stage->bodies[body_of_shape(engine, shape)].solid.radius
               : given;
}

static double range_of_pair(const Engine *engine, Pair pair) {
    double first = cohesion_range(engine, pair.first), second = cohesion_range(engine, pair.second);
    return first < second ? first : second;
}

void cohesion_load(Engine *engine) {
    const Stage *stage = engine->stage;
    double *reaches = ARENA_NEW(stage->arena, double, (size_t)stage->shape_count);
    for (int i = 0; i < stage->shape_count; i++)
        reaches[i] = engine->reaches[i] + cohesion_range(engine, i) / 2;
    engine->neighbours.reaches = reaches;

    double time_scale = sqrt(stage_least_thickness(stage) / stage->pull);
    note_time_scale(engine, time_scale);
    if (stage->grain_count == 0)
        return;
    engine->is_pushed = ARENA_NEW(stage->arena, bool, (size_t)stage->body_count);
    double count = round(engine->setup->timestep / (COHESIVE_STEP * time_scale));
    engine->usual_step = engine->setup->timestep / clamped(count, 1, MOST_COHESIVE_STEPS);
    engine->dt = engine->substep = engine->usual_step;
}

/* ---- The bridges of a step */

/* Then a step ends where a gap closes, and where it comes into the range or leaves it. */
static bool steps_end_at_events(const Engine *engine) {
    return engine->trends && !engine->is_iterative && engine->step_kind != STEP_UNCUT;
}

static int count_sharers(const dContact *points, int count, const dContactGeom *point) {
    int sharers = 0;
    for (int i = 0; i < count; i++)
        sharers += dCalcVectorDot3(points[i].geom.normal, point->normal) > ONE_BRIDGE;
    return sharers;
}

static void allow_for_whole_step(const Engine *engine, const Material *material, double range,
                                 double closing, Bridge *bridge) {
    double gap = bridge->place.gap, dt = engine->dt;
    /* Two that part are pulled only until they are out of range. */
    if (gap - closing * dt > range)
        bridge->pull *= (gap - range) / (closing * dt);
    double falling = impacts_falling_speed(engine);
    bool bounces = material->restitution > 0 && closing > falling;
    bridge->may_close = !bounces && gap < (closing + falling) * dt;
    if (bridge->may_close)
        bridge->place.lift = -(fmax(0, gap) + engine->skin) / dt;
}

static int make_bridges(const Engine *engine, State *state, Parties parties,
                        const Material *material, double range, const dContact *points, int count,
                        Bridge *bridges) {
    for (int i = 0; i < count; i++) {
        Bridge *bridge = &bridges[i];
        *bridge =
            (Bridge){contact_point_of(&points[i]),
                     .pull = material->cohesion / count_sharers(points, count, &points[i].geom)};
        bridge->place.lift = -INFINITY; /* nothing keeps it from closing */
        bridge->place.gap = fmin(bridge->place.gap, range);
        state->binding += bridge->pull * (range - fmax(0, bridge->place.gap));
        if (!steps_end_at_events(engine))
            allow_for_whole_step(engine, material, range,
                                 impacts_closing_speed(parties, &points[i].geom), bridge);
    }
    return count;
}

static bool is_sticky(const Engine *engine, const State *state, const Material *material) {
    return material->cohesion > 0 &&
           (engine->setup->filling == FILLING_LOOSE || isfinite(state->settled));
}

int cohesion_on_obstacle(const Engine *engine, State *state, int shape, const Touch *touch,
                         Bridge *bridges) {
    const Material *material = stage_material(engine->stage, shape, touch->obstacle, true);
    if (!is_sticky(engine, state, material))
        return 0;
    return make_bridges(engine, state, parties_of_obstacle(engine, state, shape, touch->obstacle),
                        material, cohesion_range(engine, shape), touch->points, touch->count,
                        bridges);
}

int cohesion_of_pair(const Engine *engine, State *state, Pair pair, Bridge *bridges) {
    const Material *material = stage_material(engine->stage, pair.first, pair.second, false);
    if (!is_sticky(engine, state, material))
        return 0;
    dContact points[MOST_POINTS];
    double range = range_of_pair(engine, pair);
    int count = touches_near_pair(engine, state, pair, range, points);
    return make_bridges(engine, state, parties_of_pair(engine, state, pair), material, range,
                        points, count, bridges);
}

/* Or else a clump would stick the harder, the more spheres its surface is made of. */
static void share_within_run(const Engine *engine, State *state, int first, int end) {
    ContactRows *rows = engine->contacts.rows;
    for (int i = first; i < end; i++) {
        const Contact *own = &state->contacts[i];
        int sharers = 1;
        for (int k = first; k < end && rows[i].pull > 0; k++) {
            const Contact *each = &state->contacts[k];
            sharers += rows[k].pull > 0 &&
                       (each->shape != own->shape || each->other != own->other) &&
                       contact_party(engine->stage, each) == contact_party(engine->stage, own) &&
                       vec_dot(each->normal, own->normal) > ONE_BRIDGE;
        }
        if (sharers == 1)
            continue;
        double range = own->is_with_obstacle
                           ? cohesion_range(engine, own->shape)
                           : range_of_pair(engine, (Pair){own->shape, own->other});
        rows[i].pull /= sharers;
        state->binding -= (sharers - 1) * rows[i].pull * (range - fmax(0, own->gap));
    }
}

void cohesion_share(const Engine *engine, State *state) {
    int count = state->contact_count;
    for (int first = 0, end; first < count; first = end) {
        end = contacts_run_end(engine->stage, state->contacts, first, count);
        share_within_run(engine, state, first, end);
    }
}

/* ---- Their forces */

static void make_no_joints(Engine *engine, State *state, Contact *contacts, ContactRows *rows,
                           int count) {
    (void)engine, (void)state, (void)contacts, (void)rows, (void)count;
}

static void read_no_force(const Engine *engine, const State *state, Contact *contact,
                          const ContactRows *rows) {
    (void)engine, (void)state, (void)rows;
    contact->force = contact->torque = contact->shift = contact->turn = VEC3_ZERO;
    contact->load = 0;
}

const ContactLaw LAW_BRIDGE = {NULL, make_no_joints, read_no_force};

static void add_force(const Engine *engine, int shape, const Contact *contact, double force) {
    dBodyAddForceAtPos(engine->bodies[body_of_shape(engine, shape)],
                       VEC3_XYZ(vec_scale(contact->normal, force / engine->mass_unit)),
                       VEC3_XYZ(contact->point));
}

void cohesion_apply(const Engine *engine, const State *state) {
    for (int i = 0; i < state->contact_count; i++) {
        const Contact *contact = &state->contacts[i];
        double pull = engine->contacts.rows[i].pull;
        if (pull == 0)
            continue;
        add_force(engine, contact->shape, contact, -pull);
        if (!contact->is_with_obstacle)
            add_force(engine, contact->other, contact, pull);
    }
}

/* Grains are taken to be at rest by how far they go, but one that has nothing pushing on it is in
 * flight, however nearly its cohesion makes up for its weight. */
static void watch_for_peeling(const Engine *engine, State *state) {
    memset(engine->is_pushed, 0, (size_t)engine->stage->body_count * sizeof(bool));
    for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
         each++) {
        if (vec_square(each->force) == 0)
            continue;
        engine->is_pushed[body_of_shape(engine, each->shape)] = true;
        if (!each->is_with_obstacle)
            engine->is_pushed[body_of_shape(engine, each->other)] = true;
    }
    state->is_peeling = false;
    FOR_EACH(i, state->present_bodies) {
        const BodyState *body = &state->bodies[i];
        if (engine->is_pushed[i] || !body->footing.is_stuck ||
            vec_length(vec_sub(body->velocity, body->last_velocity)) >
                FASTEST_PEELING * engine->setup->gravity * engine->dt)
            continue;
        state->is_peeling = true;
        if (engine->sleepers)
            engine->sleepers[i].since = state->moment;
    }
}

void cohesion_add_forces(const Engine *engine, State *state) {
    if (engine->stage->grain_count > 0)
        watch_for_peeling(engine, state);
    for (int i = 0; i < state->contact_count; i++) {
        Contact *contact = &state->contacts[i];
        contact->force =
            vec_add_scaled(contact->force, contact->normal, -engine->contacts.rows[i].pull);
    }
}

/* ---- The steps of `timestep: auto` */

/* The first time ahead at which x + v t + a t^2 / 2 is zero; or INFINITY. */
static double first_zero(double x, double v, double a) {
    double square = v * v - 2 * a * x;
    if (square < 0)
        return INFINITY;
    double sum = -v - copysign(sqrt(square), v), one = 2 * x / sum, other = sum / a;
    return fmin(one >= 0 ? one : INFINITY, other > 0 ? other : INFINITY);
}

static double time_to_edge(Parties parties, Vec3 acceleration, double range, const dContact *points,
                           int count) {
    double soonest = INFINITY;
    for (const dContact *each = points; each < points + count; each++) {
        double beyond = -each->geom.depth - range;
        /* From afar, something round is aimed at as if it were flat, which is never late. */
        double parting = beyond > 0 ? fmin(0, each->surface.motionN) : each->surface.motionN;
        soonest = fmin(soonest,
                       first_zero(beyond, -impacts_closing_speed(parties, &each->geom),
                                  vec_dot(acceleration, VEC3_FROM(each->geom.normal)) + parting));
    }
    return soonest;
}

/* How far it may come toward an obstacle. Beyond its own size it is too fast for the range to tell.
 */
static double sight_of(const Engine *engine, const State *state, int shape, double dt) {
    const ShapeState *own = &state->shapes[shape];
    double carried = 0;
    for (int i = 0; engine->stage->has_events && i < engine->stage->obstacle_count; i++)
        carried = fmax(carried, vec_length(pose_approach_at(&engine->stage->obstacles[i],
                                                            &state->poses[i], own->position)));
    double speed = vec_length(own->velocity) + carried +
                   tumbling_speed(&engine->stage->shapes[shape].solid, own) +
                   vec_length(engine->trends[shape].acceleration) * dt;
    return fmin(speed * dt, engine->reaches[shape]);
}

double cohesion_time_to_switch(Engine *engine, const State *state, double dt) {
    const Stage *stage = engine->stage;
    const Trend *trends = engine->trends;
    double soonest = INFINITY;
    FOR_EACH(i, state->present_shapes) {
        double range = cohesion_range(engine, i), margin = range + sight_of(engine, state, i, dt);
        engine->reaches_ahead[i] = engine->reaches[i] + margin;
        engine->is_fast[i] = true;
        const Touch *end = engine->touches + touches_find_near(engine, state, i, margin);
        for (const Touch *touch = engine->touches; touch < end; touch++)
            if (stage_material(stage, i, touch->obstacle, true)->cohesion > 0)
                soonest =
                    fmin(soonest,
                         time_to_edge(parties_of_obstacle(engine, state, i, touch->obstacle),
                                      trends[i].acceleration, range, touch->points, touch->count));
    }
    neighbours_find(&engine->ahead, state->shapes, state->present_shapes);
    for (size_t i = 0; i < engine->ahead.count; i++) {
        Pair pair = engine->ahead.pairs[i];
        if (body_of_shape(engine, pair.first) == body_of_shape(engine, pair.second) ||
            stage_material(stage, pair.first, pair.second, false)->cohesion == 0)
            continue;
        dContact points[MOST_POINTS];
        double margin = engine->reaches_ahead[pair.first] - engine->reaches[pair.first] +
                        engine->reaches_ahead[pair.second] - engine->reaches[pair.second];
        int count = touches_near_pair(engine, state, pair, margin, points);
        soonest = fmin(soonest, time_to_edge(parties_of_pair(engine, state, pair),
                                             vec_sub(trends[pair.first].acceleration,
                                                     trends[pair.second].acceleration),
                                             range_of_pair(engine, pair), points, count));
    }
    return soonest;
}
