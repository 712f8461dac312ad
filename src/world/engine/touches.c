/* Where a body touches the obstacles. Those that meet flush are one surface, whatever their kinds,
 * so only one of them carries the body at each place, and their joint is not felt. */
#include "world/engine/parts.h"

#include "world/geometry/mesh.h"

/* As a share of a body's reach: beyond this from an obstacle's bounds, it does not touch. */
static const double OUT_OF_TOUCH = 1.02;

/* As a share of the radius, and in radians: two points this close together are one. */
static const double SAME_PLACE = 1e-3;

/* As a share of the radius: an edge that is this near to another obstacle lies on it. */
static const double FLUSH = 1e-5;

/* A cosine. No joint is met at a steeper angle, so a corner need not be looked at. */
static const double STEEPEST_JOINT = 0.3;

static int points_on_obstacle(Engine *engine, const State *state, int body, int obstacle,
                              dContact *points, double *bend) {
    const Pose *pose = &state->poses[obstacle];
    *bend = 0;
    if (pose->is_gone || engine->stage->bodies[body].solid.outline == OUTLINE_FRAME ||
        !bounds_are_near(&pose->bounds, state->bodies[body].position,
                         OUT_OF_TOUCH * engine->reaches[body]))
        return 0;
    if (!engine->fixtures[obstacle].geom)
        return curved_collide(engine, state, body, obstacle, points, bend);
    int count = collide(engine_geom(engine, body), engine->fixtures[obstacle].geom, points);
    for (int i = 0; i < count; i++)
        points[i].surface.motionN = 0;
    if (engine->stage->bodies[body].solid.outline != OUTLINE_BALL)
        return holding_add_to_rod(engine, state, body, obstacle, points, count);
    if (count == 0 && holding_has_obstacle(engine, body, obstacle) &&
        !engine->stage->obstacles[obstacle].kind->is_endless)
        return curved_collide(engine, state, body, obstacle, points, bend);
    return count;
}

static double facing(const dContactGeom *a, const dContactGeom *b) {
    return dCalcVectorDot3(a->normal, b->normal);
}

static bool is_same_point(const dContactGeom *a, const dContactGeom *b, double radius) {
    Vec3 aside = vec_across(vec_sub(VEC3_FROM(a->pos), VEC3_FROM(b->pos)), VEC3_FROM(a->normal));
    return facing(a, b) > 1 - SAME_PLACE * SAME_PLACE &&
           hypot(vec_length(aside), a->depth - b->depth) < SAME_PLACE * radius;
}

/* Where two surfaces coincide, as a mat set into a floor does, a plane gives way to any other kind,
 * and otherwise the obstacle that is listed later counts. */
static void drop_covered_points(const Stage *stage, Touch *earlier, Touch *later, double radius) {
    bool earlier_counts = stage->obstacles[later->obstacle].kind->is_endless &&
                          !stage->obstacles[earlier->obstacle].kind->is_endless;
    Touch *top = earlier_counts ? earlier : later, *covered = earlier_counts ? later : earlier;
    for (int t = 0; t < top->count; t++)
        for (int c = covered->count - 1; c >= 0; c--)
            if (is_same_point(&top->points[t].geom, &covered->points[c].geom, radius))
                covered->points[c] = covered->points[--covered->count];
}

static double rounding_of(const Obstacle *obstacle) {
    return obstacle->mesh ? obstacle->mesh->rounding : 0;
}

/* A point that lies on the other obstacle too, though that is touched elsewhere, is on the joint of
 * the two. The other comes nearer to the body from there, so it alone is felt. */
static bool is_on_joint(const Engine *engine, const State *state, int body, const Touch *own,
                        const dContactGeom *point, const Touch *other) {
    double most = -1, deepest = -INFINITY;
    for (int i = 0; i < other->count; i++) {
        most = fmax(most, facing(point, &other->points[i].geom));
        deepest = fmax(deepest, other->points[i].geom.depth);
    }
    if (most < STEEPEST_JOINT || most > 1 - 1e-12 || deepest <= point->depth)
        return false;
    const Solid *solid = &engine->stage->bodies[body].solid;
    const Obstacle *obstacles = engine->stage->obstacles;
    Vec3 normal = VEC3_FROM(point->normal);
    Vec3 place = solid->outline == OUTLINE_BALL
                     ? vec_add_scaled(state->bodies[body].position, normal, -solid->radius)
                     : VEC3_FROM(point->pos);
    double near = FLUSH * solid->radius + rounding_of(&obstacles[own->obstacle]) +
                  rounding_of(&obstacles[other->obstacle]);
    ClosestPoint points[MOST_CLOSEST];
    return pose_closest(&obstacles[other->obstacle], &state->poses[other->obstacle],
                        vec_add_scaled(place, normal, point->depth), VEC3_ZERO, near, points) > 0;
}

/* All are judged before any is dropped: one joint may lead to the next, as over a narrow tile. */
static void drop_joints(Engine *engine, const State *state, int body, int count) {
    Touch *touches = engine->touches;
    bool is_dropped[MOST_TOUCHES][MOST_POINTS];
    for (int t = 0; t < count; t++)
        for (int i = 0; i < touches[t].count; i++) {
            is_dropped[t][i] = false;
            for (int other = 0; other < count && !is_dropped[t][i]; other++)
                is_dropped[t][i] =
                    other != t && is_on_joint(engine, state, body, &touches[t],
                                              &touches[t].points[i].geom, &touches[other]);
        }
    for (int t = 0; t < count; t++) {
        int kept = 0;
        for (int i = 0; i < touches[t].count; i++)
            if (!is_dropped[t][i] && kept++ < i)
                touches[t].points[kept - 1] = touches[t].points[i];
        touches[t].count = kept;
    }
}

/* Returns how many are left. */
static int make_one_surface(Engine *engine, const State *state, int body, int count) {
    Touch *touches = engine->touches;
    drop_joints(engine, state, body, count);
    for (int later = 1; later < count; later++)
        for (int earlier = 0; earlier < later; earlier++)
            drop_covered_points(engine->stage, &touches[earlier], &touches[later],
                                engine->stage->bodies[body].solid.radius);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (touches[i].count > 0 && kept++ < i)
            touches[kept - 1] = touches[i];
    return kept;
}

int touches_find(Engine *engine, const State *state, int body) {
    int count = 0,
        obstacle_count = state->bodies[body].removed_by ? 0 : engine->stage->obstacle_count;
    for (int obstacle = 0; obstacle < obstacle_count && count < MOST_TOUCHES; obstacle++) {
        Touch *touch = &engine->touches[count];
        touch->obstacle = obstacle;
        touch->count =
            points_on_obstacle(engine, state, body, obstacle, touch->points, &touch->bend);
        count += touch->count > 0;
    }
    return count > 1 ? make_one_surface(engine, state, body, count) : count;
}
