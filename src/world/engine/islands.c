/* Bodies that touch each other make an island. Its size decides which of ODE's solvers takes the
 * step, and it sleeps and wakes as one, together with the free sliders that it touches. */
#include "world/engine/internal.h"
#include "world/events.h"

static Island *root_of(Island *member) {
    while (member->joined != member)
        member = member->joined = member->joined->joined;
    return member;
}

static Island *island_of(const Engine *engine, int shape) {
    return root_of(&engine->islands[body_of_shape(engine, shape)]);
}

static Island *slider_member(const Engine *engine, int obstacle) {
    return &engine->islands[engine->stage->body_count + obstacle];
}

/* Returns the island that the two now share. */
static Island *join(const Engine *engine, int shape, Island *member) {
    Island *first = island_of(engine, shape), *second = root_of(member);
    if (first != second) {
        first->rows += second->rows;
        first->mass += second->mass;
        first->push += second->push;
        first->support = vec_add(first->support, second->support);
        first->is_restless |= second->is_restless;
        second->joined = first;
    }
    return first;
}

/* ---- The solver. The exact one takes each island by itself, in a time that grows with the cube of
 * its rows. `auto` bears that for a while, as in the break of a rack, and then goes over to the
 * iterative one for the rest of the world. It counts rows and not seconds, so that every machine
 * decides alike. */

static void use_solver(Engine *engine, bool is_iterative) {
    const Stage *stage = engine->stage;
    engine->is_iterative = is_iterative;
    engine->may_change_solver = engine->setup->has_auto_solver && !is_iterative &&
                                stage->bodies_meet && stage->body_count > 2;
    /* Bodies then need what grains have: a skin in which their resting contacts stay closed. */
    engine->skin = is_iterative && stage->grain_count == 0
                       ? PILE_SKIN * stage_least_thickness(stage)
                       : stage_skin(stage);
    dWorldSetContactSurfaceLayer(engine->world, engine->skin);
}

void islands_load(Engine *engine) {
    const Stage *stage = engine->stage;
    size_t count = (size_t)stage->body_count, members = count + (size_t)stage->obstacle_count;
    use_solver(engine, engine->setup->solver == SOLVER_ITERATIVE);
    engine->exact_work = 0;
    engine->asleep_count = 0;
    engine->islands = engine->may_change_solver || stage->sleeps
                          ? ARENA_NEW(stage->arena, Island, members)
                          : NULL;
    engine->sleepers = stage->sleeps ? ARENA_NEW(stage->arena, Sleeper, count) : NULL;
    engine->anchor_heights =
        stage->sleeps ? ARENA_NEW(stage->arena, double, (size_t)stage->shape_count) : NULL;
}

void islands_choose_solver(Engine *engine, const State *state) {
    Island *islands = engine->islands;
    FOR_EACH(i, state->present_bodies)
        islands[i] =
            (Island){&islands[i], .rows = SURFACE_ROWS * state->bodies[i].footing.surface_count};
    dContact points[MOST_POINTS];
    for (const Pair *pair = engine->neighbours.pairs;
         pair < engine->neighbours.pairs + engine->neighbours.count; pair++) {
        const Material *material = stage_material(engine->stage, pair->first, pair->second, false);
        int count = touches_of_pair(engine, state, *pair, points);
        if (count > 0)
            join(engine, pair->first, island_of(engine, pair->second))->rows +=
                count * (1 + 2 * (material->friction > 0) + 2 * (material->crr > 0));
    }
    FOR_EACH(i, state->present_bodies)
        if (islands[i].joined == &islands[i] && islands[i].rows > FREE_ROWS)
            engine->exact_work += pow(islands[i].rows / FREE_ROWS, 3);
    if (engine->exact_work > EXACT_ALLOWANCE) {
        use_solver(engine, true);
        engine->effort.iterative_since = state->moment;
    }
}

/* ---- Sleep. An island whose grains have all stayed in place is left out of the steps, and its
 * contacts keep their forces. Whatever is about to touch it wakes all of it first, so no grain ever
 * meets one that is held fixed. */

static void set_asleep(Engine *engine, int body, bool is_asleep) {
    engine->sleepers[body].is_asleep = is_asleep;
    engine->asleep_count += is_asleep ? 1 : -1;
    dBodySetLinearVel(engine->bodies[body], 0, 0, 0);
    dBodySetAngularVel(engine->bodies[body], 0, 0, 0);
    (is_asleep ? dBodyDisable : dBodyEnable)(engine->bodies[body]);
}

static bool slider_sleeps(const Engine *engine, int obstacle) {
    return engine->fixtures[obstacle].bearing.is_asleep;
}

/* `near` is how far one in a pile may go. */
static bool is_drowsy(Engine *engine, const State *state, int number, double near, double drowse) {
    const Stage *stage = engine->stage;
    const BodyState *body = &state->bodies[number];
    const Body *own = &stage->bodies[number];
    Sleeper *sleeper = &engine->sleepers[number];
    bool is_alone = !footing_is_piled(&body->footing);
    bool rolls_alone =
        is_alone && vec_length(body->velocity) * drowse > ROLLING_ALONE * stage->grain_radius;
    bool turns = number < stage_first_grain(stage) && /* the spin of a grain is of no interest */
                 vec_length(body->angular_velocity) * own->solid.radius * drowse > near;
    turns |=
        own->solid.clump && state_tilting_way(stage, state, number, engine->anchor_heights) > near;
    if (vec_square(vec_sub(body->position, sleeper->anchor)) > near * near || rolls_alone ||
        turns || own->drive || (body->footing.is_carried && !body->footing.is_pressed)) {
        sleeper->anchor = body->position;
        for (int i = own->first_shape; i < own->first_shape + own->shape_count; i++)
            engine->anchor_heights[i] = state->shapes[i].position.z;
        sleeper->since = state->moment;
    }
    return state->moment - sleeper->since > drowse && (is_alone || !state->is_too_soft);
}

static bool is_ready_to_sleep(const Engine *engine, Island *member) {
    const Island *island = root_of(member);
    Vec3 weight = vec_scale(engine->stage->gravity, island->mass);
    return !island->is_restless &&
           vec_length(vec_add(island->support, weight)) <=
               IN_BALANCE * vec_length(weight) + SLIDER_BALANCE * island->push;
}

static void lean_on_obstacle(const Engine *engine, const State *state, const Contact *contact) {
    Island *island = island_of(engine, contact->shape);
    island->support = vec_add(island->support, contact->force);
    if (state_slides(state, contact->other))
        join(engine, contact->shape, slider_member(engine, contact->other));
    else if (state->slides) /* then a grain that is carried may have passed for drowsy */
        island->is_restless |= state->poses[contact->other].is_moving;
}

/* Under a load, the trembling of the bed keeps a few loose grains rattling in their cages for ever,
 * and they would keep it awake. So once the whole world lies still, all of it sleeps with a lid. */
static void gather_under_lid(const Engine *engine, const State *state) {
    FOR_EACH(obstacle, engine->sliders) {
        Island *lid = slider_member(engine, obstacle);
        if (slider_sleeps(engine, obstacle) || lid->is_restless)
            continue;
        FOR_EACH(i, state->present_bodies) {
            if (engine->sleepers[i].is_asleep || events_have_lost(engine->stage, state, i))
                continue;
            engine->islands[i].is_restless = false;
            join(engine, engine->stage->bodies[i].first_shape, lid);
        }
        return;
    }
}

void islands_put_to_sleep(Engine *engine, State *state) {
    const Stage *stage = engine->stage;
    Island *islands = engine->islands;
    double drowse = DROWSE * sqrt(stage->grain_radius / engine->setup->gravity);
    double near = stage->grain_radius * state_trembling_way(stage, state, drowse, SLEEP_NEAR);
    bool has_drowsy = false;
    FOR_EACH(i, state->present_bodies) {
        if (engine->sleepers[i].is_asleep)
            continue;
        islands[i] =
            (Island){&islands[i], .is_restless = !is_drowsy(engine, state, i, near, drowse),
                     .mass = stage->bodies[i].mass};
        has_drowsy |= !islands[i].is_restless;
    }
    if (!has_drowsy)
        return;
    FOR_EACH(i, engine->sliders)
        if (!slider_sleeps(engine, i))
            *slider_member(engine, i) = (Island){
                slider_member(engine, i),
                .is_restless = !state_slides(state, i) || !sliders_is_drowsy(engine, state, i),
                .push = fabs(slider_push(&stage->obstacles[i].slider, stage->gravity))};
    if (state->lies_still)
        gather_under_lid(engine, state);
    for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
         each++) {
        if (is_asleep(engine, each->shape))
            continue;
        if (each->is_with_obstacle)
            lean_on_obstacle(engine, state, each);
        else
            join(engine, each->shape, island_of(engine, each->other));
    }
    FOR_EACH(i, state->present_bodies)
        if (!engine->sleepers[i].is_asleep && is_ready_to_sleep(engine, &islands[i]))
            set_asleep(engine, i, true);
    FOR_EACH(i, engine->sliders)
        if (!slider_sleeps(engine, i) && is_ready_to_sleep(engine, slider_member(engine, i)))
            sliders_set_asleep(engine, state, i, true);
}

static bool is_about_to_meet(const Engine *engine, const State *state, Pair pair) {
    const ShapeState *a = &state->shapes[pair.first], *b = &state->shapes[pair.second];
    double reach = engine->neighbours.reaches[pair.first] +
                   engine->neighbours.reaches[pair.second] +
                   vec_length(vec_sub(a->velocity, b->velocity)) * engine->dt;
    return !a->removed_by && !b->removed_by &&
           vec_square(vec_sub(a->position, b->position)) < reach * reach;
}

static bool is_astir(const Engine *engine, const State *state, int obstacle) {
    return state->poses[obstacle].is_moving && !slider_sleeps(engine, obstacle);
}

static bool is_within_reach(const Engine *engine, const State *state, int obstacle, Vec3 centre,
                            double reach) {
    const Pose *pose = &state->poses[obstacle];
    ClosestPoint points[MOST_CLOSEST];
    return bounds_are_near(&pose->bounds, centre, reach) &&
           pose_closest(&engine->stage->obstacles[obstacle], pose, centre, VEC3_ZERO, reach,
                        points) > 0;
}

static bool is_in_way_of_obstacle(Engine *engine, const State *state, int shape) {
    Vec3 centre = state->shapes[shape].position;
    double felt = engine->reaches[shape] + cohesion_range(engine, shape);
    Roster near = obstacles_near(&engine->obstacle_index, centre, felt);
    FOR_EACH(i, near) {
        const Obstacle *obstacle = &engine->stage->obstacles[i];
        const Pose *pose = &state->poses[i];
        if (!is_astir(engine, state, i))
            continue;
        double reach = felt + vec_length(pose_approach_at(obstacle, pose, centre)) * engine->dt;
        if (is_within_reach(engine, state, i, centre, reach))
            return true;
    }
    return false;
}

static bool is_about_to_be_met(const Engine *engine, const State *state, int obstacle) {
    FOR_EACH(i, state->present_shapes) {
        const ShapeState *shape = &state->shapes[i];
        if (!is_asleep(engine, i) &&
            is_within_reach(engine, state, obstacle, shape->position,
                            engine->reaches[i] + cohesion_range(engine, i) +
                                vec_length(shape->velocity) * engine->dt))
            return true;
    }
    return false;
}

static void stir_by_obstacles(Engine *engine, const State *state) {
    FOR_EACH(i, engine->sliders)
        if (slider_sleeps(engine, i) &&
            (!state_slides(state, i) || is_about_to_be_met(engine, state, i)))
            root_of(slider_member(engine, i))->is_restless = true;
    for (const Contact *each = state->contacts; each < state->contacts + state->contact_count;
         each++)
        if (each->is_with_obstacle && is_asleep(engine, each->shape) &&
            (state->poses[each->other].is_gone || is_astir(engine, state, each->other)))
            island_of(engine, each->shape)->is_restless = true;
    FOR_EACH(i, state->present_shapes)
        if (is_asleep(engine, i) && is_in_way_of_obstacle(engine, state, i))
            island_of(engine, i)->is_restless = true;
}

void islands_wake(Engine *engine, State *state) {
    if (engine->stage->has_events)
        stir_by_obstacles(engine, state);
    for (const Pair *pair = engine->neighbours.pairs;
         pair < engine->neighbours.pairs + engine->neighbours.count; pair++) {
        bool first_sleeps = is_asleep(engine, pair->first);
        if (first_sleeps != is_asleep(engine, pair->second) &&
            is_about_to_meet(engine, state, *pair))
            island_of(engine, first_sleeps ? pair->first : pair->second)->is_restless = true;
    }
    FOR_EACH(i, state->present_bodies) {
        if (engine->sleepers[i].is_asleep && root_of(&engine->islands[i])->is_restless) {
            set_asleep(engine, i, false);
            engine->sleepers[i].since = state->moment;
        }
    }
    FOR_EACH(i, engine->sliders)
        if (slider_sleeps(engine, i) && root_of(slider_member(engine, i))->is_restless)
            sliders_set_asleep(engine, state, i, false);
}
