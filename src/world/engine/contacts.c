/* The one way to a contact, for a lone ball as for a pile: it finds what touches what, gives each
 * contact its material, and hands it to the rolling library. */
#include "world/engine/parts.h"

/* One less a cosine: points of one obstacle whose normals differ by less are on one surface. */
static const double SAME_SURFACE = 1e-3;

/* As a share of the radius. A thin wall has no inside, so a centre must stay well clear of it. */
static const double DEEPEST_IN_THIN = 0.9;

/* What is to be lifted out is kept from ERP. That still holds a body up against the creep of CFM.
 */
static void hide_overlap(Engine *engine, const Solid *solid, const BodyState *body,
                         dContact *points, int count) {
    /* To lift a rod out of what its own tumbling digs in each step would only brake it. */
    double allowed = engine->sunk_depth + tumbling_speed(solid, body) * engine->stride;
    for (dContact *point = points; point < points + count; point++) {
        engine->needs_lift |= point->geom.depth > allowed;
        if (point->geom.depth > engine->skin + engine->sag)
            point->geom.depth = engine->skin + engine->sag;
    }
}

/* Each point comes with its motionN. A `crr` of the material is multiplied by `radius`. */
static void add_contacts(Engine *engine, State *state, Parties parties, dContact *points, int count,
                         const Material *material, double radius, double body_cfm) {
    const Setup *setup = engine->setup;
    if (engine->is_passing && impacts_leave_out(engine, state, parties, points, count))
        return;
    impacts_judge(engine, state, parties, material, points, count);
    /* ODE divides it by the span, which must not soften an impact. */
    bool is_short = engine->is_passing || (engine->trends && engine->span < engine->stride);
    double cfm = body_cfm * engine->mass_unit *
                 (is_short ? fmax(PASSING_SPAN, engine->span / engine->stride) : 1);
    /* A part of a step pushes a body out no faster than a whole one would. */
    double erp = engine->span < engine->stride ? material->erp * engine->span / engine->stride
                                               : material->erp;
    if (engine_lifts_out(engine, material))
        hide_overlap(engine, &engine->stage->bodies[parties.body - state->bodies].solid,
                     parties.body, points, count);
    for (int i = 0; i < count; i++) {
        double lift = points[i].surface.motionN;
        points[i].surface = (dSurfaceParameters){
            .mode = dContactApprox1 | dContactSoftCFM | dContactSoftERP | dContactSlip1 |
                    dContactSlip2 | (material->restitution > 0 ? dContactBounce : 0),
            .mu = material->friction,
            .bounce = material->restitution,
            .bounce_vel = points[i].surface.bounce_vel,
            .soft_erp = erp,
            .soft_cfm = cfm,
            .slip1 = cfm,
            .slip2 = cfm,
            .motionN = lift,
        };
        if (lift != 0)
            points[i].surface.mode |= dContactMotionN;
        if (lift > 0) /* a body comes into a hollow as steeply as it is lifted: no impact */
            points[i].surface.bounce_vel += 4 * lift;
    }
    if (setup->model != RS_MODEL_NONE) {
        engine->resistance.coefficient = material_lever(material, radius);
        engine->resistance.spin_coefficient = material->spin_coefficient;
    }
    if (rs_add_contacts(engine->rolling, &engine->resistance, points, count, engine->contacts))
        engine->contacts_failed = true;
}

/* Once its centre is inside, a body may be pushed out on the far side. */
static void note_depth(Engine *engine, const dContact *points, int count, double deepest) {
    for (int i = 0; i < count && engine->stage->splitting; i++)
        engine->has_sunk = engine->has_sunk || points[i].geom.depth > deepest;
}

bool engine_has_sunk(const Engine *engine) {
    return engine->has_sunk;
}

static void note_surface(Footing *footing, int obstacle, Vec3 normal) {
    if (footing->surface_count < 2) {
        footing->obstacles[footing->surface_count] = obstacle;
        footing->normals[footing->surface_count] = normal;
    }
    footing->surface_count++;
}

static void note_footing(BodyState *body, const Touch *touch, const Pose *pose, bool is_curved) {
    Footing *footing = &body->footing;
    if (touch->bend > footing->bend)
        footing->bend = touch->bend;
    footing->is_carried |= pose->is_moving;
    for (int i = 0; i < touch->count; i++) {
        const dReal *normal = touch->points[i].geom.normal;
        if (i == 0 || (is_curved && dCalcVectorDot3(normal, touch->points[i - 1].geom.normal) <
                                        1 - SAME_SURFACE))
            note_surface(footing, touch->obstacle, VEC3_FROM(normal));
        Vec3 place = VEC3_FROM(touch->points[i].geom.pos), arm = vec_sub(place, body->position);
        Vec3 velocity = vec_add(body->velocity, vec_cross(body->angular_velocity, arm));
        double slip = vec_square(pose->is_moving ? vec_sub(velocity, pose_velocity_at(pose, place))
                                                 : velocity);
        if (touch->points[i].geom.depth > footing->depth)
            footing->depth = touch->points[i].geom.depth;
        if (slip > footing->slip_squared)
            footing->slip_squared = slip;
    }
}

static void add_touch(Engine *engine, State *state, int index, Touch *touch) {
    const Body *body = &engine->stage->bodies[index];
    const Obstacle *obstacle = &engine->stage->obstacles[touch->obstacle];
    const Fixture *fixture = &engine->fixtures[touch->obstacle];
    const Pose *pose = &state->poses[touch->obstacle];
    const Material *material = &obstacle->material;
    Material faster;
    if (engine->setup->crr_per_speed > 0) {
        faster = material_at_speed(
            engine, material, index,
            vec_sub(state->bodies[index].angular_velocity, pose->angular_velocity),
            VEC3_FROM(touch->points[0].geom.normal));
        material = &faster;
    }
    for (dContact *point = touch->points; point < touch->points + touch->count; point++) {
        point->geom.g2 = fixture->handle;

        if (obstacle->stays) /* so its surface moves only along itself */
            point->surface.motionN -= vec_dot(pose_velocity_at(pose, VEC3_FROM(point->geom.pos)),
                                              VEC3_FROM(point->geom.normal));
    }

    if (!obstacle->kind->is_endless)
        note_depth(engine, touch->points, touch->count,
                   solid_thickness(&body->solid) * (obstacle->kind->is_thin ? DEEPEST_IN_THIN : 1));
    note_footing(&state->bodies[index], touch, pose, !fixture->geom);
    add_contacts(engine, state, parties_of_obstacle(engine, state, index, touch->obstacle),
                 touch->points, touch->count, material, body->solid.radius, body->cfm);
}

static void meet_obstacles(Engine *engine, State *state, int body) {
    int count = touches_find(engine, state, body);
    for (int i = 0; i < count; i++)
        add_touch(engine, state, body, &engine->touches[i]);
}

int contacts_of_pair(const Engine *engine, const BodyState *bodies, BodyPair pair,
                     dContact *points) {
    double reach = engine->reaches[pair.first] + engine->reaches[pair.second];
    Vec3 apart = vec_sub(bodies[pair.first].position, bodies[pair.second].position);
    if (vec_square(apart) > reach * reach * (1 + 1e-12) || bodies[pair.first].removed_by ||
        bodies[pair.second].removed_by)
        return 0;
    return collide(engine_geom(engine, pair.first), engine_geom(engine, pair.second), points);
}

static void note_neighbour(Footing *footing, double depth) {
    footing->neighbour_count++;
    if (depth > footing->depth)
        footing->depth = depth;
}

static bool is_asleep(const Engine *engine, int body) {
    return engine->sleepers && engine->sleepers[body].is_asleep;
}

/* Returns the depth of their contact, or NaN if they have none. */
static double meet_bodies(Engine *engine, State *state, BodyPair pair) {
    dContact points[MOST_POINTS];
    int count = contacts_of_pair(engine, state->bodies, pair, points);
    for (int i = 0; i < count; i++)
        points[i].surface.motionN = 0;
    if (count == 0 && holding_has_pair(engine, pair))
        count = holding_between_balls(engine, state, pair, points);
    if (count == 0)
        return NAN;
    if (engine->trends)
        holding_note_pair(engine, pair);
    for (int i = 0; i < count; i++) {
        if (is_asleep(engine, pair.second))
            points[i].geom.g2 = sleeper_geom(&engine->sleepers[pair.second]);
    }
    const Stage *stage = engine->stage;
    const Body *a = &stage->bodies[pair.first], *b = &stage->bodies[pair.second];
    double radius = a->solid.radius * b->solid.radius / (a->solid.radius + b->solid.radius);

    if (stage->splitting == SPLIT_AT_TOUCH) /* grains have the result `overlap` for this */
        note_depth(engine, points, count,
                   fmin(solid_thickness(&a->solid), solid_thickness(&b->solid)));
    double depth = points[0].geom.depth;
    add_contacts(engine, state, parties_of_pair(engine, state, pair), points, count,
                 &engine->between_bodies, radius, a->cfm > b->cfm ? a->cfm : b->cfm);
    return depth;
}

static void meet_pair(Engine *engine, State *state, BodyPair pair) {
    if (is_asleep(engine, pair.first))
        pair = (BodyPair){pair.second, pair.first};
    if (is_asleep(engine, pair.first))
        return;
    double depth = crowd_has(engine, pair)
                       ? crowd_meet(engine, state, pair, is_asleep(engine, pair.second))
                       : meet_bodies(engine, state, pair);
    if (isnan(depth))
        return;
    note_neighbour(&state->bodies[pair.first].footing, depth);
    note_neighbour(&state->bodies[pair.second].footing, depth);
}

void engine_collide(Engine *engine, State *state, double span) {
    engine->span = span;
    state->has_impact = false;
    rs_begin_step(engine->rolling, span);
    if (engine->neighbours.body_count > 1)
        neighbours_update(&engine->neighbours, state->bodies);
    solver_choose(engine, state);
    state->is_iterative = engine->is_iterative;
    if (midpoint_is_used(engine)) {
        midpoint_enter(engine, state);
        if (engine->neighbours.body_count > 1)
            neighbours_update(&engine->neighbours, state->bodies);
    }
    if (engine->needs_lift && !engine->is_iterative)
        lift_out(engine, state);
    engine->needs_lift = false;
    if (engine->sleepers)
        sleep_update(engine, state);
    if (engine->stage->has_drag)
        air_add_drag(engine, state);
    for (int i = 0; i < engine->stage->body_count; i++) {
        state->bodies[i].footing = (Footing){0};
        if (!state->bodies[i].removed_by && !is_asleep(engine, i))
            meet_obstacles(engine, state, i);
    }
    for (size_t i = 0; i < engine->neighbours.count; i++)
        meet_pair(engine, state, engine->neighbours.pairs[i]);
    if (engine->trends)
        holding_note(engine, state);
    if (midpoint_is_used(engine))
        midpoint_leave(engine, state);
}

static void keep_deepest(Overlap *deepest, Overlap met, const dContact *points, int count,
                         double radius) {
    for (int i = 0; i < count; i++) {
        met.depth = points[i].geom.depth;
        met.share = met.depth / radius;
        if (met.share > deepest->share)
            *deepest = met;
    }
}

Overlap engine_deepest_overlap(Engine *engine) {
    const Stage *stage = engine->stage;
    State state = state_at_start(stage);
    engine_move_obstacles(engine, &state, engine->span);
    engine_read(engine, &state);
    Overlap deepest = {0};
    dContact points[MOST_POINTS];
    for (int b = 0; b < stage->body_count; b++)
        for (int i = 0, count = touches_find(engine, &state, b); i < count; i++)
            keep_deepest(&deepest, (Overlap){.body = b, .other = engine->touches[i].obstacle},
                         engine->touches[i].points, engine->touches[i].count,
                         stage->bodies[b].solid.radius);

    neighbours_find(&engine->neighbours, state.bodies);
    for (size_t i = 0; i < engine->neighbours.count; i++) {
        BodyPair pair = engine->neighbours.pairs[i];
        keep_deepest(
            &deepest, (Overlap){.body = pair.second, .other = pair.first, .is_with_body = true},
            points, contacts_of_pair(engine, state.bodies, pair, points),
            fmin(stage->bodies[pair.first].solid.radius, stage->bodies[pair.second].solid.radius));
    }
    return deepest;
}
