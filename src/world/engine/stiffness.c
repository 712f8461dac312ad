/* The substeps and the iterations of grains. The iterative solver never quite converges, so a
 * contact gives way under its load as a spring would, whose stiffness grows with the iterations and
 * as the step shrinks. A high column, a heavy body and a hard impact all show as that one error. So
 * it is measured in every step, and the solver is made as stiff as it takes. */
#include "world/engine/internal.h"

/* The unit of all that grains do. */
static double grain_speed(const Engine *engine) {
    return sqrt(fmax(engine->setup->gravity, engine->stiffness.squeeze) *
                engine->stage->grain_radius);
}

static bool is_squeezed(const Engine *engine) {
    return engine->stiffness.squeeze > engine->stage->pressing;
}

static double most_substeps(const Engine *engine) {
    return engine->sliders.count > 0 ? MOST_PRESSED_SUBSTEPS : MOST_GRAIN_SUBSTEPS;
}

void stiffness_load(Engine *engine) {
    const Setup *setup = engine->setup;
    engine->stiffness =
        (Stiffness){.factor = 1,
                    .most = setup->has_default_timestep     ? pow(most_substeps(engine), 2)
                            : setup->has_default_iterations ? MOST_EXTRA_ITERATIONS
                                                            : 1,
                    .is_filling = true,
                    .push_share = 1,
                    .extra_push = MOST_EXTRA_PUSH * engine->stage->pressing * engine->usual_step,
                    .gentle_push = GENTLE_PUSH * grain_speed(engine)};
}

/* Whole substeps give most of the stiffness, since they cost less, and the iterations the rest. */
double stiffness_dt(Engine *engine, const State *state, double dt) {
    const Setup *setup = engine->setup;
    /* A lid that lands would be deep in the grains before their overlap had asked for more. */
    if (state->slides && setup->has_default_timestep)
        engine->stiffness.factor =
            clamped(pow(engine->usual_step / sliders_longest_dt(engine, state), 2),
                    engine->stiffness.factor, engine->stiffness.most);
    double iterated = is_squeezed(engine) && setup->has_default_iterations ? PRESSED_ITERATIONS : 1;
    double count =
        setup->has_default_timestep ? fmax(1, round(sqrt(engine->stiffness.factor / iterated))) : 1;
    double share = setup->has_default_iterations ? engine->stiffness.factor / (count * count) : 1;
    engine->substep = engine->usual_step / count;
    dWorldSetQuickStepNumIterations(engine->world, (int)lround(share * setup->iterations));
    return substep_of(engine, dt);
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
        if (!footing_is_piled(&body->footing) || !dBodyIsEnabled(engine->bodies[i]))
            continue;
        double square = vec_square(body->velocity);
        double change = vec_square(vec_sub(body->velocity, body->last_velocity));
        squares += square;
        roots += sqrt(sqrt(change < square ? change : square)); /* a few fast ones add little */
        is_driven |= body->footing.is_carried && !body->footing.is_pressed;
        count++;
    }
    FOR_EACH(i, engine->sliders)
        is_driven |= engine->fixtures[i].bearing.contact_count > 0 &&
                     obstacle_is_driven(&engine->stage->obstacles[i]);
    return count > 0 ? (Unease){sqrt(squares / count), pow(roots / count, 2), is_driven}
                     : (Unease){0};
}

/* In a flow, an overlap comes and goes and does little. In a column that comes to rest, friction
 * locks it in, and to push it out then would press on the walls. So a column is stiff as it forms,
 * and grains are allowed more only slowly, while a flow lasts. `share` is that of a timestep. */
static void allow_overlap(Engine *engine, const State *state, Unease unease, double share) {
    Stiffness *stiffness = &engine->stiffness;
    stiffness->is_filling &= isinf(state->settled) && state->leavers.count == 0;
    double least = unease.is_driven        ? DRIVEN_OVERLAP
                   : stiffness->is_filling ? FILLING_OVERLAP
                                           : RESTING_OVERLAP;
    double most = stiffness->is_filling && !unease.is_driven ? least : FLOWING_OVERLAP;
    double speed = unease.speed > 0 ? unease.speed / grain_speed(engine) : 0;
    double flow = clamped((speed - SLOWEST_FLOW) / (FULL_FLOW - SLOWEST_FLOW), 0, 1);
    stiffness->allowed = fmin(least + (most - least) * flow,
                              fmax(least, stiffness->allowed) * (1 + LOOSENING * share));
    if (is_squeezed(engine))
        stiffness->allowed = PRESSED_OVERLAP;
}

/* ---- How far the contacts give way */

static Vec3 solved_velocity(const Engine *engine, int shape, Vec3 point) {
    int body = body_of_shape(engine, shape);
    dVector3 velocity;
    if (!engine->unturned || !tumbles(engine, body)) /* the turning of a ball only slides */
        dCopyVector3(velocity, dBodyGetLinearVel(engine->bodies[body]));
    else
        dBodyGetPointVel(engine->bodies[body], VEC3_XYZ(point), velocity);
    return VEC3_FROM(velocity);
}

/* The speed at which the solver has let the two go on into each other. */
static double sinking_speed(const Engine *engine, const State *state, int number) {
    const Contact *contact = &state->contacts[number];
    Vec3 other = contact->is_with_obstacle
                     ? pose_solved_velocity_at(&state->poses[contact->other], contact->point)
                     : solved_velocity(engine, contact->other, contact->point);
    Vec3 own = solved_velocity(engine, contact->shape, contact->point);
    return engine->contacts.rows[number].lift - vec_dot(vec_sub(own, other), contact->normal);
}

static double allowed_between(const Engine *engine, double own, double other) {
    return engine->stiffness.allowed * stage_overlap_radius(engine->stage, own, other);
}

static bool is_wedged(const Engine *engine, const State *state, int shape) {
    return state->shapes[shape].footing.depth - engine->skin >
           allowed_between(engine, engine->reaches[shape], INFINITY);
}

bool stiffness_unlocks(const Engine *engine, const State *state, const Contact *contact) {
    return engine->stiffness.is_spent &&
           (is_wedged(engine, state, contact->shape) ||
            (!contact->is_with_obstacle && is_wedged(engine, state, contact->other)));
}

/* Both are over what is allowed. */
typedef struct {
    double depth;  /* of the deepest overlap after the step */
    double excess; /* the same, among those that the solver has failed to push out */
} Softness;

static Softness softness_of(const Engine *engine, const State *state) {
    double erp = engine->setup->erp;
    Softness worst = {LEAST_EXCESS, LEAST_EXCESS};
    for (int i = 0; i < state->contact_count; i++) {
        if (!engine->contacts.rows[i].law)
            continue;
        const Contact *contact = &state->contacts[i];
        double allowed =
            allowed_between(engine, engine->reaches[contact->shape],
                            contact->is_with_obstacle ? INFINITY : engine->reaches[contact->other]);
        double overlap = -contact->gap - engine->skin;
        overlap = overlap > 0 ? overlap : 0;
        double sinking = sinking_speed(engine, state, i),
               depth = (overlap + sinking * engine->dt) / allowed;
        worst.depth = depth > worst.depth ? depth : worst.depth;
        if (depth > worst.excess)
            worst.excess =
                fmax(worst.excess, fmin(depth, (sinking + stiffness_push(engine, erp, overlap)) /
                                                   stiffness_push(engine, erp, allowed)));
    }
    return worst;
}

/* Grains under a lid do all that they would under a stronger gravity, so it takes a faster push to
 * throw one. But the pushes of all the layers add up at the lid, and the overlaps that its landing
 * has left must not throw that. */
static void follow_sliders(Engine *engine, const State *state, double share, double easing) {
    Stiffness *stiffness = &engine->stiffness;
    double pressing = engine->stage->pressing, throw = sliders_throw(engine, state);
    double change = sliders_squeeze(engine) - stiffness->squeeze;
    stiffness->squeeze += change * (change > 0 ? share : easing) * RENEWAL;
    stiffness->push_share =
        clamped(stiffness->push_share * (throw > 1 ? 1 / sqrt(throw) : 1 + share * RENEWAL),
                LEAST_PUSH_SHARE, 1);
    stiffness->extra_push =
        MOST_EXTRA_PUSH * sqrt(pressing * stiffness_pressing(engine)) * engine->usual_step;
    stiffness->gentle_push = GENTLE_PUSH * grain_speed(engine);
}

/* If the grains softened within one swing of a heavy lid on them, that would pump it up. Returns
 * the step in hand as a share of the timestep that suits the lid. */
static double easing_under_sliders(const Engine *engine, double share) {
    double quicker = sqrt(sliders_acceleration(engine) / engine->stage->pressing);
    if (is_squeezed(engine) && quicker < LIGHT_LID)
        return share * quicker * quicker / LIGHT_LID;
    return fmax(share, fmin(share * quicker, PRESSED_PACE));
}

/* Far stiffer than the load needs, as after a landing. */
static bool is_overdone(const Engine *engine) {
    return engine->stiffness.factor * engine->stage->pressing >
           OVERDONE * stiffness_pressing(engine);
}

static bool has_sleeping_slider(const Engine *engine) {
    FOR_EACH(i, engine->sliders)
        if (engine->fixtures[i].bearing.is_asleep)
            return true;
    return false;
}

void stiffness_follow(Engine *engine, State *state) {
    Stiffness *stiffness = &engine->stiffness;
    double share = engine->dt / engine->usual_step, easing = share;
    if (state->slides) {
        easing = easing_under_sliders(engine, share);
        share = fmax(share, PRESSED_PACE);
        follow_sliders(engine, state, share, easing);
    }
    Unease unease = unease_of(engine, state);
    allow_overlap(engine, state, unease, share);
    Softness softness = softness_of(engine, state);

    /* An overlap that is shrinking already needs no more, or the stiffness would overshoot. */
    double depth = log(softness.depth), error = log(softness.excess);
    stiffness->recent_depth += (depth - stiffness->recent_depth) * share * RENEWAL;
    double shrinking = fmax(0, stiffness->recent_depth - depth);
    double rate =
        error > 0 ? STIFFENING * fmax(0, error - PATIENCE * shrinking) : SOFTENING * error;
    if (stiffness->push_share < 1) /* then it is the lid that keeps them deep */
        rate = SOFTENING * log(LEAST_EXCESS) * is_overdone(engine);
    if (has_sleeping_slider(engine)) /* its whole load is back in the step in which it wakes */
        rate = fmax(rate, 0);
    double pace = rate > 0 || is_overdone(engine) ? share : easing;
    stiffness->factor = clamped(stiffness->factor * exp(rate * pace), 1, stiffness->most);

    stiffness->is_spent = stiffness->factor == pow(most_substeps(engine), 2) &&
                          unease.speed < SLOWEST_FLOW * grain_speed(engine);

    state->tremor += (unease.tremor - state->tremor) * share * RENEWAL;
    double deepest = is_squeezed(engine) ? DEEPEST_PRESSED_TO_REST : DEEPEST_TO_REST;
    state->is_too_soft = softness.depth * stiffness->allowed + PILE_SKIN > deepest &&
                         softness.excess > LEAST_EXCESS && stiffness->factor < stiffness->most;
    engine->effort.solves++;
    engine->effort.iterations += dWorldGetQuickStepNumIterations(engine->world);
}
