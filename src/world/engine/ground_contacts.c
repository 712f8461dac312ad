/* Contacts with smooth ground, for which ODE has no collider. */
#include "world/engine/collide.h"
#include "world/engine/parts.h"

/* As a share of what a body falls in one step: a gap this small is closed within the step. Without
 * it, the contact would come and go on a crest. */
static const double NEAR_ENOUGH = 0.1;

/* Half the turn, in radians, that a hollow is trusted to give a path in one step. Where it is
 * tighter, ERP does the rest. */
static const double STEEPEST_LIFT = 0.05;

/* A sine. A rod meets a profile with its two ends, which holds only while it lies along y. */
static const double MOST_SKEW = 0.02;

_Static_assert(2 * MOST_FEET <= MOST_POINTS, "each end of a rod has its own feet");

/* The speed along the normal that ends the step on the ground: a chord, not a tangent. */
static double lift_of(const Engine *engine, const Foot *foot, Vec3 velocity, double radius) {
    double gap = foot->distance - radius + skin_depth(engine->stage->bodies[0].solid.radius);
    double lift = -foot->parting * engine->span / 2;
    if (lift > 0 && lift * lift > STEEPEST_LIFT * STEEPEST_LIFT * vec_square(velocity))
        lift = STEEPEST_LIFT * vec_length(velocity);
    return gap > 0 ? lift - gap / engine->span : lift;
}

double ground_touching_distance(const Engine *engine, double radius, double span) {
    return radius + NEAR_ENOUGH * fmin(radius / 10, engine->setup->gravity * span * span);
}

static bool is_askew_over(const Ground *ground, const BodyState *state, double reach) {
    Foot feet[MOST_FEET];
    return hypot(state->axis.x, state->axis.z) > MOST_SKEW &&
           ground_find_feet(ground, state->position, VEC3_ZERO, reach, feet) > 0;
}

int ground_collide(Engine *engine, int body, const BodyState *state, int obstacle, dContact *points,
                   double *bend) {
    const Ground *ground = &engine->stage->obstacles[obstacle].ground;
    const Solid *solid = &engine->stage->bodies[body].solid;
    double radius = solid->radius, reach = ground_touching_distance(engine, radius, engine->span);
    int end_count = solid->outline == OUTLINE_BALL ? 1 : 2, counts[2], count = 0;
    Vec3 ends[2] = {state->position, state->position};
    Foot feet[2][MOST_FEET];
    if (end_count == 2) {
        ends[0] = vec_add_scaled(state->position, state->axis, -solid->size.z / 2);
        ends[1] = vec_add_scaled(state->position, state->axis, solid->size.z / 2);
        engine->has_sunk |= is_askew_over(ground, state, engine->body_reaches[body]);
    }
    for (int end = 0; end < end_count; end++)
        counts[end] = ground_find_feet(ground, ends[end], state->velocity, reach, feet[end]);

    /* The rolling library knows a line of contact by its two points, one after the other. */
    if (end_count == 2 && counts[0] > 1 && counts[1] > 1 &&
        vec_dot(feet[0][0].normal, vec_sub(feet[1][1].normal, feet[1][0].normal)) > 0) {
        Foot first = feet[1][0];
        feet[1][0] = feet[1][1];
        feet[1][1] = first;
    }
    for (int i = 0; i < MOST_FEET; i++) {
        for (int end = 0; end < end_count; end++) {
            if (i >= counts[end])
                continue;
            const Foot *foot = &feet[end][i];
            Vec3 place = vec_add_scaled(ends[end], foot->normal, -radius);
            points[count].geom =
                (dContactGeom){.pos = {VEC3_XYZ(place)},
                               .normal = {VEC3_XYZ(foot->normal)},
                               .depth = foot->distance < radius ? radius - foot->distance : 0,
                               .g1 = engine->geoms[body],
                               .g2 = engine->obstacles[obstacle]};
            points[count++].surface.motionN = lift_of(engine, foot, state->velocity, radius);
            *bend = foot->bend > *bend ? foot->bend : *bend;
        }
    }
    return count;
}
