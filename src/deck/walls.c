/* An obstacle becomes one of LIGGGHTS's primitives where that is exact, and otherwise a mesh. */
#include "deck/moves.h"
#include "deck/parts.h"

/* What rounding leaves of a sine or a cosine that should be 0. */
static const double ROUNDING = 1e-12;

/* In radii: how far facets may be from a curve. A ball gets the first if that takes few enough. */
static const double FINE = 1e-3, COARSE = 1e-2;
enum { MOST_FINE_FACETS = 20000 };

/* In radii, beyond the scene. A plane costs only two triangles, but its box slows many grains. */
static const double REACH = 100, REACH_OF_PLANE_FOR_BALLS = 5000;

/* As in the engine: two surfaces that a body touches within this share of its radius are flush. */
static const double SAME_PLACE = 1e-3;
enum { MOST_PROBES = 500 };

/* The axis that it lies along, in either sense; or -1. */
static int axis_of(Vec3 vector) {
    for (int axis = 0; axis < 3; axis++)
        if (hypot(vec_part(vector, (axis + 1) % 3), vec_part(vector, (axis + 2) % 3)) <
            ROUNDING * fabs(vec_part(vector, axis)))
            return axis;
    return -1;
}

static bool is_along(Vec3 vector, Vec3 unit) {
    return vec_length(vec_across(vector, unit)) <= ROUNDING * vec_length(vector);
}

/* Then its mesh can stay in place, which is much faster in LIGGGHTS. */
static bool slides_in_itself(const Obstacle *obstacle) {
    Vec3 axis = obstacle->rotation.z, velocity = obstacle->velocity;
    bool is_round = obstacle->kind == &OBSTACLE_REVOLVED || obstacle->kind == &OBSTACLE_POST;
    return !moves_by_formula(obstacle) && is_along(obstacle->angular_velocity, axis) &&
           (obstacle->kind == &OBSTACLE_PLANE
                ? fabs(vec_dot(velocity, axis)) <= ROUNDING * vec_length(velocity)
                : is_round && vec_square(velocity) == 0);
}

static bool moves_both_ways(const Obstacle *obstacle) {
    return vec_square(obstacle->velocity) > 0 && vec_square(obstacle->angular_velocity) > 0;
}

static void try_flat_primitive(const Deck *deck, const Obstacle *plane, Wall *wall) {
    int axis = axis_of(plane->rotation.z), way = axis_of(plane->velocity);
    if (axis < 0 || moves_by_formula(plane) || vec_square(plane->angular_velocity) > 0 ||
        (obstacle_can_move(plane) && (way < 0 || way == axis)))
        return;
    wall->primitive =
        arena_format(deck->arena, "%cplane %.15g", "xyz"[axis], vec_part(plane->position, axis));
    if (way >= 0)
        wall->shear =
            arena_format(deck->arena, "%c %.15g", "xyz"[way], vec_part(plane->velocity, way));
}

/* Whether a plane keeps every body from passing the tube's own `z`, in the sense of `outward`. */
static bool is_closed_at(const Deck *deck, const Obstacle *tube, double z, double outward) {
    const Stage *stage = &deck->stage;
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++)
        if (each->kind == &OBSTACLE_PLANE && !obstacle_changes(each) &&
            outward * vec_dot(each->rotation.z, tube->rotation.z) < ROUNDING - 1 &&
            outward * (obstacle_to_own(tube, each->position).z - z) < SAME_PLACE * deck->smallest)
            return true;
    return false;
}

/* Of a cylinder that has no ends which a body could come to; or 0. */
static double endless_radius(const Deck *deck, const Obstacle *obstacle) {
    if (obstacle->kind == &OBSTACLE_POST)
        return isinf(obstacle->height) ? obstacle->radius : 0;
    const Corner *ends = obstacle->corners;
    bool is_closed_tube = obstacle->corner_count == 2 && ends[0].r == ends[1].r &&
                          is_closed_at(deck, obstacle, fmin(ends[0].z, ends[1].z), -1) &&
                          is_closed_at(deck, obstacle, fmax(ends[0].z, ends[1].z), 1);
    return is_closed_tube ? ends[0].r : 0;
}

/* LIGGGHTS gives a turning cylinder the speed at a body's centre, and not that where it touches. */
static void try_round_primitive(const Deck *deck, const Obstacle *obstacle, Wall *wall) {
    int axis = axis_of(obstacle->rotation.z);
    double radius = endless_radius(deck, obstacle);
    if (axis < 0 || radius == 0 || obstacle_can_move(obstacle))
        return;
    int first = (axis + 1) % 3, second = (axis + 2) % 3;
    wall->primitive =
        arena_format(deck->arena, "%ccylinder %.15g %.15g %.15g", "xyz"[axis], radius,
                     vec_part(obstacle->position, first), vec_part(obstacle->position, second));
}

static bool is_endless(const Obstacle *obstacle) {
    Bounds bounds = obstacle->kind->bounds(obstacle);
    return isinf(bounds.high.y - bounds.low.y) || obstacle->kind->is_endless ||
           (obstacle->kind == &OBSTACLE_POST && isinf(obstacle->height));
}

/* Round the bodies, and as much of the obstacles as has an end. */
static Bounds scene_bounds(const Deck *deck) {
    Bounds all = deck->start;
    for (int i = 0; i < deck->stage.obstacle_count; i++) {
        const Obstacle *each = &deck->stage.obstacles[i];
        Bounds own =
            is_endless(each) ? bounds_around(each->position, VEC3_ZERO) : each->kind->bounds(each);
        if (each->ground.surface) {
            own.low = (Vec3){each->ground.low.x, own.low.y, each->ground.low.z};
            own.high = (Vec3){each->ground.high.x, own.high.y, each->ground.high.z};
        }
        all = bounds_joined(all, own);
    }
    return all;
}

static Bounds window_for(const Deck *deck, const Obstacle *obstacle, Bounds scene) {
    bool is_cheap = obstacle->kind->is_endless && deck->stage.grain_count == 0;
    double reach = (is_cheap ? REACH_OF_PLANE_FOR_BALLS : REACH) * deck->yardstick;
    return bounds_grown(scene, deck->options.reach > 0 ? deck->options.reach : reach);
}

/* A mesh that moves must cover the window all the while. */
static Bounds swept_window(const Deck *deck, const Obstacle *obstacle, Bounds window) {
    double radius = vec_length(vec_sub(bounds_centre(window), obstacle->position)) +
                    vec_length(vec_sub(window.high, window.low)) / 2 +
                    vec_length(obstacle->velocity) * deck->setup.duration +
                    (obstacle->course ? obstacle->course->shift.range : 0);
    return bounds_around(obstacle->position, (Vec3){radius, radius, radius});
}

static void draw(const Deck *deck, const Obstacle *obstacle, Wall *wall, Bounds window,
                 double tolerance) {
    bool is_carried = wall->is_cut && obstacle_can_move(obstacle) && !wall->keeps_shape;
    wall->facets = (Facets){.arena = deck->arena,
                            .window = is_carried ? swept_window(deck, obstacle, window) : window,
                            .tolerance = tolerance * deck->yardstick};
    obstacle->kind->draw(obstacle, &wall->facets);
    wall->facets.window = window;
}

static bool plan_wall(Deck *deck, int number, Bounds scene, Error *error) {
    const Obstacle *obstacle = &deck->stage.obstacles[number];
    Wall *wall = &deck->walls[number];
    bool is_plane = obstacle->kind == &OBSTACLE_PLANE;
    (is_plane ? try_flat_primitive : try_round_primitive)(deck, obstacle, wall);
    if (obstacle->stays && moves_both_ways(obstacle))
        return refuse(error, place_of_obstacle(deck, number),
                      "in LIGGGHTS an obstacle that stays has a velocity or an angular_velocity, "
                      "but not both");
    wall->keeps_shape =
        obstacle->stays || (slides_in_itself(obstacle) && !moves_both_ways(obstacle));
    wall->is_cut = !wall->primitive && is_endless(obstacle);
    Bounds window = window_for(deck, obstacle, scene);
    draw(deck, obstacle, wall, window, COARSE);
    if (deck->stage.grain_count == 0 && wall->facets.count < MOST_FINE_FACETS) {
        Facets coarse = wall->facets;
        draw(deck, obstacle, wall, window, FINE);
        wall->facets = wall->facets.count > MOST_FINE_FACETS ? coarse : wall->facets;
    }
    if (obstacle_turns(obstacle) && deck->stage.grain_count == 0)
        deck_add_note(deck, "on an obstacle that turns, LIGGGHTS resists a ball's own turning, and "
                            "not its turning against the obstacle");
    return wall->primitive || meshes_write(deck, number, slides_in_itself(obstacle), error);
}

static bool touches_so(const Obstacle *obstacle, Vec3 centre, Vec3 normal, double radius) {
    ClosestPoint points[MOST_CLOSEST];
    int count = obstacle->kind->closest(obstacle, centre, VEC3_ZERO, 2 * radius, points);
    return count > 0 && fabs(points[0].distance - radius) < SAME_PLACE * radius &&
           vec_dot(points[0].normal, normal) > 1 - SAME_PLACE * SAME_PLACE;
}

/* Tries a ball on some facets of the first, near each corner and from either side. */
static bool lies_flush(const Deck *deck, int first, int second) {
    const Facets *facets = &deck->walls[first].facets;
    const Obstacle *obstacles = deck->stage.obstacles;
    for (int i = 0; i < facets->count; i += 1 + facets->count / MOST_PROBES) {
        const Vec3 *corners = facet_corners(facets, i);
        Vec3 sum = vec_add(vec_add(corners[0], corners[1]), corners[2]);
        for (int probe = 0; probe < 6; probe++) {
            Vec3 normal =
                vec_scale(vec_unit_or(facet_area(corners), VEC3_ZERO), probe % 2 ? 1 : -1);
            Vec3 foot = vec_add_scaled(vec_scale(sum, 0.05), corners[probe / 2], 0.85);
            Vec3 centre = vec_add_scaled(foot, normal, deck->smallest);
            if (touches_so(&obstacles[second], centre, normal, deck->smallest) &&
                touches_so(&obstacles[first], centre, normal, deck->smallest))
                return true;
        }
    }
    return false;
}

static bool act_alike(const Deck *deck, int first, int second) {
    const Stage *stage = &deck->stage;
    for (int i = 0; i < deck->sample_count; i++) {
        const Material *a = stage_wall(stage, deck->samples[i], first);
        const Material *b = stage_wall(stage, deck->samples[i], second);
        if (!materials_roll_alike(a, b, deck->smallest) || a->friction != b->friction ||
            a->restitution != b->restitution)
            return false;
    }
    return !obstacle_can_move(&stage->obstacles[first]) &&
           !obstacle_can_move(&stage->obstacles[second]);
}

/* Here one of two flush surfaces gives way. In LIGGGHTS each would carry half of the load. */
static bool check_flush(const Deck *deck, Error *error) {
    const Obstacle *obstacles = deck->stage.obstacles;
    for (int b = 1; b < deck->stage.obstacle_count; b++)
        for (int a = 0; a < b; a++)
            if (!act_alike(deck, a, b) && (lies_flush(deck, a, b) || lies_flush(deck, b, a)))
                return refuse(error, place_of_obstacle(deck, b),
                              "this %s is flush with the %s of line %d, and LIGGGHTS would mix "
                              "their materials and motions; cut one back, or lower it by %.2g m",
                              obstacles[b].kind->name, obstacles[a].kind->name,
                              place_of_obstacle(deck, a).line, deck->yardstick / 50);
    return true;
}

bool walls_plan(Deck *deck, Error *error) {
    Bounds scene = scene_bounds(deck);
    for (int i = 0; i < deck->stage.obstacle_count; i++)
        if (!plan_wall(deck, i, scene, error))
            return false;
    return check_flush(deck, error);
}
