/* ERP undoes an overlap by giving a body speed, which the body then keeps as a rebound. Unless the
 * user asks for an `erp` or a `cfm`, a body that has sunk is moved out instead, and gains none. */
#include "world/engine/parts.h"

/* A wedge or a row gives way a little in each round. What is left waits for the next step. */
enum { MOST_ROUNDS = 16 };

/* A body leaves by itself if that takes fewer steps than this. */
static const double LEAVING_STEPS = 4;

/* The deepest that is too deep; or NULL. A body that bounces leaves by itself, and to lift it too
 * would add to every bounce. */
static const dContactGeom *most_sunk(const Engine *engine, Parties parties, const dContact *points,
                                     int count) {
    const dContactGeom *deepest = NULL;
    for (const dContact *each = points; each < points + count; each++)
        if (each->geom.depth > (deepest ? deepest->depth : engine->sunk_depth) &&
            -impacts_closing_speed(parties, &each->geom) * LEAVING_STEPS * engine->stride <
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

static Yield yield_of(const Engine *engine, const State *state, int index,
                      const dContactGeom *point) {
    const Body *body = &engine->stage->bodies[index];
    const BodyState *own = &state->bodies[index];
    Vec3 normal = VEC3_FROM(point->normal), turn = VEC3_ZERO;
    Vec3 moment = vec_cross(vec_sub(VEC3_FROM(point->pos), own->position), normal);
    if (body->solid.outline != OUTLINE_BALL)
        turn = vec_scale(vec_across(moment, own->axis),
                         1 / (body->solid.k.x * body->mass * pow(body->solid.radius, 2)));
    return (Yield){vec_scale(normal, 1 / body->mass), turn, 1 / body->mass + vec_dot(turn, moment)};
}

static void give_way(const Engine *engine, State *state, int body, Yield yield, double push) {
    engine_displace(engine, body, vec_scale(yield.shift, push), vec_scale(yield.turn, push));
    engine_read_place(engine, body, &state->bodies[body]);
}

static bool lift_from_obstacles(Engine *engine, State *state, int body) {
    const dContactGeom *deepest = NULL;
    const Touch *end = engine->touches + touches_find(engine, state, body);
    for (const Touch *touch = engine->touches; touch < end; touch++) {
        Parties parties = parties_of_obstacle(engine, state, body, touch->obstacle);
        const dContactGeom *point = most_sunk(engine, parties, touch->points, touch->count);
        if (point && parties.obstacle->material.lifts_out &&
            (!deepest || point->depth > deepest->depth))
            deepest = point;
    }
    if (!deepest)
        return false;
    Yield yield = yield_of(engine, state, body, deepest);
    give_way(engine, state, body, yield, (deepest->depth - engine->skin) / yield.at_point);
    return true;
}

static bool part_pair(const Engine *engine, State *state, BodyPair pair) {
    dContact points[MOST_POINTS];
    int count = contacts_of_pair(engine, state->bodies, pair, points);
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
    for (int round = 0; round < MOST_ROUNDS && has_moved; round++) {
        has_moved = false;
        for (size_t i = 0; i < engine->neighbours.count && engine->between_bodies.lifts_out; i++)
            has_moved |= part_pair(engine, state, engine->neighbours.pairs[i]);
        for (int body = 0; body < stage->body_count; body++)
            has_moved |= lift_from_obstacles(engine, state, body);
    }
}
