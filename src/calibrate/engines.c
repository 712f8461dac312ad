#include "calibrate/engines.h"

#include "world/geometry/solid.h"

#include <math.h>

/* An error in the deceleration that deserves a warning. */
static const double TOLERATED_ERROR = 0.01;

/* mjMINMU: MuJoCo raises every friction to this. */
static const double MUJOCO_LEAST_FRICTION = 1e-5;

/* MuJoCo's default contact is soft, and takes up to this much from the radius, in metres for each
 * m/s^2 of gravity. Measured. */
static const double MUJOCO_RADIUS_LOSS = 0.11e-3 / 9.81;

/* A longer step than its default, or a larger turn in one, adds to that error. Measured. */
static const double MUJOCO_DEFAULT_TIMESTEP = 2e-3, MUJOCO_MOST_RADII_PER_STEP = 0.5;

/* Bullet replaces a contact point only by one within 0.02 sqrt(3) radii of it. A ball that goes
 * farther in a step trails old points, which resist too. */
static const double BULLET_MOST_RADII_PER_STEP = 0.0346;
static const double BULLET_DEFAULT_TIMESTEP = 1.0 / 60;

/* Each of the 50 iterations of Chrono's default solver adds about 0.4 f r v / (g dt) of the weight
 * to a ball's load, in SI. Measured; half as much again leaves room for its other errors. */
static const double CHRONO_EXCESS_LOAD = 1.5 * 50 * 0.4;

/* Chrono has no default step; this is the one that its warnings assume. */
static const double CHRONO_USUAL_TIMESTEP = 1e-3;

static Phrase *new_warning(EngineAdvice *advice) {
    return &advice->warnings[advice->warning_count++];
}

static void warn_of_shape(const Setup *body, EngineAdvice *advice) {
    if (body->shape == SHAPE_SHELL)
        phrase_append(new_warning(advice), "Give the ball a shell's inertia, 2/3 m r^2; with a "
                                           "solid ball's it slows 19 %% too fast.");
    else if (!setup_is_ball(body))
        phrase_append(new_warning(advice), "This advice was checked for balls, and not for a %s.",
                      shape_name((int)body->shape));
}

static void add_mujoco_conditions(const Setup *body, double speed, EngineAdvice *advice) {
    advice->max_timestep =
        fmin(MUJOCO_DEFAULT_TIMESTEP, MUJOCO_MOST_RADII_PER_STEP * body->radius / speed);
    double floor_ratio = MUJOCO_LEAST_FRICTION / body->coefficient;
    if (floor_ratio > 1 + TOLERATED_ERROR)
        phrase_append(new_warning(advice),
                      "MuJoCo raises any friction to %g, which is %.3g times this value. Build the "
                      "model in a smaller unit of length.",
                      MUJOCO_LEAST_FRICTION, floor_ratio);
    double excess = MUJOCO_RADIUS_LOSS * body->gravity / body->radius;
    if (excess > TOLERATED_ERROR)
        phrase_append(new_warning(advice),
                      "So small a body sinks into the default contact, and slows up to %.0f %% too "
                      "fast. Set solref=\"0.004 1\" on both geoms.",
                      100 * excess);
    warn_of_shape(body, advice);
}

static double longest_step_with_one_contact(const Setup *body, double speed) {
    return BULLET_MOST_RADII_PER_STEP * body->radius / speed;
}

static void add_bullet_conditions(const Setup *body, double speed, EngineAdvice *advice) {
    advice->max_timestep = longest_step_with_one_contact(body, speed);
    if (advice->max_timestep < BULLET_DEFAULT_TIMESTEP)
        phrase_append(new_warning(advice),
                      "The default step of 1/60 s is too long: old contact points can put the "
                      "deceleration off by tens of percent. Shorten it, or call clearManifold on "
                      "the ball's contacts before each step.");
    warn_of_shape(body, advice);
}

static void add_chrono_conditions(const Setup *body, double speed, EngineAdvice *advice) {
    advice->min_timestep = CHRONO_EXCESS_LOAD * body->coefficient * body->radius * speed /
                           (body->gravity * TOLERATED_ERROR);
    advice->max_timestep = longest_step_with_one_contact(body, speed);
    if (advice->min_timestep > fmin(advice->max_timestep, CHRONO_USUAL_TIMESTEP))
        phrase_append(new_warning(advice),
                      "The default solver overloads this body %s, and a shorter step is worse. "
                      "BARZILAIBORWEIN with 200 iterations does not, but was seen to fail for a "
                      "heavy body (890 kg); check a roll.",
                      advice->min_timestep > advice->max_timestep
                          ? "at any step that is short enough for its contacts"
                          : "at a step of 1 ms");
    if (advice->max_timestep < CHRONO_USUAL_TIMESTEP)
        phrase_append(new_warning(advice),
                      "In Chrono 10.0.0, a step of 1 ms can give this body several times the "
                      "deceleration; 9.0.1 does not.");
    warn_of_shape(body, advice);
}

static void add_liggghts_conditions(const Setup *body, double speed, EngineAdvice *advice) {
    (void)speed;
    if (body->shape != SHAPE_SPHERE)
        phrase_append(new_warning(advice),
                      "LIGGGHTS's spheres are solid, so with this value they slow faster than your "
                      "%s does.",
                      shape_name((int)body->shape));
}

static const OtherEngine ENGINES[] = {
    {"rollsweep", "rollsweep", "coefficient", false,
     "With model clamped, in an experiment or in librollsweep.", NULL},
    {"ode", "ODE", "surface.rho", false,
     "With mode dContactRolling | dContactApprox1, and dContactFDir1 along the roll: otherwise a "
     "diagonal roll meets 41 % more.",
     NULL},
    {"mujoco", "MuJoCo", "third value of friction", false,
     "On both geoms (the larger wins), with condim=\"6\", cone=\"elliptic\" and "
     "noslip_iterations=\"10\".",
     add_mujoco_conditions},
    {"bullet", "Bullet", "setRollingFriction", false,
     "On the ball; 0 on the ground, whose setFriction must be 1 (the two multiply). Keep m g dt "
     "under 1 N s. A diagonal roll meets 41 % more.",
     add_bullet_conditions},
    {"chrono", "Chrono", "SetRollingFriction", false,
     "On both materials (the smaller wins), with NSC contact and the default solver (PSOR, 50 "
     "iterations) of version 9.0.1 or 10.0.0.",
     add_chrono_conditions},
    {"liggghts", "LIGGGHTS", "coefficientRollingFriction", true,
     "With rolling_friction cdt, for a sphere of this radius on a wall, stiff enough to overlap it "
     "by under 4 % of the radius.",
     add_liggghts_conditions},
};

const OtherEngine *other_engine_at(int index) {
    return index < COUNT_OF(ENGINES) ? &ENGINES[index] : NULL;
}

EngineAdvice engine_advice(const OtherEngine *engine, const Setup *body, double speed) {
    EngineAdvice advice = {.value = body->coefficient, .min_timestep = NAN, .max_timestep = NAN};
    if (engine->takes_crr)
        advice.value *= 1 / body->radius; /* rounded as the calibration's crr is */
    if (engine->add_conditions)
        engine->add_conditions(body, speed, &advice);
    return advice;
}
