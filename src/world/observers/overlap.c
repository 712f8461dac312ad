/* How far the iterative solver has let the grains sink into each other. */
#include "world/engine/neighbours.h"
#include "world/observers/observer.h"

static const ResultColumn COLUMNS[] = {
    {.name = "overlap",
     DIMENSIONLESS,
     "deepest overlap",
     "The deepest at the end, over the radius. More iterations or a shorter step lessen it.",
     .is_solver_error = true},
};

static double into_obstacles(const World *world, Vec3 centre, double radius) {
    double deepest = 0;
    for (int i = 0; i < world->stage->obstacle_count; i++) {
        ClosestPoint points[MOST_CLOSEST];
        if (pose_closest(&world->stage->obstacles[i], &world->state.poses[i], centre, VEC3_ZERO,
                         radius, points))
            deepest = fmax(deepest, radius - points[0].distance);
    }
    return deepest;
}

static void report(void *notes, World *world, double *results) {
    (void)notes;
    const Stage *stage = world->stage;
    const BodyState *bodies = world->state.bodies;
    double *radii = ARENA_NEW(stage->arena, double, (size_t)stage->body_count), deepest = 0;
    for (int i = 0; i < stage->body_count; i++) {
        radii[i] = solid_thickness(&stage->bodies[i].solid);
        if (!bodies[i].removed_by)
            deepest = fmax(deepest, into_obstacles(world, bodies[i].position, radii[i]));
    }
    Neighbours near = {.arena = stage->arena, .body_count = stage->body_count, .reaches = radii};
    neighbours_update(&near, bodies);
    for (const BodyPair *pair = near.pairs; pair && pair < near.pairs + near.count; pair++)
        deepest = fmax(deepest, radii[pair->first] + radii[pair->second] -
                                    vec_length(vec_sub(bodies[pair->first].position,
                                                       bodies[pair->second].position)));
    results[0] = deepest / stage->grain_radius;
}

const Observer OBSERVER_OVERLAP = {OBSERVER_COLUMNS(COLUMNS), .report = report};
