/* Contacts with the obstacles that are not convex, for which ODE has no collider. */
#include "world/engine/parts.h"

/* As a share of what a body falls in one step: a gap this small is closed within the step. Without
 * it, the contact would come and go on a crest. */
static const double NEAR_ENOUGH = 0.1;

/* Half the turn, in radians, that a hollow is trusted to give a path in one step. Where it is
 * tighter, ERP does the rest. */
static const double STEEPEST_LIFT = 0.05;

/* A sine. A rod meets a profile with its two ends, which holds only while it lies along y. */
static const double MOST_SKEW = 0.02;

_Static_assert(2 * MOST_CLOSEST <= MOST_POINTS, "each end of a rod has its own points");

/* The speed along the normal that ends the step on the surface: a chord, not a tangent. */
static double lift_of(const Engine *engine, const ClosestPoint *point, Vec3 velocity,
                      double radius) {
    double gap = point->distance - radius + engine->skin;
    double lift = -point->parting * engine->span / 2;
    if (lift > 0 && lift * lift > STEEPEST_LIFT * STEEPEST_LIFT * vec_square(velocity))
        lift = STEEPEST_LIFT * vec_length(velocity);
    return point->distance > radius ? lift - gap / engine->span : lift;
}

double curved_touching_distance(const Engine *engine, double radius, double span) {
    double fall = engine->setup->gravity * span * span;
    return radius + NEAR_ENOUGH * (fall < radius / 10 ? fall : radius / 10);
}

static bool is_askew_over(const Obstacle *obstacle, const Pose *pose, const BodyState *rod,
                          double reach) {
    ClosestPoint points[MOST_CLOSEST];
    Vec3 axis = rotate_back(&pose->rotation, rod->axis);
    return hypot(axis.x, axis.z) > MOST_SKEW &&
           pose_closest(obstacle, pose, rod->position, VEC3_ZERO, reach, points) > 0;
}

int curved_collide(Engine *engine, const State *state, int body, int obstacle, dContact *points,
                   double *bend) {
    const Obstacle *surface = &engine->stage->obstacles[obstacle];
    const Pose *pose = &state->poses[obstacle];
    const BodyState *own = &state->bodies[body];
    const Solid *solid = &engine->stage->bodies[body].solid;
    double radius = solid->radius,
           touching = curved_touching_distance(engine, radius, engine->span);
    double reach =
        holding_has_obstacle(engine, body, obstacle) ? radius * (1 + WIDEST_HELD_GAP) : touching;
    int end_count = solid->outline == OUTLINE_BALL ? 1 : 2, counts[2], count = 0;
    Vec3 ends[2] = {own->position, own->position};
    ClosestPoint near[2][MOST_CLOSEST];
    if (end_count == 2) {
        ends[0] = vec_add_scaled(own->position, own->axis, -solid->size.z / 2);
        ends[1] = vec_add_scaled(own->position, own->axis, solid->size.z / 2);
        engine->has_sunk |= is_askew_over(surface, pose, own, engine->reaches[body]);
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
                 !holding_lasts(
                     engine, point->distance - radius,
                     vec_dot(vec_sub(pose_approach_at(surface, pose, ends[end]), own->velocity),
                             point->normal),
                     point->parting)))
                continue;
            Vec3 place = vec_add_scaled(ends[end], point->normal, -radius);
            points[count].geom = (dContactGeom){.pos = {VEC3_XYZ(place)},
                                                .normal = {VEC3_XYZ(point->normal)},
                                                .depth = radius - point->distance,
                                                .g1 = engine_geom(engine, body)};
            points[count++].surface.motionN = lift_of(engine, point, own->velocity, radius);
            *bend = point->bend > *bend ? point->bend : *bend;
        }
    }
    return count;
}
