#include "world/grains/core.h"

/* In radii. Grains lie in layers along a wall or a floor, and those have faded at this depth. The
 * top is ragged by about as much. */
static const double MARGIN = 3;

/* In radii, of the core's radius and of its height. A smaller core holds under two grains. */
static const double SMALLEST_CORE = 2;

/* So many give the part of a grain that is in the core to 0.05 % of the whole. */
enum { SLICES = 32 };

/* Weighted by volume, so that the fines of a mixture do not hide its coarse grains. */
static double typical_radius(const World *world) {
    const Stage *stage = world->stage;
    double volume = 0, moment = 0;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++) {
        volume += stage->bodies[i].solid.volume;
        moment += stage->bodies[i].solid.volume * stage->bodies[i].solid.radius;
    }
    return moment / volume;
}

/* In radii: a wall orders long grains for as much farther as they reach. */
static double longest_excess(const Stage *stage) {
    double excess = 0;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        excess =
            fmax(excess, solid_reach(&stage->bodies[i].solid) / stage->bodies[i].solid.radius - 1);
    return excess;
}

/* The part of a circle that lies beyond its common chord with another. */
static double segment_area(double radius, double other, double apart) {
    double cosine = (apart * apart + radius * radius - other * other) / (2 * apart * radius);
    double angle = acos(fmax(-1, fmin(1, cosine)));
    return radius * radius * (angle - sin(2 * angle) / 2);
}

static double shared_area(double radius, double other, double apart) {
    if (apart <= fabs(radius - other))
        return M_PI * pow(fmin(radius, other), 2);
    return segment_area(radius, other, apart) + segment_area(other, radius, apart);
}

/* Of a sphere's volume. A clump counts as its ball, which errs as often one way as the other. */
static double share_within(Cylinder core, Vec3 centre, double radius) {
    Vec3 place = vec_sub(centre, core.foot);
    double apart = hypot(place.x, place.y), area = 0;
    double low = fmax(-radius, -place.z), high = fmin(radius, core.height - place.z);
    if (!(low < high && apart < core.radius + radius))
        return 0;
    for (int i = 0; i < SLICES; i++) {
        double z = low + (high - low) * (i + 0.5) / SLICES;
        area += shared_area(sqrt(radius * radius - z * z), core.radius, apart) / SLICES;
    }
    return area * (high - low) / (4 * M_PI / 3 * pow(radius, 3));
}

double core_density(const World *world, Cylinder column) {
    const Stage *stage = world->stage;
    double radius = typical_radius(world), margin = (MARGIN + longest_excess(stage)) * radius,
           mass = 0;
    Cylinder core = {vec_add_scaled(column.foot, VEC3_UP, margin), column.radius - margin,
                     column.height - 2 * margin};
    if (!(core.radius >= SMALLEST_CORE * radius && core.height >= SMALLEST_CORE * radius))
        return NAN;
    for (int i = stage_first_grain(stage); i < stage->body_count; i++)
        if (!world->state.bodies[i].removed_by)
            mass += stage->bodies[i].mass * share_within(core, world->state.bodies[i].position,
                                                         stage->bodies[i].solid.radius);
    return mass / (M_PI * core.radius * core.radius * core.height);
}
