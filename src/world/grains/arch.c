#include "world/grains/arch.h"

#include "world/events.h"

#include <gsl/gsl_sort.h>

/* In radii of the grain: from its centre down, so much is clear under an arch. */
static const double HOLLOW = 3;

/* In radii: a grain that leans on an upright wall meets it within this, in one of the directions.
 */
static const double LEANING = 1.2;

/* In radii. No arch of dry grains is twice as wide as this. */
enum { WIDEST = 8, DIRECTIONS = 8 };

static const Vec3 DOWN = {0, 0, -1};

static Vec3 direction_of(int number) {
    return (Vec3){cos(2 * M_PI * number / DIRECTIONS), sin(2 * M_PI * number / DIRECTIONS), 0};
}

static bool meets_obstacle(const World *world, Vec3 from, Vec3 direction, double radius,
                           double radii) {
    Cast cast = {from, direction, radius / 100, radii * radius};
    Vec3 normal;
    for (int i = 0; i < world->stage->obstacle_count; i++)
        if (isfinite(pose_cast(&world->stage->obstacles[i], &world->state.poses[i], cast, &normal)))
            return true;
    return false;
}

typedef enum { SIDE_OPEN, SIDE_WALL, SIDE_FLOOR } Side;

static Side side_toward(const World *world, Vec3 from, Vec3 direction, double radius) {
    for (int radii = 1; radii <= WIDEST; radii++) {
        if (meets_obstacle(world, vec_add_scaled(from, direction, (radii - 1) * radius), DOWN,
                           radius, HOLLOW + 1))
            return SIDE_FLOOR;
        if (meets_obstacle(world, from, direction, radius, radii))
            return SIDE_WALL;
    }
    return SIDE_OPEN;
}

/* A grain that overhangs an edge has nothing below it either, but nothing faces that edge. */
static bool is_over_opening(const World *world, Vec3 place, double radius) {
    if (meets_obstacle(world, place, DOWN, radius, HOLLOW + 1))
        return false;
    bool is_enclosed = false;
    for (int i = 0; i < DIRECTIONS / 2; i++) {
        Side one = side_toward(world, place, direction_of(i), radius);
        Side other = side_toward(world, place, direction_of(i + DIRECTIONS / 2), radius);
        if ((one == SIDE_OPEN && other == SIDE_FLOOR) || (one == SIDE_FLOOR && other == SIDE_OPEN))
            return false;
        is_enclosed |= one != SIDE_OPEN && other != SIDE_OPEN;
    }
    return is_enclosed;
}

/* An outlet can be so narrow that it lies under the rim of a grain alone. */
static bool covers_opening(const World *world, Vec3 centre, double radius) {
    bool covers = is_over_opening(world, centre, radius);
    for (int i = 0; i < DIRECTIONS && !covers; i++)
        covers =
            is_over_opening(world, vec_add_scaled(centre, direction_of(i), 0.9 * radius), radius);
    return covers;
}

/* Whether the grain leans on an upright wall that has an opening further down. Had the grains
 * drained through that, none would lie so high. */
static bool leans_over_opening(const World *world, Vec3 centre, double radius) {
    for (int i = 0; i < DIRECTIONS; i++) {
        Vec3 out = direction_of(i);
        if (!meets_obstacle(world, centre, out, radius, LEANING) ||
            !meets_obstacle(world, vec_add_scaled(centre, DOWN, -2 * radius), out, radius, LEANING))
            continue;
        int open = 0;
        for (int radii = 1; radii <= WIDEST && !meets_obstacle(world, centre, DOWN, radius, radii);
             radii++) {
            Vec3 lower = vec_add_scaled(centre, DOWN, radii * radius);
            open = meets_obstacle(world, lower, out, radius, HOLLOW + 1) ? 0 : open + 1;
            if (open == 2) /* one could be a crack between the wall and the floor */
                return true;
        }
    }
    return false;
}

/* `rising` has the bodies from the lowest up, and the grain is at `rank` in it. */
static bool has_grain_below(const World *world, const size_t *rising, size_t rank) {
    const BodyState *bodies = world->state.bodies;
    Vec3 centre = bodies[rising[rank]].position;
    double radius = world->stage->bodies[rising[rank]].solid.radius;
    while (rank-- > 0 && centre.z - bodies[rising[rank]].position.z < 2 * HOLLOW * radius) {
        const BodyState *other = &bodies[rising[rank]];
        if (!other->removed_by && level_distance(other->position, centre) <
                                      world->stage->bodies[rising[rank]].solid.radius + radius / 2)
            return true;
    }
    return false;
}

bool arch_is_above(const World *world, double lowest) {
    const Stage *stage = world->stage;
    size_t count = (size_t)stage->body_count, *rising = ARENA_NEW(stage->arena, size_t, count);
    double *heights = ARENA_NEW(stage->arena, double, count);
    for (size_t i = 0; i < count; i++)
        heights[i] = world->state.bodies[i].position.z;
    gsl_sort_index(rising, heights, 1, count);
    for (size_t rank = 0; rank < count; rank++) {
        int i = (int)rising[rank];
        const BodyState *grain = &world->state.bodies[i];
        double radius = stage->bodies[i].solid.radius;
        if (grain->removed_by || grain->position.z <= lowest ||
            events_have_lost(stage, &world->state, i))
            continue;
        if (has_grain_below(world, rising, rank)
                ? leans_over_opening(world, grain->position, radius)
                : covers_opening(world, grain->position, radius))
            return true;
    }
    return false;
}
