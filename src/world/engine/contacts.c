/* Finds what touches what, and gives each contact its material. */
#include "world/engine/collide.h"
#include "world/engine/parts.h"

/* A body can rest on a few obstacles at once. Any more are not compared for being flush. */
enum { MOST_COMPARED = 6 };

/* As a share of the radius: two surfaces that a body touches this close together are flush. */
static const double SAME_PLACE = 1e-3;

typedef struct {
    int obstacle, count;
    double bend;
    dContact points[MOST_POINTS];
} Touch;

/* If `follows_curve`, each point comes with its motionN. */
static void add_contacts(Engine *engine, dContact *points, int count, const Material *material,
                         double radius, double body_cfm, bool follows_curve) {
    const Setup *setup = engine->setup;
    double cfm = body_cfm * engine->mass_unit;
    /* A part of a step pushes a body out no faster than a whole one would. */
    double erp = engine->span < setup->timestep ? material->erp * engine->span / setup->timestep
                                                : material->erp;
    for (int i = 0; i < count; i++) {
        double lift = follows_curve ? points[i].surface.motionN : 0;
        points[i].surface = (dSurfaceParameters){
            .mode = dContactApprox1 | dContactSoftCFM | dContactSoftERP | dContactSlip1 |
                    dContactSlip2 | (material->restitution > 0 ? dContactBounce : 0),
            .mu = material->friction,
            .bounce = material->restitution,
            .bounce_vel = 2 * setup->gravity * setup->timestep, /* or it would hop for ever */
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

void engine_add_contacts(Engine *engine, dContact *points, int count, const Material *material,
                         double radius, double body_cfm) {
    add_contacts(engine, points, count, material, radius, body_cfm, false);
}

/* Once its centre is inside, a body may be pushed out on the far side. */
static void note_depth(Engine *engine, const dContact *points, int count, double thickness) {
    for (int i = 0; i < count && engine->stage->splits_steps; i++)
        engine->has_sunk = engine->has_sunk || points[i].geom.depth > thickness;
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

static void note_footing(BodyState *body, const Touch *touch, bool is_ground) {
    Footing *footing = &body->footing;
    if (touch->bend > footing->bend)
        footing->bend = touch->bend;
    for (int i = 0; i < touch->count; i++) {
        const dReal *normal = touch->points[i].geom.normal;
        if (i == 0 || (is_ground &&
                       dCalcVectorDot3(normal, touch->points[i - 1].geom.normal) < 1 - SAME_PLACE))
            note_surface(footing, touch->obstacle, VEC3_FROM(normal));
        Vec3 arm = vec_sub(VEC3_FROM(touch->points[i].geom.pos), body->position);
        double slip = vec_square(vec_add(body->velocity, vec_cross(body->angular_velocity, arm)));
        if (slip > footing->slip_squared)
            footing->slip_squared = slip;
    }
}

static void add_touch(Engine *engine, int index, BodyState *state, Touch *touch) {
    if (touch->count == 0)
        return;
    const Body *body = &engine->stage->bodies[index];
    const Obstacle *obstacle = &engine->stage->obstacles[touch->obstacle];
    const Material *material = &obstacle->material;
    Material faster;
    if (engine->setup->crr_per_speed > 0) {
        faster = material_at_speed(engine, material, index, state,
                                   VEC3_FROM(touch->points[0].geom.normal));
        material = &faster;
    }
    add_contacts(engine, touch->points, touch->count, material, body->solid.radius, body->cfm,
                 obstacle->ground.surface);
    if (obstacle->kind != OBSTACLE_PLANE)
        note_depth(engine, touch->points, touch->count, solid_thickness(&body->solid));
    note_footing(state, touch, obstacle->ground.surface);
}

static bool is_same_point(const dContactGeom *a, const dContactGeom *b, double radius) {
    return dCalcVectorDot3(a->normal, b->normal) > 1 - SAME_PLACE * SAME_PLACE &&
           dCalcPointsDistance3(a->pos, b->pos) < SAME_PLACE * radius;
}

/* Where two surfaces are flush, as a mat set into a floor is, only one can carry the body. A
 * plane gives way to any other kind, and otherwise the obstacle that is listed later counts. */
static void drop_covered_points(const Stage *stage, Touch *earlier, Touch *later, double radius) {
    bool earlier_counts = stage->obstacles[later->obstacle].kind == OBSTACLE_PLANE &&
                          stage->obstacles[earlier->obstacle].kind != OBSTACLE_PLANE;
    Touch *top = earlier_counts ? earlier : later, *covered = earlier_counts ? later : earlier;
    for (int t = 0; t < top->count; t++)
        for (int c = covered->count - 1; c >= 0; c--)
            if (is_same_point(&top->points[t].geom, &covered->points[c].geom, radius))
                covered->points[c] = covered->points[--covered->count];
}

static int meet_obstacle(Engine *engine, int body, const BodyState *state, int obstacle,
                         dContact *points, double *bend) {
    *bend = 0;
    double reach = engine->body_reaches[body] + engine->obstacle_reaches[obstacle];
    Vec3 apart = vec_sub(state->position, engine->stage->obstacles[obstacle].position);
    if (!engine->geoms[body] || vec_square(apart) > reach * reach)
        return 0;
    if (engine->stage->obstacles[obstacle].ground.surface)
        return ground_collide(engine, body, state, obstacle, points, bend);
    return collide(engine->geoms[body], engine->obstacles[obstacle], points);
}

static void meet_obstacles(Engine *engine, int body, BodyState *state) {
    const Stage *stage = engine->stage;
    Touch touches[MOST_COMPARED + 1];
    int count = 0;
    for (int obstacle = 0; obstacle < stage->obstacle_count; obstacle++) {
        Touch *touch = &touches[count];
        touch->obstacle = obstacle;
        touch->count = meet_obstacle(engine, body, state, obstacle, touch->points, &touch->bend);
        if (touch->count == 0)
            continue;
        for (int i = 0; i < count; i++)
            drop_covered_points(stage, &touches[i], touch, stage->bodies[body].solid.radius);
        if (count < MOST_COMPARED)
            count++;
        else
            add_touch(engine, body, state, touch);
    }
    for (int i = 0; i < count; i++)
        add_touch(engine, body, state, &touches[i]);
}

static int meet_body(const Engine *engine, const BodyState *bodies, BodyPair pair,
                     dContact *points) {
    double reach = engine->body_reaches[pair.first] + engine->body_reaches[pair.second];
    Vec3 apart = vec_sub(bodies[pair.first].position, bodies[pair.second].position);
    if (vec_square(apart) > reach * reach * (1 + 1e-12))
        return 0;
    return collide(engine->geoms[pair.first], engine->geoms[pair.second], points);
}

static void meet_bodies(Engine *engine, BodyState *bodies) {
    const Stage *stage = engine->stage;
    neighbours_update(&engine->neighbours, bodies);
    for (size_t i = 0; i < engine->neighbours.count; i++) {
        BodyPair pair = engine->neighbours.pairs[i];
        dContact points[MOST_POINTS];
        int count = meet_body(engine, bodies, pair, points);
        if (count == 0)
            continue;
        const Body *a = &stage->bodies[pair.first], *b = &stage->bodies[pair.second];
        double radius = a->solid.radius * b->solid.radius / (a->solid.radius + b->solid.radius);
        engine_add_contacts(engine, points, count, &stage->between_bodies, radius,
                            fmax(a->cfm, b->cfm));
        note_depth(engine, points, count,
                   fmin(solid_thickness(&a->solid), solid_thickness(&b->solid)));
        bodies[pair.first].footing.neighbour_count++;
        bodies[pair.second].footing.neighbour_count++;
    }
}

void engine_collide(Engine *engine, State *state, double span) {
    engine->span = span;
    rs_begin_step(engine->rolling, span);
    if (engine->stage->has_drag)
        air_add_drag(engine, state);
    if (engine->stage->is_granular) {
        grains_collide(engine, state);
        return;
    }
    for (int i = 0; i < engine->stage->body_count; i++) {
        state->bodies[i].footing = (Footing){0};
        meet_obstacles(engine, i, &state->bodies[i]);
    }
    if (engine->neighbours.body_count > 1)
        meet_bodies(engine, state->bodies);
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
    State state = {.bodies = ARENA_NEW(stage->arena, BodyState, (size_t)stage->body_count)};
    engine_read(engine, &state);
    Overlap deepest = {0};
    double bend;
    dContact points[MOST_POINTS];
    for (int b = 0; b < stage->body_count; b++)
        for (int o = 0; o < stage->obstacle_count; o++)
            keep_deepest(&deepest, (Overlap){.body = b, .other = o}, points,
                         meet_obstacle(engine, b, &state.bodies[b], o, points, &bend),
                         stage->bodies[b].solid.radius);

    neighbours_update(&engine->neighbours, state.bodies);
    for (size_t i = 0; i < engine->neighbours.count; i++) {
        BodyPair pair = engine->neighbours.pairs[i];
        keep_deepest(
            &deepest, (Overlap){.body = pair.second, .other = pair.first, .is_with_body = true},
            points, meet_body(engine, state.bodies, pair, points),
            fmin(stage->bodies[pair.first].solid.radius, stage->bodies[pair.second].solid.radius));
    }
    return deepest;
}
