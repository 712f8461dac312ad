/* The two ways in which a body is moved out of an overlap, outside the solver. */
#include "world/engine/internal.h"

/* ---- Lifting out. ERP undoes an overlap by giving a body speed, which the body then keeps as a
 * rebound. Unless the user asks for an `erp` or a `cfm`, a body that has sunk is moved out instead,
 * and gains none. */

/* The deepest that is too deep; or NULL. A body that bounces leaves by itself, and to lift it too
 * would add to every bounce. */
static const dContactGeom *most_sunk(const Engine *engine, Parties parties, const dContact *points,
                                     int count) {
    const dContactGeom *deepest = NULL;
    for (const dContact *each = points; each < points + count; each++)
        if (each->geom.depth > (deepest ? deepest->depth : engine->sunk_depth) &&
            -impacts_closing_speed(parties, &each->geom) * LEAVING_STEPS * engine->substep <
                each->geom.depth)
            deepest = &each->geom;
    return deepest;
}

/* How a body gives way to a unit push at a point. A rod turns too, or a coin would be left to fall
 * from one edge to the other for ever. */
typedef struct {
    Vec3 shift, turn;
    double at_point; /* along the push */
} Yield;

static Yield yield_of(const Engine *engine, const State *state, int shape,
                      const dContactGeom *point) {
    int index = body_of_shape(engine, shape);
    const Body *body = &engine->stage->bodies[index];
    const BodyState *own = &state->bodies[index];
    Vec3 normal = VEC3_FROM(point->normal), turn = VEC3_ZERO;
    Vec3 moment = vec_cross(vec_sub(VEC3_FROM(point->pos), own->position), normal);
    if (body->solid.clump)
        turn = tumbling_response(engine, index, moment);
    else if (body->solid.outline != OUTLINE_BALL)
        turn = vec_scale(vec_across(moment, own->axis),
                         1 / (body->solid.k.x * body->mass * pow(body->solid.radius, 2)));
    return (Yield){vec_scale(normal, 1 / body->mass), turn, 1 / body->mass + vec_dot(turn, moment)};
}

static void give_way(const Engine *engine, State *state, int shape, Yield yield, double push) {
    int body = body_of_shape(engine, shape);
    objects_displace(engine, body, vec_scale(yield.shift, push), vec_scale(yield.turn, push));
    objects_read_place(engine, state, body);
}

/* A press can leave a body no way out but through a thin wall. The overlap that it is lifted out of
 * is its deepest, so only a long lift can reach one. */
static bool is_lifted_into_wall(const Engine *engine, const State *state, int shape,
                                const dContactGeom *point) {
    double thickness = solid_thickness(&engine->stage->shapes[shape].solid);
    if (2 * point->depth < DEEPEST_IN_THIN * thickness)
        return false;
    Cast cast = {state->shapes[shape].position, VEC3_FROM(point->normal),
                 (1 - DEEPEST_IN_THIN) * thickness, point->depth};
    Roster near = obstacles_near(&engine->obstacle_index, cast.from, cast.radius + cast.most);
    Vec3 normal;
    FOR_EACH(i, near)
        if (engine->stage->obstacles[i].kind->is_thin &&
            pose_cast(&engine->stage->obstacles[i], &state->poses[i], cast, &normal) < cast.most)
            return true;
    return false;
}

static bool lift_from_obstacles(Engine *engine, State *state, int shape) {
    const dContactGeom *deepest = NULL;
    const Touch *end = engine->touches + touches_find(engine, state, shape);
    for (const Touch *touch = engine->touches; touch < end; touch++) {
        Parties parties = parties_of_obstacle(engine, state, shape, touch->obstacle);
        const dContactGeom *point = most_sunk(engine, parties, touch->points, touch->count);
        if (point &&
            engine_lifts_out(engine, stage_material(engine->stage, shape, touch->obstacle, true),
                             parties.shape) &&
            (!deepest || point->depth > deepest->depth))
            deepest = point;
        /* The body may have nowhere to go. */
        if (point && point == deepest && state->slides &&
            sliders_give_way(engine, state, touch->obstacle, VEC3_FROM(point->normal),
                             point->depth - engine->skin))
            return true;
    }
    if (!deepest)
        return false;
    engine->has_sunk |= is_lifted_into_wall(engine, state, shape, deepest);
    Yield yield = yield_of(engine, state, shape, deepest);
    give_way(engine, state, shape, yield, (deepest->depth - engine->skin) / yield.at_point);
    return true;
}

static bool part_pair(const Engine *engine, State *state, Pair pair) {
    if (!stage_material(engine->stage, pair.first, pair.second, false)->lifts_out)
        return false;
    dContact points[MOST_POINTS];
    int count = touches_of_pair(engine, state, pair, points);
    const dContactGeom *point =
        most_sunk(engine, parties_of_pair(engine, state, pair), points, count);
    if (!point)
        return false;
    Yield first = yield_of(engine, state, pair.first, point),
          second = yield_of(engine, state, pair.second, point);
    double push = (point->depth - engine->skin) / (first.at_point + second.at_point);
    give_way(engine, state, pair.first, first, push);
    give_way(engine, state, pair.second, second, -push);
    return true;
}

void lift_out(Engine *engine, State *state) {
    const Stage *stage = engine->stage;
    bool has_moved = true;
    for (int round = 0; round < MOST_LIFT_ROUNDS && has_moved; round++) {
        has_moved = false;
        for (size_t i = 0; i < engine->neighbours.count && stage->between_bodies.lifts_out; i++)
            has_moved |= part_pair(engine, state, engine->neighbours.pairs[i]);
        FOR_EACH(shape, state->present_shapes)
            if (stage->grain_count == 0 ||
                (state->shapes[shape].footing.neighbour_count == 0 &&
                 state->shapes[shape].footing.depth > engine->sunk_depth))
                has_moved |= lift_from_obstacles(engine, state, shape);
    }
}

/* ---- The backstop. The iterative solver can leave a light grain with the speed of a heavy one
 * that has struck it, even against a wall. So the wall has the last word: after each step, a centre
 * that has come too near to an obstacle is put back along its way, and loses its speed toward it.
 */

typedef struct Kick {
    int shape, obstacle;
    Vec3 impulse;
} Kick;

/* The sphere of a clump is stopped by turning the whole too, or that would gain energy. Returns the
 * share of the kick that the centre gets. */
static double turn_by_kick(const Engine *engine, State *state, int shape, Vec3 normal, Vec3 kick) {
    int body = body_of_shape(engine, shape);
    Yield yield = yield_of(engine, state, shape,
                           &(dContactGeom){.pos = {VEC3_XYZ(state->shapes[shape].position)},
                                           .normal = {VEC3_XYZ(normal)}});
    Vec3 *turning = &state->bodies[body].angular_velocity;
    *turning = vec_add_scaled(*turning, yield.turn, vec_length(kick) / yield.at_point);
    dBodySetAngularVel(engine->bodies[body], VEC3_XYZ(*turning));
    return vec_length(yield.shift) / yield.at_point;
}

static bool stop_at(Engine *engine, State *state, int shape, int obstacle) {
    const ShapeState *own = &state->shapes[shape];
    const Pose *pose = &state->poses[obstacle];
    double thickness = solid_thickness(&engine->stage->shapes[shape].solid);
    Vec3 carried = pose_approach_at(&engine->stage->obstacles[obstacle], pose, own->position);
    Vec3 from = vec_add_scaled(own->last_position, carried, state->moment - state->last_moment);
    Vec3 way = vec_sub(own->position, from), normal = VEC3_ZERO;
    double clear = (1 - NEAREST_TO_WALL) * thickness - own->footing.depth;
    if (clear > 0 && vec_square(way) < clear * clear)
        return false;
    Cast cast = {from, vec_unit_or(way, VEC3_UP), NEAREST_TO_WALL * thickness, vec_length(way)};
    double gone = pose_cast(&engine->stage->obstacles[obstacle], pose, cast, &normal);
    if (gone > cast.most - 1e-6 * thickness)
        return false;
    int body = body_of_shape(engine, shape);
    Vec3 kick = vec_scale(normal, fmax(0, vec_dot(vec_sub(carried, own->velocity), normal)));
    if (is_of_clump(engine, shape))
        kick = vec_scale(kick, turn_by_kick(engine, state, shape, normal, kick));
    (void)ARENA_PUSH(engine->stage->arena, engine->kicks, engine->kick_count,
                     ((Kick){shape, obstacle, vec_scale(kick, engine->stage->bodies[body].mass)}));
    if (state_slides(state, obstacle)) {
        const Slider *slider = &engine->stage->obstacles[obstacle].slider;
        state->slides[obstacle].speed -= vec_dot(kick, slider->direction) *
                                         engine->stage->bodies[body].mass /
                                         (engine->stage->bodies[body].mass + slider->mass);
    }
    state->bodies[body].velocity = vec_add(state->bodies[body].velocity, kick);
    dBodySetLinearVel(engine->bodies[body], VEC3_XYZ(state->bodies[body].velocity));
    objects_displace(engine, body, vec_scale(cast.direction, gone - cast.most), VEC3_ZERO);
    objects_read_place(engine, state, body);
    return true;
}

void hold_back(Engine *engine, State *state) {
    FOR_EACH(shape, state->present_shapes) {
        const ShapeState *own = &state->shapes[shape];
        bool is_held = true;
        for (int round = 0; round < MOST_BACKSTOP_ROUNDS && is_held; round++) {
            Vec3 way = vec_sub(own->position, own->last_position);
            double reach = engine->reaches[shape] + fabs(way.x) + fabs(way.y) + fabs(way.z);
            Roster near = obstacles_near(&engine->obstacle_index, own->position, reach);
            is_held = false;
            FOR_EACH(obstacle, near)
                is_held |= stop_at(engine, state, shape, obstacle);
        }
        engine->has_sunk |= is_held;
    }
}

void hold_back_add_forces(Engine *engine, State *state) {
    for (const Kick *kick = engine->kicks; kick < engine->kicks + engine->kick_count; kick++) {
        const Contact *found =
            contact_between(engine, state, kick->shape, kick->obstacle, true, kick->impulse);
        Contact *contact = found ? &state->contacts[found - state->contacts] : NULL;
        if (contact)
            contact->force = vec_add_scaled(contact->force, kick->impulse, 1 / engine->dt);
    }
    engine->kick_count = 0;
}
