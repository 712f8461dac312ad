/* The narrow phase: where a shape touches the obstacles, or another shape. */
#include "world/engine/internal.h"

/* ---- Contacts that last. Over an edge or round another ball, each straight step opens a small
 * gap, and a coin that lies flat touches with one point at a time. Such a contact would come and
 * go, and the body would rattle. So it is kept across the gap, which it lets close and no more. */

const Contact *held_contact(const Engine *engine, const State *state, int shape, int other,
                            bool is_with_obstacle) {
    if (!engine->trends || engine->is_iterative || engine->trends[shape].has_rebounded ||
        (!is_with_obstacle && engine->trends[other].has_rebounded))
        return NULL;
    const Contact *last = contact_between(engine, state, shape, other, is_with_obstacle, VEC3_ZERO);
    return last && !last->is_bridge ? last : NULL;
}

/* The widest such gap that gravity and cohesion close. */
static double held_gap(const Engine *engine, double radius) {
    return fmin(engine->stage->pressing * engine->substep * engine->substep,
                WIDEST_HELD_GAP * radius);
}

/* Whether a gap that closes at this speed is still a contact. `parting` is that of a closest point.
 */
static bool gap_is_held(const Engine *engine, double gap, double closing, double parting) {
    double bent = fmax(0, -parting) * engine->substep;
    return closing < impacts_falling_speed(engine) + 2 * bent &&
           gap < (closing + engine->stage->pressing * engine->substep + bent) * engine->substep;
}

static dContact across_gap(const Engine *engine, dContactGeom point, Vec3 place, double gap) {
    dAssignVector3(point.pos, VEC3_XYZ(place));
    point.depth = -gap;
    return (dContact){.geom = point,
                      .surface.motionN = gap > 0 ? -(gap + engine->skin) / engine->dt : 0};
}

int touches_held_by_pair(const Engine *engine, const State *state, Pair pair, dContact *points) {
    const Solid *first = &engine->stage->shapes[pair.first].solid;
    const Solid *second = &engine->stage->shapes[pair.second].solid;
    const ShapeState *a = &state->shapes[pair.first], *b = &state->shapes[pair.second];
    Vec3 apart = vec_sub(a->position, b->position), normal = vec_unit_or(apart, VEC3_UP);
    double gap = vec_length(apart) - first->radius - second->radius;
    if (first->outline != OUTLINE_BALL || second->outline != OUTLINE_BALL || a->removed_by ||
        b->removed_by || gap > held_gap(engine, fmin(first->radius, second->radius)) ||
        !gap_is_held(engine, gap, vec_dot(vec_sub(b->velocity, a->velocity), normal), 0))
        return 0;
    dContactGeom point = {.normal = {VEC3_XYZ(normal)},
                          .g1 = engine_geom(engine, pair.first),
                          .g2 = engine_geom(engine, pair.second)};
    *points = across_gap(engine, point,
                         vec_add_scaled(b->position, normal, second->radius + gap / 2), gap);
    return 1;
}

/* The rod is pressed into the obstacle by the width of the gap, and what touches then is kept. */
static int add_near_points(const Engine *engine, const State *state, int shape, int obstacle,
                           dContact *points, int count) {
    const Stage *stage = engine->stage;
    const ShapeState *own = &state->shapes[shape];
    const Contact *held = held_contact(engine, state, shape, obstacle, true);
    if (count == 0 && !held)
        return 0;
    Vec3 normal = count > 0 ? VEC3_FROM(points[0].geom.normal) : held->normal;
    if (count > 1 && fabs(vec_dot(normal, own->axis)) < LYING_ROD)
        return count;

    double width = held_gap(engine, stage->shapes[shape].solid.radius);
    bool is_bare = count == 0;
    dContact near[MOST_POINTS];
    int body = body_of_shape(engine, shape);
    Vec3 centre = state->bodies[body].position;
    dBodySetPosition(engine->bodies[body], VEC3_XYZ(vec_add_scaled(centre, normal, -width)));
    int near_count = collide(engine->geoms[shape], engine->fixtures[obstacle].geom, near);
    dBodySetPosition(engine->bodies[body], VEC3_XYZ(centre));
    for (int i = 0; i < near_count && count < MOST_POINTS; i++) {
        double gap = width * vec_dot(normal, VEC3_FROM(near[i].geom.normal)) - near[i].geom.depth;
        Vec3 place = vec_add_scaled(VEC3_FROM(near[i].geom.pos), normal, width);
        Vec3 velocity = velocity_at(own, place);
        velocity = vec_sub(velocity, pose_approach_at(&stage->obstacles[obstacle],
                                                      &state->poses[obstacle], place));
        if (gap > (is_bare ? 0 : HAIR * stage->shapes[shape].solid.radius) &&
            gap_is_held(engine, gap, -vec_dot(velocity, normal), 0))
            points[count++] = across_gap(engine, near[i].geom, place, gap);
    }
    return count;
}

/* The second derivative of the gap under an end of a rod that turns freely. A tilted coin rolls
 * round its rim much as a ball does round a bowl, until the whole rim is within `flat` of the
 * surface. */
static double parting_of_end(const Solid *solid, const ShapeState *rod, const dContactGeom *point,
                             double flat) {
    Vec3 normal = VEC3_FROM(point->normal), swing = vec_cross(rod->angular_velocity, rod->axis);
    double along = vec_dot(vec_sub(VEC3_FROM(point->pos), rod->position), rod->axis);
    double cosine = vec_dot(normal, rod->axis), sine = sqrt(fmax(0, 1 - cosine * cosine));
    double rate = vec_dot(normal, swing),
           curve = vec_dot(normal, vec_cross(rod->angular_velocity, swing));
    if (fabs(along) < 0.45 * solid->size.z || sine * solid->radius <= flat)
        return 0;
    double of_end = copysign(solid->size.z / 2, along) * curve;
    if (solid->outline == OUTLINE_CAPSULE)
        return of_end;
    return of_end + solid->radius * (cosine * curve + rate * rate / (sine * sine)) / sine;
}

/* Returns how many points there are, with those across such a gap. */
static int add_held_points_of_rod(const Engine *engine, const State *state, int shape, int obstacle,
                                  dContact *points, int count) {
    const Stage *stage = engine->stage;
    if (stage->splitting != SPLIT_AT_TOUCH ||
        !engine_lifts_out(engine, stage_material(stage, shape, obstacle, true),
                          &state->shapes[shape]))
        return count;
    count = add_near_points(engine, state, shape, obstacle, points, count);
    double flat = held_gap(engine, stage->shapes[shape].solid.radius) + engine->skin;
    const Solid *solid = &stage->shapes[shape].solid;
    double most = STEEPEST_RIM_LIFT * tumbling_speed(solid, &state->shapes[shape]);
    for (int i = 0; i < count; i++) {
        double parting = parting_of_end(solid, &state->shapes[shape], &points[i].geom, flat);
        points[i].surface.motionN -= clamped(parting * engine->dt / 2, -most, most);
    }
    return count;
}

/* ---- Obstacles that are not convex, for which ODE has no collider */

_Static_assert(2 * MOST_CLOSEST <= MOST_POINTS, "each end of a rod has its own points");

/* The speed along the normal that ends the step on the surface: a chord, not a tangent. */
static double lift_of(const Engine *engine, const ClosestPoint *point, Vec3 velocity,
                      double radius) {
    double gap = point->distance - radius + engine->skin;
    double lift = -point->parting * engine->dt / 2;
    if (lift > 0 &&
        lift * lift > STEEPEST_HOLLOW_LIFT * STEEPEST_HOLLOW_LIFT * vec_square(velocity))
        lift = STEEPEST_HOLLOW_LIFT * vec_length(velocity);
    return point->distance > radius ? lift - gap / engine->dt : lift;
}

double touching_distance(const Engine *engine, double radius, double dt) {
    double fall = engine->stage->pressing * dt * dt;
    return radius + CLOSING_GAP * (fall < radius / 10 ? fall : radius / 10);
}

static bool is_askew_over(const Obstacle *obstacle, const Pose *pose, const ShapeState *rod,
                          double reach) {
    ClosestPoint points[MOST_CLOSEST];
    Vec3 axis = rotate_back(&pose->rotation, rod->axis);
    return hypot(axis.x, axis.z) > MOST_SKEW &&
           pose_closest(obstacle, pose, rod->position, VEC3_ZERO, reach, points) > 0;
}

/* As collide(). It sets motionN too, and raises `bend` to that of the surface. */
static int curved_collide(Engine *engine, const State *state, int shape, int obstacle,
                          dContact *points, double *bend) {
    const Obstacle *surface = &engine->stage->obstacles[obstacle];
    const Pose *pose = &state->poses[obstacle];
    const ShapeState *own = &state->shapes[shape];
    const Solid *solid = &engine->stage->shapes[shape].solid;
    double radius = solid->radius, touching = touching_distance(engine, radius, engine->dt);
    double reach = held_contact(engine, state, shape, obstacle, true)
                       ? radius * (1 + WIDEST_HELD_GAP)
                       : touching;
    int end_count = solid->outline == OUTLINE_BALL ? 1 : 2, counts[2], count = 0;
    Vec3 ends[2] = {own->position, own->position};
    ClosestPoint near[2][MOST_CLOSEST];
    if (end_count == 2) {
        ends[0] = vec_add_scaled(own->position, own->axis, -solid->size.z / 2);
        ends[1] = vec_add_scaled(own->position, own->axis, solid->size.z / 2);
        engine->has_sunk |= is_askew_over(surface, pose, own, engine->reaches[shape]);
    }
    for (int end = 0; end < end_count; end++)
        counts[end] = pose_closest(surface, pose, ends[end], own->velocity, reach, near[end]);

    /* The rolling library knows a line of contact by its two points, one after the other. */
    if (end_count == 2 && counts[0] > 1 && counts[1] > 1 &&
        vec_dot(near[0][0].normal, vec_sub(near[1][1].normal, near[1][0].normal)) > 0) {
        ClosestPoint first = near[1][0];
        near[1][0] = near[1][1];
        near[1][1] = first;
    }
    for (int i = 0; i < MOST_CLOSEST; i++) {
        for (int end = 0; end < end_count; end++) {
            const ClosestPoint *point = &near[end][i];
            if (i >= counts[end] ||
                (point->distance > touching &&
                 !gap_is_held(
                     engine, point->distance - radius,
                     vec_dot(vec_sub(pose_approach_at(surface, pose, ends[end]), own->velocity),
                             point->normal),
                     point->parting)))
                continue;
            Vec3 place = vec_add_scaled(ends[end], point->normal, -radius);
            points[count].geom = (dContactGeom){.pos = {VEC3_XYZ(place)},
                                                .normal = {VEC3_XYZ(point->normal)},
                                                .depth = radius - point->distance,
                                                .g1 = engine_geom(engine, shape)};
            points[count++].surface.motionN = lift_of(engine, point, own->velocity, radius);
            *bend = point->bend > *bend ? point->bend : *bend;
        }
    }
    return count;
}

/* ---- All the obstacles together. Those that meet flush are one surface, whatever their kinds, so
 * only one of them carries a shape at each place, and their joint is not felt. */

static int points_on_obstacle(Engine *engine, const State *state, int shape, int obstacle,
                              dContact *points, double *bend) {
    const Pose *pose = &state->poses[obstacle];
    *bend = 0;
    if (pose->is_gone || !bounds_are_near(&pose->bounds, state->shapes[shape].position,
                                          OUT_OF_TOUCH * engine->reaches[shape]))
        return 0;
    /* The sphere of a clump swings, so even a plane is a curve to it. */
    if (!engine->fixtures[obstacle].geom || (engine->eccentric && is_of_clump(engine, shape)))
        return curved_collide(engine, state, shape, obstacle, points, bend);
    int count = collide(engine_geom(engine, shape), engine->fixtures[obstacle].geom, points);
    for (int i = 0; i < count; i++)
        points[i].surface.motionN = 0;
    if (engine->stage->shapes[shape].solid.outline != OUTLINE_BALL)
        return add_held_points_of_rod(engine, state, shape, obstacle, points, count);
    if (count == 0 && held_contact(engine, state, shape, obstacle, true) &&
        obstacle_holds_gaps(&engine->stage->obstacles[obstacle]))
        return curved_collide(engine, state, shape, obstacle, points, bend);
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
static bool is_on_joint(const Engine *engine, const State *state, int shape, const Touch *own,
                        const dContactGeom *point, const Touch *other) {
    double most = -1, deepest = -INFINITY;
    for (int i = 0; i < other->count; i++) {
        most = fmax(most, facing(point, &other->points[i].geom));
        deepest = fmax(deepest, other->points[i].geom.depth);
    }
    if (most < STEEPEST_JOINT || most > 1 - 1e-12 || deepest <= point->depth)
        return false;
    const Solid *solid = &engine->stage->shapes[shape].solid;
    const Obstacle *obstacles = engine->stage->obstacles;
    Vec3 normal = VEC3_FROM(point->normal);
    Vec3 place = solid->outline == OUTLINE_BALL
                     ? vec_add_scaled(state->shapes[shape].position, normal, -solid->radius)
                     : VEC3_FROM(point->pos);
    double near = FLUSH * solid->radius + rounding_of(&obstacles[own->obstacle]) +
                  rounding_of(&obstacles[other->obstacle]);
    ClosestPoint points[MOST_CLOSEST];
    return pose_closest(&obstacles[other->obstacle], &state->poses[other->obstacle],
                        vec_add_scaled(place, normal, point->depth), VEC3_ZERO, near, points) > 0;
}

/* All are judged before any is dropped: one joint may lead to the next, as over a narrow tile. */
static void drop_joints(Engine *engine, const State *state, int shape, int count) {
    Touch *touches = engine->touches;
    bool is_dropped[MOST_TOUCHES][MOST_POINTS];
    for (int t = 0; t < count; t++)
        for (int i = 0; i < touches[t].count; i++) {
            is_dropped[t][i] = false;
            for (int other = 0; other < count && !is_dropped[t][i]; other++)
                is_dropped[t][i] =
                    other != t && is_on_joint(engine, state, shape, &touches[t],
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
static int make_one_surface(Engine *engine, const State *state, int shape, int count) {
    Touch *touches = engine->touches;
    drop_joints(engine, state, shape, count);
    for (int later = 1; later < count; later++)
        for (int earlier = 0; earlier < later; earlier++)
            drop_covered_points(engine->stage, &touches[earlier], &touches[later],
                                engine->stage->shapes[shape].solid.radius);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (touches[i].count > 0 && kept++ < i)
            touches[kept - 1] = touches[i];
    return kept;
}

int touches_find(Engine *engine, const State *state, int shape) {
    Roster near = obstacles_near(&engine->obstacle_index, state->shapes[shape].position,
                                 OUT_OF_TOUCH * engine->reaches[shape]);
    int count = 0;
    for (int i = 0; i < near.count && count < MOST_TOUCHES; i++) {
        Touch *touch = &engine->touches[count];
        touch->obstacle = near.items[i];
        touch->count =
            points_on_obstacle(engine, state, shape, touch->obstacle, touch->points, &touch->bend);
        count += touch->count > 0;
    }
    return count > 1 ? make_one_surface(engine, state, shape, count) : count;
}

/* ---- Two shapes */

int touches_of_pair(const Engine *engine, const State *state, Pair pair, dContact *points) {
    const ShapeState *a = &state->shapes[pair.first], *b = &state->shapes[pair.second];
    double reach = engine->reaches[pair.first] + engine->reaches[pair.second];
    if (vec_square(vec_sub(a->position, b->position)) > reach * reach * (1 + 1e-12) ||
        a->removed_by || b->removed_by ||
        body_of_shape(engine, pair.first) == body_of_shape(engine, pair.second))
        return 0;
    return collide(engine_geom(engine, pair.first), engine_geom(engine, pair.second), points);
}

/* ---- What is near, whether it touches or not */

static dContact near_point(Vec3 place, Vec3 normal, double gap, double parting) {
    return (dContact){
        .geom = {.pos = {VEC3_XYZ(place)}, .normal = {VEC3_XYZ(normal)}, .depth = -gap},
        .surface.motionN = parting};
}

/* Where either is a rod, the shape is pressed toward the other, and what touches then is near. */
static int near_convex(const Engine *engine, const State *state, int shape, dGeomID other,
                       double margin, dContact *points) {
    dGeomID own = engine_geom(engine, shape);
    Gap gap = gap_between((Placed){.geom = own}, (Placed){.geom = other});
    if (gap.width > margin)
        return 0;
    double probe = DEEPEST_PROBE * solid_thickness(&engine->stage->shapes[shape].solid);
    Vec3 shift = vec_scale(gap.normal, -fmin(margin, fmax(0, gap.width) + probe));
    int body = body_of_shape(engine, shape);
    Vec3 centre = state->bodies[body].position;
    dBodySetPosition(engine->bodies[body], VEC3_XYZ(vec_add(centre, shift)));
    int count = collide(own, other, points);
    dBodySetPosition(engine->bodies[body], VEC3_XYZ(centre));
    for (int i = 0; i < count; i++) {
        Vec3 normal = VEC3_FROM(points[i].geom.normal);
        points[i] = near_point(vec_sub(VEC3_FROM(points[i].geom.pos), shift), normal,
                               -vec_dot(shift, normal) - points[i].geom.depth, 0);
    }
    return count;
}

static int near_obstacle(const Engine *engine, const State *state, int shape, int obstacle,
                         double margin, dContact *points) {
    const Pose *pose = &state->poses[obstacle];
    const ShapeState *own = &state->shapes[shape];
    const Solid *solid = &engine->stage->shapes[shape].solid;
    if (pose->is_gone ||
        !bounds_are_near(&pose->bounds, own->position, engine->reaches[shape] + margin))
        return 0;
    if (!is_ball(engine, shape) && engine->fixtures[obstacle].geom)
        return near_convex(engine, state, shape, engine->fixtures[obstacle].geom, margin, points);
    int count = 0;
    for (int end = 0; end < (is_ball(engine, shape) ? 1 : 2); end++) {
        Vec3 centre = vec_add_scaled(own->position, own->axis, (end - 0.5) * solid->size.z);
        ClosestPoint near[MOST_CLOSEST];
        int found = pose_closest(&engine->stage->obstacles[obstacle], pose, centre, own->velocity,
                                 solid->radius + margin, near);
        for (const ClosestPoint *each = near; each < near + found; each++)
            points[count++] =
                near_point(vec_add_scaled(centre, each->normal, -solid->radius), each->normal,
                           each->distance - solid->radius, each->parting);
    }
    return count;
}

int touches_find_near(Engine *engine, const State *state, int shape, double margin) {
    Roster near = obstacles_near(&engine->obstacle_index, state->shapes[shape].position,
                                 engine->reaches[shape] + margin);
    int count = 0;
    for (int i = 0; i < near.count && count < MOST_TOUCHES; i++) {
        Touch *touch = &engine->touches[count];
        touch->obstacle = near.items[i];
        touch->count = near_obstacle(engine, state, shape, touch->obstacle, margin, touch->points);
        count += touch->count > 0;
    }
    return count > 1 ? make_one_surface(engine, state, shape, count) : count;
}

int touches_near_pair(const Engine *engine, const State *state, Pair pair, double margin,
                      dContact *points) {
    const ShapeState *a = &state->shapes[pair.first], *b = &state->shapes[pair.second];
    Vec3 apart = vec_sub(a->position, b->position);
    double radius = engine->reaches[pair.second], reach = engine->reaches[pair.first] + radius;
    if (vec_square(apart) > (reach + margin) * (reach + margin))
        return 0;
    if (!is_ball(engine, pair.first) || !is_ball(engine, pair.second))
        return near_convex(engine, state, pair.first, engine_geom(engine, pair.second), margin,
                           points);
    Vec3 normal = vec_unit_or(apart, VEC3_UP);
    double gap = vec_length(apart) - reach;
    *points = near_point(vec_add_scaled(b->position, normal, radius + gap / 2), normal, gap,
                         vec_square(vec_across(vec_sub(a->velocity, b->velocity), normal)) /
                             (reach + gap));
    return 1;
}
