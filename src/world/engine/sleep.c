#include "world/engine/parts.h"

/* A grain falls asleep within this share of a radius of one place, after this many times
 * sqrt(r/g). It would fall seventeen times as far in that time. */
static const double NEAR = 0.03, DROWSE = 1;

/* As a share of the radius. Grains that overlap by more stay awake, to be pushed apart. */
static const double DEEPEST = 0.012;

void sleep_load(Engine *engine) {
    const Stage *stage = engine->stage;
    engine->sleepers = ARENA_NEW(stage->arena, Sleeper, (size_t)stage->body_count);
    for (int i = 0; i < stage->body_count; i++)
        engine->sleepers[i] =
            (Sleeper){.anchor = stage->bodies[i].position, .fixed = dCreateSphere(NULL, 1)};
}

void sleep_unload(Engine *engine) {
    for (int i = 0; i < engine->stage->body_count; i++)
        dGeomDestroy(engine->sleepers[i].fixed);
}

/* A tube that moves stirs every grain that it still surrounds. */
static bool is_stirred(const Engine *engine, const State *state, int grain) {
    return state->tube_lift != engine->tube_lift &&
           state->bodies[grain].position.z + engine->body_reaches[grain] > engine->tube_lift;
}

static void stir_neighbours(Engine *engine, const State *state) {
    double margin = 2 * NEAR * engine->setup->radius;
    for (size_t i = 0; i < engine->neighbours.count; i++) {
        BodyPair pair = engine->neighbours.pairs[i];
        Sleeper *a = &engine->sleepers[pair.first], *b = &engine->sleepers[pair.second];
        if (a->is_asleep && b->is_asleep)
            continue;
        double reach =
            engine->body_reaches[pair.first] + engine->body_reaches[pair.second] + margin;
        Vec3 apart =
            vec_sub(state->bodies[pair.first].position, state->bodies[pair.second].position);
        /* By the anchors, a grain that has just been knocked away is still a neighbour. */
        bool is_near =
            fmin(vec_square(apart), vec_square(vec_sub(a->anchor, b->anchor))) < reach * reach;
        double pressed = reach - margin - DEEPEST * engine->setup->radius;
        if ((is_near && a->has_moved != b->has_moved) || vec_square(apart) < pressed * pressed)
            a->since = b->since = state->time;
    }
}

static void set_asleep(Sleeper *sleeper, dBodyID body, bool is_asleep) {
    if (is_asleep == sleeper->is_asleep)
        return;
    sleeper->is_asleep = is_asleep;
    dBodySetLinearVel(body, 0, 0, 0);
    dBodySetAngularVel(body, 0, 0, 0);
    (is_asleep ? dBodyDisable : dBodyEnable)(body);
}

void sleep_update(Engine *engine, const State *state) {
    const Setup *setup = engine->setup;
    double near = NEAR * setup->radius, drowse = DROWSE * sqrt(setup->radius / setup->gravity);
    for (int i = 0; i < engine->stage->body_count; i++) {
        Sleeper *sleeper = &engine->sleepers[i];
        sleeper->has_moved =
            vec_square(vec_sub(state->bodies[i].position, sleeper->anchor)) > near * near;
        bool is_sunk =
            engine->body_reaches[i] - state->bodies[i].position.z > DEEPEST * setup->radius;
        if (sleeper->has_moved || is_sunk || is_stirred(engine, state, i))
            sleeper->since = state->time;
    }
    stir_neighbours(engine, state);
    for (int i = 0; i < engine->stage->body_count; i++) {
        Sleeper *sleeper = &engine->sleepers[i];
        if (sleeper->has_moved)
            sleeper->anchor = state->bodies[i].position;
        set_asleep(sleeper, engine->bodies[i], state->time - sleeper->since > drowse * (1 - 1e-9));
    }
    engine->tube_lift = state->tube_lift;
}
