/* Contacts that last. Over an edge or round another ball, each straight step opens a small gap, and
 * a coin that lies flat touches with one point at a time. Such a contact would come and go, and the
 * body would rattle. So it is kept across the gap, which it lets close and no more. */
#include "world/engine/parts.h"

/* A sine. A rod that lies this flat on two points has no more to find. */
static const double LYING = 0.1;

/* Half the turn, in radians, that the point of contact is trusted to make round a rim in a step. */
static const double STEEPEST_LIFT = 0.1;

static bool is_in_use(const Engine *engine) {
    return engine->trends && !engine->is_iterative;
}

bool holding_has_obstacle(const Engine *engine, int body, int obstacle) {
    return is_in_use(engine) && (engine->trends[body].holders[0] == obstacle + 1 ||
                                 engine->trends[body].holders[1] == obstacle + 1);
}

bool holding_has_pair(const Engine *engine, BodyPair pair) {
    return is_in_use(engine) && (engine->trends[pair.first].partner == pair.second + 1 ||
                                 engine->trends[pair.second].partner == pair.first + 1);
}

void holding_note_pair(Engine *engine, BodyPair pair) {
    engine->trends[pair.first].next_partner = pair.second + 1;
    engine->trends[pair.second].next_partner = pair.first + 1;
}

void holding_note(Engine *engine, const State *state) {
    for (int i = 0; i < engine->stage->body_count; i++) {
        Trend *trend = &engine->trends[i];
        const Footing *footing = &state->bodies[i].footing;
        for (int k = 0; k < COUNT_OF(trend->holders); k++)
            trend->holders[k] =
                k < footing->surface_count && !trend->has_rebounded ? footing->obstacles[k] + 1 : 0;
        trend->normals[0] = footing->normals[0];
        trend->normals[1] = footing->normals[1];
        trend->partner = trend->has_rebounded ? 0 : trend->next_partner;
        trend->next_partner = 0;
        trend->has_rebounded = false;
    }
}

double holding_gap(const Engine *engine, double radius) {
    return fmin(engine->setup->gravity * engine->stride * engine->stride, WIDEST_HELD_GAP * radius);
}

bool holding_lasts(const Engine *engine, double gap, double closing, double parting) {
    double bent = fmax(0, -parting) * engine->stride;
    return closing < impacts_falling_speed(engine) + 2 * bent &&
           gap < (closing + engine->setup->gravity * engine->stride + bent) * engine->stride;
}

static dContact across_gap(const Engine *engine, dContactGeom point, Vec3 place, double gap) {
    dAssignVector3(point.pos, VEC3_XYZ(place));
    point.depth = -gap;
    return (dContact){.geom = point,
                      .surface.motionN = gap > 0 ? -(gap + engine->skin) / engine->span : 0};
}

int holding_between_balls(const Engine *engine, const State *state, BodyPair pair,
                          dContact *points) {
    const Solid *first = &engine->stage->bodies[pair.first].solid;
    const Solid *second = &engine->stage->bodies[pair.second].solid;
    const BodyState *a = &state->bodies[pair.first], *b = &state->bodies[pair.second];
    Vec3 apart = vec_sub(a->position, b->position), normal = vec_unit_or(apart, VEC3_UP);
    double gap = vec_length(apart) - first->radius - second->radius;
    if (first->outline != OUTLINE_BALL || second->outline != OUTLINE_BALL || a->removed_by ||
        b->removed_by || gap > holding_gap(engine, fmin(first->radius, second->radius)) ||
        !holding_lasts(engine, gap, vec_dot(vec_sub(b->velocity, a->velocity), normal), 0))
        return 0;
    dContactGeom point = {.normal = {VEC3_XYZ(normal)},
                          .g1 = engine_geom(engine, pair.first),
                          .g2 = engine_geom(engine, pair.second)};
    *points = across_gap(engine, point,
                         vec_add_scaled(b->position, normal, second->radius + gap / 2), gap);
    return 1;
}

/* The rod is pressed into the obstacle by the width of the gap, and what touches then is kept. */
static int add_near_points(const Engine *engine, const State *state, int body, int obstacle,
                           dContact *points, int count) {
    const Stage *stage = engine->stage;
    const BodyState *own = &state->bodies[body];
    if (count == 0 && !holding_has_obstacle(engine, body, obstacle))
        return 0;
    Vec3 normal =
        count > 0 ? VEC3_FROM(points[0].geom.normal)
                  : engine->trends[body].normals[engine->trends[body].holders[1] == obstacle + 1];
    if (count > 1 && fabs(vec_dot(normal, own->axis)) < LYING)
        return count;

    double width = holding_gap(engine, stage->bodies[body].solid.radius);
    bool is_bare = count == 0;
    dContact near[MOST_POINTS];
    dBodySetPosition(engine->bodies[body], VEC3_XYZ(vec_add_scaled(own->position, normal, -width)));
    int near_count = collide(engine->geoms[body], engine->fixtures[obstacle].geom, near);
    dBodySetPosition(engine->bodies[body], VEC3_XYZ(own->position));
    for (int i = 0; i < near_count && count < MOST_POINTS; i++) {
        double gap = width * vec_dot(normal, VEC3_FROM(near[i].geom.normal)) - near[i].geom.depth;
        Vec3 place = vec_add_scaled(VEC3_FROM(near[i].geom.pos), normal, width);
        Vec3 velocity =
            vec_add(own->velocity, vec_cross(own->angular_velocity, vec_sub(place, own->position)));
        velocity = vec_sub(velocity, pose_approach_at(&stage->obstacles[obstacle],
                                                      &state->poses[obstacle], place));
        if (gap > (is_bare ? 0 : HAIR * stage->bodies[body].solid.radius) &&
            holding_lasts(engine, gap, -vec_dot(velocity, normal), 0))
            points[count++] = across_gap(engine, near[i].geom, place, gap);
    }
    return count;
}

/* The second derivative of the gap under an end of a rod that turns freely. A tilted coin rolls
 * round its rim much as a ball does round a bowl, until the whole rim is within `flat` of the
 * surface. */
static double parting_of_end(const Solid *solid, const BodyState *rod, const dContactGeom *point,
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

int holding_add_to_rod(const Engine *engine, const State *state, int body, int obstacle,
                       dContact *points, int count) {
    const Stage *stage = engine->stage;
    if (stage->splitting != SPLIT_AT_TOUCH ||
        !engine_lifts_out(engine, &stage->obstacles[obstacle].material))
        return count;
    count = add_near_points(engine, state, body, obstacle, points, count);
    double flat = holding_gap(engine, stage->bodies[body].solid.radius) + engine->skin;
    const Solid *solid = &stage->bodies[body].solid;
    double most = STEEPEST_LIFT * tumbling_speed(solid, &state->bodies[body]);
    for (int i = 0; i < count; i++) {
        double parting = parting_of_end(solid, &state->bodies[body], &points[i].geom, flat);
        points[i].surface.motionN -= clamped(parting * engine->span / 2, -most, most);
    }
    return count;
}
