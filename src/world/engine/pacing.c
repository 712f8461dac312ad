/* The steps of `timestep: auto`. Each is as long as the timestep, unless something happens sooner:
 * then it ends at that instant. An impact has a very short step to itself, and a short one follows
 * every change, to see how the bodies now accelerate. */
#include "world/engine/parts.h"

/* Within the time of one step, and more for each body. Bodies that rattle could take any number. */
enum { MOST_CUTS = 50, MOST_CUTS_PER_BODY = 10 };

/* An obstacle is followed closely enough if it takes a few steps for each radian. */
static const double TURNING_SCALE = 2;

/* The spring must be stable, and its swing is damped within a period. */
static const double SPRING_SCALE = 6;

void engine_note_time_scale(Engine *engine, double time) {
    if (time < engine->effort.time_scale)
        engine->effort.time_scale = time;
}

static double spring_frequency(const Setup *setup, const Solid *solid, const Material *material) {
    return sqrt(material_lever(material, solid->radius) * setup->gravity /
                (radians(setup->spring_angle) * (1 + solid->k.z))) /
           solid->radius;
}

void pacing_load(Engine *engine) {
    const Stage *stage = engine->stage;
    const Setup *setup = engine->setup;
    engine->step_kind = STEP_WHOLE;
    engine->trends =
        setup->has_auto_step ? ARENA_NEW(stage->arena, Trend, (size_t)stage->body_count) : NULL;
    if (!engine->trends)
        return;
    engine->step_kind = STEP_TO_TOUCH; /* a body may start on its way into something */
    engine->effort.is_steady = true;
    engine->stretch_start = engine->cuts_start = 0;
    engine->cut_count = 0;
    engine->arrival_scale = INFINITY;
    for (int i = 0; i < stage->body_count; i++)
        dBodySetFiniteRotationMode(engine->bodies[i], 1);
    for (const Obstacle *each = stage->obstacles; each < stage->obstacles + stage->obstacle_count;
         each++) {
        engine_note_time_scale(engine, TURNING_SCALE / vec_length(each->angular_velocity));
        for (int i = 0; i < stage->body_count && setup->model == RS_MODEL_SPRING; i++)
            engine_note_time_scale(
                engine,
                SPRING_SCALE / spring_frequency(setup, &stage->bodies[i].solid, &each->material));
    }
}

/* Until an obstacle starts or vanishes. */
static double time_to_cue(const Engine *engine, const State *state) {
    const Stage *stage = engine->stage;
    double soonest = INFINITY;
    for (int i = 0; i < stage->obstacle_count && stage->has_events; i++) {
        const Cue cues[] = {stage->obstacles[i].starts, stage->obstacles[i].vanishes};
        for (int k = 0; k < COUNT_OF(cues); k++)
            if (cues[k].kind == CUE_TIME && cues[k].time > state->moment)
                soonest = fmin(soonest, cues[k].time - state->moment);
    }
    return soonest;
}

static bool may_cut(Engine *engine, const State *state) {
    if (state->moment - engine->cuts_start >= engine->stride) {
        engine->cuts_start = state->moment;
        engine->cut_count = 0;
    }
    return !engine->is_iterative &&
           ++engine->cut_count < MOST_CUTS + MOST_CUTS_PER_BODY * engine->stage->body_count;
}

static double step_of_kind(Engine *engine, StepKind kind, double span) {
    engine->step_kind = kind;
    return span;
}

/* A little late is safe, since the solver then finds the change for itself. */
static double just_after(const Engine *engine, double time) {
    return time + SHORTEST_SPAN * engine->stride;
}

double engine_pace(Engine *engine, const State *state, double span) {
    const Stage *stage = engine->stage;
    StepKind last = engine->step_kind;
    bool has_changed = last != STEP_WHOLE || state->has_impact;
    engine->is_passing = false;
    if (!may_cut(engine, state)) {
        trends_note_unsteady(engine);
        return step_of_kind(engine, STEP_UNCUT,
                            stage->splitting ? lookahead_span(engine, state, span) : span);
    }

    double until_switch = INFINITY;
    if (last != STEP_OF_IMPACT && state->step > 0)
        until_switch = trends_follow(engine, state);
    if (has_changed) {
        trends_forget(engine, state);
        if (stage->splitting && impacts_are_due(engine, state)) {
            trends_note_unsteady(engine);
            engine_note_time_scale(engine, engine->arrival_scale);
            return step_of_kind(engine, STEP_OF_IMPACT, PASSING_SPAN * engine->stride);
        }
        span = fmin(span, PROBING_SPAN * engine->stride);
        until_switch = INFINITY;
    } else if (stage->splitting && !engine->effort.is_steady) {
        span = fmax(span, quiet_span(engine, state));
    }
    engine->is_probing = has_changed;

    StepKind kind = STEP_WHOLE;
    double until_cue = time_to_cue(engine, state);
    if (fmin(until_switch, until_cue) <= span) {
        kind = STEP_TO_SWITCH;
        span = just_after(engine, fmin(until_switch, until_cue));
    }
    if (!stage->splitting)
        return step_of_kind(engine, kind, span);

    Arrival next = arrivals_next(engine, state, span);
    engine->arrival_scale = next.time_scale;
    if (next.time < span || next.is_touch)
        kind = next.is_touch ? STEP_TO_TOUCH : STEP_WHOLE;
    return step_of_kind(engine, kind, fmax(next.time, SHORTEST_SPAN * engine->stride));
}
