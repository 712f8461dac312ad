/* What counts as an impact, and how one travels through bodies that touch.
 *
 * ODE solves all contacts at once, so a row that touches would leave as a block. In real balls the
 * impact passes from each to the next. So while a body that is struck also touches something else,
 * a very short part of the step is taken without that other contact, which is struck in its turn.
 * If a small gap lies between, the part after that ends just as it closes.
 */
#include "world/engine/internal.h"

#include <assert.h>

double impacts_closing_speed(Parties parties, const dContactGeom *point) {
    Vec3 place = VEC3_FROM(point->pos);
    assert(parties.shape);
    Vec3 other = parties.other ? velocity_at(parties.other, place)
                               : pose_approach_at(parties.obstacle, parties.pose, place);
    return vec_dot(vec_sub(other, velocity_at(parties.shape, place)), VEC3_FROM(point->normal));
}

double impacts_falling_speed(const Engine *engine) {
    bool follows_hops = engine->trends && !engine->is_iterative;
    return follows_hops
               ? 2 * engine->stage->pressing * engine->substep * SHORTEST_HOP + SLOWEST_IMPACT
               : 2 * engine->stage->pressing * engine->substep;
}

double impacts_least_speed(const Engine *engine) {
    return LEAST_PRESSING * impacts_falling_speed(engine);
}

/* The same for whatever presses the two together: gravity's part along the normal, or what has just
 * been speeding them up, as topspin does. More than gravity could do was a impact, and is over. In
 * a pile, the weight of the others presses in every direction, and so does cohesion. */
static double bounce_threshold(const Engine *engine, const State *state, Parties parties,
                               Vec3 normal) {
    double gravity = engine->setup->gravity, last_dt = state->moment - state->last_moment;
    if (engine->stage->grain_count > 0 || engine->is_iterative || gravity == 0 ||
        engine->stage->pull > 0)
        return impacts_falling_speed(engine);
    Vec3 gained = vec_sub(parties.shape->velocity, parties.shape->last_velocity);
    if (parties.other)
        gained = vec_sub(gained, vec_sub(parties.other->velocity, parties.other->last_velocity));
    double seen = last_dt > 0 ? -vec_dot(gained, normal) / last_dt : 0;
    double pressing = fmax(fabs(vec_dot(engine->stage->gravity, normal)),
                           seen < HARDEST_PRESSING * gravity ? seen : 0);
    return impacts_falling_speed(engine) * clamped(2 * pressing / gravity, LEAST_PRESSING, 1);
}

static bool is_impact(const Engine *engine, const State *state, Parties parties,
                      const dContact *points, int count) {
    for (int i = 0; i < count; i++)
        if (impacts_closing_speed(parties, &points[i].geom) >
            bounce_threshold(engine, state, parties, VEC3_FROM(points[i].geom.normal)))
            return true;
    return false;
}

bool impacts_strikes(const Engine *engine, const State *state, Parties parties,
                     const dContact *point) {
    return impacts_closing_speed(parties, &point->geom) >
           bounce_threshold(engine, state, parties, VEC3_FROM(point->geom.normal)) +
               HOLLOW_APPROACH * fmax(0, point->surface.motionN);
}

static bool is_rod(dGeomID geom) {
    return geom && (dGeomGetClass(geom) == dCylinderClass || dGeomGetClass(geom) == dCapsuleClass);
}

/* Such a point is only roughly placed, and one impulse there cannot stand for a real impact. */
static bool is_rough(const Engine *engine, const State *state, Parties parties, dGeomID other,
                     Vec3 normal) {
    return is_rod(engine->geoms[parties.shape - state->shapes]) &&
           (is_rod(other) || (other && dGeomGetClass(other) == dBoxClass &&
                              fabs(vec_dot(normal, parties.shape->axis)) > 1e-3));
}

void impacts_judge(Engine *engine, State *state, Parties parties, const Material *material,
                   dContact *points, int count) {
    const Stage *stage = engine->stage;
    double falling = impacts_falling_speed(engine);
    for (dContact *point = points; point < points + count; point++) {
        /* ODE sees what the obstacle will gain in this step as part of the approach. */
        double gain = !parties.other && parties.obstacle->course
                          ? vec_dot(pose_gain_at(parties.pose, VEC3_FROM(point->geom.pos)),
                                    VEC3_FROM(point->geom.normal))
                          : 0;
        point->surface.bounce_vel = falling + fmax(0, gain);
        if (stage->splitting != SPLIT_AT_TOUCH && material->restitution == 0)
            continue;
        Vec3 normal = VEC3_FROM(point->geom.normal);
        double closing = impacts_closing_speed(parties, &point->geom);
        if (closing <= LEAST_PRESSING * falling)
            continue;
        double threshold = bounce_threshold(engine, state, parties, normal);
        point->surface.bounce_vel = threshold + fmax(0, gain);
        if (stage->grain_count > 0 && impacts_were_touching(state, point->geom.depth, closing))
            point->surface.bounce_vel = INFINITY;
        /* A body comes into a hollow as steeply as it is lifted, which is no impact. */
        if (closing <= threshold + HOLLOW_APPROACH * fmax(0, point->surface.motionN) ||
            stage->grain_count > 0)
            continue;
        state->has_impact = true;
        /* The body would go on falling for the rest of the step, which a long series would show. */
        if (engine->step_kind == STEP_OF_IMPACT && !parties.other && material->restitution > 0)
            point->surface.motionN +=
                vec_dot(stage->gravity, normal) * engine->dt / (1 + material->restitution);
        for (int side = 0;
             engine->trends && material->restitution > 0 && side < 1 + (parties.other != NULL);
             side++)
            engine->trends[(side ? parties.other : parties.shape) - state->shapes].has_rebounded =
                true;
        Effort *effort = &engine->effort;

        effort->rod_impacts +=
            point == points && is_rough(engine, state, parties, parties.geom, normal);
        double radius = stage->shapes[parties.shape - state->shapes].solid.radius;
        double pushing = material->erp * point->geom.depth / engine->setup->timestep -
                         material->restitution * closing;
        if (!engine_lifts_out(engine, material, parties.shape) &&
            pushing > NOTABLE_REBOUND * sqrt(engine->setup->gravity * radius))
            effort->erp_rebound = fmax(effort->erp_rebound, pushing);
    }
}

/* Whether a contact that is not struck itself waits while the impact passes. */
static bool can_wait(const Engine *engine, Parties parties, const dContact *points) {
    return parties.other ||
           fabs(vec_dot(VEC3_FROM(points[0].geom.normal), engine->stage->gravity)) <
               UPRIGHT_WALL * engine->setup->gravity;
}

bool impacts_leave_out(const Engine *engine, const State *state, Parties parties,
                       const dContact *points, int count) {
    const Struck *struck = engine->struck;
    return (struck[parties.shape - state->shapes].is_struck ||
            (parties.other && struck[parties.other - state->shapes].is_struck)) &&
           can_wait(engine, parties, points) && !is_impact(engine, state, parties, points, count);
}

static void note_touch(Engine *engine, const State *state, Parties parties, const dContact *points,
                       int count) {
    if (count == 0)
        return;
    bool is_struck = is_impact(engine, state, parties, points, count);
    for (int side = 0; side < (parties.other ? 2 : 1); side++) {
        Struck *impact = &engine->struck[(side ? parties.other : parties.shape) - state->shapes];
        impact->is_struck |= is_struck;
        if (is_struck && parties.other)
            impact->closing =
                fmax(impact->closing, impacts_closing_speed(parties, &points[0].geom));
        impact->leans |= !is_struck && can_wait(engine, parties, points);
    }
}

/* NaN unless both are balls, and in the world. */
static double gap_of(const Engine *engine, const State *state, int a, int b) {
    const Solid *first = &engine->stage->shapes[a].solid, *second = &engine->stage->shapes[b].solid;
    if (first->outline != OUTLINE_BALL || second->outline != OUTLINE_BALL ||
        state->shapes[a].removed_by || state->shapes[b].removed_by ||
        body_of_shape(engine, a) == body_of_shape(engine, b))
        return NAN;
    return vec_length(vec_sub(state->shapes[a].position, state->shapes[b].position)) -
           first->radius - second->radius;
}

static bool is_near_another(const Engine *engine, const State *state, int shape) {
    double travel = engine->struck[shape].closing * engine->setup->timestep;
    for (int other = 0; travel > 0 && other < engine->stage->shape_count; other++) {
        double gap = gap_of(engine, state, shape, other);
        if (gap >= 0 && gap < travel)
            return true;
    }
    return false;
}

static double time_to_next_impact(const Engine *engine, const State *state) {
    double least = INFINITY;
    FOR_EACH(a, state->present_shapes)
        for (int b = 0; b < a; b++) {
            const ShapeState *first = &state->shapes[a], *second = &state->shapes[b];
            Vec3 apart = vec_sub(first->position, second->position);
            double closing =
                vec_dot(vec_sub(second->velocity, first->velocity), apart) / vec_length(apart);
            double gap = gap_of(engine, state, a, b);
            if (gap >= 0 && closing > impacts_least_speed(engine))
                least = fmin(least,
                             (gap + CHAIN_OVERLAP * fmin(engine->reaches[a], engine->reaches[b])) /
                                 closing);
        }
    return least;
}

static bool must_pass(Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    memset(engine->struck, 0, (size_t)stage->shape_count * sizeof *engine->struck);
    dContact points[MOST_POINTS];
    neighbours_update(&engine->neighbours, state->shapes, state->present_shapes);
    for (size_t i = 0; i < engine->neighbours.count; i++) {
        Pair pair = engine->neighbours.pairs[i];
        note_touch(engine, state, parties_of_pair(engine, state, pair), points,
                   touches_of_pair(engine, state, pair, points));
    }
    bool is_needed = false;
    FOR_EACH(shape, state->present_shapes) {
        const Struck *impact = &engine->struck[shape];
        int count = impact->is_struck || impact->leans ? touches_find(engine, state, shape) : 0;
        for (const Touch *touch = engine->touches; touch < engine->touches + count; touch++)
            note_touch(engine, state, parties_of_obstacle(engine, state, shape, touch->obstacle),
                       touch->points, touch->count);
        is_needed = is_needed || (impact->is_struck && (impact->leans || engine->is_chain ||
                                                        is_near_another(engine, state, shape)));
    }
    return is_needed;
}

static bool is_struck_by_obstacle(Engine *engine, const State *state, int shape) {
    const Touch *end = engine->touches + touches_find(engine, state, shape);
    for (const Touch *touch = engine->touches; touch < end; touch++)
        if (is_impact(engine, state, parties_of_obstacle(engine, state, shape, touch->obstacle),
                      touch->points, touch->count))
            return true;
    return false;
}

bool impacts_are_due(Engine *engine, const State *state) {
    bool is_due = false;
    dContact points[MOST_POINTS];
    neighbours_update(&engine->neighbours, state->shapes, state->present_shapes);
    for (size_t i = 0; i < engine->neighbours.count && !is_due; i++) {
        Pair pair = engine->neighbours.pairs[i];
        is_due = is_impact(engine, state, parties_of_pair(engine, state, pair), points,
                           touches_of_pair(engine, state, pair, points));
    }
    FOR_EACH(i, state->present_shapes)
        is_due = is_due || is_struck_by_obstacle(engine, state, i);
    engine->is_passing = is_due && engine->struck && must_pass(engine, state);
    return is_due;
}

double impacts_dt(Engine *engine, const State *state, double dt) {
    if (!engine->struck)
        return dt;
    double timestep = engine->setup->timestep, part = INFINITY;
    engine->pass_count = state->moment == state->time ? 0 : engine->pass_count;
    bool may_split = engine->pass_count < MOST_PASSES;
    engine->is_passing = may_split && must_pass(engine, state);
    if (engine->is_passing)
        part = IMPACT_STEP * timestep;
    else if (may_split && engine->is_chain)
        part = time_to_next_impact(engine, state);
    engine->is_chain = part < timestep;
    engine->pass_count += engine->is_chain;

    return fmin(dt, part);
}
