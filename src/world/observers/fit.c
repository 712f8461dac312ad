/* Finds the first stretch of pure rolling, and fits it as the samples come. */
#include "rolling/rollsweep.h"
#include "stats/line_fit.h"
#include "world/observers/observer.h"

/* ---- The deceleration */

enum {
    DECELERATION,
    DECELERATION_STDERR,
    FIT_R2,
    FIT_RMS,
    FIT_SAMPLES,
    DECELERATION_THEORY,
    DECELERATION_ERROR,
    COEFFICIENT_FIT,
    A0,
    A0_STDERR,
    A1,
    A1_STDERR,
    A1_THEORY,
    ROLL_TIME,
    ROLL_TIME_THEORY,
    ROLL_SPEED,
    ROLL_SPEED_THEORY
};

static const ResultColumn FIT_COLUMNS[] = {
    [DECELERATION] = {.name = "deceleration",
                      ACCELERATION,
                      "deceleration",
                      "The slope of the first body's speed against time, fitted over the first "
                      "stretch of pure rolling; positive is slowing."},
    [DECELERATION_STDERR] = {.name = "deceleration_stderr",
                             ACCELERATION,
                             "standard error of the deceleration",
                             "The standard error of deceleration. It measures curvature and "
                             "rounding, not the error of the model.",
                             .is_diagnostic = true,
                             .is_of_method = true},
    [FIT_R2] = {.name = "fit_r2",
                DIMENSIONLESS,
                "R squared of the fit",
                "The R^2 of the fit that gives deceleration.",
                .is_diagnostic = true,
                .is_of_method = true},
    [FIT_RMS] = {.name = "fit_rms",
                 SPEED,
                 "RMS residual of the fit",
                 "The RMS residual of the fit that gives deceleration.",
                 .is_diagnostic = true,
                 .is_of_method = true},
    [FIT_SAMPLES] = {.name = "fit_samples",
                     DIMENSIONLESS,
                     "samples in the fit",
                     "The samples in the fit of deceleration, one per step. With fewer "
                     "than three, the fitted results are NaN.",
                     COLUMN_COUNT,
                     .is_diagnostic = true,
                     .is_of_method = true},
    [DECELERATION_THEORY] = {.name = "deceleration_theory",
                             ACCELERATION,
                             "deceleration in theory",
                             "The closed form of deceleration, where there is one.",
                             .is_of_method = true},
    [DECELERATION_ERROR] = {.name = "deceleration_error",
                            DIMENSIONLESS,
                            "relative error of the deceleration",
                            "deceleration / deceleration_theory - 1.",
                            .is_of_method = true},
    [COEFFICIENT_FIT] =
        {.name = "coefficient_fit",
         LENGTH,
         "coefficient from the fit",
         "The f that the fitted deceleration implies, without the part that is air drag."},
    [A0] = {.name = "deceleration_a0",
            ACCELERATION,
            "constant part of the deceleration",
            "a0 in the fit of a = a0 + a1 v over the first stretch of pure "
            "rolling.",
            .is_diagnostic = true},
    [A0_STDERR] = {.name = "deceleration_a0_stderr",
                   ACCELERATION,
                   "standard error of a0",
                   "The standard error of deceleration_a0.",
                   .is_diagnostic = true,
                   .is_of_method = true},
    [A1] = {.name = "deceleration_a1",
            RATE,
            "deceleration per unit speed",
            "a1 in the fit of a = a0 + a1 v over the first stretch of pure "
            "rolling.",
            .is_diagnostic = true},
    [A1_STDERR] = {.name = "deceleration_a1_stderr",
                   RATE,
                   "standard error of a1",
                   "The standard error of deceleration_a1.",
                   .is_diagnostic = true,
                   .is_of_method = true},
    [A1_THEORY] = {.name = "deceleration_a1_theory",
                   RATE,
                   "a1 in theory",
                   "The a1 that follows from crr_per_speed, or the decay rate of model "
                   "viscous.",
                   .is_of_method = true},
    [ROLL_TIME] = {.name = "roll_time",
                   TIME,
                   "time when slip ends",
                   "When the first body begins to roll without slipping."},
    [ROLL_TIME_THEORY] = {.name = "roll_time_theory",
                          TIME,
                          "time when slip ends in theory",
                          "The closed form of roll_time, where there is one.",
                          .is_of_method = true},
    [ROLL_SPEED] = {.name = "roll_speed", SPEED, "speed when slip ends", "The speed at roll_time."},
    [ROLL_SPEED_THEORY] = {.name = "roll_speed_theory",
                           SPEED,
                           "speed when slip ends in theory",
                           "The closed form of roll_speed, where there is one.",
                           .is_of_method = true},
};

enum { FEWEST_SAMPLES = 3 };

/* In rad/s. Model constant stops the rotation below this, so no law holds there. */
static const double SLOWEST_ROLL = 1e-5;

/* In yield angles. Model spring resists with less than its full torque for up to two of them,
 * which is too much of a shorter roll, and all of its rocking at rest. */
static const double SHORTEST_SPRING_ROLL = 20;

typedef struct {
    enum { STRETCH_AWAITED, STRETCH_UNDER_WAY, STRETCH_OVER } phase;
    double roll_time, roll_speed;

    BodyState first; /* the first sample */
    double start_time, last_speed;
    double unsampled; /* the time since the last sample */
    LineFit speed_by_time, deceleration_by_speed;
    ThinnedFit quadratic_law;
} Stretch;

static void await_stretch(Stretch *stretch) {
    stretch->phase = STRETCH_AWAITED;
    stretch->roll_time = stretch->roll_speed = NAN;
    line_fit_reset(&stretch->speed_by_time);
    line_fit_reset(&stretch->deceleration_by_speed);
    stretch->quadratic_law = (ThinnedFit){0};
}

static void begin_fit(void *notes, World *world, int subject) {
    (void)subject;
    Stretch *stretch = notes;
    await_stretch(stretch);
    if (world->stage->bodies[world->stage->roller].solid.clump)
        stretch->phase = STRETCH_OVER; /* it never rolls steadily */
}

static bool is_turning(const BodyState *body) {
    Vec3 roll = vec_across(body->angular_velocity, body->footing.normals[0]);
    return vec_square(roll) > SLOWEST_ROLL * SLOWEST_ROLL;
}

static bool roll_alike(const Stage *stage, int obstacle, int other) {
    return obstacle == other || materials_roll_alike(stage_wall(stage, stage->roller, obstacle),
                                                     stage_wall(stage, stage->roller, other),
                                                     stage->bodies[stage->roller].solid.radius);
}

static inline bool same_track(const Stage *stage, const Footing *a, const Footing *b) {
    return a->surface_count == b->surface_count && a->is_carried == b->is_carried &&
           vec_dot(a->normals[0], b->normals[0]) > 1 - 1e-12 &&
           roll_alike(stage, a->obstacles[0], b->obstacles[0]);
}

static void add_sample(Stretch *stretch, const World *world, const BodyState *body) {
    double speed = vec_length(body->velocity);
    stretch->unsampled += world->state.last_dt;
    if (stretch->phase == STRETCH_AWAITED) {
        stretch->phase = STRETCH_UNDER_WAY;
        stretch->first = *body;
        stretch->start_time = world->state.time;
    } else if (stretch->unsampled < world->setup->timestep / 2) {
        return; /* the short steps round an event would crowd the fit there */
    } else {
        double deceleration = (stretch->last_speed - speed) / stretch->unsampled;
        line_fit_add(&stretch->deceleration_by_speed, stretch->last_speed, deceleration);
        thinned_fit_add(&stretch->quadratic_law, stretch->last_speed, deceleration);
    }
    line_fit_add(&stretch->speed_by_time, world->state.time - stretch->start_time, speed);
    stretch->last_speed = speed;
    stretch->unsampled = 0;
}

static inline bool rolls_freely(const World *world, const BodyState *body) {
    return motion_is_pure(body, world->still) && body->footing.neighbour_count == 0 &&
           !body->footing.is_drawn && body->footing.obstacles[0] >= world->stage->run_up_count;
}

static void interrupt(Stretch *stretch) {
    if (line_fit_count(&stretch->speed_by_time) >= FEWEST_SAMPLES)
        stretch->phase = STRETCH_OVER;
    else
        await_stretch(stretch); /* a touch between bounces was no stretch */
}

static void observe_substep_fit(void *notes, World *world) {
    Stretch *stretch = notes;
    const BodyState *body = &world->state.bodies[world->stage->roller];
    if (stretch->phase == STRETCH_UNDER_WAY &&
        !(rolls_freely(world, body) &&
          same_track(world->stage, &body->footing, &stretch->first.footing)))
        interrupt(stretch);
}

static void observe_fit(void *notes, World *world) {
    Stretch *stretch = notes;
    if (stretch->phase == STRETCH_OVER || world->status == STATUS_STOPPED)
        return;
    const Stage *stage = world->stage;
    const BodyState *body = &world->state.bodies[stage->roller];
    bool pure = rolls_freely(world, body);

    if (stretch->phase == STRETCH_UNDER_WAY) {
        if (pure && same_track(stage, &body->footing, &stretch->first.footing)) {
            bool onward = is_turning(body) && vec_dot(body->velocity, stretch->first.velocity) > 0;
            if (onward)
                add_sample(stretch, world, body);
            else
                stretch->phase = STRETCH_OVER;
            return;
        }
        interrupt(stretch);
        if (stretch->phase == STRETCH_OVER)
            return;
    }

    if (!pure) {
        stretch->roll_time = stretch->roll_speed = NAN;
        return;
    }
    if (isnan(stretch->roll_time)) {
        stretch->roll_time = world->state.time;
        stretch->roll_speed = vec_length(body->velocity);
    }
    /* Several contacts learn how they share the forces from their first step together. */
    bool is_alone = body->footing.surface_count == 1 && !stage_is_cart(stage);
    if ((is_alone || world->state.time > stretch->roll_time + world->setup->timestep / 2) &&
        is_turning(body) &&
        !body->footing.is_carried) /* on a moving surface, its own speed follows no law */
        add_sample(stretch, world, body);
}

static bool is_mostly_elastic(const Stretch *stretch, const World *world) {
    const Setup *setup = world->setup;
    double time = (double)line_fit_count(&stretch->speed_by_time) * setup->timestep;
    double distance = (vec_length(stretch->first.velocity) + stretch->last_speed) / 2 * time;
    double angle = distance / world->stage->bodies[world->stage->roller].solid.radius;
    return setup->model == RS_MODEL_SPRING &&
           angle < SHORTEST_SPRING_ROLL * radians(setup->spring_angle);
}

static void report_fit(void *notes, World *world, double *results) {
    Stretch *stretch = notes;
    results[ROLL_TIME] = stretch->roll_time;
    results[ROLL_SPEED] = stretch->roll_speed;
    if (is_mostly_elastic(stretch, world))
        return;
    results[FIT_SAMPLES] = (double)line_fit_count(&stretch->speed_by_time);
    if (results[FIT_SAMPLES] < FEWEST_SAMPLES)
        return;

    Line line = line_fit_finish(&stretch->speed_by_time);
    results[DECELERATION] = 0.0 - line.slope; /* never -0 */
    results[DECELERATION_STDERR] = line.slope_stderr;
    results[FIT_R2] = line.r2;
    results[FIT_RMS] = line.rms;

    /* At a steady speed, a slope against speed would be rounding error alone. */
    double start_speed = vec_length(stretch->first.velocity);
    if (fabs(stretch->last_speed - start_speed) > 1e-7 * start_speed) {
        Line law = line_fit_finish(&stretch->deceleration_by_speed);
        Parabola bent = world->quadratic_law = thinned_fit_finish(&stretch->quadratic_law);
        if (world->stage->has_drag)
            law = (Line){bent.terms[0], bent.terms[1], bent.errors[0], bent.errors[1], NAN, NAN};
        results[A0] = law.intercept;
        results[A0_STDERR] = law.intercept_stderr;
        results[A1] = law.slope;
        results[A1_STDERR] = law.slope_stderr;
    }

    const Footing *footing = &stretch->first.footing;
    if (footing->surface_count > 1 &&
        !roll_alike(world->stage, footing->obstacles[0], footing->obstacles[1]))
        return;
    const Drive *drive = world->stage->bodies[world->stage->roller].drive;
    if (drive && stretch->start_time < drive->steady_from)
        return;
    Track track = motion_track(world->setup, world->stage, world->stage->roller, &stretch->first);
    results[COEFFICIENT_FIT] =
        theory_coefficient(track, results[world->stage->has_drag ? A0 : DECELERATION]);
    if (!world->has_prediction)
        theory_predict_fit(track, &world->prediction);
}

static void conclude_fit(const World *world, double *results) {
    const Prediction *theory = &world->prediction;
    results[DECELERATION_THEORY] = theory->deceleration;
    results[A1_THEORY] = theory->deceleration_a1;
    results[ROLL_TIME_THEORY] = theory->roll_time;
    results[ROLL_SPEED_THEORY] = theory->roll_speed;
    /* Where the slope cancels the resistance, there is nothing to be relative to. */
    if (fabs(theory->deceleration) > 1e-9 * world->setup->gravity)
        results[DECELERATION_ERROR] = results[DECELERATION] / theory->deceleration - 1;
}

static bool is_final_fit(const void *notes, const World *world, int column) {
    (void)world, (void)column;
    return ((const Stretch *)notes)->phase == STRETCH_OVER;
}

const Observer OBSERVER_FIT = {
    OBSERVER_COLUMNS(FIT_COLUMNS),
    .notes_size = sizeof(Stretch),
    .begin = begin_fit,
    .observe = observe_fit,
    .observe_substep = observe_substep_fit,
    .report = report_fit,
    .conclude = conclude_fit,
    .is_final = is_final_fit,
};

/* ---- The term in the square of the speed */

/* The observer of the fit, which comes earlier, finds this term. */

enum { A0_THEORY, A2, A2_STDERR, A2_THEORY };

static const ResultColumn QUADRATIC_COLUMNS[] = {
    [A0_THEORY] = {.name = "deceleration_a0_theory",
                   ACCELERATION,
                   "a0 in theory",
                   "The closed form of deceleration_a0, where there is one.",
                   .is_of_method = true},
    [A2] =
        {.name = "deceleration_a2",
         PER_LENGTH,
         "deceleration per squared speed",
         "a2 in the fit of a = a0 + a1 v + a2 v^2. With air drag, a0 and a1 are of this fit too.",
         .is_diagnostic = true},
    [A2_STDERR] = {.name = "deceleration_a2_stderr",
                   PER_LENGTH,
                   "standard error of a2",
                   "The standard error of deceleration_a2.",
                   .is_diagnostic = true,
                   .is_of_method = true},
    [A2_THEORY] = {.name = "deceleration_a2_theory",
                   PER_LENGTH,
                   "a2 in theory",
                   "The a2 that follows from the air drag.",
                   .is_of_method = true},
};

static void conclude_quadratic(const World *world, double *results) {
    results[A0_THEORY] = world->prediction.deceleration_a0;
    results[A2] = world->quadratic_law.terms[2];
    results[A2_STDERR] = world->quadratic_law.errors[2];
    results[A2_THEORY] = world->prediction.deceleration_a2;
}

const Observer OBSERVER_QUADRATIC_LAW = {OBSERVER_COLUMNS(QUADRATIC_COLUMNS),
                                         .conclude = conclude_quadratic};
