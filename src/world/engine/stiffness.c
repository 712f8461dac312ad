/* The substeps and the iterations of grains. The iterative solver never quite converges, so a
 * contact gives way under its load as a spring would, whose stiffness grows with the iterations and
 * as the step shrinks. A high column, a heavy body and a hard impact all show as that one error. So
 * it is measured in every step, and the solver is made as stiff as it takes. */
#include "world/engine/internal.h"

/* The unit of all that grains do. */
static double grain_speed(const Engine *engine) {
    return sqrt(engine->setup->gravity * engine->stage->grain_radius);
}

void stiffness_load(Engine *engine) {
    const Setup *setup = engine->setup;
    engine->stiffness = 1;
    engine->most_stiffness = setup->has_default_timestep     ? pow(MOST_GRAIN_SUBSTEPS, 2)
                             : setup->has_default_iterations ? MOST_EXTRA_ITERATIONS
                                                             : 1;
    engine->extra_push = MOST_EXTRA_PUSH * setup->gravity * setup->timestep;
    engine->gentle_push = GENTLE_PUSH * grain_speed(engine);
}

/* Whole substeps give most of the stiffness, since they cost less, and the iterations the rest. */
double stiffness_dt(Engine *engine, double dt) {
    const Setup *setup = engine->setup;
    double count = setup->has_default_timestep ? round(sqrt(engine->stiffness)) : 1;
    double share = setup->has_default_iterations ? engine->stiffness / (count * count) : 1;
    engine->substep = setup->timestep / count;
    dWorldSetQuickStepNumIterations(engine->world, (int)lround(share * setup->iterations));
    return dt / fmax(1, ceil(dt / engine->substep - 1e-3)); /* rounding must not add a substep */
}

/* ---- How the piles move */

typedef struct {
    double speed;   /* the root of the mean square */
    double tremor;  /* of most grains, as far as it changes from step to step */
    bool is_driven; /* by an obstacle, so that they will not come to rest */
} Unease;

static Unease unease_of(const Engine *engine, const State *state) {
    double squares = 0, roots = 0, count = 0;
    bool is_driven = false;
    FOR_EACH(i, state->present_bodies) {
        const BodyState *body = &state->bodies[i];
        if (body->footing.neighbour_count == 0 || !dBodyIsEnabled(engine->bodies[i]))
            continue;
        double square = vec_square(body->velocity);
        double change = vec_square(vec_sub(body->velocity, body->last_velocity));
        squares += square;
        roots += sqrt(sqrt(change < square ? change : square)); /* a few fast ones add little */
        is_driven |= body->footing.is_carried;
        count++;
    }
    return count > 0 ? (Unease){sqrt(squares / count), pow(roots / count, 2), is_driven}
                     : (Unease){0};
}

/* In a flow, an overlap comes and goes, and does little. At rest it stays. */
static double allowed_overlap(const Engine *engine, Unease unease) {
    double flowing = unease.speed - TREMOR_IN_SPEED * unease.tremor;
    double share = flowing > 0 ? FLOWING_OVERLAP * flowing / (FULL_FLOW * grain_speed(engine)) : 0;
    return engine->stage->grain_radius *
           clamped(share, unease.is_driven ? DRIVEN_OVERLAP : RESTING_OVERLAP, FLOWING_OVERLAP);
}

/* ---- How far the contacts give way */

static Vec3 solved_velocity(const Engine *engine, int shape, Vec3 point) {
    int body = body_of_shape(engine, shape);
    dVector3 velocity;
    if (engine->stage->bodies[body].solid.outline == OUTLINE_BALL) /* its turning only slides */
        dCopyVector3(velocity, dBodyGetLinearVel(engine->bodies[body]));
    else
        dBodyGetPointVel(engine->bodies[body], VEC3_XYZ(point), velocity);
    return VEC3_FROM(velocity);
}

/* The speed at which the solver has let the two go on into each other. */
static double sinking_speed(const Engine *engine, const State *state, int number) {
    const Contact *contact = &state->contacts[number];
    Vec3 other = contact->is_with_obstacle
                     ? pose_velocity_at(&state->poses[contact->other], contact->point)
                     : solved_velocity(engine, contact->other, contact->point);
    Vec3 own = solved_velocity(engine, contact->shape, contact->point);
    return engine->contacts.rows[number].lift - vec_dot(vec_sub(own, other), contact->normal);
}

void stiffness_follow(Engine *engine, State *state) {
    Unease unease = unease_of(engine, state);
    double erp = engine->setup->erp, allowed = allowed_overlap(engine, unease);
    double allowed_push = stiffness_push(engine, erp, allowed), excess = 0, deepest = 0;
    for (int i = 0; i < state->contact_count; i++) {
        if (!engine->contacts.rows[i].law)
            continue;
        double overlap = -state->contacts[i].gap - engine->skin;
        overlap = overlap > 0 ? overlap : 0;
        double sinking = sinking_speed(engine, state, i), depth = overlap + sinking * engine->dt;
        deepest = depth > deepest ? depth : deepest;
        /* One that landed deep, and is being pushed out as fast as was asked, is not too soft. */
        if (depth > excess * allowed)
            excess =
                fmax(excess, fmin(depth / allowed,
                                  (sinking + stiffness_push(engine, erp, overlap)) / allowed_push));
    }
    engine->effort.solves++;
 engine->effort.iterations += dWorldGetQuickStepNumIterations(engine->world);
 double share = engine->dt / engine->setup->timestep;
    double growth = pow(fmax(excess, LEAST_EXCESS), share * (excess > 1 ? STIFFENING : SOFTENING));
    engine->stiffness = clamped(engine->stiffness * growth, 1, engine->most_stiffness);
    state->tremor += (unease.tremor - state->tremor) * share * TREMOR_MEMORY;
    state->is_too_soft = deepest + engine->skin > DEEPEST_TO_REST * engine->stage->grain_radius &&
                         excess > LEAST_EXCESS && engine->stiffness < engine->most_stiffness;
}
