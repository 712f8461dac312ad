/* The contacts of a granular stage. All are spheres in a round vessel, so they are closed forms. */
#include "rolling/traits.h"
#include "world/engine/parts.h"

/* As a share of the radius: an overlap that is left alone, so that resting contacts stay closed. */
static const double SURFACE_LAYER = 0.003;

typedef struct {
    Engine *engine;
    State *state;
    int grain;
} Grain;

/* Where the centre of a grain is, from the nearest point of something that it may touch. */
typedef struct {
    Vec3 normal;
    double distance;
} Approach;

static void touch(Grain grain, dGeomID other, Approach approach, const Material *material,
                  double lever_radius) {
    Engine *engine = grain.engine;
    const Body *body = &engine->stage->bodies[grain.grain];
    double depth = body->solid.radius - approach.distance;
    if (depth < 0)
        return;
    Vec3 place = vec_add_scaled(grain.state->bodies[grain.grain].position, approach.normal,
                                -body->solid.radius);
    dContact point = {.geom = {.pos = {VEC3_XYZ(place)},
                               .normal = {VEC3_XYZ(approach.normal)},
                               .depth = depth,
                               .g1 = engine->geoms[grain.grain],
                               .g2 = other}};
    engine_add_contacts(engine, &point, 1, material, lever_radius, body->cfm);
}

static void meet_tube(Grain grain, Vec3 centre, double radius) {
    const Engine *engine = grain.engine;
    const Vessel *tube = &engine->stage->vessel;
    touch(grain, engine->obstacles[0], (Approach){VEC3_UP, centre.z},
          &engine->stage->obstacles[0].material, radius);
    double lift = grain.state->tube_lift;
    if (centre.z + radius < lift)
        return;
    Vec3 level = {centre.x, centre.y, 0}, outward = vec_unit_or(level, (Vec3){1, 0, 0});
    Vec3 apart = vec_add_scaled(level, outward, -tube->radius);
    apart.z = fmin(0, centre.z - lift);
    /* Until the tube rises, no grain can be outside it. */
    Approach approach = lift > 0 ? (Approach){vec_unit_or(apart, VEC3_UP), vec_length(apart)}
                                 : (Approach){vec_scale(outward, -1), -vec_dot(apart, outward)};
    touch(grain, engine->walls[0], approach, &tube->material, radius);
}

static void meet_drum(Grain grain, Vec3 centre, double radius) {
    const Engine *engine = grain.engine;
    const Vessel *drum = &engine->stage->vessel;
    Vec3 inward = {-centre.x, 0, -centre.z};
    touch(grain, engine->walls[0],
          (Approach){vec_unit_or(inward, VEC3_UP), drum->radius - vec_length(inward)},
          &drum->material, radius);
    Material smooth = {.restitution = drum->material.restitution, .erp = drum->material.erp};
    for (int end = 0; end < 2; end++) {
        Vec3 normal = {0, end ? -1 : 1, 0};
        touch(grain, engine->walls[1 + end],
              (Approach){normal, drum->length / 2 + vec_dot(centre, normal)}, &smooth, radius);
    }
}

static void meet_pair(Engine *engine, State *state, BodyPair pair) {
    if (engine->sleepers[pair.first].is_asleep)
        pair = (BodyPair){pair.second, pair.first};
    if (engine->sleepers[pair.first].is_asleep)
        return;
    const Sleeper *other = &engine->sleepers[pair.second];
    Vec3 apart = vec_sub(state->bodies[pair.first].position, state->bodies[pair.second].position);
    double a = engine->body_reaches[pair.first], b = engine->body_reaches[pair.second];
    if (vec_square(apart) > (a + b) * (a + b))
        return;
    touch((Grain){engine, state, pair.first},
          other->is_asleep ? other->fixed : engine->geoms[pair.second],
          (Approach){vec_unit_or(apart, VEC3_UP), vec_length(apart) - b},
          &engine->stage->between_bodies, a * b / (a + b));
}

void grains_collide(Engine *engine, State *state) {
    const Stage *stage = engine->stage;
    bool is_tube = stage->vessel.kind == VESSEL_TUBE;
    if (is_tube && state->tube_lift > 0 && isfinite(state->tube_lift))
        dBodySetLinearVel(engine->vessel, 0, 0, stage->vessel.speed);
    neighbours_update(&engine->neighbours, state->bodies);
    /* Under a law that holds no slope, the slowest creep is real. */
    if (is_tube && rs_model_traits((int)engine->setup->model)->law == LAW_DRY)
        sleep_update(engine, state);
    for (int i = 0; i < stage->body_count; i++)
        if (!engine->sleepers[i].is_asleep)
            (is_tube ? meet_tube : meet_drum)((Grain){engine, state, i}, state->bodies[i].position,
                                              engine->body_reaches[i]);
    for (size_t i = 0; i < engine->neighbours.count; i++)
        meet_pair(engine, state, engine->neighbours.pairs[i]);
}

/* The geoms only name the walls in a contact. The first moves with the vessel. */
void grains_load(Engine *engine) {
    const Setup *setup = engine->setup;
    const Vessel *vessel = &engine->stage->vessel;
    engine->vessel = dBodyCreate(engine->world);
    dBodySetKinematic(engine->vessel);
    dBodySetGyroscopicMode(engine->vessel, 0);
    if (vessel->kind == VESSEL_DRUM)
        dBodySetAngularVel(engine->vessel, 0, -vessel->speed, 0);
    for (int i = 0; i < COUNT_OF(engine->walls); i++)
        engine->walls[i] = dCreateSphere(NULL, 1);
    dGeomSetBody(engine->walls[0], engine->vessel);

    sleep_load(engine);
    engine->tube_lift = 0;
    engine->shuffle = (uint64_t)setup->seed << 32;
    dWorldSetQuickStepNumIterations(engine->world, (int)setup->iterations);
    dWorldSetContactSurfaceLayer(engine->world, SURFACE_LAYER * setup->radius);
}

void grains_unload(Engine *engine) {
    for (int i = 0; i < COUNT_OF(engine->walls); i++)
        dGeomDestroy(engine->walls[i]);
    dBodyDestroy(engine->vessel);
    sleep_unload(engine);
}
