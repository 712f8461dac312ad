/* How far the iterative solver has let the grains sink into each other. */
#include "world/engine/neighbours.h"
#include "world/observer.h"

static const ResultColumn COLUMNS[] = {
    {.name = "overlap",
     DIMENSIONLESS,
     "deepest overlap",
     "The deepest at the end, over the radius. More iterations or a shorter step lessen it."},
};

static double into_walls(const World *world, Vec3 centre, double radius) {
    const Vessel *vessel = &world->stage->vessel;
    if (vessel->kind == VESSEL_TUBE)
        return radius - centre.z;
    return radius +
           fmax(hypot(centre.x, centre.z) - vessel->radius, fabs(centre.y) - vessel->length / 2);
}

static void report(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    const BodyState *grains = world->state.bodies;
    double *radii = ARENA_NEW(stage->arena, double, (size_t)stage->body_count), deepest = 0;
    for (int i = 0; i < stage->body_count; i++) {
        radii[i] = stage->bodies[i].solid.radius;
        deepest = fmax(deepest, into_walls(world, grains[i].position, radii[i]));
    }
    Neighbours near = {.arena = stage->arena, .body_count = stage->body_count, .reaches = radii};
    neighbours_update(&near, grains);
    for (const BodyPair *pair = near.pairs; pair && pair < near.pairs + near.count; pair++)
        deepest = fmax(deepest, radii[pair->first] + radii[pair->second] -
                                    vec_length(vec_sub(grains[pair->first].position,
                                                       grains[pair->second].position)));
    results[0] = deepest / world->setup->radius;
}

const Observer OBSERVER_OVERLAP = {OBSERVER_COLUMNS(COLUMNS), .report = report};
